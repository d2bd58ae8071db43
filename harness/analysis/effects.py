"""The difference between two systems as result rows: one for each treebank, and one that pools them.

A system is a parser with the annotation scheme that it outputs. A contrast is a pair of systems to compare.
Its two systems are called its sides. Differences are in points of LAS or UAS, and to pool them is to take
their weighted mean over treebanks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeAlias, TypeVar

from ...eval.stats.inference import is_significant
from ...eval.stats.pooling import prediction_interval
from ..study.system import Contrast
from .contrasts import Measured, summed_caveat
from .findings import Findings
from .pooling import Pooling
from .results import Results, Yardstick

Interval: TypeAlias = tuple[float, float]
Side = TypeVar("Side")


def _negated(interval: Interval) -> Interval:
    """Negate an interval. Subtracting from zero avoids a zero that prints as −0.00."""
    return 0 - interval[1], 0 - interval[0]


@dataclass(frozen=True, kw_only=True)
class Tested:
    """The fields of any row that holds a significance test."""

    ci: Interval
    p: float
    p_adjusted: float = 1.0
    """The p-value after Holm's correction, within the family that the row's `Analysis` defines."""
    caveat: str
    """A warning that a system got fewer trials or seeds than were asked for, or ""."""

    @property
    def significant(self) -> bool:
        return is_significant(self.p_adjusted)


@dataclass(frozen=True, kw_only=True)
class Effect(Tested):
    """The difference between two systems' scores, in points, on one treebank or pooled over several."""

    a: float
    """The first side's score: the mean over seeds and, if pooled, the macro-average over treebanks."""
    b: float
    delta: float
    """The first score minus the second. `ci` and `prediction_interval` have this sign."""
    gain: float
    """The second score minus the first."""
    treebank: str | None
    """The treebank's name, or None for a row that pools treebanks."""
    treebanks: int
    families: int | None
    """The number of language families that are pooled, or None if the row does not pool by family."""
    seed_noise_counted: bool
    derived: bool
    """Whether either system uses SUD that was converted from UD, and not a SUD release."""
    imported: bool
    prediction_interval: Interval | None
    """The 95% range for a new treebank's true difference. None with under three treebanks or families."""

    @property
    def gain_ci(self) -> Interval:
        return _negated(self.ci)

    def sign_flipped(self) -> Self:
        """Return the same effect with its two sides swapped."""
        flipped_prediction = self.prediction_interval and _negated(self.prediction_interval)
        return replace(
            self,
            a=self.b,
            b=self.a,
            delta=self.gain,
            gain=self.delta,
            ci=self.gain_ci,
            prediction_interval=flipped_prediction,
        )

    def higher_first(self, sides: tuple[Side, Side]) -> tuple[Side, Side]:
        """Return the first side and the second, swapped if the second has the higher score."""
        first, second = sides
        return (second, first) if self.gain > 0 else (first, second)

    def lower_first(self, sides: tuple[Side, Side]) -> tuple[Side, Side]:
        higher, lower = self.higher_first(sides)
        return lower, higher

    def ahead(self, sides: Sequence[str]) -> str | None:
        """Return the name of the side that scores significantly higher, or None if neither does.

        `sides` names the first side and the second.
        """
        return sides[self.delta < 0] if self.significant else None


@dataclass(frozen=True, kw_only=True)
class SeededEffect(Effect):
    """A difference between parsers or training sets, which needs several seeds or folds to be significant."""

    @property
    def significant(self) -> bool:
        """Whether the adjusted p-value is significant and the test counted variance across seeds.

        Without that variance, even two trainings of one parser could differ significantly.
        """
        return self.seed_noise_counted and super().significant


def measured(
    results: Iterable[Results], contrast: Contrast, metric: str, yardstick: Yardstick = None
) -> dict[str, Measured]:
    """Return the contrast's difference on each treebank where both systems have a score."""
    differences = {result.name: result.measure(contrast, metric, yardstick) for result in results}
    return {name: difference for name, difference in differences.items() if difference}


def effects(
    findings: Findings, by_treebank: Mapping[str, Measured], pooled: Sequence[str] = ()
) -> list[Effect]:
    """Return a row for each treebank, followed by a pooled row.

    Args:
        findings: The study's findings, which give the treebanks' weights.
        by_treebank: The difference on each treebank.
        pooled: The treebanks to pool. By default, all are pooled.
    """
    if not by_treebank:
        return []
    rows = [treebank_effect(name, part) for name, part in by_treebank.items()]
    return [*rows, pooled_effect(findings.pooling(pooled or by_treebank), by_treebank)]


def treebank_effect(treebank: str, part: Measured) -> Effect:
    """Return the row for a difference on one treebank."""
    alone = pooled_effect(Pooling.of({treebank: treebank}), {treebank: part})
    return replace(alone, treebank=treebank, caveat=part.caveat)


def pooled_effect(pooling: Pooling, by_treebank: Mapping[str, Measured]) -> Effect:
    """Return the row that pools the differences on the treebanks that `pooling` weighs."""
    parts = [by_treebank[name] for name in pooling.weights]
    differences = {name: by_treebank[name].difference for name in pooling.weights}
    estimate, heterogeneity = pooling.pool({name: part.estimate for name, part in differences.items()})
    return Effect(
        a=pooling.mean({name: part.a for name, part in differences.items()}),
        b=pooling.mean({name: part.b for name, part in differences.items()}),
        delta=estimate.delta,
        gain=0 - estimate.delta,
        ci=estimate.ci,
        p=estimate.p,
        treebank=None,
        treebanks=len(parts),
        families=pooling.unit_count if pooling.by_family else None,
        seed_noise_counted=all(part.seed_noise_counted for part in parts),
        caveat=summed_caveat(part.caveat for part in parts),
        derived=any(part.derived for part in parts),
        imported=any(part.imported for part in parts),
        prediction_interval=prediction_interval(estimate, heterogeneity, pooling.unit_count),
    )


def plain_effect(row: Effect) -> dict[str, Any]:
    """Return the fields that every `Effect` has, to build another kind of row from."""
    return {field.name: getattr(row, field.name) for field in fields(Effect)}
