"""Forest plots, which show each difference as a point on its confidence interval, and shared plot notes.

An `Effect` is the difference between two systems' scores, with its interval and p-value. Its gain is the
second system's score minus the first's. A caveat warns that a system got fewer hyperparameter trials or seeds
than were asked for. Those numbers are the system's budget.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ...analysis.effects import Effect
from ...analysis.findings import SchemePair
from ...render.figure import FAINT, GREY, INK, FigureSize, add_key, add_notes, series, wrapped
from ...render.grid import plain
from ...render.heat_map import HeatCell
from ...render.wording import number, signed
from ...store.record import Record
from ..tables.columns import displayed_gain
from ..tables.notes import seed_notes

CAVEAT = "† Unequal or incomplete budgets of trials or seeds."


def caveats(rows: Iterable[Any]) -> list[str]:
    """Return the footnote on incomplete budgets if any row has a caveat, else an empty list."""
    return [CAVEAT] if any(row.caveat for row in rows) else []


def daggered(label: str, rows: Iterable[Any]) -> str:
    """Return a legend label, with a dagger if any of its rows has a caveat."""
    return plain(f"{label} †" if caveats(rows) else label)


def gain_heat_cell(effect: Effect) -> HeatCell:
    """Return the cell of a heat map for an effect's gain."""
    shorter = [number(effect.gain, form) for form in ("+z.1f", "+z.0f")]
    return HeatCell(effect.gain, [signed(displayed_gain(effect)), *shorter], effect.significant)


def gain_axis(pair: SchemePair, unit: str) -> str:
    """Return the label of an axis that shows the second scheme's gain over the first."""
    # The label has no direction arrows, because it is centred and zero seldom is.
    return plain(f"Gain of {pair.b} over {pair.a}, in {unit}")


def scoring_title(record: Record, scored_as: str | None) -> str:
    """Return the label for two outputs that are both converted to `scored_as`, or for None, not converted."""
    return f"Both scored as {record.title_of(scored_as)}" if scored_as else "Each in its own scheme"


def plot(
    labels: Sequence[str],
    panels: Mapping[str, Sequence[Effect | None]],
    axis: str,
    figure_size: FigureSize,
    summary: bool = False,
    colour_rows: bool = False,
    origin: int | None = None,
    full_width: bool = False,
) -> Figure:
    """Draw a forest plot of gains. Panels that would be too narrow to read are merged, as coloured series.

    Args:
        labels: The name of each row.
        panels: For each panel's title, an effect for each row, or None where there is no result.
        axis: The label of the x axis.
        figure_size: The medium to draw for.
        summary: Whether the last row pools the others. It is then drawn as a diamond.
        colour_rows: Whether each row, and not each panel, gets its own colour.
        origin: The index of the row that the gains are measured from, which is marked at zero.
        full_width: Whether to fill the medium's width even with one panel, to leave room for long labels.
    """
    shared = len(panels) > 1 and (figure_size.inches - 1.6) / len(panels) < 0.9
    count = 1 if shared else len(panels)
    width = figure_size.inches if full_width else min(figure_size.inches, 2.4 + 2.4 * len(panels))
    names = [wrapped(plain(label), width * (0.46 if figure_size.narrow else 0.34), 8) for label in labels]
    tallest = max(name.count("\n") + 1 for name in names)
    row_height = max(0.06 + 0.14 * tallest, 0.03 + 0.085 * len(panels) if shared else 0)
    figure = Figure(
        (width, (1.5 if figure_size.narrow else 1.25) + row_height * len(labels)), layout="constrained"
    )
    grid = figure.subplots(1, count, sharex=True, squeeze=False)[0]
    for axes, title in zip(grid, [""] if shared else panels, strict=True):
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.set_title(wrapped(plain(title), (width - 1.2) / count), size=8.5)
        axes.spines.left.set_visible(False)
        axes.axvline(0, color=INK, linewidth=0.7)
        axes.xaxis.set_major_locator(MaxNLocator(4 if count > 1 else 6, steps=[1, 2, 5, 10]))
        for y in range(0, len(labels), 2):
            axes.axhspan(y - 0.5, y + 0.5, color=FAINT, alpha=0.45, linewidth=0, zorder=0)
    room = 0.84 / len(panels) if shared else 0.72
    for panel, rows in enumerate(panels.values()):
        shift = room * (panel - (len(panels) - 1) / 2) if shared else 0
        for y, row in enumerate(rows):
            style = series(y if colour_rows and not shared else panel)
            if y == origin:
                grid[panel % count].plot(0, y, "|", ms=11, mew=2, color=INK)
            else:
                diamond = room if summary and y == len(rows) - 1 else 0
                _draw(grid[panel % count], y + shift, row, style, diamond)
    grid[0].set_yticks(range(len(labels)), names, size=8)
    grid[0].tick_params(axis="y", length=0)
    if summary:
        grid[0].get_yticklabels()[-1].set_fontweight("bold")
    drawn = [row for rows in panels.values() for row in rows if row]
    _add_estimate_key(figure, list(panels) if shared else [], drawn)
    add_notes(figure, [axis, *seed_notes(drawn), *caveats(drawn)])
    return figure


def _draw(axes: Axes, y: float, row: Effect | None, style: Mapping[str, Any], diamond: float) -> None:
    """Draw one effect as a point on its interval or, if `diamond` is not 0, as a diamond of that height."""
    colour = style["color"]
    if row is None:
        axes.text(
            0.02, y, "no result", transform=axes.get_yaxis_transform(), va="center", color=colour, size=7
        )
        return
    low, high = row.gain_ci
    fill = colour if row.significant else "white"
    if diamond:
        heights = [y, y - diamond / 2, y, y + diamond / 2]
        axes.fill([low, row.gain, high, row.gain], heights, fc=fill, ec=colour, zorder=3)
        if further := row.prediction_interval:
            axes.plot([-end for end in further], [y, y], ":", color=colour, lw=1.2)
    else:
        axes.plot([low, row.gain, high], [y] * 3, mfc=fill, ms=4.5, lw=1.2, markevery=[1], **style)
    if row.caveat:
        axes.annotate("†", (high, y), (2, 0), textcoords="offset points", va="center")


def _add_estimate_key(figure: Figure, names: Sequence[str], rows: Sequence[Effect]) -> None:
    """Add a legend that names each series, and explains the filled and hollow markers that are drawn."""
    handles = [Line2D([], [], ms=4.5, **series(index)) for index in range(len(names))]
    kinds = {True: (GREY, "significant"), False: ("white", "not significant (Holm-corrected)")}
    drawn = [kinds[kind] for kind in kinds if any(row.significant == kind for row in rows)]
    handles += [Line2D([], [], color=GREY, marker="o", ms=4.5, mfc=fill) for fill, _ in drawn]
    add_key(figure, handles, [*map(plain, names), *(meaning for _, meaning in drawn)])
