"""One kind of table, for every command and every format.

People get rounded numbers, bold cells and footnotes. Programs (CSV, JSON, data frames) get unrounded
values, with the footnotes, the signature and the word on synthetic data as columns, so that no format
drops a caveat.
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
    return "<0.001" if p < 0.001 else "<0.050" if 0.0495 <= p < 0.05 else f"{p:.3f}"


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in rows, CSV, JSON and data frames."""
    heading: str | None = None
    """What people read. A column without one is for programs only."""
    format: str | Callable[[float], str] | None = None
    """A format specification such as `+.2f`, or a function such as `p_value`. None is for text."""
    group: str = ""
    """A heading that neighbouring columns share. A wide table is split between groups."""
    interval: bool = False
    """Values are (low, high), which programs get as `<key>_low` and `<key>_high`."""
    read: Callable[[Any], Any] | None = None
    """How it gets its value from a typed row, unless that is the field named `key`."""
    sign_flipped: bool = False
    """People see the opposite sign: a gain, where programs get first minus second."""

    def of(self, row: Any) -> Any:
        return self.read(row) if self.read else getattr(row, self.key)

    def hidden(self) -> Self:
        """Return the column without its heading, so that only CSV and JSON have it."""
        return replace(self, heading=None)

    def under(self, group: str) -> Self:
        """Return the column under a spanning heading."""
        return replace(self, group=group)

    def show(self, value: Any) -> str:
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
    """What people read in place of the value, which programs still get."""


def gain_cell(first: float, second: float, bold: bool = False, note: str = "") -> StyledCell:
    """Return the cell for second minus first. People see the difference of the scores as displayed."""
    return StyledCell(second - first, bold, note, signed(rounded_gain(first, second)))


@dataclass(frozen=True)
class FormattedCell:
    """A cell's displayed text, with its bold type and footnote symbol."""

    text: str
    bold: bool
    symbol: str


@dataclass(frozen=True)
class TableContent:
    """A table's content, which the formats lay out."""

    name: str
    """The stem of its files."""
    title: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    """Values, plain or `StyledCell`, by column key. None or an absent key is shown as missing."""
    notes: Sequence[str] = ()
    """Sentences that say how to read it."""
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
        notes = dict.fromkeys(note for row in self.rows for note in _notes(row))
        return {note: SYMBOLS[i % 4] * (i // 4 + 1) for i, note in enumerate(notes)}

    def formatted_rows(self) -> list[list[FormattedCell]]:
        symbols, shown = self._symbols(), self.shown
        cells = ([(column, _styled(row.get(column.key))) for column in shown] for row in self.rows)
        return [
            [
                FormattedCell(column.show(cell.words or cell.value), cell.bold, symbols.get(cell.note, ""))
                for column, cell in row
            ]
            for row in cells
        ]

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
        parts, room = [[]], (full := width + 2 - sum(widths[column.key] for column in lead))
        for _, run in groupby(shown[self.keys :], lambda column: column.group or column):
            block = list(run)
            needed = max(sum(widths[column.key] for column in block), len(block[0].group) + 2)
            if parts[-1] and needed > room:
                parts, room = [*parts, []], full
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
    marks = max((len(formatted.symbol) + formatted.bold for formatted in formatted_rows), default=0)
    return (
        max(map(cell_len, [column.heading or "", *(formatted.text for formatted in formatted_rows)])) + marks
    )


def _flattened(column: Column, value: Any) -> dict[str, Any]:
    names = [f"{column.key}_low", f"{column.key}_high"] if column.interval else [column.key]
    values = value if isinstance(value, tuple) else (value,) * len(names)
    items = (item.item() if hasattr(item, "item") else item for item in values)  # NumPy's scalars
    return {name: None if item != item else item for name, item in zip(names, items, strict=True)}
