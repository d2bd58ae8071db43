"""How much of the training data one annotation scheme needs to match another that has all of it.

The scheme's learning curve is interpolated between its measured sizes, linearly in the
logarithm of the size, and is never extrapolated. Pooled means averaged over treebanks.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from ...eval.difference import mean_difference
from ...eval.scores import METRICS
from ..store.record import Cell
from ..study.system import Contrast
from .contrasts import Measured, same_trainings, shortfall
from .effects import Effect, pooled_effect, treebank_effect
from .findings import Analysis, Findings
from .results import Results, Schemes


@dataclass(frozen=True)
class DataEfficiency:
    """The share of the training words with which the second scheme scores as the first does with all.

    Each pair of schemes has a row. If the first scheme is the better, the pair also has a row with the two
    swapped.
    """

    schemes: Schemes
    treebank: str | None
    parser: str
    metric: str
    share: float | None
    """The percentage of the training words, or None if that lies outside the sizes that were trained."""
    ci: tuple[float | None, float | None]
    """The shares at which the two scores do not differ at the 5% level. An end is None if it lies outside."""
    outside: Literal["below", "above"] | None
    """Where a `share` of None lies: below the smallest size, or above the whole training set."""
    smallest: float
    """The smallest size that was trained, as a percentage of the training words."""
    is_ahead_throughout: bool
    """Whether the second scheme is ahead by the 95% interval at every size, so that `ci` lies below them."""
    seed_noise_counted: bool
    caveat: str


class _Point(NamedTuple):
    """One scheme with all of a treebank's training data, minus the other with `share` percent of it."""

    share: float
    difference: Measured


def _points(result: Results, reference: Cell, learner: Cell, metric: str) -> dict[float, _Point]:
    """Return a point for each size of the learner's curve that has outputs, by its fraction of sentences."""
    points = {}
    for point in learner.curve:
        if point.outputs:
            whole = result.scored.evaluations(reference.outputs)
            outputs = result.scored.evaluations(point.outputs)
            paired = same_trainings(reference.outputs, point.outputs)
            difference = mean_difference(whole, outputs, metric, result.treebank.folds, paired=paired)
            has_seeds = bool(difference.folds) or min(len(whole), len(outputs)) > 1
            caveat = shortfall(result.record.seeds, [reference]) or shortfall(
                result.record.seeds, [learner], [point]
            )
            measured = Measured(difference, has_seeds, caveat, derived=False, imported=False)
            points[point.fraction] = _Point(100 * point.words / learner.curve[-1].words, measured)
    return points


def crossing(shares: Sequence[float], gains: Sequence[float], *, last: bool) -> float | None:
    """Return the share at which a curve of gains rises through zero, or None if it does not within `shares`.

    With `last`, it is the share from which the gain stays at zero or above. Otherwise it is the first share
    at which the gain reaches zero.

    >>> round(crossing([25, 100], [-1.0, 1.0], last=True))
    50
    """
    is_behind = np.less(gains, 0)
    if last:
        behind = int(np.flatnonzero(is_behind)[-1]) if is_behind.any() and not is_behind[-1] else -1
    else:
        behind = int(np.argmin(is_behind)) - 1
    if behind < 0:
        return None
    step = slice(behind, behind + 2)
    return float(np.exp(np.interp(0, gains[step], np.log(shares[step]))))


def _row(
    schemes: Schemes, parser: str, metric: str, shares: Sequence[float], effects: Sequence[Effect]
) -> DataEfficiency:
    """Return the row for a curve of gains. Its interval is where the gains' own intervals include zero."""
    share = crossing(shares, [effect.gain for effect in effects], last=True)
    lowest, highest = zip(*(effect.gain_ci for effect in effects), strict=True)
    return DataEfficiency(
        schemes,
        effects[0].treebank,
        parser,
        metric,
        share,
        ci=(crossing(shares, highest, last=False), crossing(shares, lowest, last=True)),
        outside=None if share is not None else "above" if effects[-1].gain < 0 else "below",
        smallest=shares[0],
        is_ahead_throughout=min(lowest) >= 0,
        seed_noise_counted=all(effect.seed_noise_counted for effect in effects),
        caveat=next((effect.caveat for effect in effects if effect.caveat), ""),
    )


def _rows(
    findings: Findings,
    schemes: Schemes,
    parser: str,
    metric: str,
    curves: Mapping[str, Mapping[float, _Point]],
) -> Iterator[DataEfficiency]:
    """Yield a row for each treebank's curve, and one that pools the sizes that all of them have."""
    for name, points in curves.items():
        effects = [treebank_effect(name, point.difference) for point in points.values()]
        yield _row(schemes, parser, metric, [point.share for point in points.values()], effects)
    pooling = findings.pooling(curves)
    fractions = sorted(set.intersection(*(set(points) for points in curves.values())))
    sizes = [{name: points[fraction] for name, points in curves.items()} for fraction in fractions]
    shares = [pooling.mean({name: point.share for name, point in size.items()}) for size in sizes]
    pooled = [
        pooled_effect(pooling, {name: point.difference for name, point in size.items()}) for size in sizes
    ]
    yield _row(schemes, parser, metric, shares, pooled)


def _matching(
    findings: Findings, results: Sequence[Results], contrast: Contrast, metric: str
) -> list[DataEfficiency]:
    """Return how much data the contrast's second system needs, on each treebank where it has a curve."""
    curves = {}
    for result in results:
        if cells := result.scored.sides(contrast):
            points = _points(result, cells[0], cells[1], metric)
            if len(points) > 1 and 1 in points:
                curves[result.name] = points
    return list(_rows(findings, contrast.schemes, contrast.parser, metric, curves)) if curves else []


def _data_efficiency(findings: Findings, results: Sequence[Results]) -> Iterator[DataEfficiency]:
    for contrast, metric in product(findings.record.contrasts_on("scheme"), METRICS):
        rows = _matching(findings, results, contrast, metric)
        yield from rows
        if first_is_better := {row.treebank for row in rows if row.outside == "above"}:
            swapped = _matching(findings, results, Contrast(contrast.second, contrast.first), metric)
            yield from (row for row in swapped if row.treebank in first_is_better)


DATA_EFFICIENCY = Analysis("data_efficiency", _data_efficiency)
