"""A table in HTML. With style.css it scrolls on a phone with its row labels in view, and fits in print."""

from markupsafe import Markup, escape
from rich.cells import cell_len

from .grid import Column, FormattedCell, TableContent

WIDTH = 132
"""The widest table, in characters, that fits a desktop window or a printed page in small type."""


def html_table(table: TableContent) -> Markup:
    """Return a table as an HTML figure with its caption and notes, split if it is wider than `WIDTH`."""
    parts = "".join(map(_table_part, table.split(WIDTH))) if table.rows else ""
    notes = "".join(f"<p>{escape(line)}</p>" for line in table.footer())
    caption = f"<figcaption>{escape(table.title)}</figcaption>\n"
    return Markup(f'<figure class="table">{caption}{parts}<div class="notes">{notes}</div></figure>')


def _table_part(table: TableContent) -> str:
    columns, formatted_rows, keys = table.shown, table.formatted_rows(), table.keys
    headings = [FormattedCell(column.heading or "", False, "") for column in columns]
    widths = [
        max(cell_len(cell.text + cell.symbol) for cell in column_cells)
        for column_cells in zip(headings, *formatted_rows, strict=True)
    ]

    def cells(row: list[FormattedCell], tag: str) -> str:
        # On a narrow screen, the first cell also shows the text of the other key columns.
        others = " · ".join(formatted.text + formatted.symbol for formatted in row[1:keys] if formatted.text)
        label = f'<span data-others="{escape(others)}">{_content(row[0])}</span>'
        rest = (
            f"<{tag}{_classes(columns[i], i < keys)}>{_content(row[i])}</{tag}>" for i in range(1, len(row))
        )
        return f'<tr><th scope="{"col" if tag == "th" else "row"}">{label}</th>{"".join(rest)}</tr>'

    body = "\n".join(cells(row, "td") for row in formatted_rows)
    sizes = {
        "first": widths[0],
        "label": max(widths[0], min(sum(width + 2 for width in widths[:keys]), 16)),
        "characters": sum(width + 2 for width in widths),
    }
    style = "; ".join(f"--{name}: {size}" for name, size in sizes.items())
    return (
        f'<div class="scroll" tabindex="0" style="{style}"><div><p class="more"></p><table>\n'
        f"<thead>{_groups(table)}{cells(headings, 'th')}</thead>\n"
        f"<tbody>\n{body}\n</tbody></table></div></div>\n"
    )


def _groups(table: TableContent) -> str:
    """Return the HTML row of spanning headings, or "" if the table has none."""
    cells: list[str] = []
    start = 0
    for group, count in table.groups:
        if group:
            cells.append(f'<th colspan="{count}" class="group"><div><span>{escape(group)}</span></div></th>')
        else:
            indices = range(start, start + count)
            cells += ['<td class="key"></td>' if 0 < i < table.keys else "<td></td>" for i in indices]
        start += count
    return f"<tr>{''.join(cells)}</tr>" if cells else ""


def _classes(column: Column, key: bool) -> str:
    names = [name for name, holds in (("number", column.format), ("key", key)) if holds]
    return f' class="{" ".join(names)}"' if names else ""


def _content(formatted: FormattedCell) -> str:
    text = f"<b>{escape(formatted.text)}</b>" if formatted.bold else str(escape(formatted.text))
    return text + (f"<sup>{formatted.symbol}</sup>" if formatted.symbol else "")
