"""Heat maps: a grid of values as coloured cells, with the significant ones marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .figure import COLOURS, FAINT, GREY, INK, SMALL, FigureSize, add_notes, wrapped
from .grid import plain

CHARACTER = 0.062
"""The width in inches of an average character of a label."""
SMALLEST_CELL, LARGEST_CELL = 0.115, 1.0
"""The limits of a cell's width in inches. The smallest still has room for a label above it."""
MOST_PHONE_COLUMNS = 20
"""The most columns of a heat map that can be read at a phone's width."""
_DIVERGING = LinearSegmentedColormap.from_list("gain", [COLOURS[1], "#f7f7f7", COLOURS[0]], N=41)


class HeatCell(NamedTuple):
    """A cell's value, and the forms in which it can be printed, from the longest to the shortest."""

    value: float
    texts: Sequence[str]
    significant: bool = False


@dataclass(frozen=True)
class HeatAxis:
    """The rows or the columns of a heat map."""

    title: str
    labels: Sequence[str]
    groups: Sequence[str] = ()
    """The group of each label, such as a language family. A line separates neighbouring groups."""

    def spans(self) -> list[tuple[str, int, int]]:
        """Return each group with the index of its first label and of the label after its last."""
        spans, start = [], 0
        for group, members in groupby(self.groups):
            end = start + len(list(members))
            spans.append((group, start, end))
            start = end
        return spans


def heat_map(
    rows: HeatAxis,
    columns: HeatAxis,
    cells: Mapping[tuple[str, str], HeatCell],
    scale: str,
    figure_size: FigureSize,
    *,
    signed: bool,
    notes: Sequence[str] = (),
) -> Figure:
    """Draw a heat map. Cells show their values if there is room, and a significant one has a mark.

    Args:
        rows: The labels at the left. On a wide figure, their groups are named at the right.
        columns: The labels at the top.
        cells: The cells by the labels of their row and column. An absent one is left hatched.
        scale: The label of the colour scale.
        figure_size: The medium to draw for.
        signed: Whether the values are differences, whose colours diverge from zero.
        notes: Lines to print under the figure.
    """
    layout = _Layout.of(rows, columns, figure_size)
    note_lines = sum(len(wrapped(note, layout.width, 8).splitlines()) for note in notes)
    figure = Figure((layout.width, layout.height + 0.14 * note_lines), layout="constrained")
    axes = figure.add_subplot()
    by_index = {
        (rows.labels.index(row), columns.labels.index(column)): cell for (row, column), cell in cells.items()
    }
    values = np.ma.masked_all((len(rows.labels), len(columns.labels)))
    for index, cell in by_index.items():
        values[index] = cell.value
    colours, norm = _colour_scale(values.compressed(), signed)
    mesh = axes.pcolormesh(values, cmap=colours, norm=norm, edgecolors="white", linewidth=0.4)
    axes.patch.set(hatch="////", edgecolor=FAINT)
    text_form = _longest_fitting_form(list(cells.values()), layout.cell_width)
    for index, cell in by_index.items():
        _write(axes, index, cell, text_form, colours(norm(cell.value)))
    _label(axes, rows, columns, layout)

    grid_width = layout.cell_width * len(columns.labels)
    bar_width = min(grid_width, 2.6)
    is_clipped = bool(((values < norm.vmin) | (values > norm.vmax)).any())
    bar = figure.colorbar(
        mesh,
        location="bottom",
        shrink=bar_width / grid_width,
        aspect=bar_width / 0.09,
        fraction=0.5,
        pad=0.02,
        extend="both" if is_clipped else "neither",
        ticks=MaxNLocator(5),
    )
    bar.set_label(wrapped(plain(scale), max(grid_width, 1.8), SMALL), size=SMALL)
    bar.ax.tick_params(labelsize=SMALL, length=2)
    if any(cell.significant for cell in cells.values()):
        notes = [f"{'•' if text_form is None else '*'} Significant after Holm's correction.", *notes]
    add_notes(figure, notes)
    return figure


