"""Scheme against scheme, each in its own terms: on each treebank, and pooled over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from ...eval.scores import METRICS
from ...eval.stats.difference import Difference
from ...eval.stats.mcnemar import mcnemar
from ...eval.stats.pooling import Heterogeneity
from ..store.record import Record
from ..study.system import Contrast
from .base import grouped
from .contrasts import Measured, ScoredTestSet
from .effects import Effect, pooled_effect, treebank_effect
from .findings import Analysis, Findings, Pairing, SchemePair
from .results import Results, Schemes


@dataclass(frozen=True)
class Winners:
    """The scores of the two models that won the search, on which McNemar's test is made."""

    a: float
    b: float
    only_a: int
    only_b: int


@dataclass(frozen=True, kw_only=True)
class Comparison(Effect):
    schemes: Schemes
    parser: str
    metric: str
    mcnemar_p: float
    se: float
    detectable: float
    seeds: tuple[int, int]
    trials: tuple[int, int]
    winners: Winners
    synthetic: bool
    folds: int
    words: int
    """Those scored."""


@dataclass(frozen=True, kw_only=True)
class Pooled(Effect):
    """One parser, or the mean of a family's parsers, across treebanks."""

    schemes: Schemes
    by: Literal["parser", "family"]
    name: str
    metric: str
    detectable: float
    heterogeneity: Heterogeneity | None
    """None with one treebank."""


def compare(test_set: ScoredTestSet, contrast: Contrast, metric: str) -> Comparison:
    """Return the comparison of two systems that both have a score on the test set."""
    gap, (first, second) = test_set.measure(contrast, metric), test_set.sides(contrast)
    assert gap and first.test and second.test
    a, b = test_set.evaluations([first.test, second.test])
    words = mcnemar(a.correct(metric), b.correct(metric))
    return Comparison(
        **vars(treebank_effect(test_set.name, gap)),
        schemes=contrast.schemes,
        parser=contrast.parser,
        metric=metric,
        mcnemar_p=words.p,
        se=gap.difference.estimate.se,
        detectable=gap.difference.estimate.detectable,
        seeds=(len(first.outputs), len(second.outputs)),
        trials=(len(first.trials), len(second.trials)),
        winners=Winners(getattr(a, metric), getattr(b, metric), words.only_a, words.only_b),
        synthetic=test_set.synthetic,
        folds=len(test_set.folds),
        words=a.words,
    )


def _comparisons(findings: Findings, results: Sequence[Results]) -> Iterator[Comparison]:
    for each in results:
        for (contrast, _), metric in product(each.compared(), METRICS):
            yield compare(each.scored, contrast, metric)


def _missing(findings: Findings, results: Sequence[Results]) -> Iterator[Pairing]:
    for each, contrast in product(results, findings.record.contrasts_on("scheme")):
        if not each.scored.sides(contrast):
            yield Pairing(contrast.schemes, each.name, contrast.parser)


def mean_gaps(
    results: Sequence[Results], schemes: Schemes, parsers: Sequence[str], metric: str
) -> dict[str, Measured]:
    """By treebank, the mean over some parsers. A treebank that lacks one would stand for other parsers."""
    means = {}
    for each in results:
        parts = [
            part for name in parsers if (part := each.measure(Contrast.of_schemes(schemes, name), metric))
        ]
        if parts and len(parts) == len(parsers):
            means[each.name] = Measured.of_parts(
                Difference.average([part.difference for part in parts]), parts
            )
    return means


def _pooled(findings: Findings, results: Sequence[Results]) -> Iterator[Pooled]:
    families = grouped(findings.record.parsers, lambda parser: parser.family)
    sets: list[tuple[Any, str, list[str]]] = [("parser", name, [name]) for name in findings.parsers]
    sets += [("family", name, [p.name for p in parsers]) for name, parsers in families.items() if name]
    answered = {(row.schemes, row.parser) for row in findings[COMPARISONS]}
    for schemes, (by, name, parsers), metric in product(findings.record.contrasts, sets, METRICS):
        present = [parser for parser in parsers if (schemes, parser) in answered]
        if parts := mean_gaps(results, schemes, present, metric):
            pooling = findings.pooling(parts)
            mean = pooled_effect(pooling, parts)
            estimate, heterogeneity = pooling.pool({n: part.difference.estimate for n, part in parts.items()})
            absent = ", ".join(sorted(set(parsers) - set(present)))
            caveat = f"{mean.caveat} Without {absent}: no results.".strip() if absent else mean.caveat
            yield Pooled(
                **vars(replace(mean, caveat=caveat)),
                schemes=schemes,
                by=by,
                name=name,
                metric=metric,
                detectable=estimate.detectable,
                heterogeneity=heterogeneity,
            )


def by_parser(pair: SchemePair, metric: str = "las") -> dict[str, Pooled]:
    """Return each parser's difference pooled over the treebanks."""
    return {row.name: row for row in pair[POOLED] if (row.by, row.metric) == ("parser", metric)}


def averages(pair: SchemePair) -> bool:
    """Whether scores are over seeds or folds, and not those of one model a scheme."""
    return pair.record.seeds > 1 or any(row.seed_noise_counted for row in pair[COMPARISONS])


def pairs_apart(record: Record, row: Any) -> Schemes | None:
    """Pooled rows are adjusted within their pair, so that a control never weakens the main answer.

    With one treebank, though, they are its own rows over again, and must get the same adjustment.
    """
    return row.schemes if row.treebank is None and len(record.treebanks) > 1 else None


COMPARISONS = Analysis("comparisons", _comparisons, family=lambda _, row: row.metric)
MISSING = Analysis("missing", _missing)
POOLED = Analysis(
    "pooled", _pooled, family=lambda record, row: (row.metric, row.by, pairs_apart(record, row))
)
