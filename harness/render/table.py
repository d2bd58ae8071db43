"""A table, and the files and screens that it is written to."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderResult

from .formats import RENDERERS, terminal
from .grid import TableContent

if TYPE_CHECKING:
    from pandas import DataFrame


class Table(TableContent):
    """A table of results, which can be printed, shown in a notebook, or exported in several formats."""

    def to_frame(self) -> "DataFrame":
        """Return the unrounded values as a pandas data frame, with the same columns as the CSV file."""
        from pandas import DataFrame

        return DataFrame(list(self.records()), columns=self.fields())

    def render(self, format: str) -> str:
        """Return the table as `csv`, `json`, `md`, `tex` or `html`. The HTML is safe to embed as it is."""
        return RENDERERS[format](self)

    def _repr_html_(self) -> str:
        """Return the HTML that a notebook shows."""
        return self.render("html") if self.shown else self.to_frame().to_html(max_rows=60)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return terminal(self, options.max_width)


def _suffixes(table: Table) -> tuple[str, ...]:
    return ("csv", "json", "md", "tex") if table.shown else ("csv", "json")


def table_files(tables: Iterable[Table]) -> dict[str, str]:
    """Return the tables' files by name: CSV and JSON, and Markdown and LaTeX if any column is shown."""
    return {f"{table.name}.{suffix}": table.render(suffix) for table in tables for suffix in _suffixes(table)}


def print_tables(tables: Iterable[Table]) -> None:
    """Print tables to the terminal."""
    console = Console()
    for table in tables:
        console.print(table)
        console.print()
