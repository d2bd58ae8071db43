"""Labelling the points of a scatter plot, so that labels avoid each other and the points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from .figure import GREY, SMALL, settle

_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_BACKING = {"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0.2}
_GAPS = (3, 7, 12, 18, 26, 36)  # Distances to try between a point and its label, in typographic points.


def label_points(axes: Axes, points: Sequence[tuple[float, float]], names: Sequence[str]) -> None:
    """Label each point at the nearest free position, with a leader line unless the label is adjacent.

    Call this after everything else is drawn. Positions depend on the size of the axes, so it freezes the
    figure's layout.
    """
    figure = axes.get_figure(root=True)
    assert figure
    settle(figure)
    axes.autoscale_view()
    scale = 72 / figure.dpi
    centres = axes.transData.transform(points) * scale
    low, high = axes.bbox.get_points() * scale
    # The centres and half-sizes of the boxes to avoid: first the points, then each label placed.
    taken, reaches = centres, np.full_like(centres, 2.5)
    directions = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
    for point, centre, name in zip(points, centres, names, strict=True):
        reach = np.array([0.33 * len(name), 0.48]) * SMALL
        offsets = np.concatenate([directions * (reach + gap + 1) for gap in _GAPS])
        positions = centre + offsets
        overlaps = (reach + reaches - abs(positions[:, None] - taken)).clip(0).prod(axis=2).sum(axis=1)
        outside = ((positions - reach < low) | (positions + reach > high)).any(axis=1)
        best = int(np.argmin(overlaps + 1000 * outside))
        line = {"arrowstyle": "-", "color": GREY, "lw": 0.5, "shrinkA": 0, "shrinkB": 1.5, "patchA": None}
        axes.annotate(
            name,
            point,
            offsets[best],
            textcoords="offset points",
            ha="center",
            va="center",
            size=SMALL,
            bbox=_BACKING,
        )
        if best >= len(directions):
            edge = offsets[best] - directions[best % len(directions)] * (reach + 0.5)
            axes.annotate("", point, edge, textcoords="offset points", arrowprops=line)
        taken, reaches = np.vstack([taken, positions[best]]), np.vstack([reaches, reach])
