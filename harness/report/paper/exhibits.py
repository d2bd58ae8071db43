"""Selecting a study's tables and figures for the paper, each sized for a column or page of ACL's format.

The paper is the LaTeX draft written for a study, and an exhibit is one of its tables or figures. The
signature is a line that identifies a study's setup.
"""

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
"""The greatest height of a figure in inches, which leaves room on the page for a caption."""
ROOM = FloatRoom(
    page=122,
    column=56,
    rows=54,
    body=r"\fontsize{8}{9.5}\selectfont",
    notes=r"\fontsize{8}{9}\selectfont",
    shrinks=True,
)
"""The space and font sizes for a table on an ACL page. Scaled to fit, the widest still has 7-point type."""

# The names of the tables to include, in order: in the results of a comparison of schemes, of transfer, and
# of a study of one scheme, in the appendix, and in the appendix of a study of several treebanks.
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
    "data-efficiency",
)
TRANSFER = ("transfer-summary", "best-sources", "added-sources")
ONE_SCHEME = ("designs-by-treebank", "scores", "attribution", "properties")
APPENDIX = (
    "transfer-scores",
    "transfer-gains",
    "transfer-pooled",
    "transfer-interactions",
    "treebanks",
    "tagging",
    "table2",
    "yardsticks",
    "baselines",
    "parsers",
)
ACROSS_TREEBANKS = ("wins", "regressions", "beside-paper")
FIGURES = {
    "transfer-settings": PAGE,
    "transfer-scores": PAGE,
    "transfer-gains": PAGE,
    "designs": COLUMN,
    "ranking": COLUMN,
    "parsers": COLUMN,
    "forest": COLUMN,
    "forest-las": COLUMN,
    "yardsticks": COLUMN,
    "contrasts": COLUMN,
    "attribution": PAGE,
    "grid": PAGE,
    "beside-paper": PAGE,
    "scatter-las": PAGE,
}


@dataclass(frozen=True)
class Exhibit:
    """A table or figure of the paper, with its files."""

    stem: str
    """The path of the exhibit's LaTeX file within the paper's folder, without the extension."""
    reference: str
    """The LaTeX that refers to the exhibit in running text."""
    files: dict[str, str | bytes]
    in_appendix: bool


def exhibits(findings: Findings) -> list[Exhibit]:
    """Return the paper's tables, followed by its figures."""
    return [*_tables(findings), *_figures(findings)]


def _tables(findings: Findings) -> Iterator[Exhibit]:
    pair = shown_pair(findings) or next(iter(findings.pairs), None)
    tables = {
        table.name: table
        for part_of_study in filter(None, (findings, pair))
        for _, table in tables_of(part_of_study)
    }
    results = ONE_SCHEME if not pair else [*RESULTS, *(["contrasts"] if len(findings.pairs) > 1 else [])]
    results = [*TRANSFER, *results]
    appendix = [*APPENDIX, *(ACROSS_TREEBANKS if findings.several_treebanks else ())]
    for name in (*results, *appendix):
        if name in tables and tables[name].rows and tables[name].shown:
            yield _table(tables[name], in_appendix=name not in results)


def _table(table: Table, in_appendix: bool) -> Exhibit:
    """Return a table as an exhibit, without its signature, which the method section gives once."""
    stem = f"tables/{table.name}"
    latex = floats(replace(table, signature=""), ROOM)
    return Exhibit(stem, rf"Table~\ref{{{label('tab', table.name)}}}", {f"{stem}.tex": latex}, in_appendix)


def _figures(findings: Findings) -> Iterator[Exhibit]:
    document = study_document(findings, sections(findings))
    curves = {name: COLUMN for name in document.figures if name.startswith("curves-")}
    for name, figure_size in (FIGURES | curves).items():
        if name in document.figures:
            yield _figure(document, name, figure_size, in_appendix=name in curves)


def _figure(document: Document, name: str, figure_size: FigureSize, in_appendix: bool) -> Exhibit:
    """Return a figure as an exhibit that fits the page.

    A figure that overflows a column is redrawn at the page's width, and is scaled down only if it
    overflows the page too.
    """
    rendered = document.render_figure(name, figure_size)
    scale = _scale_to_fit(rendered, figure_size)
    if scale < 1 and figure_size == COLUMN:
        return _figure(document, name, PAGE, in_appendix)
    stem = f"figures/{rendered.name}"
    key = label("fig", rendered.name)
    kind = "figure" if figure_size == COLUMN else "figure*"
    lines = [
        r"% Needs \usepackage{graphicx}. At a scale of 1, no type in it is under 7 points.",
        rf"\begin{{{kind}}}[htp]",
        r"\centering",
        rf"\includegraphics[scale={scale:.3g}]{{{stem}.pdf}}",
        rf"\caption{{{caption(rendered.caption)}}}\label{{{key}}}",
        rf"\end{{{kind}}}",
    ]
    files = {f"{stem}.tex": "\n".join(lines) + "\n", f"{stem}.pdf": rendered.pdf}
    return Exhibit(stem, rf"Figure~\ref{{{key}}}", files, in_appendix)


def _scale_to_fit(rendered: RenderedFigure, figure_size: FigureSize) -> float:
    """Return the scale, at most 1, at which a figure's PDF fits `figure_size` and the page's height."""
    width, height = map(float, re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", rendered.pdf)[0])
    return min(1, (72 * figure_size.inches + 1) / width, 72 * TALLEST / height)
