"""The section of report.html that shows each change of annotation against each treebank, as a heat map.

A change is a scheme that is compared with the study's first scheme, or a step (a tree transformation) that is
ablated. Its gain is the LAS with the change minus the LAS without it.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from ...analysis.attribution import ATTRIBUTION, ATTRIBUTION_AS_UD
from ...analysis.base import grouped
from ...analysis.claims import CLAIMS
from ...analysis.comparisons import COMPARISONS
from ...analysis.effects import Effect
from ...analysis.findings import Findings
from ...analysis.headline import main_parser
from ...analysis.ranking import RANKING
from ...analysis.yardsticks import YARDSTICKS, YardstickDifference
from ...render.figure import FigureSize
from ...render.heat_map import HeatAxis, heat_map
from ...render.wording import file_stem, listed
from ..counter_evidence import NAMED_BELOW
from ..tables.notes import seed_notes
from ..tables.transfer_matrices import by_family
from .base import Section
from .forest import caveats, gain_heat_cell

POOLED = "Pooled"
MOST_NAMED = 2 * NAMED_BELOW
"""The most treebanks that the section's answer names for one change. It counts any more."""

Cells = Mapping[tuple[str, str], Effect]
"""The gain of each change on each treebank and pooled, by the labels of its row and its column."""


class _Grid(NamedTuple):
    """One heat map: one parser's gains under one way of testing or scoring the changes."""

    parser: str
    suffix: str
    """What the file's name adds for the way of testing or scoring."""
    meaning: str
    cells: Cells


def section(findings: Findings) -> Section | None:
    """Return the section, or None unless the study has several changes and several treebanks."""
    parsers = dict.fromkeys([main_parser(findings), *findings.parsers])
    grids = [grid for parser in parsers for grid in _grids(findings, parser) if grid.cells]
    if not findings.several_treebanks or not grids or len({change for _, change in grids[0].cells}) < 2:
        return None
    first, *others = grids
    text = (
        "Each cell is one treebank's own test, with Holm's correction for multiple comparisons. In the first "
        "figure each scheme is scored against its own gold trees, so a gain need not reflect better "
        "learning."
    )
    return Section(
        "grid",
        "By treebank",
        "Which change helps or hurts which treebank?",
        _describe(first, helps=False),
        [_describe(first, helps=True), text],
        figures={"grid": partial(_figure, findings, first)},
        folded_figures={
            f"grid-{file_stem(grid.parser)}{grid.suffix}": partial(_figure, findings, grid) for grid in others
        },
    )


def _grids(findings: Findings, parser: str) -> Iterator[_Grid]:
    """Yield the parser's gains in LAS: natively, scored in the first scheme, and in leave-one-out tests."""
    record = findings.record
    first = record.compared[0]
    native, converted, left_out = {}, {}, {}
    for row in (
        [*findings[COMPARISONS], *findings[CLAIMS], *findings[YARDSTICKS]] if findings[RANKING] else ()
    ):
        if (row.parser, row.metric, row.schemes[0]) == (parser, "las", first):
            position = row.treebank or POOLED, record.title_of(row.schemes[1])
            if not isinstance(row, YardstickDifference):
                native[position] = row
            elif row.yardstick == first and row.reliable:
                converted[position] = row
    for row in findings[ATTRIBUTION]:
        if (row.parser, row.metric) == (parser, "las"):
            native[row.treebank or POOLED, row.step] = row.alone
            left_out[row.treebank or POOLED, row.step] = row.last
    for row in findings[ATTRIBUTION_AS_UD] if first == "ud" else ():
        if (row.parser, row.metric) == (parser, "las"):
            converted[row.treebank or POOLED, row.step] = row
    baseline = record.title_of(first)
    kinds = [f"each scheme against {baseline}"] if findings[RANKING] else []
    compared_with = " and ".join([*kinds, "each transformation added to plain UD"] if left_out else kinds)
    yield _Grid(parser, "", compared_with, native)
    yield _Grid(
        parser, "-converted", f"{compared_with}, with the output converted back to {baseline}", converted
    )
    yield _Grid(
        parser, "-last", "each transformation added after all of SUD's others (leave-one-out)", left_out
    )


def _describe(grid: _Grid, helps: bool) -> str:
    """Return a sentence on the treebanks on which each change significantly raises LAS, or lowers it."""
    treebanks = {treebank for treebank, _ in grid.cells} - {POOLED}
    significant = [
        position
        for position, effect in grid.cells.items()
        if position[0] != POOLED and effect.significant and (effect.gain > 0) == helps
    ]
    clauses = []
    for change, positions in grouped(significant, lambda position: position[1]).items():
        names = [treebank for treebank, _ in positions]
        if len(names) == len(treebanks):
            where = "every treebank"
        else:
            where = (
                listed(names)
                if len(names) <= MOST_NAMED
                else f"{len(names)} of the {len(treebanks)} treebanks"
            )
        clauses.append(f"with “{change}” on {where}")
    if not clauses:
        return (
            f"With {grid.parser}, no change significantly {'raises' if helps else 'lowers'} LAS on any one "
            "treebank."
        )
    return f"With {grid.parser}, LAS {'rises' if helps else 'falls'} significantly {'; '.join(clauses)}."


def _figure(findings: Findings, grid: _Grid, figure_size: FigureSize) -> tuple[Figure, str]:
    families = by_family(findings.record, (treebank for treebank, _ in grid.cells))
    rows = HeatAxis("", list(families), list(families.values()))
    columns = HeatAxis("", list(dict.fromkeys(change for _, change in grid.cells)))
    cells = {position: gain_heat_cell(effect) for position, effect in grid.cells.items()}
    notes = [*seed_notes(grid.cells.values()), *caveats(grid.cells.values())]
    figure = heat_map(
        rows, columns, cells, f"Gain in LAS with {grid.parser}", figure_size, signed=True, notes=notes
    )
    caption = (
        f"The gain in LAS with {grid.parser} on each treebank, of {grid.meaning}. A change helps in the blue "
        "cells, and hurts in the orange ones."
    )
    return figure, caption
