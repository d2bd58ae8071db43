"""Signs that imported output is not what it is filed as: a copy of gold, or a parse in another scheme."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import eq
from pathlib import Path
from typing import Any

from ...data.conllu import stream_conllu
from ...data.scheme import Scheme
from ...eval.labels import DEFAULT_POLICY
from ..store.cached_task import CachedTask, GetOrCompute
from ..store.folder import RunFolder
from ..store.record import Cell, Stored, StoredFile
from ..study.imports import ImportedParser
from .treebanks import PreparedTreebank

REVISION = 1

COPIED = 0.995
"""The share of right heads from which output is taken for gold."""
FOREIGN = 0.1
"""The share of words with labels that the scheme lacks, from which output is taken for another's."""
ODDS, FEWEST = 3, 5
"""Where two schemes differ, output is taken for the other's if it sides with it so many times as often as
with its own, and on at least so many words more."""

Arc = tuple[int, str]


class Doubt(Stored):
    text: str
    """What follows the file's name in a sentence. It is empty if nothing is amiss."""


@dataclass(frozen=True)
class CheckOutput(CachedTask[Doubt]):
    predictions: StoredFile
    scheme: str
    train: StoredFile
    tests: dict[str, StoredFile]
    """The gold trees of every scheme that the study knows, by its title."""

    folder, result_type = "imported", Doubt

    def depends_on(self) -> Any:
        tests = [[name, file.sha256] for name, file in self.tests.items()]
        return [REVISION, self.predictions.sha256, self.scheme, self.train.sha256, tests]

    def compute(self, run: RunFolder, scratch: Path) -> Doubt:
        golds = {name: _arcs(run.path(file)) for name, file in self.tests.items()}
        parsed, own = _arcs(run.path(self.predictions)), golds[self.scheme]
        known = {label for _, label in own + _arcs(run.path(self.train))}
        foreign = Counter(label for _, label in parsed if label not in known)
        labels = ""
        if foreign.total() >= FOREIGN * len(parsed):
            examples = ", ".join(label for label, _ in foreign.most_common(3))
            share = foreign.total() / len(parsed)
            labels = f"{share:.0%} of its words have labels that {self.scheme} lacks, such as {examples}"

        nearest = max(golds, key=lambda name: sum(map(eq, parsed, golds[name])))
        differing = [arcs for arcs in zip(parsed, own, golds[nearest], strict=True) if arcs[1] != arcs[2]]
        ours, theirs = sum(arc == a for arc, a, _ in differing), sum(arc == b for arc, _, b in differing)
        if theirs >= ODDS * ours + FEWEST:
            sides = (
                f"where the two differ in head or label, it agrees with {nearest} on {theirs:,} words "
                f"and with {self.scheme} on {ours:,}"
            )
            return Doubt(text=f"looks like {nearest}: {', and '.join(filter(None, (sides, labels)))}")
        if labels:
            return Doubt(text=f"looks like another scheme: {labels}")
        right = sum(a[0] == b[0] for a, b in zip(parsed, own, strict=True))
        if right >= COPIED * len(own):
            return Doubt(
                text=f"looks like a copy of gold: it has gold's head on {right:,} of {len(own):,} words"
            )
        return Doubt(text="")


def doubts(
    parser: ImportedParser,
    treebanks: Sequence[PreparedTreebank],
    cells: Sequence[Cell],
    get_or_compute: GetOrCompute,
) -> list[str]:
    """A sentence for each of the parser's files that shows such a sign."""
    by_name, checks = {treebank.data.name: treebank for treebank in treebanks}, {}
    for cell in cells:
        treebank, scheme = by_name[cell.treebank], Scheme(cell.scheme).title
        golds = {name: folds[0] for name, folds in treebank.data.references.items()} | treebank.data.schemes
        tests = {Scheme(name).title: gold.test for name, gold in golds.items()}
        for output in cell.outputs:
            file = parser.files[cell.treebank, cell.scheme][output.seed].relative_to(parser.folder)
            subject = f"{file}, the output of {parser.name} for {scheme},"
            checks[subject] = CheckOutput(output.predictions, scheme, golds[cell.scheme].train, tests)
    found = get_or_compute(list(checks.values()), f"Comparing the output of {parser.name} with gold")
    return [f"{subject} {doubt.text}." for subject, doubt in zip(checks, found, strict=True) if doubt.text]


def _arcs(path: Path) -> list[Arc]:
    """Each word's head and label. Subtypes are cut, since they vary between releases of one scheme."""
    return [
        (head, DEFAULT_POLICY(label))
        for sentence in stream_conllu(path)
        for head, label in zip(sentence.heads, sentence.deprels, strict=True)
    ]
