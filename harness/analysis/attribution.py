"""What each step from UD to SUD does, taken alone and taken last."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...data.steps import HEADS
from ...eval.scores import METRICS
from ..render.grid import Column
from ..render.table import Table
from ..render.wording import lowered
from ..store.record import Record
from .base import METRIC, PARSER, Analysis, Scope
from .effects import (
    BOLD,
    EFFECT,
    GAIN,
    TEST,
    Effect,
    columns_within,
    effect_tables,
    effects,
    measured,
    seed_notes,
)
from .results import Results

NO_SUM = "Steps do not add up: what one does depends on which others are taken."
ALL_HEADS = "The six steps that move heads, with UD's labels"


@dataclass(frozen=True)
class Attribution:
    """What one step does. Below zero, taking it raises the score."""

    step: str
    """A step, or `heads` for the six that move heads."""
    treebank: str | None
    parser: str
    metric: str
    heads_moved: float
    """The percentage of words whose head it changes when it is taken alone."""
    alone: Effect
    """UD less UD with it."""
    last: Effect
    """All steps but it, less all."""


@dataclass(frozen=True, kw_only=True)
class StepAsUD(Effect):
    """UD less UD with one step, whose output is converted back, on the words that convert exactly."""

    step: str
    parser: str
    metric: str


def _as_ud(found: Scope, results: Sequence[Results]) -> Iterator[StepAsUD]:
    for contrast, metric in product(found.record.contrasts_on("step alone"), METRICS):
        for row in effects(found, measured(results, contrast, metric, "ud")):
            yield StepAsUD(**vars(row), step=contrast.step, parser=contrast.parser, metric=metric)


def _as_ud_tables(found: Scope) -> Iterator[Table]:
    rows, title = found[ATTRIBUTION_AS_UD], "What each step gains once its output is converted back to UD"
    notes = ["Each step is taken alone. One with no way back is left out.", BOLD, *seed_notes(rows)]
    columns = [PARSER, METRIC, Column("step", "Step"), *EFFECT]
    return effect_tables(found, "attribution-as-ud", title, columns, rows, notes, keys=3)


def _attribution(found: Scope, results: Sequence[Results]) -> Iterator[Attribution]:
    both_ways = zip(
        found.record.contrasts_on("step alone"), found.record.contrasts_on("step last"), strict=True
    )
    for contrasts, metric in product(both_ways, METRICS):
        step, parser, stepped = contrasts[0].step, contrasts[0].parser, contrasts[0].second.scheme
        whole = [each for each in results if all(map(each.scored.sides, contrasts))]
        moved = {each.name: each.treebank.schemes[stepped].heads_moved or 0.0 for each in whole}
        ways = (effects(found, measured(whole, contrast, metric)) for contrast in contrasts)
        for first, second in zip(*ways, strict=True):
            share = moved[first.treebank] if first.treebank else found.average(moved)
            yield Attribution(step, first.treebank, parser, metric, share, first, second)


def pooled_steps(rows: Sequence[Attribution], metric: str = "las") -> list[Attribution]:
    return [row for row in rows if row.treebank is None and row.metric == metric]


def _tables(found: Scope) -> Iterator[Table]:
    gain = [
        *(Column("delta"), GAIN),
        Column("gain_ci", "95% interval", "+.2f", interval=True, read=lambda effect: effect.gain_ci),
        Column(
            "gain_prediction_interval", interval=True, read=lambda effect: effect.turned().prediction_interval
        ),
        *TEST[1:],
    ]
    columns = [
        PARSER,
        Column("score", "Score", read=lambda row: row.metric.upper()),
        *(Column("step", "Step"), METRIC.hidden(), Column("yardstick", read=lambda _: "own")),
        Column("heads_moved", "Heads moved", "{:.1f}%".format),
        *columns_within("alone", "Taken alone", gain),
        *columns_within("last", "Added last", gain),
    ]
    rows = sorted(found[ATTRIBUTION], key=lambda row: row.metric)
    notes = [
        "Gain: the score with the step less that without it. Alone, it is taken from UD; last, "
        "after all others.",
        f"{HEADS}: {lowered(ALL_HEADS)}.",
        NO_SUM,
        BOLD,
        *seed_notes(row.alone for row in found[ATTRIBUTION]),
    ]
    return effect_tables(found, "attribution", "What each step does", columns, rows, notes, keys=3)


def _family(record: Record, row: Attribution | StepAsUD) -> tuple[str, bool]:
    return row.metric, row.treebank is None


ATTRIBUTION = Analysis(
    "attribution", _attribution, "steps", _tables, family=_family, tests=("alone.p", "last.p")
)
ATTRIBUTION_AS_UD = Analysis("attribution_as_ud", _as_ud, "steps", _as_ud_tables, family=_family)
ANALYSES = [ATTRIBUTION, ATTRIBUTION_AS_UD]
