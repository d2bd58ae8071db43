"""Deciding, for each score, whether it has dropped from the baseline's.

A baseline holds the scores of an earlier run. A cell is one parser's results in one annotation scheme of one
treebank. The tolerance is the number of points by which a score may fall, or `auto` for a significance test
against the variance across seeds.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...eval.stats.inference import holm, is_significant
from ..store.record import Failure
from .baseline import CellName, CellScores, SeedScores, Tolerance
from .noise import detectable, estimate_change

CellStatus = Literal["same", "improved", "dropped", "missing", "new"]

RELATIONS_SHOWN = 3
ROUNDING_ERROR = 1e-9
"""Added to a tolerance, so that a drop of exactly the tolerance passes however the subtraction rounds."""


@dataclass(frozen=True)
class CheckedCell:
    """The outcome of comparing one metric of one cell with the baseline's."""

    treebank: str
    scheme: str
    parser: str
    train_on: str
    metric: str
    baseline: float | None
    score: float | None
    delta: float | None
    """The new score minus the baseline's, so that a drop is negative. None if either score is absent."""
    status: CellStatus
    changed: list[str]
    """Which of `data`, `parser` (its version) and `options` differ between the baseline and the new run."""
    detail: str

    @property
    def passed(self) -> bool:
        return self.status not in ("dropped", "missing")


@dataclass(frozen=True)
class TestedCell(CheckedCell):
    """A `CheckedCell` with the result of its significance test, under `--tolerance auto`."""

    p_adjusted: float
    detectable: float
    """The smallest drop that the check would have detected with 80% power."""
    fell_most: dict[str, float]
    """The gold relations that lost the most points of LAS, with each one's loss. Empty for other metrics."""


@dataclass(frozen=True)
class _Pair:
    """One metric of one cell, with its scores in the baseline and in the new run."""

    old: CellScores
    new: CellScores
    metric: str

    @property
    def delta(self) -> float:
        return getattr(self.new, self.metric) - getattr(self.old, self.metric)

    @property
    def spreads(self) -> tuple[SeedScores, SeedScores]:
        assert self.old.spread and self.new.spread
        return self.old.spread, self.new.spread


def check_cells(
    baseline_cells: Sequence[CellScores],
    new_cells: Sequence[CellScores],
    tolerance: Tolerance,
    failures: Mapping[CellName, Failure] | None = None,
) -> list[CheckedCell]:
    """Compare new scores with a baseline's, on the metrics that the baseline has.

    Args:
        baseline_cells: The baseline's scores. Under `auto`, each cell needs its `spread`.
        new_cells: The scores of the new run's cells in which no job failed.
        tolerance: The points by which a score may move, or `auto` to test each change.
        failures: A failed job of each cell that has one in the new run. Those cells are reported as missing.
    """
    old_by_name = {cell.name: cell for cell in baseline_cells}
    new_by_name = {cell.name: cell for cell in new_cells}
    failure_by_name = dict(failures or {})
    pairs = [
        _Pair(old, new_by_name[old.name], metric)
        for old in baseline_cells
        if old.name in new_by_name
        for metric in old.metrics
    ]
    if tolerance == "auto":
        compared = _test_pairs(pairs)
    else:
        compared = [_compare(pair, moved=abs(pair.delta) > tolerance + ROUNDING_ERROR) for pair in pairs]
    compared_by_key = {(pair.old.name, pair.metric): cell for pair, cell in zip(pairs, compared, strict=True)}

    results = []
    for name in old_by_name | new_by_name | failure_by_name:
        old, new = old_by_name.get(name), new_by_name.get(name)
        for metric in (old or baseline_cells[0]).metrics:
            if old and new:
                results.append(compared_by_key[name, metric])
            else:
                results.append(_unpaired(name, metric, old, new, failure_by_name.get(name)))
    return results


def _unpaired(
    name: CellName, metric: str, old: CellScores | None, new: CellScores | None, failure: Failure | None
) -> CheckedCell:
    """Return the result for a score that the baseline or the new run lacks."""
    if new:
        status, detail = "new", "the baseline lacks it"
    elif failure:
        status, detail = "missing", f"its {failure.job} failed: {failure.reason}"
    else:
        status, detail = "missing", "the study no longer produces it"
    old_score, new_score = getattr(old, metric, None), getattr(new, metric, None)
    return CheckedCell(*name, metric, old_score, new_score, None, status, [], detail)


def _compare(pair: _Pair, *, moved: bool) -> CheckedCell:
    """Return the result for a pair of scores.

    `moved` says whether the change counts: it exceeds the tolerance or, under `auto`, is significant.
    """
    old, new = pair.old, pair.new
    status: CellStatus = "same"
    if moved:
        status = "improved" if pair.delta > 0 else "dropped"
    changes = {}
    if old.data != new.data:
        changes["data"] = "the data changed"
    if old.parser_version != new.parser_version:
        changes["parser"] = f"the parser changed from version {old.parser_version} to {new.parser_version}"
    if old.options != new.options:
        changes["options"] = "the options changed"
    detail = ", and ".join(changes.values()) or "data, parser version and options are as they were"
    old_score, new_score = getattr(old, pair.metric), getattr(new, pair.metric)
    return CheckedCell(
        *old.name, pair.metric, old_score, new_score, pair.delta, status, list(changes), detail
    )


def _test_pairs(pairs: Sequence[_Pair]) -> list[CheckedCell]:
    """Test every pair, with Holm's correction over all, so that a larger study has no more false alarms."""
    estimates = []
    for pair in pairs:
        old, new = pair.spreads
        estimates.append(estimate_change(getattr(old, pair.metric), getattr(new, pair.metric), old.words))
    adjusted_p_values = holm([estimate.p for estimate in estimates])

    results: list[CheckedCell] = []
    for pair, estimate, p_adjusted in zip(pairs, estimates, adjusted_p_values, strict=True):
        cell = _compare(pair, moved=is_significant(p_adjusted))
        losses = _largest_losses(*pair.spreads) if pair.metric == "las" else {}
        if losses and not cell.passed:
            listed = ", ".join(f"{relation} ({-points:+.2f})" for relation, points in losses.items())
            cell = replace(cell, detail=f"{cell.detail}; the most points were lost on {listed}")
        smallest_drop = detectable(estimate, len(pairs))
        results.append(
            TestedCell(**vars(cell), p_adjusted=p_adjusted, detectable=smallest_drop, fell_most=losses)
        )
    return results


def _largest_losses(old: SeedScores, new: SeedScores) -> dict[str, float]:
    """Return the gold relations that lost the most points of LAS, with the points that each lost."""
    losses = Counter(new.errors) - Counter(old.errors)
    return {relation: round(float(points), 2) for relation, points in losses.most_common(RELATIONS_SHOWN)}
