"""The section of report.html on scheme selection: which transformations won on dev, and their test gain.

A candidate scheme is UD with some tree transformations applied. The gain is the chosen scheme's score minus
plain UD's, with both outputs scored as UD. The verdict is the paragraph that states the study's result.
"""

from collections import Counter
from functools import partial

from matplotlib.figure import Figure

from ...analysis.base import grouped
from ...analysis.designs import DESIGNS
from ...analysis.findings import Findings
from ...render.figure import FigureFactory, FigureSize
from ...render.wording import listed
from ..details import step_description
from .base import Section
from .forest import plot


def section(findings: Findings) -> Section | None:
    if not findings[DESIGNS]:
        return None
    record = findings.record
    chosen = Counter(choice.scheme for cell in record.designs for choice in cell.choices)
    commonest = listed(f"{name} ({count} of {chosen.total()})" for name, count in chosen.most_common(3))
    what = next(iter(chosen)) if len(chosen) == 1 else f"most often {commonest}"
    steps = dict.fromkeys(step for name in chosen for step in record.scheme(name).steps)
    text = (
        "A parser was trained on each candidate scheme, and its dev output was converted back to UD. The "
        "best candidate was then compared with plain UD on the test set, which played no part in the "
        "choice. ud+heads is the six transformations case, mark, aux, cop, conj and flat."
    )
    return Section(
        "design",
        "Selection",
        "Which transformations give the best UD trees?",
        f"Of {len(record.designs[0].choices[0].dev)} candidates, the best on dev was {what}.",
        [text],
        {step: f"{step_description(record, step)}." for step in steps},
        open_tables=["designs-by-treebank" if findings.several_treebanks else "designs"],
    )


def top_figures(findings: Findings) -> dict[str, FigureFactory]:
    """Return the forest plot of test gains by file stem, or {} if the study selects no scheme on dev.

    The page shows it under the verdict.
    """
    return {"designs": partial(_gains, findings)} if findings[DESIGNS] else {}


def _gains(findings: Findings, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw a forest plot of the selected schemes' test gain over UD, with a panel for each parser."""
    rows = grouped((row for row in findings[DESIGNS] if row.metric == "las"), lambda row: row.parser)
    names: list[str | None] = [treebank.name for treebank in findings.record.self_trained]
    if findings.several_treebanks:
        names.append(None)  # The pooled row.
    panels = {}
    for parser, parser_rows in rows.items():
        by_treebank = {row.treebank: row for row in parser_rows}
        panels[parser] = [by_treebank.get(name) for name in names]
    labels = [name or "Pooled" for name in names]
    figure = plot(
        labels, panels, "Gain in LAS over training on UD", figure_size, summary=findings.several_treebanks
    )
    caption = "The test gain from the transformations chosen on dev, scored as UD, with the 95% interval."
    return figure, caption
