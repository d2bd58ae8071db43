"""Scheme against scheme on each treebank: the comparisons, where they arise, and along the curves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean

from ...eval.breakdown import WordClasses, breakdown
from ...eval.difference import Difference
from ...eval.scores import METRICS
from ...eval.stats.mcnemar import mcnemar
from ..store.record import Cell
from ..study.system import Contrast
from .findings import BaselineGap, Comparison, CurveGap, GapPart, Pairing, Schemes, Winners
from .results import Results, same_trainings, shortfall
from .rows import grouped, tested


@dataclass
class SchemeComparisons:
    """Gathered a treebank at a time, so that only one's trees are in memory."""

    differences: dict[Comparison, Difference] = field(default_factory=dict)
    missing: list[Pairing] = field(default_factory=list)
    parts: list[GapPart] = field(default_factory=list)
    curve_gaps: list[CurveGap] = field(default_factory=list)
    baselines: list[BaselineGap] = field(default_factory=list)

    def add(self, results: Results, schemes: Schemes) -> None:
        classes = None
        for parser in results.record.parsers:
            pairing = Pairing(schemes, results.treebank.name, parser.name)
            if cells := results.sides(Contrast.of_schemes(schemes, parser.name)):
                classes = classes or WordClasses.of(*map(results.gold, schemes), policy=results.record.policy)
                self._compare(results, pairing, cells, classes)
                self.curve_gaps += _curve_gaps(results, pairing, cells)
            else:
                self.missing.append(pairing)
        if classes:
            self.baselines += _baselines(results, schemes, classes)

    def _compare(
        self, results: Results, pairing: Pairing, cells: Sequence[Cell], classes: WordClasses
    ) -> None:
        a, b = (results.evaluations(cell.outputs) for cell in cells)
        best_a, best_b = results.evaluations(cell.test for cell in cells if cell.test)
        caveat = shortfall(results.record, cells)
        for metric in METRICS:
            means = results.difference(a, b, metric, same_trainings(*(cell.outputs for cell in cells)))
            words = mcnemar(best_a.correct(metric), best_b.correct(metric))
            comparison = Comparison(
                **vars(pairing),
                **tested(means.estimate),
                metric=metric,
                a=means.a,
                b=means.b,
                mcnemar_p=words.p,
                se=means.estimate.se,
                detectable=means.estimate.detectable,
                seed_noise_counted=results.counts_seeds(cells),
                seeds=(len(a), len(b)),
                trials=(len(cells[0].trials), len(cells[1].trials)),
                winners=Winners(getattr(best_a, metric), getattr(best_b, metric), words.only_a, words.only_b),
                synthetic=results.treebank.synthetic,
                caveat=caveat,
                derived=results.derives(*pairing.schemes),
                imported=cells[0].imported,
                folds=len(results.treebank.folds) or 1,
                words=best_a.words,
            )
            self.differences[comparison] = means
            for part in breakdown(classes, a, b, metric):
                self.parts.append(GapPart(**vars(pairing), metric=metric, **vars(part), caveat=caveat))


def _curve_gaps(results: Results, pairing: Pairing, cells: Sequence[Cell]) -> Iterator[CurveGap]:
    for ours, theirs, metric in product(cells[0].curve, cells[1].curve, METRICS):
        if ours.fraction == theirs.fraction and ours.outputs and theirs.outputs:
            means = results.difference(
                *(results.evaluations(p.outputs) for p in (ours, theirs)),
                metric=metric,
                paired=same_trainings(ours.outputs, theirs.outputs),
            )
            scores = means.a, means.b, means.estimate.delta, means.estimate.ci
            caveat = shortfall(results.record, cells, (ours, theirs))
            yield CurveGap(
                pairing.schemes,
                pairing.treebank,
                pairing.parser,
                metric,
                ours.fraction,
                ours.words,
                *scores,
                caveat,
            )


def _baselines(results: Results, schemes: Schemes, classes: WordClasses) -> Iterator[BaselineGap]:
    first, second = (results.treebank.schemes[scheme].baseline for scheme in schemes)
    names, parts = classes.splits["head"]
    differ = 100 * float((parts == names.index("differs")).mean())
    for metric in METRICS if first and second else ():
        a, b = getattr(first, metric), getattr(second, metric)
        yield BaselineGap(
            schemes, results.treebank.name, metric, a, b, a - b, differ, results.derives(*schemes)
        )


def mean_baselines(rows: Iterable[BaselineGap]) -> Iterator[BaselineGap]:
    for (schemes, metric), same in grouped(rows, lambda row: (row.schemes, row.metric)).items():
        a, b, differ = (fmean(getattr(row, name) for row in same) for name in ("a", "b", "heads_differ"))
        yield BaselineGap(schemes, None, metric, a, b, a - b, differ, any(row.derived for row in same))
