"""The profile's figures."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS, TENTHS, Profile
from ..render.figure import FAINT, series
from .corpus import MeasuredCorpus
from .report import SET_TITLES, Chart, add_legend, heading, panels

Profiled = Sequence[tuple[MeasuredCorpus, Profile]]


def profile_charts(profiled: Profiled) -> list[Chart]:
    means = "The mean of each feature. Further right is deeper or longer."
    shares = "The percentage of sentences with each value. The axes stop near the 99th percentile."
    shifts = "How far each mean rises (right of zero) or falls without a tenth, in % of the new mean."
    return [
        Chart("means", means, partial(_means, profiled)),
        Chart("distributions", shares, partial(_distributions, profiled)),
        Chart("training-shift", shifts, partial(_shifts, profiled)),
    ]


def _dot_plot(profiled: Profiled, values: np.ndarray, titles: Sequence[str]) -> Figure:
    """`values` is titles × features × languages × sides."""
    corpora = [corpus for corpus, _ in profiled]
    places = np.arange(len(corpora))
    figure, grid = panels(len(titles), len(FEATURES), 0.55 + 0.2 * len(corpora), sharex="col", sharey=True)
    for title, row, by_feature in zip(titles, grid, values, strict=True):
        row[0].set_ylabel(title.replace(" ", "\n", 1))
        for axes, pairs in zip(row, by_feature, strict=True):
            axes.hlines(places, *pairs.T, color=FAINT, linewidth=3, zorder=1)
            for i, side in enumerate(corpora[0].sides):
                axes.plot(
                    pairs[:, i], places, linestyle="", markersize=5 - i, label=heading(side), **series(i)
                )
            axes.margins(x=0.1)
    for axes, feature in zip(grid[0], FEATURES, strict=True):
        axes.set_title(feature)
    grid[0][0].set_yticks(places, [corpus.name for corpus in corpora])
    grid[0][0].set_ylim(len(corpora) - 0.5, -0.5)
    add_legend(figure, grid[0][0], 2)
    return figure


def _means(profiled: Profiled) -> Figure:
    values = [
        [[[spread.mean for spread in p.sets[name].contrasts[f].sides] for _, p in profiled] for f in FEATURES]
        for name in SETS
    ]
    return _dot_plot(profiled, np.array(values), [SET_TITLES[name] for name in SETS])


def _shifts(profiled: Profiled) -> Figure:
    values = [[[p.training_shift[name][f] for _, p in profiled] for f in FEATURES] for name in TENTHS]
    return _dot_plot(profiled, np.array(values, dtype=float), ["Without shortest", "Without longest"])


def _distributions(profiled: Profiled) -> Figure:
    figure, grid = panels(len(profiled), len(FEATURES), 1.3, sharex="col")
    for column, feature in enumerate(FEATURES):
        grid[0][column].set_title(feature)
        values = [corpus.measures.values[:, :, column] for corpus, _ in profiled]
        top = max(1.0, *(np.quantile(pairs, 0.99) for pairs in values))
        # Counts get whole-numbered bins, since other widths would comb them.
        step = np.ceil(top / 30) if feature.startswith("max") else top / 25
        edges = np.arange(-step / 2, top + step, step)
        for row, pairs, (corpus, _) in zip(grid, values, profiled, strict=True):
            for i, side in enumerate(corpus.sides):
                shares = 100 * np.histogram(pairs[:, i], edges)[0] / len(pairs)
                row[column].stairs(
                    shares, edges, label=heading(side), linestyle=("-", "--")[i], linewidth=1.3
                )
            row[0].set_ylabel(corpus.name)
    add_legend(figure, grid[0][0], 2)
    return figure
