"""A treebank's results word by word. Every contrast is measured here, whatever its systems differ in."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...data.comments import DOCUMENT
from ...data.prepare import Provenance
from ...data.sentence import Sentence
from ...eval.breakdown import WordClasses
from ...eval.difference import Difference, mean_difference
from ...eval.scores import Evaluation
from ..store.folder import RunFolder
from ..store.record import Cell, CurvePoint, Output, Record, TreebankData
from ..study.system import Contrast, System

Schemes: TypeAlias = tuple[str, str]
Yardstick: TypeAlias = str | None
"""The scheme that both outputs are scored as. None scores each in its own scheme."""


class Measured(NamedTuple):
    """A difference, with all that must be said of it."""

    difference: Difference
    seed_noise_counted: bool
    caveat: str
    derived: bool
    imported: bool

    @classmethod
    def of_parts(cls, difference: Difference, parts: Sequence["Measured"]) -> "Measured":
        """A difference that is worked out from others."""
        _, seeded, caveats, derived, imported = zip(*parts, strict=True)
        return cls(difference, all(seeded), summed_caveat(caveats), any(derived), any(imported))


@dataclass
class Results:
    """It keeps no trees, so that a study of many treebanks has only one's in memory."""

    run: RunFolder
    record: Record
    treebank: TreebankData
    _classes: dict[Schemes, WordClasses] = field(default_factory=dict)
    _measured: dict[tuple[Contrast, str, Yardstick], Measured | None] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.treebank.name

    @cached_property
    def cells(self) -> dict[System, Cell]:
        """Those that have a test score."""
        return {
            c.system: c
            for c in (*self.record.cells, *self.record.designs)
            if c.treebank == self.name and c.test
        }

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.array(list(map(len, self.gold(next(iter(self.treebank.schemes))))), np.int64)

    @cached_property
    def sentence_of_word(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def origins(self) -> list[Provenance] | None:
        """For each test sentence. Earlier releases did not store them."""
        stored = self.treebank.origins
        return stored and [Provenance(*each) for each in json.loads(self.run.path(stored).read_bytes())]

    @cached_property
    def documents(self) -> NDArray[np.int64]:
        """The number of each test sentence's document. A sentence outside any is a document of its own."""
        names = [origin.comments.get(DOCUMENT) for origin in self.origins or ()] or [None] * len(self.lengths)
        first_sentences: dict[str | int, int] = {}
        return np.array(
            [first_sentences.setdefault(name or number, number) for number, name in enumerate(names)]
        )

    def gold(self, scheme: str) -> list[Sentence]:
        """A designed scheme's outputs are converted back, and so have UD's."""
        return self.run.sentences(
            self.treebank.schemes[scheme if scheme in self.treebank.schemes else "ud"].test
        )

    def classes(self, schemes: Schemes) -> WordClasses:
        if schemes not in self._classes:
            self._classes[schemes] = WordClasses.of(*map(self.gold, schemes), policy=self.record.policy)
        return self._classes[schemes]

    def sides(self, contrast: Contrast) -> list[Cell]:
        """Both cells, or none if either has no score."""
        return [self.cells[system] for system in contrast] if set(contrast) <= self.cells.keys() else []

    def compared(self) -> list[tuple[Schemes, str, list[Cell]]]:
        """Each pair of schemes and parser that has a score on both sides, with its two cells."""
        return [
            (schemes, parser.name, cells)
            for schemes in self.record.contrasts
            for parser in self.record.parsers
            if (cells := self.sides(Contrast.of_schemes(schemes, parser.name)))
        ]

    def derives(self, *schemes: str) -> bool:
        return not set(schemes).isdisjoint(self.treebank.derived)

    def measure(self, contrast: Contrast, metric: str, yardstick: Yardstick = None) -> Measured | None:
        """None if a side has no score there."""
        if (asked := (contrast, metric, yardstick)) not in self._measured:
            self._measured[asked] = self._measure(*asked)
        return self._measured[asked]

    def measure_on(self, contrast: Contrast, metric: str, words: NDArray[np.intp]) -> Measured | None:
        """On those words (by position in the test set, rising) alone, in each system's own terms."""
        return self._measure(contrast, metric, None, words)

    def _measure(
        self, contrast: Contrast, metric: str, yardstick: Yardstick, words: NDArray[np.intp] | None = None
    ) -> Measured | None:
        if not (cells := self.sides(contrast)):
            return None
        scored = slice(None) if words is None else words
        if yardstick:
            scored = self.exact((cells[0].scheme, cells[1].scheme), yardstick)
        lengths = np.bincount(self.sentence_of_word[scored], minlength=len(self.lengths))

        def evaluations(cell: Cell) -> list[Evaluation]:
            marks = cell.yardsticks.get(yardstick, []) if yardstick else [out.marks for out in cell.outputs]
            whole = (Evaluation.from_marks(each, lengths) for each in marks)
            return [
                Evaluation(each.attached[scored], each.labelled[scored], lengths, documents=self.documents)
                for each in whole
            ]

        first, second = map(evaluations, cells)
        if not (first and second and first[0].words):
            return None
        # Imported files do not say which training they are from, but the very same results are of one.
        alike = [each.marks for each in first] == [each.marks for each in second]
        paired = alike or same_trainings(cells[0].outputs, cells[1].outputs)
        difference = mean_difference(first, second, metric, self.treebank.folds, paired=paired)
        return Measured(
            difference,
            # Each fold trains under a seed of its own.
            bool(difference.folds) or all(len(cell.outputs) > 1 for cell in cells),
            shortfall(self.record, cells),
            self.derives(yardstick or "", *(system.scheme for system in contrast)),
            any(cell.imported for cell in cells),
        )

    def exact(self, schemes: Schemes, yardstick: str) -> NDArray[np.bool_]:
        """The words to score there: those whose gold arc converts exactly, in every direction that exists.

        So a perfect parser scores 100 whichever scheme it is trained and scored as.
        """
        exact = np.ones(self.lengths.sum(), bool)
        for source, target in product(schemes, schemes if yardstick in schemes else [yardstick]):
            if marks := self.treebank.schemes[source].converted_marks.get(target):
                exact &= Evaluation.from_marks(marks, self.lengths).labelled
        return exact

    def evaluations(self, outputs: Iterable[Output]) -> list[Evaluation]:
        scored = (Evaluation.from_marks(output.marks, self.lengths) for output in outputs)
        return [replace(evaluation, documents=self.documents) for evaluation in scored]


def same_trainings(first: Sequence[Output], second: Sequence[Output]) -> bool:
    return [output.key for output in first] == [output.key for output in second]


def shortfall(record: Record, cells: Sequence[Cell], points: Sequence[CurvePoint] = ()) -> str:
    """What to say when cells, or a point on each one's curve, lack trials or seeds that were asked for."""
    cells = [cell for cell in cells if not cell.imported]
    by_parser = len({cell.parser for cell in cells}) > 1
    names = [cell.parser if by_parser else cell.scheme for cell in cells]
    seeds = [len(point.outputs) for point in points] or [len(cell.seeds) for cell in cells]
    budgets = {
        "trials": [(len(cell.trials), cell.budget) for cell in cells],
        "seeds": [(count, record.seeds if record.seeds > 1 else 0) for count in seeds],
    }
    sentences = []
    for kind, sides in budgets.items():
        if any(done < due for done, due in sides):
            fault = "Unequal" if len(set(sides)) > 1 else "Incomplete"
            counts = (f"{done} of {due} for {name}" for name, (done, due) in zip(names, sides, strict=True))
            sentences.append(f"{fault} budget{'s' if len(cells) > 1 else ''} of {kind}: {', '.join(counts)}.")
    return " ".join(sentences)


def summed_caveat(caveats: Iterable[str]) -> str:
    """What a summary must say of the comparisons that it rests on."""
    if not any(caveats):
        return ""
    return "Rests on comparisons with unequal or incomplete budgets of trials or seeds."
