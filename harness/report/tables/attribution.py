"""Tables of what each tree transformation gains."""

from collections.abc import Iterator

from ....data.steps import HEADS
from ...analysis.attribution import ATTRIBUTION, ATTRIBUTION_AS_UD
from ...analysis.findings import Findings
from ...render.grid import Column
from ...render.table import Table
from ...render.wording import lowered
from .base import effect_tables
from .columns import EFFECT, GAIN, METRIC, PARSER, TEST, columns_within
from .notes import BOLD, seed_notes
from .registry import register

NO_SUM = "Steps do not add up: what one does depends on which others are taken."
ALL_HEADS = "The six steps that move heads, with UD's labels"


def _as_ud_tables(findings: Findings) -> Iterator[Table]:
    rows, title = findings[ATTRIBUTION_AS_UD], "What each step gains once its output is converted back to UD"
    notes = ["Each step is taken alone. One with no way back is left out.", BOLD, *seed_notes(rows)]
    columns = [PARSER, METRIC, Column("step", "Step"), *EFFECT]
    return effect_tables(findings, "attribution-as-ud", title, columns, rows, notes, keys=3)


def _tables(findings: Findings) -> Iterator[Table]:
    gain = [
        *(Column("delta"), GAIN),
        Column("gain_ci", "95% interval", "+.2f", interval=True, read=lambda effect: effect.gain_ci),
        Column(
            "gain_prediction_interval",
            interval=True,
            read=lambda effect: effect.sign_flipped().prediction_interval,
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
    rows = sorted(findings[ATTRIBUTION], key=lambda row: row.metric)
    notes = [
        "Gain: the score with the step less that without it. Alone, it is taken from UD; last, "
        "after all others.",
        f"{HEADS}: {lowered(ALL_HEADS)}.",
        NO_SUM,
        BOLD,
        *seed_notes(row.alone for row in findings[ATTRIBUTION]),
    ]
    return effect_tables(findings, "attribution", "What each step does", columns, rows, notes, keys=3)


register(ATTRIBUTION, "steps", study_tables=_tables)
register(ATTRIBUTION_AS_UD, "steps", study_tables=_as_ud_tables)
