"""Making a table from an analysis's rows, with the provenance that every table of a study carries.

An analysis computes one kind of statistic, as a list of rows. The provenance is the study's signature, a line
that identifies its setup, and notes on its data. Derived SUD is converted from UD by rule, not read from
SUD's release. Imported output is that of a parser that was run outside the study. An `Effect` is the
difference between two systems' scores, with its interval and p-value.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...analysis.findings import Findings, SchemePair
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .columns import TREEBANK, hiding_empty
from .notes import derived_treebanks, pooling_notes, provenance_notes


@dataclass(frozen=True)
class CellRow:
    """A table row given as values by column key, for when no single row of an analysis corresponds to it."""

    cells: dict[str, Any]
    """The values by column key. A column without a value is shown as missing."""
    treebank: str | None = None
    """The treebank, scheme and parser that the row is about. Each also fills the column of its name."""
    scheme: str | None = None
    parser: str | None = None


def study_table(
    findings: Findings,
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Any],
    notes: Iterable[str] = (),
    keys: int = 1,
) -> Table:
    """Return a table with the study's signature, and its notes and columns on derived or imported data.

    Args:
        findings: The whole study, or one pair of schemes. A pair's table gets `scheme_a` and `scheme_b`.
        name: The stem of the table's files.
        title: The caption.
        columns: The columns, each of which reads its value from a row.
        rows: Rows of an analysis, or `CellRow`s.
        notes: Sentences to print under the table.
        keys: How many leading columns identify a row.
    """
    record = findings.record
    pair = findings.schemes if isinstance(findings, SchemePair) else ()
    pair_cells = dict(zip(("scheme_a", "scheme_b"), pair, strict=False))
    flags = [flag for flag in ("derived", "imported") if getattr(record, flag)]
    table_rows = []
    for row in rows:
        cells = _cells(row, columns) | pair_cells
        table_rows.append(cells | _provenance_cells(findings, row, pair) if flags else cells)
    all_columns = [*columns, *map(Column, [*pair_cells, *flags])]
    all_notes = [*notes, *provenance_notes(record)]
    return Table(name, title, all_columns, table_rows, all_notes, keys, record.synthetic, record.signature)


def effect_tables(
    findings: Findings,
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Sequence[Any],
    notes: Sequence[str],
    keys: int,
) -> Iterator[Table]:
    """Yield two tables: `name` with the rows pooled over treebanks, and `<name>-by-treebank` with the rest.

    A pooled row is one whose `treebank` is None. Empty columns are hidden. The arguments are passed on to
    `study_table`: `keys` is the number of leading columns that identify a row.
    """
    pooled = [row for row in rows if row.treebank is None]
    pooled_notes = [*notes, *pooling_notes(findings)]
    yield study_table(findings, name, title, hiding_empty(columns, pooled), pooled, pooled_notes, keys)
    unpooled = [row for row in rows if row.treebank is not None]
    columns = [TREEBANK, *hiding_empty(columns, unpooled)]
    yield study_table(
        findings, f"{name}-by-treebank", f"{title}, by treebank", columns, unpooled, notes, keys + 1
    )


def _cells(row: Any, columns: Sequence[Column]) -> dict[str, Any]:
    if isinstance(row, CellRow):
        return {"treebank": row.treebank, "scheme": row.scheme, "parser": row.parser} | row.cells
    return {column.key: column.of(row) for column in columns}


def _provenance_cells(findings: Findings, row: Any, pair: Sequence[str]) -> dict[str, Any]:
    """Return whether a row rests on derived SUD and on imported output.

    An `Effect` has both fields. For other rows they follow from the row's treebank, schemes and parser,
    and a row that names no treebank or parser is about all of them.

    The result has the keys "derived" and "imported". If the row's treebank is among only some with derived
    SUD, "treebank" gives its name with a footnote.
    """
    record = findings.record
    treebank, scheme, parser = (getattr(row, field, None) for field in ("treebank", "scheme", "parser"))
    derived = derived_treebanks(record, [scheme, *pair] if scheme else pair)
    cells: dict[str, Any] = {
        "derived": getattr(row, "derived", treebank in derived if treebank else bool(derived)),
        "imported": getattr(row, "imported", parser in record.imported or parser not in findings.parsers),
    }
    if treebank in derived and len(record.derived) < len(record.treebanks):
        cells["treebank"] = StyledCell(treebank, note="Its SUD is derived.")
    return cells
