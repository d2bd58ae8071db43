"""The score difference between two annotation schemes, divided by kind of error and class of word.

A split is one way to divide the difference, such as by arc length. Its parts, such as arcs of length 7 or
more, add up to the whole difference.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...eval.breakdown import breakdown
from ...eval.scores import METRICS
from .base import grouped
from .contrasts import shortfall, summed_caveat
from .findings import Analysis, Findings, Pairing
from .results import Results, Schemes


@dataclass(frozen=True)
class DifferencePart(Pairing):
    """One part of a parser's difference between two schemes on one treebank, such as that on long arcs.

    `share` is the percentage of words in the part, and `a` and `b` are the two schemes' scores on them.
    `contribution` is the points that the part adds to the whole difference, first scheme minus second.
    """

    metric: str
    split: str
    part: str
    share: float
    a: float
    b: float
    contribution: float
    caveat: str


@dataclass(frozen=True)
class MeanPart:
    """A part's macro-average over a parser's treebanks, counting zero where a treebank lacks it."""

    schemes: Schemes
    parser: str
    metric: str
    split: str
    part: str
    share: float
    contribution: float
    caveat: str


def _parts(findings: Findings, results: Sequence[Results]) -> Iterator[DifferencePart]:
    for result in results:
        for (contrast, cells), metric in product(result.compared(), METRICS):
            if any(cell.is_scored_by_f1 for cell in cells):
                continue  # A difference in F1 is not a sum over the gold words.
            a, b = (result.scored.evaluations(cell.outputs) for cell in cells)
            caveat = shortfall(findings.record.seeds, cells)
            for part in breakdown(result.classes(contrast.schemes), a, b, metric):
                yield DifferencePart(
                    contrast.schemes, result.name, contrast.parser, metric, **vars(part), caveat=caveat
                )


def _mean_parts(findings: Findings, results: Sequence[Results]) -> Iterator[MeanPart]:
    """Yield each part's macro-average over treebanks, for each pair of schemes, parser and metric."""
    for key, rows in grouped(findings[PARTS], lambda part: (part.schemes, part.parser, part.metric)).items():
        weights = findings.pooling(row.treebank for row in rows).weights
        caveat = summed_caveat(row.caveat for row in rows)
        for names, by_treebank in grouped(rows, lambda part: (part.split, part.part)).items():
            share = sum(weights[part.treebank] * part.share for part in by_treebank)
            contribution = sum(weights[part.treebank] * part.contribution for part in by_treebank)
            yield MeanPart(*key, *names, share, contribution, caveat)


PARTS = Analysis("breakdown_by_treebank", _parts)
BREAKDOWN = Analysis("breakdown", _mean_parts)
