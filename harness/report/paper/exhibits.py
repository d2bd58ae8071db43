"""Which of a study's tables and figures a paper has, each sized for a column or a page of ACL's format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...analysis.findings import Findings
from ...render.document import Document
from ...render.figure import FigureSize, RenderedFigure
from ...render.latex import FloatRoom, caption, floats, label
from ...render.table import Table
from ..page import sections, study_document
from ..sections.difference import shown_pair
from ..tables.registry import tables_of

COLUMN, PAGE = FigureSize(3.03, formats=("pdf",)), FigureSize(6.29, formats=("pdf",))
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


def exhibits(findings: Findings) -> list[Exhibit]:
    return [*_tables(findings), *_figures(findings)]


def _tables(findings: Findings) -> Iterator[Exhibit]:
    pair = shown_pair(findings) or next(iter(findings.pairs), None)
    tables = {
        table.name: table
        for part_of_study in filter(None, (findings, pair))
        for _, table in tables_of(part_of_study)
    }
    results = ONE_SCHEME if not pair else [*RESULTS, *(["contrasts"] if len(findings.pairs) > 1 else [])]
    appendix = [*APPENDIX, *(ACROSS_TREEBANKS if findings.several_treebanks else ())]
    for name in (*results, *appendix):
        if name in tables and tables[name].rows:
            yield _table(tables[name], in_appendix=name not in results)


def _table(table: Table, in_appendix: bool) -> Exhibit:
    """The method gives the signature once for all."""
    stem, latex = f"tables/{table.name}", floats(replace(table, signature=""), ROOM)
    return Exhibit(stem, rf"Table~\ref{{{label('tab', table.name)}}}", {f"{stem}.tex": latex}, in_appendix)


def _figures(findings: Findings) -> Iterator[Exhibit]:
    document = study_document(findings, sections(findings))
    curves = {name: COLUMN for name in document.figures if name.startswith("curves-")}
    for name, figure_size in (FIGURES | curves).items():
        if name in document.figures:
            yield _figure(document, name, figure_size, in_appendix=name in curves)


def _figure(document: Document, name: str, figure_size: FigureSize, in_appendix: bool) -> Exhibit:
    """One that overflows a column is drawn again for the page, and scaled down only if it overflows that."""
    picture = document.render_figure(name, figure_size)
    scale = _scale_to_fit(picture, figure_size)
    if scale < 1 and figure_size == COLUMN:
        return _figure(document, name, PAGE, in_appendix)
    stem, key = f"figures/{picture.name}", label("fig", picture.name)
    kind = "figure" if figure_size == COLUMN else "figure*"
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


def _scale_to_fit(picture: RenderedFigure, figure_size: FigureSize) -> float:
    width, height = map(float, re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", picture.pdf)[0])
    return min(1, (72 * figure_size.inches + 1) / width, 72 * TALLEST / height)
