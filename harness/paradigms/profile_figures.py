"""The figures of `harness profile`, which compare the tree features of two annotations.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. The four tree features are depth, mean and greatest length of arcs or
phrases, and mean clause length. A profile compares the annotations on each feature, over three sets of
sentences: all, the shortest tenth and the longest tenth.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS, TENTHS, Profile
from ..render.figure import FAINT, GREY, FigureFactory, FigureSize, captioned, series
from .corpus import MeasuredCorpus
from .report import FEATURE_NAMES, SET_TITLES, add_legend, heading, panel_title, panels, short_title

Profiled = Sequence[tuple[MeasuredCorpus, Profile]]
"""One corpus for each language, with the profile of its features."""


def profile_figures(profiled: Profiled) -> dict[str, FigureFactory]:
    """Return the profile's figures by name."""
    means = "The mean of each feature. Further right is deeper or longer."
    shares = "The percentage of sentences with each value. The axes stop near the 99th percentile."
    shifts = "How far each mean rises (right of zero) or falls without a tenth, in % of the new mean."
    return {
        "means": captioned(means, partial(_means, profiled)),
        "distributions": captioned(shares, partial(_distributions, profiled)),
        "training-shift": captioned(shifts, partial(_shifts, profiled)),
    }


def _dot_plot(profiled: Profiled, values: list[Any], sets: Sequence[str], figure_size: FigureSize) -> Figure:
    """Draw a panel for each feature, with a pair of dots for each set of sentences and language.

    `values` is nested as features × sets × languages × the two annotations, and `sets` holds the sets'
    titles.
    """
    corpora = [corpus for corpus, _ in profiled]
    names, positions = [], []
    for i, set_title in enumerate(sets):
        for j, corpus in enumerate(corpora):
            names.append(f"{short_title(corpus)}, {set_title.lower()}" if len(corpora) > 1 else set_title)
            positions.append(i * (len(corpora) + 0.5) + j)
    figure, (row,) = panels(figure_size, 1, len(FEATURES), 0.55 + 0.2 * positions[-1], sharey=True)
    for axes, feature, by_set in zip(row, FEATURES, values, strict=True):
        pairs = np.array(by_set, float).reshape(-1, 2)
        axes.hlines(positions, pairs[:, 0], pairs[:, 1], color=FAINT, linewidth=3, zorder=1)
        axes.axvline(0, color=GREY, linewidth=0.8, zorder=1)
        for i, side in enumerate(corpora[0].sides):
            axes.plot(
                pairs[:, i], positions, linestyle="", markersize=5 - i, label=heading(side), **series(i)
            )
        axes.margins(x=0.1)
        axes.set_title(FEATURE_NAMES[feature].capitalize())
    row[0].set_yticks(positions, names)
    row[0].set_ylim(positions[-1] + 0.7, -0.7)
    add_legend(figure, row[0], 2)
    return figure


def _means(profiled: Profiled, figure_size: FigureSize) -> Figure:
    """Plot each feature's mean in both annotations: on all sentences, the shortest tenth and the longest."""

    def side_means(feature: str, set_name: str) -> list[list[float]]:
        differences = [profile.sets[set_name].contrasts[feature] for _, profile in profiled]
        return [[spread.mean for spread in difference.sides] for difference in differences]

    values = [[side_means(feature, name) for name in SETS] for feature in FEATURES]
    return _dot_plot(profiled, values, [SET_TITLES[name] for name in SETS], figure_size)


def _shifts(profiled: Profiled, figure_size: FigureSize) -> Figure:
    """Plot how much each feature's mean changes when the shortest or longest tenth is left out."""

    def side_shifts(feature: str, tenth: str) -> list[tuple[float | None, float | None]]:
        return [profile.training_shift[tenth][feature] for _, profile in profiled]

    values = [[side_shifts(feature, tenth) for tenth in TENTHS] for feature in FEATURES]
    return _dot_plot(profiled, values, ["Without shortest", "Without longest"], figure_size)


def _distributions(profiled: Profiled, figure_size: FigureSize) -> Figure:
    """Draw a histogram of both annotations' values for each language and feature."""
    figure, grid = panels(figure_size, len(profiled), len(FEATURES), 1.4, on_phone=2)
    for column, feature in enumerate(FEATURES):
        values = [corpus.measures.values[:, :, column] for corpus, _ in profiled]
        top = max(1.0, *(np.quantile(pairs, 0.99) for pairs in values))
        # Integer features get bins of integer width, or some bins would span more values than others.
        width = np.ceil(top / 30) if feature.startswith("max") else top / 25
        edges = np.arange(-width / 2, top + width, width)
        for row, pairs, (corpus, _) in zip(grid, values, profiled, strict=True):
            axes = row[column]
            for i, side in enumerate(corpus.sides):
                shares = 100 * np.histogram(pairs[:, i], edges)[0] / len(pairs)
                axes.stairs(shares, edges, label=heading(side), linestyle=("-", "--")[i], linewidth=1.3)
            axes.set_title(panel_title(FEATURE_NAMES[feature].capitalize(), corpus, len(profiled)))
            axes.yaxis.set_major_formatter("{x:g}%")
    add_legend(figure, grid[0][0], 2)
    return figure
