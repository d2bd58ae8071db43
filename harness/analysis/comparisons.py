"""Score differences between schemes, each against its own gold trees: by treebank, and pooled.

A scheme is an annotation scheme, and a difference is the first scheme's score minus the second's. A system is
a parser with the annotation scheme that it outputs. A contrast is a pair of systems to compare. Pooled means
averaged over treebanks. A parser family is a kind of parser, such as graph-based. A Holm family is a set of
p-values that are corrected together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from ...eval.comparison import suits_mcnemar
from ...eval.scores import METRICS
from ...eval.stats.difference import Difference
from ...eval.stats.mcnemar import mcnemar
from ...eval.stats.pooling import Heterogeneity
from ..store.record import ParserInfo, Record
from ..study.system import Contrast
from .base import grouped
from .contrasts import Measured, ScoredTestSet
from .effects import Effect, pooled_effect, treebank_effect
from .findings import Analysis, Findings, Pairing, SchemePair
from .results import Results, Schemes

NO_MCNEMAR = "McNemar's test is not made where the scores are F1."


@dataclass(frozen=True)
class Winners:
    """The test scores of the two models that were selected on dev, which McNemar's test compares."""

    a: float
    b: float
    only_a: int
    """The number of words that only the first model has right."""
    only_b: int


@dataclass(frozen=True, kw_only=True)
class Comparison(Effect):
    """One parser's difference between two schemes on one treebank."""

    schemes: Schemes
    parser: str
    metric: str
    mcnemar_p: float | None
    """None if the scores are F1, which McNemar's test does not compare."""
    se: float
    detectable: float
    seeds: tuple[int, int]
    trials: tuple[int, int]
    winners: Winners
    synthetic: bool
    folds: int
    words: int
    """The number of test words that were scored."""


@dataclass(frozen=True, kw_only=True)
class Pooled(Effect):
    """The difference between two schemes pooled over treebanks, for one parser or one parser family."""

    schemes: Schemes
    by: Literal["parser", "family"]
    name: str
    metric: str
    detectable: float
    heterogeneity: Heterogeneity | None
    """How much the treebanks' true differences vary. None with one treebank."""


def compare(test_set: ScoredTestSet, contrast: Contrast, metric: str) -> Comparison:
    """Return the comparison of two systems that both have a score on the test set."""
    measured = test_set.measure(contrast, metric)
    first, second = test_set.sides(contrast)
    assert measured and first.test and second.test
    a, b = test_set.evaluations([first.test, second.test])
    by_word = mcnemar(a.correct(metric), b.correct(metric))
    return Comparison(
        **vars(treebank_effect(test_set.name, measured)),
        schemes=contrast.schemes,
        parser=contrast.parser,
        metric=metric,
        mcnemar_p=by_word.p if suits_mcnemar(a, b) else None,
        se=measured.difference.estimate.se,
        detectable=measured.difference.estimate.detectable,
        seeds=(len(first.outputs), len(second.outputs)),
        trials=(len(first.trials), len(second.trials)),
        winners=Winners(getattr(a, metric), getattr(b, metric), by_word.only_a, by_word.only_b),
        synthetic=test_set.synthetic,
        folds=len(test_set.folds),
        words=a.words,
    )


def _comparisons(findings: Findings, results: Sequence[Results]) -> Iterator[Comparison]:
    for result in results:
        for (contrast, _), metric in product(result.compared(), METRICS):
            yield compare(result.scored, contrast, metric)


def _missing(findings: Findings, results: Sequence[Results]) -> Iterator[Pairing]:
    """Yield the comparisons that cannot be made, because a scheme has no score on the treebank."""
    for result, contrast in product(results, findings.record.contrasts_on("scheme")):
        if not result.scored.sides(contrast):
            yield Pairing(contrast.schemes, result.name, contrast.parser)


def mean_differences(
    results: Sequence[Results], schemes: Schemes, parsers: Sequence[str], metric: str
) -> dict[str, Measured]:
    """Return, by treebank, the schemes' difference averaged over `parsers`.

    A treebank that lacks one of the parsers is left out, since its mean would not be comparable.
    """
    means = {}
    for result in results:
        by_parser = [result.measure(Contrast.of_schemes(schemes, name), metric) for name in parsers]
        parts = [part for part in by_parser if part]
        if parts and len(parts) == len(parsers):
            means[result.name] = Measured.of_parts(
                Difference.average([part.difference for part in parts]), parts
            )
    return means


def _names(parsers: Sequence[ParserInfo]) -> list[str]:
    return [parser.name for parser in parsers]


def _pooled(findings: Findings, results: Sequence[Results]) -> Iterator[Pooled]:
    """Yield the pooled difference of each pair of schemes, for each parser and each parser family."""
    families = grouped(findings.record.parsers, lambda parser: parser.family)
    parser_groups: list[tuple[Any, str, list[str]]] = [("parser", name, [name]) for name in findings.parsers]
    parser_groups += [("family", name, _names(parsers)) for name, parsers in families.items() if name]
    compared = {(row.schemes, row.parser) for row in findings[COMPARISONS]}
    for schemes, (by, name, parsers), metric in product(findings.record.contrasts, parser_groups, METRICS):
        present = [parser for parser in parsers if (schemes, parser) in compared]
        if parts := mean_differences(results, schemes, present, metric):
            pooling = findings.pooling(parts)
            mean = pooled_effect(pooling, parts)
            estimates = {treebank: part.difference.estimate for treebank, part in parts.items()}
            estimate, heterogeneity = pooling.pool(estimates)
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
    """Return whether scores are means over seeds or folds, and not those of a single model."""
    return pair.record.seeds > 1 or any(row.seed_noise_counted for row in pair[COMPARISONS])


def pairs_apart(record: Record, row: Any) -> Schemes | None:
    """Return the row's pair of schemes if its Holm family is limited to that pair, and otherwise None.

    Pooled rows are corrected pair by pair, so that adding a pair of schemes as a control never weakens the
    main pair's result. Rows on a single treebank get None. So do the pooled rows of a one-treebank study,
    which repeat that treebank's rows and must get the same adjustment.
    """
    return row.schemes if row.treebank is None and len(record.self_trained) > 1 else None


COMPARISONS = Analysis("comparisons", _comparisons, family=lambda _, row: row.metric)
MISSING = Analysis("missing", _missing)
POOLED = Analysis(
    "pooled", _pooled, family=lambda record, row: (row.metric, row.by, pairs_apart(record, row))
)
