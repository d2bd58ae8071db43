"""Whether the signed lengths of a scheme's arcs suit a parser. docs/statistics.md has the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from operator import sub

from ...eval.displacement import Displacements
from ...eval.stats.inference import is_significant
from ..render.grid import Column, Marked
from ..render.table import Table
from .base import METRIC, PARSER, TREEBANK, Analysis, SchemePair, Scope
from .comparisons import with_caveat
from .effects import BOLD, INTERVAL
from .properties import BY_PERMUTATION, Correlation, correlations, metric_and_pair
from .results import Results, Schemes

DISTANCES = {"from_output": "From the parser's output", "from_inherent": "From random transitions"}


@dataclass(frozen=True)
class DisplacementGap:
    """For each scheme, how far in words its gold arcs lie from a parser's, and from random transitions'."""

    schemes: Schemes
    treebank: str
    parser: str
    from_output: tuple[float, float]
    from_inherent: tuple[float, float]


def _gaps(found: Scope, results: Sequence[Results]) -> Iterator[DisplacementGap]:
    for each in results:
        inherent = None
        for contrast, cells in each.compared():
            counts = (
                (each.treebank.schemes[cell.scheme].displacements, cell.displacements) for cell in cells
            )
            sides = [(gold, own) for gold, own in counts if gold and own and gold.values and own.values]
            if len(sides) == 2:
                inherent = inherent or Displacements.inherent(each.lengths.tolist())
                a, b = ((gold.distance(own) or 0.0, gold.distance(inherent) or 0.0) for gold, own in sides)
                yield DisplacementGap(
                    contrast.schemes, each.name, contrast.parser, (a[0], b[0]), (a[1], b[1])
                )


def _correlations(found: Scope, results: Sequence[Results]) -> Iterator[Correlation]:
    changes: dict[tuple[object, ...], dict[str, float]] = {
        (gap.schemes, gap.treebank, gap.parser): {name: sub(*getattr(gap, name)) for name in DISTANCES}
        for gap in found[DISPLACEMENTS]
    }
    return correlations(found, lambda row: changes.get((row.schemes, row.treebank, row.parser), {}))


def _gap_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    first, *others = (column for key, group in DISTANCES.items() for column in pair.sides(key, ".3f", group))
    notes = [
        "Earth mover's distances, in words, between distributions of signed arc lengths on the "
        "test sentences.",
        "Random transitions are those of fast-transition's system.",
    ]
    title, columns = "Distance of each scheme's gold arcs from others", [with_caveat(pair, first), *others]
    yield pair.table("displacements", title, [TREEBANK, PARSER, *columns], pair[DISPLACEMENTS], notes, keys=2)
    rows = [
        {"treebank": treebank.name, "scheme": scheme, "displacement": value, "arcs": int(arcs)}
        for treebank, scheme in product(pair.record.treebanks, pair.schemes)
        if (gold := treebank.schemes[scheme].displacements)
        for value, arcs in zip(gold.values, gold.arcs, strict=True)
    ]
    columns = list(map(Column, ("treebank", "scheme", "displacement", "arcs")))
    title = "Gold test arcs by the head's position less the dependent's"
    yield pair.table("displacement-distributions", title, columns, rows)


def _correlation_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return

    def r(row: Correlation) -> Marked:
        return Marked(row.r, is_significant(row.p_permutation_adjusted), row.caveat)

    columns = [
        PARSER,
        METRIC,
        Column("property"),
        Column("label", "Distance", read=lambda row: DISTANCES[row.property]),
    ]
    columns += [Column("r", "r", "+.2f", read=r), INTERVAL, *BY_PERMUTATION]
    notes = [
        f"Differences are {pair.b} less {pair.a}: below zero, the nearer scheme scores higher. p is by "
        "permutation.",
        "A better parse lies nearer to gold by construction, so the distance from the output "
        "explains nothing.",
        BOLD,
    ]
    title = "Correlations of score and distance differences"
    yield pair.table(
        "displacement-correlations", title, columns, pair[DISPLACEMENT_CORRELATIONS], notes, keys=3
    )


DISPLACEMENTS = Analysis("displacements", _gaps, "properties", pair_tables=_gap_tables)
DISPLACEMENT_CORRELATIONS = Analysis(
    "displacement_correlations",
    _correlations,
    "properties",
    pair_tables=_correlation_tables,
    family=metric_and_pair,
    tests=("p", "p_permutation"),
)
ANALYSES = [DISPLACEMENTS, DISPLACEMENT_CORRELATIONS]
