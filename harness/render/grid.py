"""The content of a table, which every command and every output format shares.

Displayed tables have rounded numbers, bold cells and footnotes. CSV, JSON and data frames have unrounded
values, and carry the footnotes, the signature and the synthetic-data flag as columns, so that no format
drops a caveat.

The signature is a line that identifies the setup behind the results. A gain is the second system's score
minus the first's. Key columns are the leading columns, which name a row.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import isnan
from typing import Any, Self

from rich.cells import cell_len

from .wording import rounded_gain, signed

SYNTHETIC = "Made from synthetic data: it says nothing about any real language."
MISSING = "n/a"
SYMBOLS = "†‡§¶"


def plain(text: str) -> str:
    """Replace control characters, which could repaint a terminal, end a row or spoil an SVG file."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", "\ufffd", text)


def p_value(p: float) -> str:
    """Format a p-value, without rounding a significant one up to 0.050."""
    if p < 0.001:
        return "<0.001"
    return "<0.050" if 0.0495 <= p < 0.05 else f"{p:.3f}"


@dataclass(frozen=True)
class Column:
    """A table column: where its values come from, and how they are displayed."""

    key: str
    """The column's name in rows, CSV, JSON and data frames."""
    heading: str | None = None
    """The displayed heading. A column without a heading appears only in CSV, JSON and data frames."""
    format: str | Callable[[float], str] | None = None
    """A format specification such as `+.2f`, or a function such as `p_value`. None is for text."""
    group: str = ""
    """A heading that neighbouring columns share. A wide table is split between groups."""
    interval: bool = False
    """Whether values are (low, high) pairs, which CSV and JSON split into `<key>_low` and `<key>_high`."""
    read: Callable[[Any], Any] | None = None
    """A function that gets the column's value from a row. By default, the attribute named `key` is used."""
    sign_flipped: bool = False
    """Whether to display the value negated, as a gain. CSV and JSON keep it as first score minus second."""

    def of(self, row: Any) -> Any:
        """Return the column's value for a row object: `read(row)`, or else its attribute named `key`."""
        return self.read(row) if self.read else getattr(row, self.key)

    def hidden(self) -> Self:
        """Return the column without its heading, so that only CSV and JSON have it."""
        return replace(self, heading=None)

    def under(self, group: str) -> Self:
        """Return the column under a spanning heading."""
        return replace(self, group=group)

    def show(self, value: Any) -> str:
        """Format a value for display. None and NaN become "n/a"."""
        if value is None or (isinstance(value, float) and isnan(value)):
            return MISSING
        if self.format is None or isinstance(value, str):
            return plain(str(value))
        if isinstance(value, tuple):
            return f"[{', '.join(map(self.show, reversed(value) if self.sign_flipped else value))}]"
        value = 0 - value if self.sign_flipped else value
        return (self.format(value) if callable(self.format) else format(value, self.format)).replace("-", "−")


@dataclass(frozen=True)
class StyledCell:
    """A cell's value, with bold type, a footnote or other text to display."""

    value: Any
    bold: bool = False
    note: str = ""
    words: str = ""
    """Text to display in place of the value. CSV and JSON still get the value."""


def gain_cell(first: float, second: float, bold: bool = False, note: str = "") -> StyledCell:
    """Return the cell for second minus first. It displays the difference of the rounded scores."""
    return StyledCell(second - first, bold, note, signed(rounded_gain(first, second)))


@dataclass(frozen=True)
class FormattedCell:
    """A cell's displayed text, with its bold type and footnote symbol."""

    text: str
    bold: bool
    symbol: str


