"""Which of a study's tables and figures a paper has, each sized for a column or a page of ACL's format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...analysis.base import Scope
from ...analysis.findings import tables_of
from ...render.figure import Picture, Sheet
from ...render.latex import FloatRoom, caption, floats, label
from ...render.table import Table
from ..page import drawings, sections
from ..sections.base import Drawing
from ..sections.difference import shown_pair

COLUMN, PAGE = Sheet(3.03, formats=("pdf",)), Sheet(6.29, formats=("pdf",))
TALLEST = 8.7
"""Inches, which leave room on a page for a caption."""
ROOM = FloatRoom(
    page=122,
    column=56,
    rows=54,
    body=r"\fontsize{8}{9.5}\selectfont",
    notes=r"\fontsize{8}{9}\selectfont",
    shrinks=True,
)
"""The widest table is scaled down by less than an eighth, and so keeps type of 7 points."""

RESULTS = (
    "designs-by-treebank",
    "ranking",
    "table1",
    "pooled",
    "scored-as",
    "attribution",
    "interactions",
    "table3",
    "paper-agreement",
)
ONE_SCHEME = ("designs-by-treebank", "scores", "attribution", "properties")
APPENDIX = ("treebanks", "tagging", "table2", "yardsticks", "baselines", "parsers")
ACROSS_TREEBANKS = ("wins", "regressions", "beside-paper")
FIGURES = {
    "designs": COLUMN,
    "ranking": COLUMN,
    "parsers": COLUMN,
    "forest": COLUMN,
    "forest-las": COLUMN,
    "yardsticks": COLUMN,
    "contrasts": COLUMN,
    "attribution": PAGE,
    "beside-paper": PAGE,
    "scatter-las": PAGE,
}


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure."""

    stem: str
    """Of its LaTeX file, within the paper's folder."""
    reference: str
    files: dict[str, str | bytes]
    in_appendix: bool


def exhibits(found: Scope) -> list[Exhibit]:
    return [*_tables(found), *_figures(found)]


def _tables(found: Scope) -> Iterator[Exhibit]:
    pair = shown_pair(found) or next(iter(found.pairs), None)
    tables = {table.name: table for scope in filter(None, (found, pair)) for _, table in tables_of(scope)}
    results = ONE_SCHEME if not pair else [*RESULTS, *(["contrasts"] if len(found.pairs) > 1 else [])]
    appendix = [*APPENDIX, *(ACROSS_TREEBANKS if found.several else ())]
    for name in (*results, *appendix):
        if name in tables and tables[name].rows:
            yield _table(tables[name], in_appendix=name not in results)


def _table(table: Table, in_appendix: bool) -> Exhibit:
    """The method gives the signature once for all."""
    stem, latex = f"tables/{table.name}", floats(replace(table, signature=""), ROOM)
    return Exhibit(stem, rf"Table~\ref{{{label('tab', table.name)}}}", {f"{stem}.tex": latex}, in_appendix)


def _figures(found: Scope) -> Iterator[Exhibit]:
    plots = drawings(found, sections(found))
    curves = {name: COLUMN for name in plots if name.startswith("curves-")}
    for name, sheet in (FIGURES | curves).items():
        if draw := plots.get(name):
            yield _figure(draw, sheet, in_appendix=name in curves)


def _figure(draw: Drawing, sheet: Sheet, in_appendix: bool) -> Exhibit:
    """One that overflows a column is drawn again for the page, and scaled down only if it overflows that."""
    picture = draw(sheet)
    scale = _scale_to_fit(picture, sheet)
    if scale < 1 and sheet == COLUMN:
        return _figure(draw, PAGE, in_appendix)
    stem, key = f"figures/{picture.name}", label("fig", picture.name)
    kind = "figure" if sheet == COLUMN else "figure*"
    lines = [
        r"% Needs \usepackage{graphicx}. At a scale of 1, no type in it is under 7 points.",
        rf"\begin{{{kind}}}[htp]",
        r"\centering",
        rf"\includegraphics[scale={scale:.3g}]{{{stem}.pdf}}",
        rf"\caption{{{caption(picture.caption)}}}\label{{{key}}}",
        rf"\end{{{kind}}}",
    ]
    files = {f"{stem}.tex": "\n".join(lines) + "\n", f"{stem}.pdf": picture.pdf}
    return Exhibit(stem, rf"Figure~\ref{{{key}}}", files, in_appendix)


def _scale_to_fit(picture: Picture, sheet: Sheet) -> float:
    width, height = map(float, re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", picture.pdf)[0])
    return min(1, (72 * sheet.inches + 1) / width, 72 * TALLEST / height)
