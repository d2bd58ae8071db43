"""Each pair of schemes on the yardsticks that both can be scored on."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

from ...eval.scores import METRICS
from ..store.record import NUCLEUS, YARDSTICKS, Record, Scores
from ..study.system import Contrast
from .effects import effects, measured
from .findings import Schemes, YardstickGap
from .results import Results
from .rows import adjusted

MOST_LOSS = 10
"""A yardstick on which gold trees lose a greater percentage of their heads is unreliable."""


def yardstick_gaps(record: Record, results: Sequence[Results]) -> list[YardstickGap]:
    rows = [
        row
        for schemes, parser, yardstick in product(record.contrasts, record.parsers, YARDSTICKS)
        for metric in (("uas",) if yardstick == NUCLEUS else METRICS)
        for row in _gaps(results, schemes, parser.name, metric, yardstick)
    ]
    # As with the schemes' own scores: pooled pairs are adjusted apart, unless they only repeat one treebank.
    apart = len(results) > 1
    return adjusted(
        rows, lambda r: (r.yardstick, r.metric, r.treebank is None, apart and not r.treebank and r.schemes)
    )


def reliable_on(results: Sequence[Results], schemes: Schemes, yardstick: str) -> list[str]:
    return [
        each.treebank.name
        for each in results
        if all(100 - gold.uas <= MOST_LOSS for gold in _golds(each, schemes, yardstick))
    ]


def _golds(results: Results, schemes: Schemes, yardstick: str) -> list[Scores]:
    return [results.treebank.schemes[scheme].converted[yardstick] for scheme in schemes]


def _gaps(
    results: Sequence[Results], schemes: Schemes, parser: str, metric: str, yardstick: str
) -> Iterator[YardstickGap]:
    contrast = Contrast.of_schemes(schemes, parser)
    found = measured(results, lambda each: each.measure(contrast, metric, yardstick))
    results = [each for each in results if each.treebank.name in found]
    golds = {each.treebank.name: _golds(each, schemes, yardstick) for each in results}
    sound = reliable_on(results, schemes, yardstick)
    pooled = sound or list(found)
    for effect in effects(found, pooled):
        names = [effect.treebank] if effect.treebank else pooled
        first, second = (100 - fmean(getattr(golds[name][side], metric) for name in names) for side in (0, 1))
        yield YardstickGap(
            **vars(effect),
            schemes=schemes,
            parser=parser,
            metric=metric,
            yardstick=yardstick,
            loss=(first, second),
            reliable=names[0] in sound,
        )
