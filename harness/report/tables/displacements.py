"""Tables of the distances between distributions of signed arc lengths.

Each annotation scheme's gold arcs are compared, by earth mover's distance, with the parser's output and with
the arcs that random transitions build.
"""

from collections.abc import Iterator
from itertools import product

from ....eval.stats.inference import is_significant
from ...analysis.displacements import DISPLACEMENT_CORRELATIONS, DISPLACEMENTS
from ...analysis.findings import SchemePair
from ...analysis.properties import Correlation
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import CellRow, study_table
from .columns import BY_PERMUTATION, INTERVAL, METRIC, PARSER, TREEBANK, scheme_columns
from .comparisons import with_caveat
from .notes import BOLD
from .registry import register

DISTANCES = {"from_output": "From the parser's output", "from_inherent": "From random transitions"}


def _distance_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    first, *others = (
        column for key, group in DISTANCES.items() for column in scheme_columns(pair, key, ".3f", group)
    )
    notes = [
        "Earth mover's distances, in words, between distributions of signed arc lengths on the "
        "test sentences.",
        "Random transitions are those of fast-transition's system.",
    ]
    title, columns = "Distance of each scheme's gold arcs from others", [with_caveat(pair, first), *others]
    yield study_table(
        pair, "displacements", title, [TREEBANK, PARSER, *columns], pair[DISPLACEMENTS], notes, keys=2
    )
    rows = []
    for treebank, scheme in product(pair.record.self_trained, pair.schemes):
        if gold := treebank.schemes[scheme].displacements:
            for displacement, arcs in zip(gold.values, gold.arcs, strict=True):
                rows.append(CellRow({"displacement": displacement, "arcs": int(arcs)}, treebank.name, scheme))
    columns = list(map(Column, ("treebank", "scheme", "displacement", "arcs")))
    title = "Gold test arcs by the head's position minus the dependent's"
    yield study_table(pair, "displacement-distributions", title, columns, rows)


def _correlation_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return

    def r(row: Correlation) -> StyledCell:
        return StyledCell(row.r, is_significant(row.p_permutation_adjusted), row.caveat)

    columns = [
        PARSER,
        METRIC,
        Column("property"),
        Column("label", "Distance", read=lambda row: DISTANCES[row.property]),
    ]
    columns += [Column("r", "r", "+.2f", read=r), INTERVAL, *BY_PERMUTATION]
    notes = [
        f"Differences are {pair.b} minus {pair.a}: below zero, the nearer scheme scores higher. p is by "
        "permutation.",
        "A better parse lies nearer to gold by construction, so the distance from the output "
        "explains nothing.",
        BOLD,
    ]
    title = "Correlations of score and distance differences"
    yield study_table(
        pair, "displacement-correlations", title, columns, pair[DISPLACEMENT_CORRELATIONS], notes, keys=3
    )


register(DISPLACEMENTS, "properties", pair_tables=_distance_tables)
register(DISPLACEMENT_CORRELATIONS, "properties", pair_tables=_correlation_tables)
