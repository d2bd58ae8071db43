"""Writing text and tables as LaTeX, with users' text escaped."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .grid import FormattedCell, TableContent, plain
from .wording import listed


@dataclass(frozen=True)
class FloatRoom:
    """The space available to a LaTeX table, in characters and rows, and the font sizes that this assumes."""

    page: int
    """The width of the page, in characters."""
    column: int
    """The width in characters up to which a table takes one column of a two-column page. 0 means never."""
    rows: int
    body: str
    """The LaTeX command that sets the font size of the cells."""
    notes: str
    """The LaTeX command that sets the font size of the notes."""
    shrinks: bool = False
    """Whether a table that is still too wide is scaled down, which needs graphicx."""


ARTICLE = FloatRoom(78, 0, 42, r"\footnotesize", r"\scriptsize")
"""The space for a table on a page of LaTeX's article class, the narrowest page in common use."""
LONG_WORD = 20

_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
    "<": "$<$", ">": "$>$", "[": "{[}", "]": "{]}", "*": "{*}", '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}", "−": "$-$", "–": r"\textendash{}", "’": "'", "×": r"$\times$", "±": r"$\pm$",
    "≤": r"$\leq$", "≥": r"$\geq$", "²": "$^2$", "Δ": r"$\Delta$", "α": r"$\alpha$", "ρ": r"$\rho$",
    "τ": r"$\tau$", "χ": r"$\chi$", "†": r"\dag{}", "‡": r"\ddag{}", "§": r"\S{}", "¶": r"\P{}",
    "÷": r"$\div$", "—": r"\textemdash{}", "‘": "{`}", "“": "{``}", "”": "{''}", "…": r"\dots{}",
    "←": r"$\leftarrow$", "→": r"$\rightarrow$", "\u2003": r"\quad{}", "\xa0": "~",
}  # fmt: skip
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii() or char in "ßæÆøØłŁœŒı":
        return _LATEX.get(char, char)
    base, *marks = unicodedata.normalize("NFD", char)
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    # pdflatex stops at a script it has no font for; XeLaTeX and LuaLaTeX get the character itself.
    return rf"\ifdefined\Umathcode {char}\else{{[U+{ord(char):04X}]}}\allowbreak\fi{{}}"


def latex_text(text: str) -> str:
    """Escape text, so that LaTeX prints it literally."""
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", plain(text))))
    return re.sub("-(?=-)", "-{}", escaped)  # Two hyphens would become a dash.


def latex_prose(text: str) -> str:
    """Escape text as `latex_text` does, and let long names and paths break across lines."""

    def breakable(word: str) -> str:
        pieces = re.findall(rf"\w{{1,{LONG_WORD}}}\W?|\W", word) if len(word) > LONG_WORD else [word]
        return r"\allowbreak{}".join(map(latex_text, pieces))

    return " ".join(map(breakable, unicodedata.normalize("NFC", plain(text)).split(" ")))


def label(kind: str, name: str) -> str:
    """Return a LaTeX label such as "tab:scored-as", with unsafe characters replaced by hyphens."""
    return f"{kind}:{re.sub('[^A-Za-z0-9]+', '-', name)}"


def latex_names(names: Iterable[str]) -> str:
    """Escape names for LaTeX, and join them as in "a, b and c"."""
    return listed(map(latex_prose, names))


def caption(title: str) -> str:
    """Return a title as a caption, without its “Table 1.”, since LaTeX numbers floats itself."""
    return latex_prose(re.sub(r"^Table \d\w?\. ", "", title))


def _tabular(table: TableContent, formatted_rows: list[list[FormattedCell]]) -> Iterator[str]:
    def cell(formatted: FormattedCell) -> str:
        text = (
            rf"\textbf{{\boldmath {latex_text(formatted.text)}}}"
            if formatted.bold
            else latex_text(formatted.text)
        )
        return text + (rf"\textsuperscript{{{latex_text(formatted.symbol)}}}" if formatted.symbol else "")

    alignment = "".join("r" if column.format else "l" for column in table.shown)
    yield rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}"
    yield r"\toprule"
    if table.groups:
        yield (
            " & ".join(
                rf"\multicolumn{{{count}}}{{c}}{{{latex_text(group)}}}" for group, count in table.groups
            )
            + r" \\"
        )
        end = 0
        for group, count in table.groups:
            end += count
            if group:
                yield rf"\cmidrule(l){{{end - count + 1}-{end}}}"
    yield " & ".join(latex_text(column.heading or "") for column in table.shown) + r" \\"
    yield r"\midrule"
    yield from (" & ".join(map(cell, row)) + r" \\" for row in formatted_rows)
    yield r"\bottomrule"
    yield r"\end{tabular}"


def floats(table: TableContent, room: FloatRoom = ARTICLE) -> str:
    """Return a table as LaTeX, split into as many floats as fit the page, each with the notes."""
    kind = "table" if room.column and len(table.split(room.column)) == 1 else "table*"
    title = caption(table.title)
    lines = [rf"% Needs \usepackage{{{'booktabs,graphicx' if room.shrinks else 'booktabs'}}}."]
    for part in table.split(room.page):
        formatted_rows = part.formatted_rows()
        # Long names in the columns that every part repeats can leave no room for the rest.
        crowded = (
            sum(max(len(cell.text) for cell in cells) + 2 for cells in zip(*formatted_rows, strict=True))
            > room.page + 2
        )
        size, padding = (room.notes, 2) if crowded else (room.body, 3.5)
        for start in range(0, len(formatted_rows) or 1, room.rows):
            heading = (
                rf"\caption{{{title}}}\label{{{label('tab', table.name)}}}"
                if len(lines) == 1
                else rf"\addtocounter{{table}}{{-1}}\caption{{{title} (continued)}}"
            )
            tabular = "\n".join(_tabular(part, formatted_rows[start : start + room.rows]))
            if room.shrinks:
                tabular = rf"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{{tabular}}}"
            lines += [
                rf"\begin{{{kind}}}[htp]",
                rf"\centering{size}\setlength{{\tabcolsep}}{{{padding}pt}}",
                heading,
                r"\smallskip",
                tabular,
                rf"\par\smallskip\raggedright{room.notes} {latex_prose(' '.join(table.footer()))}\par",
                rf"\end{{{kind}}}",
            ]
    return "\n".join(lines) + "\n"
