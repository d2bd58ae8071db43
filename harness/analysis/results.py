"""A treebank's results word by word. Every contrast is measured here, whatever its systems differ in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...data.sentence import Sentence
from ...eval.difference import Difference, mean_difference
from ...eval.scores import Evaluation
from ..store.folder import RunFolder
from ..store.record import NUCLEUS, Cell, CurvePoint, Output, PropertyValues, Record, TreebankData
from ..study.system import Contrast, System
from .findings import summed_caveat


class Measured(NamedTuple):
    difference: Difference
    seed_noise_counted: bool
    caveat: str
    derived: bool
    imported: bool

    @classmethod
    def of_parts(cls, difference: Difference, parts: Sequence["Measured"]) -> "Measured":
        """A difference that is worked out from others, with all that must be said of those."""
        _, seeded, caveats, derived, imported = zip(*parts, strict=True)
        return cls(difference, all(seeded), summed_caveat(caveats), any(derived), any(imported))


@dataclass
class Results:
    run: RunFolder
    record: Record
    treebank: TreebankData

    @cached_property
    def cells(self) -> dict[System, Cell]:
        """Those that have a test score."""
        return {c.system: c for c in self.record.cells if c.treebank == self.treebank.name and c.test}

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.array(
            [len(sentence) for sentence in self.gold(next(iter(self.treebank.schemes)))], np.int64
        )

    def gold(self, scheme: str) -> list[Sentence]:
        return self.run.sentences(self.treebank.schemes[scheme].test)

    def sides(self, contrast: Contrast) -> list[Cell]:
        """Both cells, or none if either has no score."""
        return [self.cells[system] for system in contrast] if set(contrast) <= self.cells.keys() else []

    def derives(self, *schemes: str) -> bool:
        return not set(schemes).isdisjoint(self.treebank.derived)

    def measure(
        self, contrast: Contrast, metric: str, yardstick: str | tuple[str, str] | None = None
    ) -> Measured | None:
        """In each system's own terms, on a yardstick, or on one a side. None if a side has no score there."""
        if not (cells := self.sides(contrast)):
            return None
        names = (yardstick, yardstick) if isinstance(yardstick, str) else yardstick or ()
        if names:
            lengths = np.array(self.treebank.content_words) if NUCLEUS in names else self.lengths
            first, second = (
                [Evaluation.from_marks(marks, lengths) for marks in cell.yardsticks.get(name, ())]
                for cell, name in zip(cells, names, strict=True)
            )
        else:
            first, second = (self.evaluations(cell.outputs) for cell in cells)
        if not (first and second and first[0].words):
            return None
        derived = self.derives(*names, *(system.scheme for system in contrast))
        return Measured(
            self.difference(first, second, metric, same_trainings(*(cell.outputs for cell in cells))),
            self.counts_seeds(cells),
            shortfall(self.record, cells),
            derived,
            any(cell.imported for cell in cells),
        )

    def counts_seeds(self, cells: Sequence[Cell]) -> bool:
        """Folds do, since each trains under its own."""
        return bool(self.treebank.folds) or all(len(cell.outputs) > 1 for cell in cells)

    def evaluations(self, outputs: Iterable[Output]) -> list[Evaluation]:
        return [Evaluation.from_marks(output.marks, self.lengths) for output in outputs]

    def difference(
        self, first: Sequence[Evaluation], second: Sequence[Evaluation], metric: str, paired: bool
    ) -> Difference:
        return mean_difference(first, second, metric, self.treebank.folds or None, paired=paired)


def same_trainings(first: Sequence[Output], second: Sequence[Output]) -> bool:
    return [output.key for output in first] == [output.key for output in second]


def properties_of(record: Record, treebank: TreebankData, scheme: str) -> PropertyValues:
    data = treebank.schemes[scheme]
    return data.as_published if record.as_published else data.properties


def shortfall(record: Record, cells: Sequence[Cell], points: Sequence[CurvePoint] = ()) -> str:
    """What to say when cells, or a point on each one's curve, lack trials or seeds that were asked for."""
    if not (cells := [cell for cell in cells if not cell.imported]):
        return ""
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
