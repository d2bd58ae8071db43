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
    """For each scheme, the distances of its gold arcs from the parser's and from random transitions'."""

    schemes: Schemes
    treebank: str
    parser: str
    from_output: tuple[float, float]
    from_inherent: tuple[float, float]


def _gaps(findings: Findings, results: Sequence[Results]) -> Iterator[DisplacementGap]:
    for result in results:
        inherent = None
        for contrast, cells in result.compared():
            golds = [result.treebank.schemes[cell.scheme].displacements for cell in cells]
            outputs = [cell.displacements for cell in cells]
            sides = [(gold, output) for gold, output in zip(golds, outputs, strict=True) if gold and output]
            if len(sides) == 2 and all(gold.values and output.values for gold, output in sides):
                inherent = inherent or Displacements.inherent(result.lengths.tolist())
                a, b = (
                    (gold.distance(output) or 0.0, gold.distance(inherent) or 0.0) for gold, output in sides
                )
                yield DisplacementGap(
                    contrast.schemes, result.name, contrast.parser, (a[0], b[0]), (a[1], b[1])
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
