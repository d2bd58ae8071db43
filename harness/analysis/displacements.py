"""Whether the signed arc lengths (displacements) of an annotation scheme suit a parser.

Their distribution in the gold trees is compared with that in the parser's output, and with that in trees
built by random transitions. docs/statistics.md has the method.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import sub

from ...eval.displacement import Displacements
from .findings import Analysis, Findings
from .properties import Correlation, correlations, metric_and_pair
from .results import Results, Schemes


@dataclass(frozen=True)
class DisplacementDistances:
    """Earth mover's distances between distributions of signed arc lengths, with one value per scheme."""

    schemes: Schemes
    treebank: str
    parser: str
    from_output: tuple[float, float]
    """The distance between the gold trees and the parser's output."""
    from_inherent: tuple[float, float]
    """The distance between the gold trees and trees built by random transitions."""


def _distances(findings: Findings, results: Sequence[Results]) -> Iterator[DisplacementDistances]:
    for result in results:
        inherent = None
        for contrast, cells in result.compared():
            golds = [result.treebank.schemes[cell.scheme].displacements for cell in cells]
            outputs = [cell.displacements for cell in cells]
            sides = [(gold, output) for gold, output in zip(golds, outputs, strict=True) if gold and output]
            if len(sides) == 2 and all(gold.values and output.values for gold, output in sides):
                inherent = inherent or Displacements.inherent(result.lengths.tolist())
                output_a, output_b = (gold.distance(output) or 0.0 for gold, output in sides)
                inherent_a, inherent_b = (gold.distance(inherent) or 0.0 for gold, _ in sides)
                yield DisplacementDistances(
                    contrast.schemes,
                    result.name,
                    contrast.parser,
                    from_output=(output_a, output_b),
                    from_inherent=(inherent_a, inherent_b),
                )


def _correlations(findings: Findings, results: Sequence[Results]) -> Iterator[Correlation]:
    """Correlate, across treebanks, the schemes' score difference with their difference in each distance."""
    changes: dict[tuple[object, ...], dict[str, float]] = {}
    for row in findings[DISPLACEMENTS]:
        changes[row.schemes, row.treebank, row.parser] = {
            "from_output": sub(*row.from_output),
            "from_inherent": sub(*row.from_inherent),
        }
    return correlations(findings, lambda row: changes.get((row.schemes, row.treebank, row.parser), {}))


DISPLACEMENTS = Analysis("displacements", _distances)
DISPLACEMENT_CORRELATIONS = Analysis(
    "displacement_correlations", _correlations, family=metric_and_pair, tests=("p", "p_permutation")
)