@dataclass(frozen=True)
class TableContent:
    """A table's title, columns, rows and notes, independent of any output format."""

    name: str
    """The stem of the table's file names."""
    title: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    """Values, plain or `StyledCell`, by column key. None or an absent key is shown as missing."""
    notes: Sequence[str] = ()
    """Sentences under the table that say how to read it."""
    keys: int = 1
    """How many leading columns name a row. Every part of a split table repeats them."""
    synthetic: bool = False
    signature: str = ""

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.heading is not None]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each spanning heading with its number of columns; empty when there is none."""
        spans = [(group, len(list(run))) for group, run in groupby(column.group for column in self.shown)]
        return spans if any(group for group, _ in spans) else []

    def _symbols(self) -> dict[str, str]:
        """Return a footnote symbol for each distinct cell note, in order of appearance."""
        notes = dict.fromkeys(note for row in self.rows for note in _notes(row))
        return {note: SYMBOLS[i % 4] * (i // 4 + 1) for i, note in enumerate(notes)}

    def formatted_rows(self) -> list[list[FormattedCell]]:
        """Return the displayed cells of each row, without the hidden columns."""
        symbols = self._symbols()
        shown = self.shown

        def formatted(column: Column, row: Mapping[str, Any]) -> FormattedCell:
            cell = _styled(row.get(column.key))
            return FormattedCell(column.show(cell.words or cell.value), cell.bold, symbols.get(cell.note, ""))

        return [[formatted(column, row) for column in shown] for row in self.rows]

    def footer(self) -> list[str]:
        """Return the lines under the table: notes, footnotes and the signature."""
        return [
            *([SYNTHETIC] if self.synthetic else []),
            *self.notes,
            *(f"{symbol} {note}" for note, symbol in self._symbols().items()),
            *([f"Signature: {self.signature}"] if self.signature else []),
        ]

    def split(self, width: int) -> list[Self]:
        """Split the columns into as few tables as fit `width` characters. Each repeats the key columns."""
        shown, formatted_rows = self.shown, self.formatted_rows()
        widths = {
            column.key: _width(column, [row[i] for row in formatted_rows]) + 2
            for i, column in enumerate(shown)
        }
        lead = shown[: self.keys]
        full = width + 2 - sum(widths[column.key] for column in lead)
        room = full
        parts = [[]]
        for _, run in groupby(shown[self.keys :], lambda column: column.group or column):
            block = list(run)
            needed = max(sum(widths[column.key] for column in block), len(block[0].group) + 2)
            if parts[-1] and needed > room:
                parts.append([])
                room = full
            parts[-1] += block
            room -= needed
        return [replace(self, columns=[*lead, *part]) for part in parts]

    def fields(self) -> list[str]:
        """Return the column names of the CSV and JSON forms."""
        names = [name for column in self.columns for name in _flattened(column, None)]
        extras = {"note": self._symbols(), "synthetic": self.synthetic, "signature": self.signature}
        return names + [name for name, present in extras.items() if present and name not in names]

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield each row's unrounded values, by the names in `fields`."""
        fields = self.fields()
        for row in self.rows:
            record = {"note": " ".join(_notes(row)), "synthetic": self.synthetic, "signature": self.signature}
            for column in self.columns:
                record |= _flattened(column, plain_value(row.get(column.key)))
            yield {name: record[name] for name in fields}


def plain_value(cell: Any) -> Any:
    """Return a cell's value without its styling."""
    return _styled(cell).value


def _styled(value: Any) -> StyledCell:
    return value if isinstance(value, StyledCell) else StyledCell(value)


def _notes(row: Mapping[str, Any]) -> Iterable[str]:
    return dict.fromkeys(value.note for value in row.values() if isinstance(value, StyledCell) and value.note)


def _width(column: Column, formatted_rows: list[FormattedCell]) -> int:
    suffix_width = max((len(formatted.symbol) + formatted.bold for formatted in formatted_rows), default=0)
    return (
        max(map(cell_len, [column.heading or "", *(formatted.text for formatted in formatted_rows)]))
        + suffix_width
    )


def _flattened(column: Column, value: Any) -> dict[str, Any]:
    """Return a value as CSV or JSON fields: two for an interval, with NaN as None and no NumPy types."""
    names = [f"{column.key}_low", f"{column.key}_high"] if column.interval else [column.key]
    values = value if isinstance(value, tuple) else (value,) * len(names)
    items = (item.item() if hasattr(item, "item") else item for item in values)  # NumPy's scalars
    return {name: None if item != item else item for name, item in zip(names, items, strict=True)}
