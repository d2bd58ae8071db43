"""The section of report.html on how two schemes' trees differ, and whether that correlates with the scores.

A scheme is an annotation scheme, such as UD or SUD. A tree property is a statistic of a treebank in one
scheme, such as mean dependency length or label entropy. A gain is the second scheme's score minus the
first's.
"""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ....eval.stats.correlations import FEWEST
from ...analysis.base import grouped
from ...analysis.findings import Findings, SchemePair
from ...analysis.properties import CORRELATIONS, PROPERTIES, Correlation, properties_by_treebank
from ...render.figure import (
    GREY,
    INK,
    FigureSize,
    add_key,
    add_notes,
    series,
    wrapped,
)
from ...render.grid import plain
from ...render.labels import label_points
from ...render.wording import listed
from ..tables.properties import PROPERTY_NAMES
from .base import Section
from .difference import shown_pair
from .forest import caveats, daggered

MOST_BESIDE = 480  # The longest treebank legend, in characters, that fits in the spare panel.
_SMALL: dict[str, Any] = {"ls": "", "ms": 3.5, "mfc": "white", "mew": 0.9}
_DOT: dict[str, Any] = {"ls": "", "marker": "o", "ms": 4.5, "color": INK, "mec": "white", "mew": 0.5}


def section(findings: Findings) -> Section | None:
    if not (pair := shown_pair(findings)):
        return None
    plots = {
        row.metric: {f"scatter-{row.metric}": partial(_scatter, pair, row.metric)}
        for row in pair[CORRELATIONS]
    }
    text = (
        "Dependency length is the distance in words from a dependent to its head, and token depth is a "
        "word's distance from the root. Arc direction entropy and label entropy are higher where the "
        "directions of a relation's arcs, or the labels, are less predictable."
    )
    return Section(
        "properties",
        "Trees",
        "Do the trees' properties correlate with the difference?" if plots else "How do the trees differ?",
        _answer(pair),
        [text],
        figures=plots.get("las", {}),
        folded_figures=plots.get("uas", {}),
        open_tables=["table2", "table3"],
        pair=pair,
    )


def _answer(pair: SchemePair) -> str:
    """Say which tree properties' changes correlate significantly with the LAS gain across treebanks.

    If no correlation was tested, say instead how the two schemes' properties differ.
    """
    if not (rows := [row for row in pair[CORRELATIONS] if row.metric == "las"]):
        return _shapes(pair)
    links = grouped((row for row in rows if row.significant), lambda row: (row.property, row.r > 0))
    if not links:
        return "No property correlates significantly with the LAS difference after Holm's correction."
    clauses = (
        f"the {'higher' if rises else 'lower'} its {PROPERTY_NAMES[name]} is relative to the other's "
        f"(with {listed(row.parser for row in group)})"
        for (name, rises), group in links.items()
    )
    return f"Across treebanks, a scheme does better in LAS {listed(clauses)}. That does not show a cause."


def _shapes(pair: SchemePair) -> str:
    """Say which tree properties are higher or lower in the second scheme than in the first."""
    pairs = properties_by_treebank(pair.record, pair.schemes)
    if not pairs:
        return "No treebank has both schemes."
    changes = {}
    for name in PROPERTIES:
        by_treebank = {treebank: getattr(b, name) - getattr(a, name) for treebank, (a, b) in pairs.items()}
        changes[name] = pair.average(by_treebank)
    clauses = [
        f"a {'higher' if higher else 'lower'} {listed(PROPERTY_NAMES[name] for name in names)}"
        for higher, names in grouped(filter(changes.get, changes), lambda name: changes[name] > 0).items()
    ]
    if not clauses:
        return "The schemes differ in none of the five properties."
    return (
        f"{'On average, compared with' if len(pairs) > 1 else 'Compared with'} {pair.a}, "
        f"{pair.b} has {'; and '.join(clauses)}. "
        f"Testing for a correlation with the scores takes {FEWEST} treebanks whose differences vary."
    )


