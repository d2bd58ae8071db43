"""The section of report.html that breaks down the LAS difference between two annotation schemes.

The difference is divided in several ways, such as by kind of error or by POS tag. Each way gives parts, such
as one for each tag, whose contributions add up to the whole difference.
"""

from functools import partial

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ...analysis.base import grouped
from ...analysis.breakdown import BREAKDOWN
from ...analysis.findings import Findings, SchemePair
from ...render.figure import INK, FigureSize, add_key, add_notes, series, wrapped
from ...render.grid import plain
from ...render.wording import signed
from ..tables.breakdown import Division, averaged_over, divisions
from .base import Section
from .difference import shown_pair
from .forest import caveats, daggered

MOST_BARS = 12
"""The most rows in the panels by POS tag and by relation."""


def section(findings: Findings) -> Section | None:
    if not (pair := shown_pair(findings)) or not pair[BREAKDOWN]:
        return None
    text = (
        "The first panel divides the difference into attachment, and labelling given the correct head. "
        "The other panels group the words by their gold annotation. A word's arc length is the longer of "
        "its arcs in the two schemes. A bar is long when it covers many words, or when the schemes' scores "
        "on those words are far apart. Read related bars together: where the schemes choose different "
        "heads, the same hard decision falls on different words, such as on a noun in one scheme and on "
        "its preposition in the other."
    )
    question = "Where does the difference arise?"
    figures = {"breakdown": partial(_bars, pair)}
    return Section("breakdown", "Where", question, _answer(pair), [text], figures=figures, pair=pair)


def _answer(pair: SchemePair) -> str:
    """Return a sentence for each parser on where its LAS difference arises, since parsers can disagree."""
    parts = grouped((row for row in pair[BREAKDOWN] if row.metric == "las"), lambda row: row.parser)
    sentences = []
    for parser, rows in parts.items():
        tasks = {row.part: _change(-row.contribution) for row in rows if row.split == "error"}
        largest = max((row for row in rows if row.split == "upos"), key=lambda row: abs(row.contribution))
        sentences.append(
            f"With {parser}, {pair.b} {tasks['attachment']} in attachment and {tasks['labelling']} "
            f"in labelling; the POS tag that contributes most is {largest.part} "
            f"({signed(0 - largest.contribution)})."
        )
    return " ".join([*sentences, "These figures are descriptive, and not tested for significance."])


def _change(gain: float) -> str:
    return f"{'loses' if gain < 0 else 'gains'} {abs(gain):.2f}"


def _bars(pair: SchemePair, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw a panel for each way of dividing the LAS difference, with a bar for each part and parser."""
    rows = [row for row in pair[BREAKDOWN] if row.metric == "las"]
    by_parser = grouped(rows, lambda row: row.parser)
    panels = []
    for split in divisions(pair):
        values = {(row.parser, row.part): -row.contribution for row in rows if row.split == split.key}
        table = np.array([[values.get((parser, part), 0.0) for part in split.parts] for parser in by_parser])
        panels.append((split.heading, *_largest(split, table)))
    columns = 1 if figure_size.narrow else 2
    counts = np.array([max(len(names), 2) for _, names, _ in panels]).reshape(-1, columns).max(axis=1)
    height = 0.7 + 0.72 * len(counts) + counts.sum() * (0.13 + 0.025 * len(by_parser))
    figure = Figure((figure_size.inches, height), layout="constrained")
    grid = figure.subplots(len(counts), columns, sharex=True, height_ratios=counts, squeeze=False)
    colours = [series(pair.parsers.index(parser))["color"] for parser in by_parser]
    for axes, (title, names, table) in zip(grid.flat, panels, strict=True):
        thickness = 0.76 / len(table)
        for rank, (colour, bars) in enumerate(zip(colours, table, strict=True)):
            y = np.arange(len(names)) - 0.38 + thickness * (rank + 0.5)
            outlines = [
                [(x, middle + side * thickness / 2) for x, side in ((0, -1), (end, -1), (end, 1), (0, 1))]
                for middle, end in zip(y, bars, strict=True)
            ]
            axes.add_collection(PolyCollection(outlines, facecolors=colour, linewidths=0))
        axes.set_yticks(range(len(names)), [wrapped(plain(name), 1.6) for name in names], size=8)
        axes.set(title=plain(title), ylim=(len(names) - 0.5, -0.5))
        axes.set_xlabel(wrapped(plain(f"← {pair.a} \u2003{pair.b} →"), 1.7, 7.5), size=7.5, labelpad=2)
        axes.tick_params(axis="y", length=0)
        axes.spines.left.set_visible(False)
        axes.axvline(0, color=INK, linewidth=0.7)
        axes.tick_params(axis="x", labelbottom=True, labelsize=8)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.grid(axis="x")
    # With zero in the middle, each half of the axis stands over its own words.
    reach = 1.05 * max(np.abs(table).max(initial=0.01) for _, _, table in panels)
    grid[0, 0].set_xlim(-reach, reach)
    labels = [daggered(name, parts) for name, parts in by_parser.items()]
    add_key(figure, [Patch(color=colour) for colour in colours], labels)
    add_notes(figure, [plain(f"Points of LAS that {pair.b} gains"), *caveats(rows)])
    caption = (
        f"The LAS difference divided in six ways, {averaged_over(pair)}. A bar points to the scheme "
        "that does better there. In each panel, a parser's bars add up to its whole difference."
    )
    return figure, caption


def _largest(split: Division, table: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the names and columns of the parts to draw, from `table`, which has a row for each parser.

    Of POS tags and relations, only those with the largest mean absolute contribution are kept. The rest
    are summed as "all others", so that the bars still add up to the whole difference.
    """
    names = [*split.parts.values()]
    if split.key not in ("upos", "relation"):
        return names, table
    by_size = np.argsort(-np.abs(table).mean(axis=0), kind="stable")
    count = MOST_BARS if len(names) <= MOST_BARS else MOST_BARS - 1
    kept, rest = sorted(by_size[:count], key=lambda part: -table[:, part].mean()), by_size[count:]
    if not len(rest):
        return [names[part] for part in kept], table[:, kept]
    return [*(names[part] for part in kept), "all others"], np.c_[table[:, kept], table[:, rest].sum(axis=1)]
