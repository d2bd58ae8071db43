"""The list of all analyses, and what they find in a study."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from typing import Any

from ..measures.measuring import rescored
from ..render.table import Table
from ..store.folder import RunFolder
from ..store.record import Record
from .attribution import Attribution
from .base import Analysis, SchemePair, Scope
from .breakdown import GapPart, MeanPart
from .comparisons import Comparison, Pairing, Pooled
from .curves import CurveGap, CurveScore
from .displacements import DisplacementGap
from .parsers import Interaction, ParserComparison
from .properties import Correlation, CrossingRatio, RegressionTerm
from .published import BesidePaper, PaperAgreement
from .results import Results
from .scores import Tagging
from .wins import Agreement, Wins
from .yardsticks import BaselineGap, Rewriting, YardstickGap

# Each of these modules lists its own in ANALYSES. An analysis may use those before it.
MODULES = [
    "comparisons",
    "families",
    "wins",
    "scores",
    "yardsticks",
    "claims",
    "ranking",
    "attribution",
    "designs",
    "parsers",
    "properties",
    "displacements",
    "breakdown",
    "slices",
    "curves",
    "published",
]
ANALYSES: list[Analysis[Any]] = [
    each for name in MODULES for each in import_module(f".{name}", __package__).ANALYSES
]


@dataclass(frozen=True)
class Findings:
    """A study's statistics. Each list of rows that docs/reports.md describes is an attribute of that name."""

    record: Record
    comparisons: list[Comparison]
    missing: list[Pairing]
    """Comparisons that could not be made, because a side has no result."""
    pooled: list[Pooled]
    correlations: list[Correlation]
    wins: list[Wins]
    breakdown: list[MeanPart]
    breakdown_by_treebank: list[GapPart]
    curves: list[CurveScore]
    curve_gaps: list[CurveGap]
    yardsticks: list[YardstickGap] = field(default_factory=list)
    baselines: list[BaselineGap] = field(default_factory=list)
    attribution: list[Attribution] = field(default_factory=list)
    attribution_by_nucleus: list[Attribution] = field(default_factory=list)
    parser_comparisons: list[ParserComparison] = field(default_factory=list)
    interactions: list[Interaction] = field(default_factory=list)
    tagging: list[Tagging] = field(default_factory=list)
    wins_by_metric: list[Wins] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    crossing_ratios: list[CrossingRatio] = field(default_factory=list)
    regressions: list[RegressionTerm] = field(default_factory=list)
    displacements: list[DisplacementGap] = field(default_factory=list)
    displacement_correlations: list[Correlation] = field(default_factory=list)
    beside_paper: list[BesidePaper] = field(default_factory=list)
    paper_agreement: list[PaperAgreement] = field(default_factory=list)
    rewriting: list[Rewriting] = field(default_factory=list)
    others: dict[str, list[Any]] = field(default_factory=dict)
    """By name, the lists that have no argument of their own."""

    def __getattr__(self, name: str) -> list[Any]:
        if name not in (analysis.name for analysis in ANALYSES):
            raise AttributeError(f"findings have no {name!r}")
        return self.others.get(name, [])

    def __repr__(self) -> str:
        counts = (f"{name}={len(rows)}" for name, rows in self.scope.rows.items() if rows)
        return f"<Findings of {self.record.name!r}: {', '.join(counts)}>"

    @property
    def scope(self) -> Scope:
        """The rows as tables and reports look them up."""
        return Scope(self.record, {analysis.name: getattr(self, analysis.name) for analysis in ANALYSES})

    @property
    def synthetic(self) -> bool:
        return self.record.synthetic

    @property
    def imported(self) -> list[str]:
        return self.record.imported

    @property
    def derived(self) -> list[str]:
        """The treebanks on which a parser learned SUD that was made by conversion."""
        return self.record.derived


def tables_of(scope: Scope) -> Iterator[tuple[Analysis[Any], Table]]:
    """Those of a pair of schemes, or else those of the study as a whole."""
    for analysis in ANALYSES:
        if analysis.always or scope[analysis]:
            if isinstance(scope, SchemePair):
                tables = analysis.pair_tables(scope) if analysis.pair_tables else ()
            else:
                tables = analysis.tables(scope) if analysis.tables else ()
            yield from ((analysis, table) for table in tables)


def analyse(run: RunFolder | Path | str, record: Record | None = None) -> Findings:
    """Every statistic of the study that last finished in a run folder, or of `record`.

    Args:
        run: A run folder, or its path.
        record: A record to use in place of the folder's own.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = record or run.record()
    current = rescored(run, record)
    results, rows = [Results(run, current, treebank) for treebank in current.treebanks], {}
    for analysis in ANALYSES:
        rows[analysis.name] = analysis.find(Scope(current, rows), results)
    named = {each.name: rows.pop(each.name) for each in fields(Findings) if each.name in rows}
    return Findings(record, **named, others=rows)
