"""Plain counts of who is ahead, as Tuora et al. (2021) give them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from ...data.errors import counted
from ...eval.scores import METRICS
from ...eval.stats.inference import ALPHA
from ...eval.stats.mcnemar import STRICT
from ..render.grid import Column, Marked
from ..render.table import Table
from ..render.wording import listed
from .base import METRIC, TREEBANK, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, MISSING, Comparison, single_models, with_caveat
from .contrasts import summed_caveat
from .effects import seed_notes
from .results import Results, Schemes


@dataclass(frozen=True)
class Wins:
    """Comparisons, of UAS and LAS together, won by the first scheme and by the second."""

    schemes: Schemes
    by: Literal["parser", "family", "group", "all", "metric"]
    name: str
    comparisons: int
    higher: tuple[int, int]
    mcnemar: tuple[int, int]
    """The winners differ at p < 0.001."""
    adjusted: tuple[int, int]
    """The means differ at an adjusted p < 0.05."""
    caveat: str


@dataclass(frozen=True)
class Agreement:
    """How many parsers score higher in each scheme on one treebank."""

    schemes: Schemes
    treebank: str | None
    metric: str
    parsers: int
    higher: tuple[int, int]
    unanimous: bool


def _wins(found: Scope, results: Sequence[Results]) -> Iterator[Wins]:
    families = {parser.name: parser.family for parser in found.record.parsers}
    groups = {treebank.name: treebank.group for treebank in found.record.treebanks}
    if any(groups.values()):
        groups = {name: group or found.record.language_of(name) for name, group in groups.items()}
    ways: dict[str, Callable[[Comparison], str | None]] = {
        "parser": lambda row: row.parser,
        "family": lambda row: families[row.parser],
        "group": lambda row: groups.get(row.treebank or ""),
        "all": lambda _: "all",
    }
    for schemes, (by, way) in product(found.record.contrasts, ways.items()):
        for name, rows in grouped((row for row in found[COMPARISONS] if row.schemes == schemes), way).items():
            if name:
                yield _won(by, name, rows)


def _wins_by_metric(found: Scope, results: Sequence[Results]) -> Iterator[Wins]:
    for (_, metric), rows in grouped(found[COMPARISONS], lambda row: (row.schemes, row.metric)).items():
        yield _won("metric", metric, rows)


def _agreement(found: Scope, results: Sequence[Results]) -> Iterator[Agreement]:
    for key, rows in grouped(found[COMPARISONS], lambda row: (row.schemes, row.treebank, row.metric)).items():
        if len(rows) > 1:
            higher = _tally([row.delta for row in rows])
            yield Agreement(*key, len(rows), higher, len(rows) in higher)


def _won(by: Any, name: str, rows: Sequence[Comparison]) -> Wins:
    return Wins(
        schemes=rows[0].schemes,
        by=by,
        name=name,
        comparisons=len(rows),
        higher=_tally([row.delta for row in rows]),
        mcnemar=_tally([row.winners.a - row.winners.b for row in rows if row.mcnemar_p < STRICT]),
        adjusted=_tally([row.delta for row in rows if row.significant]),
        caveat=summed_caveat(row.caveat for row in rows),
    )


def _tally(deltas: Sequence[float]) -> tuple[int, int]:
    return sum(delta > 0 for delta in deltas), sum(delta < 0 for delta in deltas)


def _counts(pair: SchemePair) -> list[Column]:
    tests = {"higher": "Higher", "mcnemar": "McNemar", "adjusted": "Adjusted"}
    return [Column("comparisons", "Of", "d"), *(c for key in tests for c in pair.sides(key, "d", tests[key]))]


def _wins_tables(pair: SchemePair) -> Iterator[Table]:
    def label(row: Wins) -> Marked:
        return Marked(
            {"family": f"All {row.name}-based", "all": "All"}.get(row.by, row.name), note=row.caveat
        )

    notes = [
        "UAS and LAS each count as a comparison. Higher: by any margin. "
        f"McNemar: {single_models(pair.record)} differ at p < {STRICT}. "
        f"Adjusted: the test scores differ at p < {ALPHA} after Holm's adjustment.",
        *seed_notes(pair[COMPARISONS]),
    ]
    if missing := len(pair[MISSING]):
        notes += [f"Left out: {counted(missing * len(METRICS), 'comparison')} without a result."]
    columns = [Column("by"), Column("name"), Column("label", "", read=label), *_counts(pair)]
    yield pair.table("wins", "Wins of each scheme", columns, pair[WINS], notes)


def _metric_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main and pair.several:
        metric = replace(METRIC, read=lambda row: Marked(row.name.upper(), note=row.caveat))
        title, notes = "Wins of each scheme, by metric", seed_notes(pair[COMPARISONS])
        yield pair.table("wins-by-metric", title, [metric, *_counts(pair)], pair[WINS_BY_METRIC], notes)


def _agreement_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main and pair.several:
        first, second = pair.sides("higher", "d", "Parsers higher in")
        columns = [TREEBANK, METRIC, Column("parsers"), Column("unanimous"), with_caveat(pair, first), second]
        shares = (
            f"{sum(row.unanimous for row in same)} of {counted(len(same), 'treebank')} in {metric.upper()}"
            for metric, same in grouped(pair[AGREEMENT], lambda row: row.metric).items()
        )
        notes = [f"All lean the same way on {listed(shares)}."]
        yield pair.table("agreement", "Whether the parsers agree", columns, pair[AGREEMENT], notes, keys=2)


WINS = Analysis("wins", _wins, "scores", pair_tables=_wins_tables, always=True)
WINS_BY_METRIC = Analysis("wins_by_metric", _wins_by_metric, "scores", pair_tables=_metric_tables)
AGREEMENT = Analysis("agreement", _agreement, "parsers", pair_tables=_agreement_tables)
ANALYSES = [WINS, WINS_BY_METRIC, AGREEMENT]
