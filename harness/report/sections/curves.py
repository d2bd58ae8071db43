"""The section of report.html on learning curves: whether more training data changes the result.

A scheme is an annotation scheme, such as UD or SUD. A gain is the second scheme's score minus the first's.
"""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ....data.errors import counted
from ...analysis.base import grouped
from ...analysis.comparisons import COMPARISONS
from ...analysis.curves import CURVE_DIFFERENCES, CURVES, CurveDifference
from ...analysis.findings import Findings
from ...analysis.headline import headline
from ...render.figure import FAINT, INK, FigureSize, add_key, add_notes, series
from ...render.grid import plain
from ...render.wording import file_stem, rounded_gain, signed, span
from ..curve_wording import describe_data_efficiency
from ..tables.notes import seed_notes
from .base import Section
from .difference import shown_pair
from .forest import caveats, daggered

OPEN_CURVES = 2
"""How many treebanks' figures are visible at first. The rest are collapsed."""


def section(findings: Findings) -> Section | None:
    pair = shown_pair(findings)
    shown = pair.schemes if pair else findings.record.compared[:2]
    treebanks = dict.fromkeys(point.treebank for point in findings[CURVES] if point.scheme in shown)
    if not treebanks:
        return None
    claim = headline(findings)
    figures = [(f"curves-{file_stem(name)}", partial(_curves, findings, name)) for name in treebanks]
    text = (
        "The parsers were trained again, with the same options, on nested samples of the training set, and "
        "tested on the whole test set. A sample has the same sentences in each scheme."
    )
    return Section(
        "curves",
        "More data",
        "Does more data change it?",
        " ".join([*(describe_data_efficiency(findings, claim) if claim else ()), _answer(findings)]),
        [text],
        figures=dict(figures[:OPEN_CURVES]),
        folded_figures=dict(figures[OPEN_CURVES:]),
        pair=pair,
    )


def _mean_gain(findings: Findings, differences: Sequence[CurveDifference]) -> float:
    """Return the second scheme's gain, macro-averaged over treebanks and then averaged over parsers."""
    by_parser = grouped(differences, lambda row: row.parser).values()
    a = fmean(findings.average({row.treebank: row.a for row in rows}) for rows in by_parser)
    b = fmean(findings.average({row.treebank: row.b for row in rows}) for rows in by_parser)
    return rounded_gain(a, b)


def _answer(findings: Findings) -> str:
    pair = shown_pair(findings)
    differences = [row for row in pair[CURVE_DIFFERENCES] if row.metric == "las"] if pair else []
    if not pair or not differences:
        lines = grouped(findings[CURVES], lambda point: (point.treebank, point.scheme, point.parser)).values()
        gains = [line[-1].las - line[0].las for line in lines]
        return f"From the smallest training set to the whole, LAS changes by {span(gains, '+.2f')} points."
    lines = list(grouped(differences, lambda row: (row.treebank, row.parser)).values())
    first, last = (signed(_mean_gain(findings, [line[end] for line in lines])) for end in (0, -1))
    changing = sum(map(_lead_reverses, lines))
    return (
        f"The gain in LAS of {pair.b} over {pair.a} is {first} "
        f"with the least training data and {last} with all of it"
        f"{f', as a mean over {len(lines)} curves' if len(lines) > 1 else ''}. "
        "That change is not tested for significance. "
        + (
            f"On {counted(changing, 'curve')}, the intervals put each scheme ahead at some size."
            if changing
            else "On no curve do the intervals put each scheme ahead at some size."
        )
    )


def _lead_reverses(line: Sequence[CurveDifference]) -> bool:
    """Return whether each scheme leads at some training size, by the 95% interval of their difference."""
    return any(row.ci[0] > 0 for row in line) and any(row.ci[1] < 0 for row in line)


def _curves(findings: Findings, treebank: str, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw a treebank's learning curves: LAS in two schemes, and the second scheme's gain over the first."""
    main = shown_pair(findings)
    parsers = findings.parsers
    schemes = list(main.schemes if main else findings.record.compared[:2])
    points = [point for point in findings[CURVES] if point.treebank == treebank and point.scheme in schemes]
    differences = (
        [row for row in main[CURVE_DIFFERENCES] if (row.treebank, row.metric) == (treebank, "las")]
        if main
        else []
    )
    count = 2 if differences else 1
    size = (
        (figure_size.inches, 0.7 + 2.1 * count)
        if figure_size.narrow
        else (min(figure_size.inches, 2 + 3 * count), 3.3)
    )
    figure = Figure(size, layout="constrained")
    grid = figure.subplots(*((count, 1) if figure_size.narrow else (1, count)), squeeze=False).flatten()
    labels = []
    for (parser, scheme), line in grouped(points, lambda point: (point.parser, point.scheme)).items():
        style = series(parsers.index(parser)) | (
            {"ls": "--", "mfc": "white"} if schemes.index(scheme) else {}
        )
        grid[0].plot([point.words for point in line], [point.las for point in line], ms=4, lw=1.2, **style)
        labels.append(daggered(f"{parser}, {findings.record.title_of(scheme)}", line))
    add_key(figure, list(grid[0].lines), labels)
    grid[0].set(title=plain(treebank), ylabel="Test LAS")
    for parser, line in grouped(differences, lambda row: row.parser).items():
        number = parsers.index(parser)
        aside = 1.03 ** (number - (len(parsers) - 1) / 2)  # So that the intervals don't hide each other.
        words, style = [row.words * aside for row in line], series(number)
        grid[1].plot(words, [-row.delta for row in line], ms=4, lw=1.2, **style)
        grid[1].vlines(
            words, [-row.ci[1] for row in line], [-row.ci[0] for row in line], color=style["color"], lw=0.7
        )
    if main and differences:
        grid[1].axhline(0, color=INK, linewidth=0.7)
        grid[1].set(title=plain(f"{main.b} over {main.a}"), ylabel="Gain in LAS")
    for axes in grid:
        _size_axis(axes, sorted({point.words for point in points}))
    add_notes(figure, caveats(points) + (seed_notes(main[COMPARISONS]) if main else []))
    caption = f"Learning curves on {treebank}." + (
        " Bars are 95% intervals of the gain." if differences else ""
    )
    return figure, caption


def _size_axis(axes: Axes, sizes: list[int]) -> None:
    """Make the x axis logarithmic, with ticks at the training `sizes`. Skip any too close to a larger one."""
    ticks: list[int] = []
    for size in reversed(sizes):
        if not ticks or ticks[-1] / size > (sizes[-1] / sizes[0]) ** (1 / 5):
            ticks.append(size)
    axes.set(xscale="log", xlabel="Training words")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.minorticks_off()
    axes.grid(color=FAINT)
