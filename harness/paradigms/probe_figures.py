"""The figures of `harness probe`: Figures 3 to 6 of Alzetta et al. (2025), and the differences in ρ.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. A probe is a linear model that predicts a tree feature from an
encoder's sentence vectors. Its score is Spearman's ρ between the predicted and true values. A difference is
the first annotation's ρ minus the second's, and the mean ρ is the average over the four tree features.
"""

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
from .probe_scores import (
    COLUMNS,
    MEAN,
    SOURCES,
    defined_mean,
    last_layer_differences,
    main_differences,
    mean_main_differences,
    scores,
)
from .report import (
    FEATURE_NAMES,
    SET_TITLES,
    add_legend,
    formatted,
    heading,
    in_prose,
    panel_title,
    panels,
    short_title,
)


def probe_figures(results: Sequence[Probed]) -> dict[str, FigureFactory]:
    """Return the probing figures by name, given one result for each language."""
    first, second = map(in_prose, results[0].corpus.sides)
    by_set = {SET_TITLES[setting]: (setting, -1) for setting in SETS}
    by_feature = {
        FEATURE_NAMES[feature].capitalize(): ("all", column) for column, feature in enumerate(FEATURES)
    }
    intervals = (
        f"{difference_title(results)}: the mean of the features on all sentences, with its 95% interval."
    )
    layers = "Probing scores by layer, averaged over the four features. Higher is better."
    features = "Probing scores by layer and feature, on all sentences. Higher is better."
    differences = f"{difference_title(results)}. Blue: {first} is predicted better. Red: {second} is."
    return {
        "gaps": captioned(intervals, partial(_interval_plot, results)),
        "layers": captioned(layers, partial(_curves, results, by_set)),
        "features": captioned(features, partial(_curves, results, by_feature)),
        "differences": captioned(differences, partial(_heat_maps, results)),
    }


def difference_title(results: Sequence[Probed]) -> str:
    """Return a title such as "UD − SUD in ρ, with pretrained weights at layer 12"."""
    first, second = map(heading, results[0].corpus.sides)
    return f"{first} − {second} in ρ, with pretrained weights at layer {results[0].last_layer}"


def _draw_curves(axes: Axes, probed: Probed, setting: str, column: int) -> None:
    """Plot ρ by layer for both annotations, with pretrained weights, random weights and length alone.

    `setting` names the test set, and `column` is an index into `COLUMNS`.
    """
    trained, random, length = (
        np.array([scores(probed, source, layer, setting)[:, column] for layer in probed.layers])
        for source in SOURCES
    )
    for i, side in enumerate(map(heading, probed.corpus.sides)):
        style: dict[str, Any] = series(i) | {"markersize": 3, "linewidth": 1.3}
        axes.plot(probed.layers, trained[:, i], label=f"{side}, pretrained", **style)
        axes.plot(probed.layers, random[:, i], label=f"{side}, random", linestyle="--", mfc="white", **style)
        axes.axhline(length[0, i], label=f"{side}, length alone", color=style["color"], linestyle=":")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    axes.grid(axis="y")


def _curves(results: Sequence[Probed], views: dict[str, tuple[str, int]], figure_size: FigureSize) -> Figure:
    """Draw a grid of plots of ρ by layer, with a row for each language and a column for each view.

    `views` maps a panel's title to its test set and its index into `COLUMNS`.
    """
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
    """Draw the difference in ρ between the annotations by language and feature, one map per test set."""
    names = [short_title(probed.corpus) for probed in results]
    maps = [last_layer_differences(results, setting) for setting in SETS]
    if len(results) > 1:
        names.append(MEAN)
        maps = [np.vstack([values, defined_mean(values, axis=0)]) for values in maps]
    limit = max(0.05, np.nan_to_num(np.abs(maps)).max())
    figure, (row,) = panels(figure_size, 1, len(SETS), 0.9 + 0.3 * len(names), sharey=True)
    for axes, setting, values in zip(row, SETS, maps, strict=True):
        axes.pcolormesh(values, cmap="RdBu", vmin=-limit, vmax=limit, edgecolors="white")
        for (y, x), value in np.ndenumerate(values):
            text = formatted(value, "+.2f")
            colour = "white" if abs(value) > 0.6 * limit else INK
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, size=8)
        axes.set_xticks(
            np.arange(len(COLUMNS)) + 0.5, [*FEATURE_NAMES.values(), "all four"], rotation=30, ha="right"
        )
        axes.set_title(SET_TITLES[setting])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    row[0].set_yticks(np.arange(len(names)) + 0.5, names)
    row[0].invert_yaxis()
    return figure


def _interval_plot(results: Sequence[Probed], figure_size: FigureSize) -> Figure:
    """Plot each language's difference in mean ρ with its interval, raw and with length partialled out."""
    names = [short_title(probed.corpus) for probed in results] + ([MEAN] if len(results) > 1 else [])
    figure, ((axes,),) = panels(figure_size, 1, 1, 0.9 + 0.35 * len(names))
    for i, (label, partialled) in enumerate({"Raw": False, "Length partialled out": True}.items()):
        estimates = [main_differences(probed, partialled)[-1] for probed in results]
        if len(results) > 1:
            estimates.append(mean_main_differences(results, partialled)[-1])
        positions = np.arange(len(names)) + 0.3 * i - 0.15
        style = series(i + 2)
        ends = np.array([difference.ci or (None, None) for difference in estimates], float)
        axes.hlines(positions, *ends.T, color=style["color"])
        axes.plot(
            np.array([difference.value for difference in estimates], float),
            positions,
            linestyle="",
            label=label,
            **style,
        )
    first, second = map(in_prose, results[0].corpus.sides)
    limit = max(0.05, *np.abs(axes.get_xlim()))
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xlim=(-limit, limit), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel(f"← {second}   |   {first} →\nis predicted better")
    axes.set_yticks(range(len(names)), names)
    add_legend(figure, axes, 2)
    return figure
