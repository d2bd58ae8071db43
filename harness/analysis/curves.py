"""Scores, and the difference between schemes, by the size of the training set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from statistics import fmean

from ...eval.difference import mean_difference
from ...eval.scores import METRICS
from ..render.grid import Column, Marked, gain_cell
from ..render.table import Table
from .base import METRIC, PARSER, SCHEME, TREEBANK, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, Pairing
from .contrasts import same_trainings, shortfall
from .effects import GAIN_INTERVAL, Interval, seed_notes
from .results import Results


@dataclass(frozen=True)
class CurveScore:
    """The mean over seeds at one size of the training set."""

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


def _scores(found: Scope, results: Sequence[Results]) -> Iterator[CurveScore]:
    for cell in found.record.cells:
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
                shortfall(found.record.seeds, [cell], [point]),
            )


def _gaps(found: Scope, results: Sequence[Results]) -> Iterator[CurveGap]:
    for each in results:
        for contrast, cells in each.compared():
            for a, b, metric in product(cells[0].curve, cells[1].curve, METRICS):
                if a.fraction == b.fraction and a.outputs and b.outputs:
                    sides = each.scored.evaluations(a.outputs), each.scored.evaluations(b.outputs)
                    paired = same_trainings(a.outputs, b.outputs)
                    gap = mean_difference(*sides, metric, each.treebank.folds, paired=paired)
                    scores = gap.a, gap.b, gap.a - gap.b, gap.b - gap.a, gap.estimate.ci
                    caveat = shortfall(found.record.seeds, cells, (a, b))
                    yield CurveGap(
                        contrast.schemes,
                        each.name,
                        contrast.parser,
                        metric,
                        a.fraction,
                        a.words,
                        *scores,
                        caveat,
                    )


def _score_tables(found: Scope) -> Iterator[Table]:
    columns = [TREEBANK, SCHEME, PARSER, Column("fraction")]
    columns += [Column("sentences", "Sentences", ","), Column("words", "Words", ",")]
    columns += [Column("seeds", "Seeds", "d", read=lambda row: Marked(row.seeds, note=row.caveat))]
    columns += [Column(metric, metric.upper(), ".2f") for metric in METRICS]
    yield found.table("curves", "Test scores by size of training set", columns, found[CURVES], keys=4)


def _gap_tables(pair: SchemePair) -> Iterator[Table]:
    columns = [TREEBANK, PARSER, METRIC, Column("fraction"), Column("words", "Training words", ",")]
    columns += [Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f")]
    columns += [
        Column("delta"),
        Column("gain", "Gain", "+.2f", read=lambda row: gain_cell(row.a, row.b, note=row.caveat)),
        GAIN_INTERVAL,
    ]
    rows = chain(*grouped(pair[CURVE_GAPS], lambda row: (row.treebank, row.parser, row.metric)).values())
    notes = [
        pair.gain_note,
        "Intervals are not adjusted, and hold for this one sample of the training sentences.",
        *seed_notes(pair[COMPARISONS]),
    ]
    yield pair.table("curve-gaps", "The difference by size of training set", columns, rows, notes, keys=4)


CURVES = Analysis("curves", _scores, "curves", _score_tables)
CURVE_GAPS = Analysis("curve_gaps", _gaps, "curves", pair_tables=_gap_tables)
ANALYSES = [CURVES, CURVE_GAPS]
