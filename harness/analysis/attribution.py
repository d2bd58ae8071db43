"""What each step from UD to SUD does, taken alone and taken last."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from statistics import fmean

from ...eval.scores import METRICS
from ..store.record import Record
from ..study.attribution import alone, last
from ..study.system import Contrast
from .effects import effects, measured
from .findings import Attribution
from .results import Results
from .rows import adjusted_within


def attribution(
    record: Record, results: Sequence[Results], yardstick: str | None = None
) -> list[Attribution]:
    rows = [
        row
        for parser, metric, step in product(
            record.parsers, ("uas",) if yardstick else METRICS, record.attributed
        )
        for row in _rows(results, step, parser.name, metric, yardstick)
    ]
    return adjusted_within(rows, lambda row: (row.metric, row.treebank is None), "alone", "last")


def _rows(
    results: Sequence[Results], step: str, parser: str, metric: str, yardstick: str | None
) -> Iterator[Attribution]:
    contrasts = [Contrast.of_schemes(way(step), parser) for way in (alone, last)]
    whole = [each for each in results if all(map(each.sides, contrasts))]
    moved = {each.treebank.name: each.treebank.schemes[alone(step)[1]].heads_moved or 0.0 for each in whole}
    ways = (
        effects(measured(whole, partial(Results.measure, contrast=c, metric=metric, yardstick=yardstick)))
        for c in contrasts
    )
    for first, second in zip(*ways, strict=True):
        share = moved[first.treebank] if first.treebank else fmean(moved.values())
        yield Attribution(step, first.treebank, parser, metric, share, first, second)
