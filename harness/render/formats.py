"""Writing a table for the terminal, or as CSV, JSON or Markdown. Users' text is escaped in every format."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from .grid import FormattedCell, StyledCell, TableContent, plain
from .html_table import html_table
from .latex import floats


def terminal(table: TableContent, width: int) -> Iterator[Text]:
    """Yield a table's lines for a terminal, split into several tables if it exceeds `width` characters.

    The layout is done here because Rich's own tables lack spanning headings, and truncate numbers.
    """
    yield Text(plain(table.title), "bold")
    for number, part in enumerate(table.split(width) if table.rows else ()):
        if number:
            yield Text()
        yield from _terminal_lines(part)
    footer = [line.replace("Bold:", "Bold (*):") for line in table.footer()]
    if footer == table.footer() and any(
        formatted.bold for row in table.formatted_rows() for formatted in row
    ):
        footer.insert(0, "* stands for bold.")
    yield from (Text(plain(line), "dim") for line in footer)


def _terminal_lines(table: TableContent) -> Iterator[Text]:
    columns, formatted_rows = table.shown, table.formatted_rows()
    # Bold is lost in a pipe or a log, so it gets a star too. Stars and daggers follow the digits.
    suffixes = [
        [("*" if formatted.bold else "") + formatted.symbol for formatted in row] for row in formatted_rows
    ]
    suffix_widths = [max((len(row[i]) for row in suffixes), default=0) for i in range(len(columns))]
    headings = [plain(column.heading or "") for column in columns]
    widths = [
        max(map(cell_len, [heading, *(row[i].text for row in formatted_rows)]))
        for i, heading in enumerate(headings)
    ]
    spanning, start = [], 0
    for group, count in table.groups:
        span = (
            sum(widths[start : start + count]) + sum(suffix_widths[start : start + count]) + 2 * (count - 1)
        )
        widths[start] += max(0, cell_len(group) - span)
        spanning.append(plain(f" {group} ".center(span, "─") if cell_len(group) + 2 <= span else group))
        spanning[-1] = spanning[-1].center(span) if group else " " * span
        start += count

    def cell(i: int, text: str, suffix: str = "", bold: bool = False) -> Text:
        padding, rest = " " * (widths[i] - cell_len(text)), " " * (suffix_widths[i] - len(suffix))
        padded = padding + text + suffix + rest if columns[i].format else text + suffix + padding + rest
        return Text(padded, "bold" if bold else "")

    def line(cells: Iterator[Text]) -> Text:
        joined = Text("  ").join(cells)
        joined.rstrip()
        return joined

    if spanning:
        yield line(map(Text, spanning))
    yield line(cell(i, heading) for i, heading in enumerate(headings))
    yield Text("─" * (sum(widths) + sum(suffix_widths) + 2 * (len(columns) - 1)), "dim")
    for row, row_suffixes in zip(formatted_rows, suffixes, strict=True):
        yield line(
            cell(i, formatted.text, row_suffixes[i], formatted.bold) for i, formatted in enumerate(row)
        )


def _csv(table: TableContent) -> str:
    def guarded(value: Any) -> Any:
        # A spreadsheet runs text that starts like a formula. Numbers, negative ones too, are not text.
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value

    if not table.rows and table.notes:  # An empty file would look like an error.
        table = replace(table, rows=[{"": StyledCell(None, note=" ".join(table.notes))}])
    buffer = io.StringIO()
    rows = [table.fields(), *(record.values() for record in table.records())]
    csv.writer(buffer).writerows(map(guarded, row) for row in rows)
    return buffer.getvalue()


def _json(table: TableContent) -> str:
    flipped = ", ".join(column.key for column in table.columns if column.sign_flipped)
    signs = [f"Here, {flipped} are first minus second: a gain with the sign flipped."] if flipped else []
    about = {"title": table.title, "notes": [*table.notes, *signs], "synthetic": table.synthetic}
    content = {"format": 1, **about, "signature": table.signature, "rows": list(table.records())}
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _markdown(table: TableContent) -> str:
    def text(value: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", plain(value))

    def cell(formatted: FormattedCell) -> str:
        return (f"**{text(formatted.text)}**" if formatted.bold else text(formatted.text)) + formatted.symbol

    rows = [
        [text(f"{column.group} {column.heading}".strip()) for column in table.shown],
        ["--:" if column.format else ":--" for column in table.shown],
        *(map(cell, row) for row in table.formatted_rows()),
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([f"**{text(table.title)}**", grid, *map(text, table.footer())]) + "\n"


RENDERERS: dict[str, Callable[[TableContent], str]] = {
    "csv": _csv,
    "json": _json,
    "md": _markdown,
    "tex": floats,
    "html": html_table,
}