class _Layout(NamedTuple):
    """The labels of a heat map as they are printed, and its dimensions in inches."""

    row_labels: list[str]
    column_labels: list[str]
    names_groups: bool
    """Whether the rows' groups are named at the right."""
    is_upright: bool
    """Whether the column labels are turned by a right angle."""
    cell_width: float
    width: float
    height: float

    @classmethod
    def of(cls, rows: HeatAxis, columns: HeatAxis, figure_size: FigureSize) -> Self:
        longest = 20 if figure_size.narrow else 36
        row_labels, column_labels = _shortened(rows.labels, longest), _shortened(columns.labels, longest)
        has_room = not figure_size.narrow and len(column_labels) <= 2 * MOST_PHONE_COLUMNS
        names_groups = has_room and len(set(rows.groups)) > 1
        margins = 0.35 + _width(row_labels) + (_width(rows.groups) + 0.1 if names_groups else 0)
        cell_width = min(
            max((figure_size.inches - margins) / len(column_labels), SMALLEST_CELL), LARGEST_CELL
        )
        is_upright = _width(column_labels) > cell_width
        width = max(margins + cell_width * len(column_labels), min(figure_size.inches, 3.6))
        header = 0.3 + (_width(column_labels) if is_upright else 0.15)
        height = header + min(cell_width, 0.3) * len(row_labels) + 0.85
        return cls(row_labels, column_labels, names_groups, is_upright, cell_width, width, height)


def _write(
    axes: Axes, index: tuple[int, int], cell: HeatCell, form: int | None, fill: Sequence[float]
) -> None:
    """Print a cell's value, with a star if it is significant. If no `form` fits, a dot replaces both."""
    if form is None and not cell.significant:
        return
    text = "•" if form is None else cell.texts[form] + "*" * cell.significant
    is_light = 0.3 * fill[0] + 0.59 * fill[1] + 0.11 * fill[2] > 0.5
    style = {"color": INK if is_light else "white", "weight": "bold" if cell.significant else "normal"}
    axes.text(index[1] + 0.5, index[0] + 0.53, text, style, ha="center", va="center", size=7, in_layout=False)


def _width(labels: Sequence[str]) -> float:
    return CHARACTER * max(map(len, labels), default=0)


def _shortened(labels: Sequence[str], longest: int) -> list[str]:
    """Return the labels with the middle of each long one left out, unless two would then be the same."""
    whole = list(map(plain, labels))
    cut = [label if len(label) <= longest else f"{label[: longest - 7]}…{label[-6:]}" for label in whole]
    return cut if len(set(cut)) == len(set(whole)) else whole


def _colour_scale(values: np.ndarray, signed: bool) -> tuple[Colormap, Normalize]:
    """Return the colours and their range. A few extreme differences do not wash out all the others."""
    if signed:
        limit = max(float(np.percentile(np.abs(values), 97, method="higher")), 1.0)
        return _DIVERGING, Normalize(-limit, limit)
    return colormaps["YlGnBu"].resampled(40), Normalize(np.floor(values.min()) - 1, np.ceil(values.max()) + 1)


def _longest_fitting_form(cells: Sequence[HeatCell], cell_width: float) -> int | None:
    """Return the index of the longest of the cells' texts that fits in every cell, or None if none does."""
    for form in range(len(cells[0].texts)):
        if 0.064 * max(len(cell.texts[form]) + cell.significant for cell in cells) <= cell_width:
            return form
    return None


def _label(axes: Axes, rows: HeatAxis, columns: HeatAxis, layout: _Layout) -> None:
    """Name the rows and the columns, and separate their groups if any group has several members."""
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xticks(np.arange(len(layout.column_labels)) + 0.5, layout.column_labels, size=SMALL)
    if layout.is_upright:
        for label in axes.get_xticklabels():
            label.set(rotation=90, rotation_mode="anchor", ha="left", va="center")
    axes.set_yticks(np.arange(len(layout.row_labels)) + 0.5, layout.row_labels, size=SMALL)
    axes.set(xlabel=columns.title, ylabel=rows.title)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for axis, draw_line in ((rows, axes.axhline), (columns, axes.axvline)):
        if len(axis.spans()) < len(axis.groups):
            for _, start, _ in axis.spans()[1:]:
                draw_line(start, color=GREY, linewidth=0.6)
    if layout.names_groups:
        right = axes.secondary_yaxis("right")
        centres = [(start + end) / 2 for _, start, end in rows.spans()]
        right.set_yticks(centres, [plain(group) for group, _, _ in rows.spans()], size=SMALL, color=GREY)
        right.tick_params(length=0)
        right.spines.right.set_visible(False)
