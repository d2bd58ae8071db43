"""Tables that count how often each of two annotation schemes scores higher, over treebanks and parsers."""

from collections.abc import Iterator
from dataclasses import replace

from ....data.errors import counted
from ....eval.scores import METRICS
from ....eval.stats.inference import ALPHA
from ....eval.stats.mcnemar import STRICT
from ...analysis.base import grouped
from ...analysis.comparisons import COMPARISONS, MISSING
from ...analysis.findings import SchemePair
from ...analysis.wins import AGREEMENT, WINS, WINS_BY_METRIC, Wins
from ...render.grid import Column, StyledCell
from ...render.table import Table
from ...render.wording import listed
from .base import study_table
from .columns import METRIC, TREEBANK, scheme_columns
from .comparisons import single_models, with_caveat
from .notes import seed_notes
from .registry import register


def _counts(pair: SchemePair) -> list[Column]:
    tests = {"higher": "Higher", "mcnemar": "McNemar", "adjusted": "Adjusted"}
    return [
        Column("comparisons", "Of", "d"),
        *(column for key in tests for column in scheme_columns(pair, key, "d", tests[key])),
    ]


def _wins_tables(pair: SchemePair) -> Iterator[Table]:
    def label(row: Wins) -> StyledCell:
        return StyledCell(
            {"family": f"All {row.name}-based", "all": "All"}.get(row.by, row.name), note=row.caveat
        )

    notes = [
        "UAS and LAS each count as a comparison. Higher: by any margin. "
        f"McNemar: {single_models(pair.record)} differ at p < {STRICT}. "
        f"Adjusted: the test scores differ at p < {ALPHA} after Holm's correction.",
        *seed_notes(pair[COMPARISONS]),
    ]
    if missing := len(pair[MISSING]):
        notes += [f"Left out: {counted(missing * len(METRICS), 'comparison')} without a result."]
    columns = [Column("by"), Column("name"), Column("label", "", read=label), *_counts(pair)]
    yield study_table(pair, "wins", "Wins of each scheme", columns, pair[WINS], notes)


def _metric_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main and pair.several_treebanks:
        metric = replace(METRIC, read=lambda row: StyledCell(row.name.upper(), note=row.caveat))
        title, notes = "Wins of each scheme, by metric", seed_notes(pair[COMPARISONS])
        yield study_table(
            pair, "wins-by-metric", title, [metric, *_counts(pair)], pair[WINS_BY_METRIC], notes
        )


def _agreement_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main and pair.several_treebanks:
        first, second = scheme_columns(pair, "higher", "d", "Parsers higher in")
        columns = [TREEBANK, METRIC, Column("parsers"), Column("unanimous"), with_caveat(pair, first), second]
        shares = (
            f"{sum(row.unanimous for row in rows)} of {counted(len(rows), 'treebank')} in {metric.upper()}"
            for metric, rows in grouped(pair[AGREEMENT], lambda row: row.metric).items()
        )
        notes = [f"All parsers agree in sign on {listed(shares)}."]
        yield study_table(
            pair, "agreement", "Whether the parsers agree", columns, pair[AGREEMENT], notes, keys=2
        )


register(WINS, "scores", pair_tables=_wins_tables, always=True)
register(WINS_BY_METRIC, "scores", pair_tables=_metric_tables)
register(AGREEMENT, "parsers", pair_tables=_agreement_tables)
