"""The arcs of a dependency tree: finding a parse's wrong arcs, and drawing an arc with Matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ..render.figure import COLOURS, GREY, INK
from ..render.grid import plain
from ..render.tree_grid import Arc

LEVEL = 0.2  # The height of one level of arcs, in inches.
ERROR = COLOURS[1]

Arcs = tuple[list[Arc], list[Arc]]
"""A sentence's gold arcs, and the predicted arcs that differ from them."""


def arcs_with_errors(gold: Sentence, parsed: Sentence, policy: LabelPolicy) -> Arcs:
    """Return the gold arcs and the wrongly predicted arcs, with labels normalised by `policy`."""
    truths, guesses = (
        list(zip(tree.heads, map(policy, tree.deprels), strict=True)) for tree in (gold, parsed)
    )
    pairs = list(enumerate(zip(truths, guesses, strict=True), 1))
    return (
        [Arc(truth[0], word, truth[1], truth != guess) for word, (truth, guess) in pairs],
        [Arc(guess[0], word, guess[1], True) for word, (truth, guess) in pairs if truth != guess],
    )


def draw_arc(
    axes: Axes, arc: Arc, centres: Sequence[float], y: float, rise: float, below: str = ERROR
) -> None:
    """Draw a labelled arc, solid above the words or dashed below, so that the two differ without colour.

    Args:
        axes: The axes to draw on, in inches.
        arc: The arc to draw.
        centres: The x coordinate of each word's centre.
        y: The y coordinate of the arc's ends.
        rise: The arc's height: positive for a gold arc, and negative for a predicted or changed arc.
        below: The colour of an arc below the words.
    """
    end, top = centres[arc.word - 1], y + rise
    colour = INK if rise > 0 else below
    if arc.head and arc.head != arc.word:
        step = 1 if arc.word > arc.head else -1
        # Higher arcs leave a head nearer its middle, so that they nest.
        start = centres[arc.head - 1] + step * (0.035 + 0.13 * 0.65 ** (abs(rise) / LEVEL - 1))
        bend, knee = step * 0.07, top - np.sign(rise) * 0.07
        points = [
            (start, y),
            (start, knee),
            (start, top),
            (start + bend, top),
            (end - bend, top),
            (end, top),
            (end, knee),
            (end, y),
        ]
        codes = [Path.MOVETO, *[Path.LINETO, Path.CURVE3, Path.CURVE3] * 2, Path.LINETO]
        path = Path(points, codes)
    else:
        start, path = end, Path([(end, top), (end, y)])
    line: dict[str, Any] = {"color": GREY, "ls": "-"} if rise > 0 else {"color": below, "ls": (0, (3, 1.2))}
    axes.add_patch(
        FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=7, lw=0.8, clip_on=False, **line)
    )
    box = {"fc": "white", "ec": "none", "pad": 0.8}
    axes.text(
        (start + end) / 2, top, plain(arc.label), ha="center", va="center", size=7, color=colour, bbox=box
    )
