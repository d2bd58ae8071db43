"""Scores, and the difference between schemes, by the size of the training set."""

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
class CurveGap(Pairing):
    """A comparison at one size of the training set."""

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
    for cell in findings.record.cells:
        for point in (point for point in cell.curve if point.outputs):
            uas, las = (
                fmean(getattr(output.scores, metric) for output in point.outputs) for metric in METRICS
            )
            size = point.fraction, point.sentences, point.words, len(point.outputs)
            yield CurveScore(
                cell.treebank,
                cell.scheme,
                cell.parser,
                *size,
                uas,
                las,
                shortfall(findings.record.seeds, [cell], [point]),
            )


def _gaps(findings: Findings, results: Sequence[Results]) -> Iterator[CurveGap]:
    for result in results:
        for contrast, cells in result.compared():
            for a, b, metric in product(cells[0].curve, cells[1].curve, METRICS):
                if a.fraction == b.fraction and a.outputs and b.outputs:
                    sides = result.scored.evaluations(a.outputs), result.scored.evaluations(b.outputs)
                    paired = same_trainings(a.outputs, b.outputs)
                    gap = mean_difference(*sides, metric, result.treebank.folds, paired=paired)
                    scores = gap.a, gap.b, gap.a - gap.b, gap.b - gap.a, gap.estimate.ci
                    caveat = shortfall(findings.record.seeds, cells, (a, b))
                    yield CurveGap(
                        contrast.schemes,
                        result.name,
                        contrast.parser,
                        metric,
                        a.fraction,
                        a.words,
                        *scores,
                        caveat,
                    )


CURVES = Analysis("curves", _scores)
CURVE_GAPS = Analysis("curve_gaps", _gaps)
