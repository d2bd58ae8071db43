"""Signs that imported output is not what it is filed as: a copy of gold, or a parse in another scheme."""

from collections import Counter
from dataclasses import dataclass
from operator import eq
from pathlib import Path
from typing import Any, Self

from ...data.conllu import stream_conllu
from ...data.scheme import Scheme
from ...eval.labels import DEFAULT_POLICY
from ..store.folder import RunFolder
from ..store.record import Output, Stored, StoredFile
from ..store.shared_work import SharedWork
from .materials import Materials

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
class CheckOutput(SharedWork[Doubt]):
    predictions: StoredFile
    scheme: str
    train: StoredFile
    tests: dict[str, StoredFile]
    """The gold trees of every scheme that the study knows, by its title."""

    folder, makes = "imported", Doubt

    @classmethod
    def of(cls, output: Output, scheme: str, treebank: Materials) -> Self:
        golds = {name: folds[0] for name, folds in treebank.references.items()} | treebank.data.schemes
        tests = {Scheme(name).title: gold.test for name, gold in golds.items()}
        return cls(output.predictions, Scheme(scheme).title, golds[scheme].train, tests)

    def depends_on(self) -> Any:
        tests = [[name, file.sha256] for name, file in self.tests.items()]
        return [REVISION, self.predictions.sha256, self.scheme, self.train.sha256, tests]

    def make(self, run: RunFolder, scratch: Path) -> Doubt:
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
        telling = [arcs for arcs in zip(parsed, own, golds[nearest], strict=True) if arcs[1] != arcs[2]]
        ours, theirs = sum(arc == a for arc, a, _ in telling), sum(arc == b for arc, _, b in telling)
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


def _arcs(path: Path) -> list[Arc]:
    """Each word's head and label. Subtypes are cut, since they vary between releases of one scheme."""
    return [
        (head, DEFAULT_POLICY(label))
        for sentence in stream_conllu(path)
        for head, label in zip(sentence.heads, sentence.deprels, strict=True)
    ]
