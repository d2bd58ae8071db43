"""Measuring a contrast between two systems on one test set, whatever the systems differ in.

A system is a parser with the annotation scheme that it outputs. A contrast is a pair of systems to compare. A
cell holds one system's results on one test set. An output is one trained model's parse of the test set, and a
trial is one training in a hyperparameter search. A caveat warns that a system got fewer trials or seeds than
were asked for.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...eval.difference import Difference, mean_difference
from ...eval.scores import Evaluation
from ..store.record import Cell, CurvePoint, Output
from ..study.system import Contrast, System

Words = NDArray[np.intp] | NDArray[np.bool_] | slice
"""An index that selects words of a test set, in their order."""
ALL_WORDS = slice(None)


class Measured(NamedTuple):
    """A difference between two systems, with the caveats that apply to it."""

    difference: Difference
    seed_noise_counted: bool
    caveat: str
    derived: bool
    imported: bool
    seed_scores: tuple[Sequence[float], Sequence[float]] = ((), ())
    """Each system's score under each seed. Empty for a difference that is computed from others."""

    @classmethod
    def of_parts(cls, difference: Difference, parts: Sequence[Self]) -> Self:
        """Return a difference that is computed from `parts`, and so inherits their caveats."""
        _, seeded, caveats, derived, imported, _ = zip(*parts, strict=True)
        return cls(difference, all(seeded), summed_caveat(caveats), any(derived), any(imported))


@dataclass(frozen=True, eq=False)
class ScoredTestSet:
    """A test set, with the results (cells) of the systems that were scored on it."""

    name: str
    cells: Mapping[System, Cell]
    lengths: NDArray[np.int64]
    """The number of words in each sentence."""
    folds: Sequence[int]
    """The number of sentences in each fold."""
    documents: NDArray[np.int64] | None = None
    seeds: int = 1
    """How many seeds each system was meant to have."""
    derived: Collection[str] = ()
    """The schemes that are based on SUD converted from UD, and not on a SUD release."""
    synthetic: bool = False

    def sides(self, contrast: Contrast) -> list[Cell]:
        """Return the results of the contrast's two systems, or [] if either has no score."""
        has_both = all(system in self.cells for system in contrast.systems)
        return [self.cells[system] for system in contrast.systems] if has_both else []

    def evaluations(self, outputs: Iterable[Output]) -> list[Evaluation]:
        return [self._decoded(output.marks, output.uneven_counts) for output in outputs]

    def measure(
        self, contrast: Contrast, metric: str, scored_as: str | None = None, words: Words = ALL_WORDS
    ) -> Measured | None:
        """Return the difference between the two systems, or None if either has no score.

        Args:
            contrast: The two systems.
            metric: `las` or `uas`.
            scored_as: The scheme that both outputs are converted to. None scores each in its own scheme.
            words: The words to score.
        """
        cells = self.sides(contrast)
        if not cells:
            return None
        # F1 is not a mean over the gold words, so scores on parts of them would not add up to it.
        if words is not ALL_WORDS and any(cell.is_scored_by_f1 for cell in cells):
            return None
        first, second = (self._evaluations(cell, scored_as, words) for cell in cells)
        if not (first and second and first[0].words):
            return None
        # Imported files do not name their model, so identical results are taken to share one.
        identical = [output.marks for output in first] == [output.marks for output in second]
        paired = identical or same_trainings(cells[0].outputs, cells[1].outputs)
        difference = mean_difference(first, second, metric, self.folds, paired=paired)
        return Measured(
            difference,
            # Each fold trains under a seed of its own.
            seed_noise_counted=bool(difference.folds) or all(len(cell.outputs) > 1 for cell in cells),
            caveat=shortfall(self.seeds, cells),
            derived=any(scheme in self.derived for scheme in (*contrast.schemes, scored_as)),
            imported=any(cell.imported for cell in cells),
            seed_scores=(_scores(first, metric), _scores(second, metric)),
        )

    def score(self, system: System, metric: str, words: Words) -> Measured | None:
        """Return one system's score on some words, as its difference from an output with no correct word.

        The result is None if the system is scored by F1.
        """
        cell = self.cells[system]
        if cell.is_scored_by_f1:
            return None
        outputs = self._evaluations(cell, None, words)
        difference = mean_difference(outputs, outputs[0].all_wrong(), metric, self.folds)
        is_seeded = bool(difference.folds) or len(outputs) > 1
        caveat = shortfall(self.seeds, [cell])
        return Measured(difference, is_seeded, caveat, system.scheme in self.derived, cell.imported)

    def _evaluations(self, cell: Cell, scored_as: str | None, words: Words) -> list[Evaluation]:
        """Return each output's correctness on `words` in the scheme `scored_as`, or in its own if None.

        The list is empty if the outputs were not converted to `scored_as`.
        """
        if scored_as:
            whole = [self._decoded(marks) for marks in cell.yardsticks.get(scored_as, [])]
        else:
            whole = self.evaluations(cell.outputs)
        lengths = np.bincount(self.sentence_of_word[words], minlength=len(self.lengths))
        return [output.select(words, lengths) for output in whole]

    @cached_property
    def sentence_of_word(self) -> NDArray[np.intp]:
        """For each test word, the index of its sentence."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def _decoded(self, marks: str, uneven_counts: Mapping[int, int] | None = None) -> Evaluation:
        """Decode an output's stored per-word correctness."""
        return replace(Evaluation.from_marks(marks, self.lengths, uneven_counts), documents=self.documents)


def _scores(outputs: Sequence[Evaluation], metric: str) -> list[float]:
    return [getattr(output, metric) for output in outputs]


def same_trainings(first: Sequence[Output], second: Sequence[Output]) -> bool:
    """Return whether two lists of outputs come from the same trained models, seed by seed."""
    return [output.key for output in first] == [output.key for output in second]


def shortfall(seeds_asked: int, cells: Sequence[Cell], points: Sequence[CurvePoint] = ()) -> str:
    """Return a caveat if any cell lacks trials or seeds that were asked for, and otherwise "".

    Cells whose parses were imported from files are ignored. If `points` holds a learning-curve point for each
    cell, the seeds of those points are counted.
    """
    cells = [cell for cell in cells if not cell.imported]
    by_parser = len({cell.parser for cell in cells}) > 1
    names = [cell.parser if by_parser else cell.scheme for cell in cells]
    seeds = [len(point.outputs) for point in points] or [len(cell.seeds) for cell in cells]
    budgets = {
        "trials": [(len(cell.trials), cell.budget) for cell in cells],
        "seeds": [(count, seeds_asked if seeds_asked > 1 else 0) for count in seeds],
    }
    sentences = []
    for kind, sides in budgets.items():
        if any(done < asked for done, asked in sides):
            problem = "Unequal" if len(set(sides)) > 1 else "Incomplete"
            counts = (
                f"{done} of {asked} for {name}" for name, (done, asked) in zip(names, sides, strict=True)
            )
            sentences.append(
                f"{problem} budget{'s' if len(cells) > 1 else ''} of {kind}: {', '.join(counts)}."
            )
    return " ".join(sentences)


def summed_caveat(caveats: Iterable[str]) -> str:
    """Return the caveat for a summary of several comparisons, or "" if none of them has a caveat."""
    if not any(caveats):
        return ""
    return "Rests on comparisons with unequal or incomplete budgets of trials or seeds."
