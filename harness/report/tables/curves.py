"""Tables of learning curves: scores, and differences between annotation schemes, by training set size."""

from collections.abc import Iterator
from itertools import chain

from ....eval.scores import METRICS
from ...analysis.base import grouped
from ...analysis.comparisons import COMPARISONS
from ...analysis.curves import CURVE_DIFFERENCES, CURVES
from ...analysis.findings import Findings, SchemePair
from ...render.grid import Column, StyledCell, gain_cell
from ...render.table import Table
from .base import study_table
from .columns import GAIN_INTERVAL, METRIC, PARSER, SCHEME, TREEBANK
from .notes import gain_note, seed_notes
from .registry import register


def _score_tables(findings: Findings) -> Iterator[Table]:
    columns = [TREEBANK, SCHEME, PARSER, Column("fraction")]
    columns += [Column("sentences", "Sentences", ","), Column("words", "Words", ",")]
    columns += [Column("seeds", "Seeds", "d", read=lambda row: StyledCell(row.seeds, note=row.caveat))]
    columns += [Column(metric, metric.upper(), ".2f") for metric in METRICS]
    yield study_table(
        findings, "curves", "Test scores by size of training set", columns, findings[CURVES], keys=4
    )


def _difference_tables(pair: SchemePair) -> Iterator[Table]:
    columns = [TREEBANK, PARSER, METRIC, Column("fraction"), Column("words", "Training words", ",")]
    columns += [Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f")]
    columns += [
        Column("delta"),
        Column("gain", "Gain", "+.2f", read=lambda row: gain_cell(row.a, row.b, note=row.caveat)),
        GAIN_INTERVAL,
    ]
    rows = chain(
        *grouped(pair[CURVE_DIFFERENCES], lambda row: (row.treebank, row.parser, row.metric)).values()
    )
    notes = [
        gain_note(pair),
        "Intervals are not adjusted, and hold for this one sample of the training sentences.",
        *seed_notes(pair[COMPARISONS]),
    ]
    yield study_table(
        pair, "curve-gaps", "The difference by size of training set", columns, rows, notes, keys=4
    )


register(CURVES, "curves", study_tables=_score_tables)
register(CURVE_DIFFERENCES, "curves", pair_tables=_difference_tables)
