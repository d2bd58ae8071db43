"""The list of all analyses, and what they find in a study."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ..measures.measuring import rescored
from ..render.table import Table
from ..store.folder import RunFolder
from ..store.record import Record
from .base import Analysis, SchemePair, Scope
from .comparisons import Pairing
from .results import Results

# Each of these modules lists its own in ANALYSES. An analysis may use those before it.
MODULES = [
    "comparisons",
    "families",
    "wins",
    "scores",
    "yardsticks",
    "scheme_pairs",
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
    others: dict[str, list[Any]]
    """Every list of rows, by its name."""

    def __getattr__(self, name: str) -> list[Any]:
        if name not in (analysis.name for analysis in ANALYSES):
            raise AttributeError(f"findings have no {name!r}")
        return self.others[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.others]

    def __repr__(self) -> str:
        counts = (f"{name}={len(rows)}" for name, rows in self.others.items() if rows)
        return f"<Findings of {self.record.name!r}: {', '.join(counts)}>"

    @property
    def missing(self) -> list[Pairing]:
        """Comparisons that could not be made, because a side has no result."""
        return self.others["missing"]

    @property
    def scope(self) -> Scope:
        """The rows as tables and reports look them up."""
        return Scope(self.record, self.others)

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
    return Findings(record, rows)
