"""The analyses that every study runs, each with the functions that lay out its tables.

An analysis computes one kind of statistic, as a list of rows. `Findings` holds the rows of all analyses, and
a `SchemePair` those on one pair of annotation schemes. The page is report.html.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...analysis.findings import Analysis, Findings, SchemePair
from ...render.table import Table


@dataclass(frozen=True)
class Topic:
    """An analysis, the functions that make its tables, and the id of the page's section that shows them.

    `always` makes the tables even if the analysis has no rows, and `in_json` lists the rows in `--json`.
    """

    analysis: Analysis[Any]
    section: str
    study_tables: Callable[[Findings], Iterable[Table]] | None
    pair_tables: Callable[[SchemePair], Iterable[Table]] | None
    always: bool
    in_json: bool


TOPICS: list[Topic] = []
"""Every registered analysis, in the order in which they run: that of the imports in `__init__.py`."""


def register(
    analysis: Analysis[Any],
    section: str = "",
    *,
    study_tables: Callable[[Findings], Iterable[Table]] | None = None,
    pair_tables: Callable[[SchemePair], Iterable[Table]] | None = None,
    always: bool = False,
    in_json: bool = True,
) -> None:
    """Add an analysis to `Findings` and `--json`, and its tables to `tables/` and the page.

    Args:
        analysis: Computes the rows. It can look up the rows of analyses that were registered earlier.
        section: The `id` of the page's section that shows the tables. If empty, they are only files.
        study_tables: Yields the tables on the study as a whole.
        pair_tables: Yields the tables on one pair of schemes, and is called for each pair.
        always: Whether to make the tables even if the analysis has no rows.
        in_json: Whether `--json` lists the rows.
    """
    if any(topic.analysis.name == analysis.name for topic in TOPICS):
        raise ValueError(f"an analysis named {analysis.name!r} is already registered")
    TOPICS.append(Topic(analysis, section, study_tables, pair_tables, always, in_json))


def tables_of(findings: Findings) -> Iterator[tuple[Topic, Table]]:
    """Yield each table with the topic that made it.

    If `findings` is a `SchemePair`, these are the tables on that pair, and otherwise the study-wide ones.
    """
    for topic in TOPICS:
        if not topic.always and not findings[topic.analysis]:
            continue
        if isinstance(findings, SchemePair):
            tables = topic.pair_tables(findings) if topic.pair_tables else ()
        else:
            tables = topic.study_tables(findings) if topic.study_tables else ()
        yield from ((topic, table) for table in tables)
