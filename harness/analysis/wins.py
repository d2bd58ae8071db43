"""Counts of the comparisons that each scheme wins, as Tuora et al. (2021) report them.

A comparison is one parser's scores in two annotation schemes, on one treebank and in one metric. The scheme
with the higher score wins it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from ...eval.stats.inference import is_significant
from ...eval.stats.mcnemar import STRICT
from .base import grouped
from .comparisons import COMPARISONS, NO_MCNEMAR, Comparison
from .contrasts import summed_caveat
from .findings import Analysis, Findings
from .results import Results, Schemes


@dataclass(frozen=True)
class Wins:
    """How many comparisons in a group each scheme wins. Each pair is (first scheme, second scheme).

    UAS and LAS comparisons are counted together, unless `by` is `metric`.
    """

    schemes: Schemes
    by: Literal["parser", "family", "group", "all", "metric"]
    name: str
    comparisons: int
    higher: tuple[int, int]
    """The wins by mean score, significant or not."""
    mcnemar: tuple[int, int]
    """The wins in which the two schemes' best models on dev differ by McNemar's test, at p < 0.001."""
    adjusted: tuple[int, int]
    """The wins in which the mean scores differ at a Holm-adjusted p < 0.05."""
    caveat: str

    @property
    def parser(self) -> str | None:
        """The parser whose comparisons are counted, if the row is about a single parser."""
        return self.name if self.by == "parser" else None


@dataclass(frozen=True)
class Agreement:
    """How many parsers score higher in each scheme on one treebank."""

    schemes: Schemes
    treebank: str | None
    metric: str
    parsers: int
    higher: tuple[int, int]
    unanimous: bool


def _wins(findings: Findings, results: Sequence[Results]) -> Iterator[Wins]:
    families = {parser.name: parser.family for parser in findings.record.parsers}
    groups = {treebank.name: treebank.group for treebank in findings.record.treebanks}
    if any(groups.values()):
        groups = {name: group or findings.record.language_of(name) for name, group in groups.items()}
    groupings: dict[str, Callable[[Comparison], str | None]] = {
        "parser": lambda row: row.parser,
        "family": lambda row: families[row.parser],
        "group": lambda row: groups.get(row.treebank or ""),
        "all": lambda _: "all",
    }
    for schemes, (by, group_of) in product(findings.record.contrasts, groupings.items()):
        comparisons = [row for row in findings[COMPARISONS] if row.schemes == schemes]
        for name, rows in grouped(comparisons, group_of).items():
            if name:
                yield _count_wins(by, name, rows)


def _wins_by_metric(findings: Findings, results: Sequence[Results]) -> Iterator[Wins]:
    for (_, metric), rows in grouped(findings[COMPARISONS], lambda row: (row.schemes, row.metric)).items():
        yield _count_wins("metric", metric, rows)


def _agreement(findings: Findings, results: Sequence[Results]) -> Iterator[Agreement]:
    for key, rows in grouped(
        findings[COMPARISONS], lambda row: (row.schemes, row.treebank, row.metric)
    ).items():
        if len(rows) > 1:
            higher = _tally([row.delta for row in rows])
            yield Agreement(*key, len(rows), higher, len(rows) in higher)


def _count_wins(by: Any, name: str, rows: Sequence[Comparison]) -> Wins:
    untested = NO_MCNEMAR if any(row.mcnemar_p is None for row in rows) else ""
    return Wins(
        schemes=rows[0].schemes,
        by=by,
        name=name,
        comparisons=len(rows),
        higher=_tally([row.delta for row in rows]),
        mcnemar=_tally(
            [row.winners.a - row.winners.b for row in rows if is_significant(row.mcnemar_p, STRICT)]
        ),
        adjusted=_tally([row.delta for row in rows if row.significant]),
        caveat=summed_caveat(row.caveat for row in rows) or untested,
    )


def _tally(deltas: Sequence[float]) -> tuple[int, int]:
    """Return the numbers of positive and of negative differences."""
    return sum(delta > 0 for delta in deltas), sum(delta < 0 for delta in deltas)


WINS = Analysis("wins", _wins)
WINS_BY_METRIC = Analysis("wins_by_metric", _wins_by_metric)
AGREEMENT = Analysis("agreement", _agreement)
