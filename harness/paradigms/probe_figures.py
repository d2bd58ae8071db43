"""The probe's figures: Figures 3 to 6 of Alzetta et al. (2025), and the gaps with their intervals."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS
from ..render.figure import GREY, INK, FigureFactory, FigureSize, captioned, series
from .probe import Probed
from .probe_scores import COLUMNS, MEAN, SOURCES, defined_mean, last_gaps, main_gaps, main_gaps_across, scores
from .report import (
    MEANINGS,
    SET_TITLES,
    add_legend,
    formatted,
    heading,
    in_prose,
    panel_title,
    panels,
    short,
)


def probe_figures(results: Sequence[Probed]) -> dict[str, FigureFactory]:
    first, second = map(in_prose, results[0].corpus.sides)
    by_set = {SET_TITLES[setting]: (setting, -1) for setting in SETS}
    by_feature = {MEANINGS[feature].capitalize(): ("all", column) for column, feature in enumerate(FEATURES)}
    gaps = f"{gap_title(results)}: the mean of the features on all sentences, with its 95% interval."
    layers = "Probing scores by layer, averaged over the four features. Higher is better."
    features = "Probing scores by layer and feature, on all sentences. Higher is better."
    differences = f"{gap_title(results)}. Blue: {first} is predicted better. Red: {second} is."
    return {
        "gaps": captioned(gaps, partial(_gap_intervals, results)),
        "layers": captioned(layers, partial(_curves, results, by_set)),
        "features": captioned(features, partial(_curves, results, by_feature)),
        "differences": captioned(differences, partial(_heat_maps, results)),
    }


def gap_title(results: Sequence[Probed]) -> str:
    first, second = map(heading, results[0].corpus.sides)
    return f"{first} − {second} in ρ, with pretrained weights at layer {results[0].last_layer}"


def _draw_curves(axes: Axes, probed: Probed, setting: str, column: int) -> None:
    trained, random, length = (
        np.array([scores(probed, source, layer, setting)[:, column] for layer in probed.layers])
        for source in SOURCES
    )
    for i, side in enumerate(map(heading, probed.corpus.sides)):
        look: dict[str, Any] = series(i) | {"markersize": 3, "linewidth": 1.3}
        axes.plot(probed.layers, trained[:, i], label=f"{side}, pretrained", **look)
        axes.plot(probed.layers, random[:, i], label=f"{side}, random", linestyle="--", mfc="white", **look)
        axes.axhline(length[0, i], label=f"{side}, length alone", color=look["color"], linestyle=":")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    axes.grid(axis="y")


def _curves(results: Sequence[Probed], views: dict[str, tuple[str, int]], figure_size: FigureSize) -> Figure:
    """A row a language, and a column a view: a title, with the setting and the column of scores."""
    figure, grid = panels(figure_size, len(results), len(views), 2, on_phone=1 if len(views) % 2 else 2)
    for row, probed in zip(grid, results, strict=True):
        for axes, top, (title, view) in zip(row, grid[0], views.items(), strict=True):
            if axes is not top:
                axes.sharey(top)
            _draw_curves(axes, probed, *view)
            axes.set(title=panel_title(title, probed.corpus, len(results)), xlabel="Layer")
    figure.supylabel("Spearman's ρ", size=8.5)
    add_legend(figure, grid[0][0], 1 if figure_size.narrow else 2)
    figure.set_figheight(figure.get_figheight() + (0.8 if figure_size.narrow else 0.3))  # For the legend.
    return figure


def _heat_maps(results: Sequence[Probed], figure_size: FigureSize) -> Figure:
    names = [short(probed.corpus) for probed in results]
    maps = [last_gaps(results, setting) for setting in SETS]
    if len(results) > 1:
        names, maps = [*names, MEAN], [np.vstack([values, defined_mean(values, axis=0)]) for values in maps]
    reach = max(0.05, np.nan_to_num(np.abs(maps)).max())
    figure, (row,) = panels(figure_size, 1, len(SETS), 0.9 + 0.3 * len(names), sharey=True)
    for axes, setting, values in zip(row, SETS, maps, strict=True):
        axes.pcolormesh(values, cmap="RdBu", vmin=-reach, vmax=reach, edgecolors="white")
        for (y, x), value in np.ndenumerate(values):
            text, colour = formatted(value, "+.2f"), "white" if abs(value) > 0.6 * reach else INK
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, size=8)
        axes.set_xticks(
            np.arange(len(COLUMNS)) + 0.5, [*MEANINGS.values(), "all four"], rotation=30, ha="right"
        )
        axes.set_title(SET_TITLES[setting])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    row[0].set_yticks(np.arange(len(names)) + 0.5, names)
    row[0].invert_yaxis()
    return figure


def _gap_intervals(results: Sequence[Probed], figure_size: FigureSize) -> Figure:
    names = [short(probed.corpus) for probed in results] + ([MEAN] if len(results) > 1 else [])
    figure, ((axes,),) = panels(figure_size, 1, 1, 0.9 + 0.35 * len(names))
    for i, (label, partialled) in enumerate({"As it is": False, "Length partialled out": True}.items()):
        found = [main_gaps(probed, partialled)[-1] for probed in results]
        if len(results) > 1:
            found.append(main_gaps_across(results, partialled)[-1])
        places, look = np.arange(len(names)) + 0.3 * i - 0.15, series(i + 2)
        ends = np.array([gap.ci or (None, None) for gap in found], float)
        axes.hlines(places, *ends.T, color=look["color"])
        axes.plot(np.array([gap.value for gap in found], float), places, linestyle="", label=label, **look)
    first, second = map(in_prose, results[0].corpus.sides)
    reach = max(0.05, *np.abs(axes.get_xlim()))
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xlim=(-reach, reach), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel(f"← {second}   |   {first} →\nis predicted better")
    axes.set_yticks(range(len(names)), names)
    add_legend(figure, axes, 2)
    return figure
