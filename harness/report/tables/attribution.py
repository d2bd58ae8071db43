"""Tables of an ablation: how much each tree transformation changes the parsers' scores."""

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

NO_SUM = "Gains are not additive: a transformation's effect depends on which others are applied."
ALL_HEADS = "The six transformations that move heads, with UD's labels"


def _as_ud_tables(findings: Findings) -> Iterator[Table]:
    rows, title = findings[ATTRIBUTION_AS_UD], "Gain from each transformation after back-conversion to UD"
    notes = [
        "Each transformation is added to plain UD. Any without a back-conversion is left out.",
        BOLD,
        *seed_notes(rows),
    ]
    columns = [PARSER, METRIC, Column("step", "Transformation"), *EFFECT]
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
        *(Column("step", "Transformation"), METRIC.hidden(), Column("yardstick", read=lambda _: "own")),
        Column("heads_moved", "Heads moved", "{:.1f}%".format),
        *columns_within("alone", "Add-one", gain),
        *columns_within("last", "Leave-one-out", gain),
    ]
    rows = sorted(findings[ATTRIBUTION], key=lambda row: row.metric)
    notes = [
        "Gain: the score with the transformation minus the score without it. Add-one: it is added to "
        "plain UD. Leave-one-out: it is added after all the others.",
        f"{HEADS}: {lowered(ALL_HEADS)}.",
        NO_SUM,
        BOLD,
        *seed_notes(row.alone for row in findings[ATTRIBUTION]),
    ]
    return effect_tables(
        findings, "attribution", "Ablation of the transformations", columns, rows, notes, keys=3
    )


register(ATTRIBUTION, "steps", study_tables=_tables)
register(ATTRIBUTION_AS_UD, "steps", study_tables=_as_ud_tables)
