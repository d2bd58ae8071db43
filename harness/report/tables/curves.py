"""Tables of learning curves: scores, and differences between annotation schemes, by training set size."""

from collections.abc import Iterator
from itertools import chain

from ....eval.scores import METRICS
from ...analysis.base import grouped
from ...analysis.comparisons import COMPARISONS
from ...analysis.curves import CURVE_DIFFERENCES, CURVES
from ...analysis.data_efficiency import DATA_EFFICIENCY, DataEfficiency
from ...analysis.findings import Findings, SchemePair
from ...render.grid import Column, StyledCell, gain_cell
from ...render.table import Table
from .base import study_table
from .columns import GAIN_INTERVAL, METRIC, PARSER, SCHEME, TREEBANK
from .notes import ONE_SEED, gain_note, seed_notes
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


def matched_share(row: DataEfficiency) -> str:
    """Format the share of the training data that a scheme needs, which may lie below the sizes trained."""
    return f"{row.smallest:.0f}% or less" if row.share is None else f"{row.share:.0f}%"


def share_interval(row: DataEfficiency) -> str:
    """Format the interval of that share. An end outside the sizes that were trained is given as a bound."""
    low, high = row.ci
    if row.is_ahead_throughout:
        return f"all below {row.smallest:.0f}%"
    lower = f"under {row.smallest:.0f}%" if low is None else f"{low:.0f}%"
    return f"{lower} to {'over 100%' if high is None else f'{high:.0f}%'}"


def _efficiency_tables(findings: Findings) -> Iterator[Table]:
    title_of = findings.record.title_of
    rows = [row for row in findings[DATA_EFFICIENCY] if row.outside != "above"]
    rows = [row for row in rows if row.treebank or findings.several_treebanks]
    columns = [
        Column(
            "treebank", "Treebank", read=lambda row: StyledCell(row.treebank, words=row.treebank or "Pooled")
        ),
        *(PARSER, METRIC),
        Column(
            "scheme_b", "Scheme", read=lambda row: StyledCell(row.schemes[1], words=title_of(row.schemes[1]))
        ),
        Column(
            "scheme_a",
            "To match",
            read=lambda row: StyledCell(row.schemes[0], words=title_of(row.schemes[0])),
        ),
        Column(
            "share",
            "Data needed",
            read=lambda row: StyledCell(row.share, note=row.caveat, words=matched_share(row)),
        ),
        Column(
            "ci",
            "95% interval",
            interval=True,
            read=lambda row: StyledCell(row.ci, words=share_interval(row)),
        ),
    ]
    notes = [
        "Data needed: the share of the training words with which the better scheme reaches the score that "
        "the other has with all of them. It is interpolated between the sizes that were trained, and holds "
        "for this one sample of sentences.",
        *([] if all(row.seed_noise_counted for row in rows) else [ONE_SEED]),
    ]
    yield study_table(
        findings, "data-efficiency", "How much data the better scheme needs", columns, rows, notes, keys=4
    )


register(DATA_EFFICIENCY, "curves", study_tables=_efficiency_tables)
register(CURVES, "curves", study_tables=_score_tables)
register(CURVE_DIFFERENCES, "curves", pair_tables=_difference_tables)
