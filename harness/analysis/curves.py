"""Learning curves: parsing scores, and their difference between two schemes, by training set size.

A system is a parser with the annotation scheme that it outputs. A difference is the first scheme's score
minus the second's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from ...eval.difference import mean_difference
from ...eval.scores import METRICS
from .contrasts import same_trainings, shortfall
from .effects import Interval
from .findings import Analysis, Findings, Pairing
from .results import Results


@dataclass(frozen=True)
class CurveScore:
    """One system's mean scores over seeds, at one size of the training set."""

    treebank: str
    scheme: str
    parser: str
    fraction: float
    sentences: int
    words: int
    seeds: int
    uas: float
    las: float
    caveat: str


@dataclass(frozen=True)
class CurveDifference(Pairing):
    """One parser's difference between two schemes on one treebank, at one size of the training set."""

    metric: str
    fraction: float
    words: int
    a: float
    b: float
    delta: float
    gain: float
    ci: Interval
    caveat: str


def _scores(findings: Findings, results: Sequence[Results]) -> Iterator[CurveScore]:
    for cell in findings.record.self_cells:
        for point in cell.curve:
            if not point.outputs:
                continue
            yield CurveScore(
                treebank=cell.treebank,
                scheme=cell.scheme,
                parser=cell.parser,
                fraction=point.fraction,
                sentences=point.sentences,
                words=point.words,
                seeds=len(point.outputs),
                uas=fmean(output.scores.uas for output in point.outputs),
                las=fmean(output.scores.las for output in point.outputs),
                caveat=shortfall(findings.record.seeds, [cell], [point]),
            )


def _differences(findings: Findings, results: Sequence[Results]) -> Iterator[CurveDifference]:
    """Yield the schemes' difference at each training size at which both have outputs."""
    for result in results:
        for contrast, cells in result.compared():
            for first, second, metric in product(cells[0].curve, cells[1].curve, METRICS):
                if first.fraction != second.fraction or not first.outputs or not second.outputs:
                    continue
                difference = mean_difference(
                    result.scored.evaluations(first.outputs),
                    result.scored.evaluations(second.outputs),
                    metric,
                    result.treebank.folds,
                    paired=same_trainings(first.outputs, second.outputs),
                )
                yield CurveDifference(
                    schemes=contrast.schemes,
                    treebank=result.name,
                    parser=contrast.parser,
                    metric=metric,
                    fraction=first.fraction,
                    words=first.words,
                    a=difference.a,
                    b=difference.b,
                    delta=difference.a - difference.b,
                    gain=difference.b - difference.a,
                    ci=difference.estimate.ci,
                    caveat=shortfall(findings.record.seeds, cells, (first, second)),
                )


CURVES = Analysis("curves", _scores)
CURVE_DIFFERENCES = Analysis("curve_gaps", _differences)
