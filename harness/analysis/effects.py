"""A contrast as rows: one for each treebank, and one that pools them. Significance is decided here alone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeAlias

from ...eval.stats.inference import ALPHA, is_significant
from ...eval.stats.pooling import prediction_interval
from ..render.grid import Column, Marked, p_value, plain_value
from ..render.table import Table
from ..render.wording import rounded_gain, signed
from ..study.system import Contrast
from .base import TREEBANK, Scope
from .contrasts import Measured, summed_caveat
from .pooling import Pooling
from .results import Results, Yardstick

Interval: TypeAlias = tuple[float, float]

BOLD = (
    f"Bold: p < {ALPHA} after Holm's adjustment for the number of tests (Adj. p). "
    "Intervals are not adjusted, so one can exclude zero and not be bold."
)
ONE_SEED = "With one seed, seed noise is not counted."
INTERVAL = Column("ci", "95% interval", "+.2f", interval=True)
TEST = [INTERVAL, Column("p", "p", p_value), Column("p_adjusted", "Adj. p", p_value)]
PREDICTION = Column("prediction_interval", "A further treebank", "+.2f", interval=True, turned=True)


def _negated(interval: Interval) -> Interval:
    """Subtracting from zero, unlike a minus sign, never gives a zero that prints as −0.00."""
    return 0 - interval[1], 0 - interval[0]


@dataclass(frozen=True, kw_only=True)
class Tested:
    ci: Interval
    p: float
    p_adjusted: float = 1.0
    """Holm's, within the family that the row's analysis puts it in."""
    caveat: str
    """Says so when a side did not get the trials or seeds that were asked for; otherwise empty."""

    @property
    def significant(self) -> bool:
        return is_significant(self.p_adjusted)

    def cell(self, value: float) -> Marked:
        return Marked(value, self.significant, self.caveat)


@dataclass(frozen=True, kw_only=True)
class Effect(Tested):
    """A difference in points, on one treebank or pooled over several."""

    a: float
    """The first side's score: the mean over seeds and, if pooled, the macro-average over treebanks."""
    b: float
    delta: float
    """First minus second. `ci` and `prediction_interval` have this sign."""
    gain: float
    """Second minus first."""
    treebank: str | None
    """None when pooled."""
    treebanks: int
    families: int | None
    """How many language families it pools. None where it does not pool by family."""
    seed_noise_counted: bool
    derived: bool
    """A side is SUD made by conversion, and not the release."""
    imported: bool
    prediction_interval: Interval | None
    """Where the true difference of a further treebank would fall. None with fewer than three."""

    @property
    def shown_gain(self) -> float:
        return rounded_gain(self.a, self.b)

    @property
    def gain_ci(self) -> Interval:
        return _negated(self.ci)

    def turned(self) -> Self:
        """Second minus first."""
        further = self.prediction_interval and _negated(self.prediction_interval)
        return replace(
            self,
            a=self.b,
            b=self.a,
            delta=self.gain,
            gain=self.delta,
            ci=self.gain_ci,
            prediction_interval=further,
        )

    def ahead(self, sides: Sequence[str]) -> str | None:
        """The side that is significantly ahead, if either is."""
        return sides[self.delta < 0] if self.significant else None


def measured(
    results: Iterable[Results], contrast: Contrast, metric: str, yardstick: Yardstick = None
) -> dict[str, Measured]:
    """By treebank, for those on which it can be measured."""
    return {each.name: found for each in results if (found := each.measure(contrast, metric, yardstick))}


def effects(scope: Scope, by_treebank: Mapping[str, Measured], pooled: Sequence[str] = ()) -> list[Effect]:
    """Return a row for each treebank, and last one that pools those named in `pooled`, or else all."""
    if not by_treebank:
        return []
    rows = [treebank_effect(name, part) for name, part in by_treebank.items()]
    return [*rows, pooled_effect(scope.pooling(pooled or by_treebank), by_treebank)]


def treebank_effect(treebank: str, part: Measured) -> Effect:
    alone = pooled_effect(Pooling.of({treebank: treebank}), {treebank: part})
    return replace(alone, treebank=treebank, caveat=part.caveat)


def pooled_effect(pooling: Pooling, by_treebank: Mapping[str, Measured]) -> Effect:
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
    """The fields that every effect has, to make another kind of row with."""
    return {field.name: getattr(row, field.name) for field in fields(Effect)}


def pooling_notes(scope: Scope) -> list[str]:
    if not scope.several:
        return []
    return [f"Pooled scores and gains are macro-averages, in which each {unit_name(scope)} counts once."]


def has_relatives(scope: Scope) -> bool:
    """Return whether the study pools by language family, and some family has several treebanks."""
    return scope.pooling(scope.families).unit_count < len(scope.families)


def unit_name(scope: Scope) -> str:
    """Return the name of what counts once in a pooled difference."""
    return f"language {scope.record.clusters.level}" if has_relatives(scope) else "treebank"


def seed_notes(rows: Iterable[Effect]) -> list[str]:
    return [] if all(row.seed_noise_counted for row in rows) else [ONE_SEED]


def tested_column(key: str, heading: str) -> Column:
    """Bold where its row is significant, and with the row's caveat."""
    return Column(key, heading, "+.2f", read=lambda row: row.cell(getattr(row, key)))


GAIN = Column(
    "gain",
    "Gain",
    "+.2f",
    read=lambda row: Marked(row.gain, row.significant, row.caveat, signed(row.shown_gain)),
)
GAIN_INTERVAL = replace(INTERVAL, turned=True)
EFFECT = [Column("delta"), GAIN, GAIN_INTERVAL, *TEST[1:]]


def columns_within(field: str, group: str, columns: Iterable[Column] = EFFECT) -> list[Column]:
    """The columns for rows that hold their effect in a field. There is no room to show the unadjusted p."""

    def reader(column: Column) -> Callable[[Any], Any]:
        return lambda row: column.of(getattr(row, field))

    shown = (column.hidden() if column.key == "p" else column for column in columns)
    return [replace(c, key=f"{field}_{c.key}", group=group, read=reader(c)) for c in shown]


def effect_tables(
    scope: Scope,
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Sequence[Any],
    notes: Sequence[str],
    keys: int,
) -> Iterator[Table]:
    """One table of the pooled rows, and one of the treebanks' own."""
    pooled = [row for row in rows if row.treebank is None]
    yield scope.table(
        name, title, hiding_empty(columns, pooled), pooled, [*notes, *pooling_notes(scope)], keys
    )
    own = [row for row in rows if row.treebank is not None]
    columns = [TREEBANK, *hiding_empty(columns, own)]
    yield scope.table(f"{name}-by-treebank", f"{title}, by treebank", columns, own, notes, keys + 1)


def hiding_empty(columns: Iterable[Column], rows: Sequence[Any]) -> list[Column]:
    """A column with no value at all is left to programs."""
    return [
        c if any(plain_value(c.of(row)) is not None for row in rows) else replace(c, heading=None)
        for c in columns
    ]
