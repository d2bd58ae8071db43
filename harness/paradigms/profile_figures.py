"""The profile's figures."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS, TENTHS, Profile
from ..render.figure import FAINT, GREY, FigureFactory, FigureSize, captioned, series
from .corpus import MeasuredCorpus
from .report import MEANINGS, SET_TITLES, add_legend, heading, panel_title, panels, short

Profiled = Sequence[tuple[MeasuredCorpus, Profile]]


def profile_figures(profiled: Profiled) -> dict[str, FigureFactory]:
    means = "The mean of each feature. Further right is deeper or longer."
    shares = "The percentage of sentences with each value. The axes stop near the 99th percentile."
    shifts = "How far each mean rises (right of zero) or falls without a tenth, in % of the new mean."
    return {
        "means": captioned(means, partial(_means, profiled)),
        "distributions": captioned(shares, partial(_distributions, profiled)),
        "training-shift": captioned(shifts, partial(_shifts, profiled)),
    }


def _dot_plot(profiled: Profiled, values: list[Any], sets: Sequence[str], figure_size: FigureSize) -> Figure:
    """`values` is features × sets × languages × sides. Each feature has a panel."""
    corpora = [corpus for corpus, _ in profiled]
    names = [f"{short(c)}, {name.lower()}" if len(corpora) > 1 else name for name in sets for c in corpora]
    places = [i * (len(corpora) + 0.5) + j for i in range(len(sets)) for j in range(len(corpora))]
    figure, (row,) = panels(figure_size, 1, len(FEATURES), 0.55 + 0.2 * places[-1], sharey=True)
    for axes, feature, by_set in zip(row, FEATURES, values, strict=True):
        pairs = np.array(by_set, float).reshape(-1, 2)
        axes.hlines(places, pairs[:, 0], pairs[:, 1], color=FAINT, linewidth=3, zorder=1)
        axes.axvline(0, color=GREY, linewidth=0.8, zorder=1)
        for i, side in enumerate(corpora[0].sides):
            axes.plot(pairs[:, i], places, linestyle="", markersize=5 - i, label=heading(side), **series(i))
        axes.margins(x=0.1)
        axes.set_title(MEANINGS[feature].capitalize())
    row[0].set_yticks(places, names)
    row[0].set_ylim(places[-1] + 0.7, -0.7)
    add_legend(figure, row[0], 2)
    return figure


def _means(profiled: Profiled, figure_size: FigureSize) -> Figure:
    values = [
        [[[spread.mean for spread in p.sets[name].contrasts[f].sides] for _, p in profiled] for name in SETS]
        for f in FEATURES
    ]
    return _dot_plot(profiled, values, [SET_TITLES[name] for name in SETS], figure_size)


def _shifts(profiled: Profiled, figure_size: FigureSize) -> Figure:
    values = [[[p.training_shift[name][f] for _, p in profiled] for name in TENTHS] for f in FEATURES]
    return _dot_plot(profiled, values, ["Without shortest", "Without longest"], figure_size)


def _distributions(profiled: Profiled, figure_size: FigureSize) -> Figure:
    figure, grid = panels(figure_size, len(profiled), len(FEATURES), 1.4, on_phone=2)
    for column, feature in enumerate(FEATURES):
        values = [corpus.measures.values[:, :, column] for corpus, _ in profiled]
        top = max(1.0, *(np.quantile(pairs, 0.99) for pairs in values))
        # Counts get whole-numbered bins, since other widths would comb them.
        width = np.ceil(top / 30) if feature.startswith("max") else top / 25
        edges = np.arange(-width / 2, top + width, width)
        for row, pairs, (corpus, _) in zip(grid, values, profiled, strict=True):
            axes = row[column]
            for i, side in enumerate(corpus.sides):
                shares = 100 * np.histogram(pairs[:, i], edges)[0] / len(pairs)
                axes.stairs(shares, edges, label=heading(side), linestyle=("-", "--")[i], linewidth=1.3)
            axes.set_title(panel_title(MEANINGS[feature].capitalize(), corpus, len(profiled)))
            axes.yaxis.set_major_formatter("{x:g}%")
    add_legend(figure, grid[0][0], 2)
    return figure