def _scatter(pair: SchemePair, metric: str, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw the score gain against the change in each tree property, with a numbered dot for each treebank."""
    rows = [row for row in pair[CORRELATIONS] if row.metric == metric]
    numbers = {treebank.name: str(number) for number, treebank in enumerate(pair.record.self_trained, 1)}
    shape = (len(PROPERTIES), 1) if figure_size.narrow else (3, 2)
    figure = Figure((figure_size.inches, 0.4 + 2.5 * shape[0]), layout=ConstrainedLayoutEngine(hspace=0.05))
    grid = figure.subplots(*shape, sharey=True, squeeze=False)
    by_property = grouped(rows, lambda row: row.property)
    means = [
        _scatter_panel(axes, pair, name, by_property.get(name, []))
        for axes, name in zip(grid.flat, PROPERTIES, strict=False)
    ]
    # Hard spaces and hyphens keep each entry on one line.
    entries = ",  ".join(f"{number}\u00a0{plain(name)}" for name, number in numbers.items())
    beside = not figure_size.narrow and len(entries) < MOST_BESIDE
    width = figure_size.inches / 2 - 0.4 if beside else figure_size.inches
    key = wrapped(entries.replace("-", "\u2011"), width, 8).replace("\u2011", "-")
    for spare in grid.flat[len(PROPERTIES) :]:
        spare.axis("off")
        spare.text(0, 1, key if beside else "", transform=spare.transAxes, va="top", size=8, linespacing=1.4)
    if not beside:
        figure.set_figheight(figure.get_figheight() + 0.14 * key.count("\n"))
    for axes in grid[:, 0]:
        axes.set_ylabel(
            wrapped(plain(f"Gain in {metric.upper()} of {pair.b} over {pair.a}"), 2, 7.5), size=7.5
        )
    if len(by_parser := grouped(rows, lambda row: row.parser)) > 1:
        handles = [Line2D([], [], **_SMALL, **series(pair.parsers.index(name))) for name in by_parser]
        labels = [daggered(name, group) for name, group in by_parser.items()]
        add_key(figure, [*handles, Line2D([], [], **_DOT)], [*labels, "mean of the parsers"])
    add_notes(figure, caveats(rows) if beside else [key, *caveats(rows)])
    for axes, points in zip(grid.flat, means, strict=False):
        if points:
            label_points(axes, list(points.values()), [numbers[name] for name in points])
    caption = (
        f"The gain in {metric.upper()} against the change in each property. Each treebank is a numbered dot."
    )
    return figure, caption


def _scatter_panel(
    axes: Axes, pair: SchemePair, name: str, rows: Sequence[Correlation]
) -> dict[str, tuple[float, float]]:
    """Draw the panel for the property `name`, and return the position of each treebank's dot.

    The dot is the mean over parsers. With several parsers, each also gets a small marker.
    """
    axes.axhline(0, color=INK, linewidth=0.7)
    axes.set_title(wrapped(f"{PROPERTY_NAMES[name].capitalize()} ({name.upper()})", 2.7), size=8.5)
    axes.set_xlabel(wrapped(plain(f"{pair.b} minus {pair.a}"), 2.4, 7.5), size=7.5)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.margins(0.1)
    for row in rows if len(rows) > 1 else ():
        x, y = zip(*((-point.property_delta, -point.delta) for point in row.points), strict=True)
        axes.plot(x, y, **_SMALL, **series(pair.parsers.index(row.parser)))
    points = grouped((point for row in rows for point in row.points), lambda point: point.treebank)
    x = [-group[0].property_delta for group in points.values()]
    deltas = [[-point.delta for point in group] for group in points.values()]
    y = list(map(fmean, deltas))
    axes.vlines(x, list(map(min, deltas)), list(map(max, deltas)), color=GREY, lw=0.5, alpha=0.6, zorder=1)
    axes.plot(x, y, **_DOT)
    return dict(zip(points, zip(x, y, strict=True), strict=True))
