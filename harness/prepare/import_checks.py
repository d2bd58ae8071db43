"""Warnings that imported predictions look like a copy of gold, or like a parse in another scheme."""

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

COPY_THRESHOLD = 0.995
"""Output with at least this share of correct heads is reported as a copy of gold."""
FOREIGN_LABEL_THRESHOLD = 0.1
"""Output is reported as another scheme's if this share of its words have labels that its scheme lacks."""
AGREEMENT_RATIO, AGREEMENT_MARGIN = 3, 5
"""Output is reported as another scheme's if it agrees much more often with that scheme than with its own.

On the words where the two schemes differ, the rule is: other >= ratio * own + margin.
"""

Arc = tuple[int, str]


class OutputWarning(Stored):
    """The stored result of checking one file of predictions."""

    text: str
    """The warning, as a phrase to follow the file's name. It is empty if nothing is wrong."""


@dataclass(frozen=True)
class CheckOutput(CachedTask[OutputWarning]):
    """Compare one file of predictions with the gold test trees of every scheme."""

    predictions: StoredFile
    scheme: str
    """The title of the scheme that the predictions are said to be in."""
    train: StoredFile
    tests: dict[str, StoredFile]
    """The gold test trees of every scheme that the study knows, by the scheme's title."""

    folder, result_type = "imported", OutputWarning

    def depends_on(self) -> Any:
        tests = [[name, file.sha256] for name, file in self.tests.items()]
        return [REVISION, self.predictions.sha256, self.scheme, self.train.sha256, tests]

    def compute(self, run: RunFolder, scratch: Path) -> OutputWarning:
        golds = {name: _arcs(run.path(file)) for name, file in self.tests.items()}
        parsed = _arcs(run.path(self.predictions))
        gold = golds[self.scheme]
        foreign_labels = self._describe_foreign_labels(parsed, gold + _arcs(run.path(self.train)))

        nearest = max(golds, key=lambda name: sum(map(eq, parsed, golds[name])))
        with_stated = with_nearest = 0
        for arc, stated_arc, nearest_arc in zip(parsed, gold, golds[nearest], strict=True):
            if stated_arc != nearest_arc:
                with_stated += arc == stated_arc
                with_nearest += arc == nearest_arc
        if with_nearest >= AGREEMENT_RATIO * with_stated + AGREEMENT_MARGIN:
            agreement = (
                f"where the two differ in head or label, it agrees with {nearest} on {with_nearest:,} words "
                f"and with {self.scheme} on {with_stated:,}"
            )
            evidence = ", and ".join(filter(None, (agreement, foreign_labels)))
            return OutputWarning(text=f"looks like {nearest}: {evidence}")
        if foreign_labels:
            return OutputWarning(text=f"looks like another scheme: {foreign_labels}")
        right = sum(head == gold_head for (head, _), (gold_head, _) in zip(parsed, gold, strict=True))
        if right >= COPY_THRESHOLD * len(gold):
            return OutputWarning(
                text=f"looks like a copy of gold: it has gold's head on {right:,} of {len(gold):,} words"
            )
        return OutputWarning(text="")

    def _describe_foreign_labels(self, parsed: Sequence[Arc], gold: Sequence[Arc]) -> str:
        """Return a phrase about the predicted labels that never occur in `gold`, or "" if they are rare."""
        known = {label for _, label in gold}
        foreign = Counter(label for _, label in parsed if label not in known)
        if foreign.total() < FOREIGN_LABEL_THRESHOLD * len(parsed):
            return ""
        examples = ", ".join(label for label, _ in foreign.most_common(3))
        share = foreign.total() / len(parsed)
        return f"{share:.0%} of its words have labels that {self.scheme} lacks, such as {examples}"


def check_imported_outputs(
    parser: ImportedParser,
    treebanks: Sequence[PreparedTreebank],
    cells: Sequence[Cell],
    get_or_compute: GetOrCompute,
) -> list[str]:
    """Return a warning for each of the parser's files that looks like gold, or like another scheme."""
    by_name = {treebank.data.name: treebank for treebank in treebanks}
    checks = {}
    for cell in cells:
        treebank = by_name[cell.treebank]
        scheme = Scheme(cell.scheme).title
        golds = {name: folds[0] for name, folds in treebank.data.references.items()} | treebank.data.schemes
        tests = {Scheme(name).title: gold.test for name, gold in golds.items()}
        for output in cell.outputs:
            file = parser.files[cell.treebank, cell.scheme][output.seed].relative_to(parser.folder)
            subject = f"{file}, the output of {parser.name} for {scheme},"
            checks[subject] = CheckOutput(output.predictions, scheme, golds[cell.scheme].train, tests)
    results = get_or_compute(list(checks.values()), f"Comparing the output of {parser.name} with gold")
    return [
        f"{subject} {result.text}." for subject, result in zip(checks, results, strict=True) if result.text
    ]


def _arcs(path: Path) -> list[Arc]:
    """Return each word's head and label. Subtypes are cut, since they vary between a scheme's releases."""
    return [
        (head, DEFAULT_POLICY(label))
        for sentence in stream_conllu(path)
        for head, label in zip(sentence.heads, sentence.deprels, strict=True)
    ]
