"""Whether the signed lengths of a scheme's arcs suit a parser. docs/statistics.md has the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import sub

from ...eval.displacement import Displacements
from .findings import Analysis, Findings
from .properties import Correlation, correlations, metric_and_pair
from .results import Results, Schemes


@dataclass(frozen=True)
class DisplacementGap:
    """For each scheme, how far in words its gold arcs lie from a parser's, and from random transitions'."""

    schemes: Schemes
    treebank: str
    parser: str
    from_output: tuple[float, float]
    from_inherent: tuple[float, float]


def _gaps(findings: Findings, results: Sequence[Results]) -> Iterator[DisplacementGap]:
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


def _correlations(findings: Findings, results: Sequence[Results]) -> Iterator[Correlation]:
    changes: dict[tuple[object, ...], dict[str, float]] = {
        (gap.schemes, gap.treebank, gap.parser): {
            name: sub(*getattr(gap, name)) for name in ("from_output", "from_inherent")
        }
        for gap in findings[DISPLACEMENTS]
    }
    return correlations(findings, lambda row: changes.get((row.schemes, row.treebank, row.parser), {}))


DISPLACEMENTS = Analysis("displacements", _gaps)
DISPLACEMENT_CORRELATIONS = Analysis(
    "displacement_correlations", _correlations, family=metric_and_pair, tests=("p", "p_permutation")
)
