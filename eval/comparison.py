"""Two outputs on the same words, each against its own gold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from ..data.prepare import Punct
from ..data.same_words import zip_same_words
from ..data.sources import Source, stream
from .difference import mean_difference
from .labels import DEFAULT_POLICY, LabelPolicy, as_policy
from .scores import METRICS, Evaluation, evaluate
from .stats.inference import holm
from .stats.mcnemar import mcnemar


@dataclass(frozen=True)
class PairedTest:
    """The tests of one metric. With one output a side, variance across seeds is not counted."""

    a: float
    b: float
    delta: float
    """First minus second."""
    gain: float
    """Second minus first."""
    only_a: int
    only_b: int
    chi_squared: float
    mcnemar_p: float
    ci: tuple[float, float]
    """The 95% interval of `delta`, over the sampling of sentences or documents."""
    p: float
    detectable: float


@dataclass(frozen=True)
class OutputComparison:
    uas: PairedTest
    las: PairedTest
    sentences: int
    words: int
    non_trees: tuple[int, int]
    signature: str
    words_digest: str = ""
    warnings: tuple[str, ...] = ()


def compare(
    gold_a: Source,
    predicted_a: Source,
    gold_b: Source,
    predicted_b: Source,
    policy: LabelPolicy | str = DEFAULT_POLICY,
    *,
    punct: Punct | None = None,
) -> OutputComparison:
    """Test two outputs against each other. The two golds may differ in trees, but not in words.

    With `punct`, the words are those that a study of the two schemes would keep.

    Args:
        gold_a: The first scheme's gold trees.
        predicted_a: A parse in that scheme.
        gold_b: The second scheme's gold trees.
        predicted_b: A parse in that scheme.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep`. None scores the files as given.
    """
    policy = as_policy(policy)
    # Each gold is read once, since it may be a generator or a pipe.
    first, second = list(stream(gold_a)), list(stream(gold_b))
    remedy = "Paired tests need the same words. Give both sides with their punctuation, and use --punct drop."
    pairs = zip_same_words(first, second, remedy)
    policy.check_kept({label for pair in pairs for sentence in pair for label in sentence.deprels})
    a = evaluate(first, predicted_a, policy, punct=punct, other_golds=[second])
    b = evaluate(second, predicted_b, policy, punct=punct, other_golds=[first])
    uas, las = (_paired_test(a, b, metric) for metric in METRICS)
    non_trees, warnings = (a.non_trees, b.non_trees), tuple(dict.fromkeys(a.warnings + b.warnings))
    return OutputComparison(
        uas, las, len(a.lengths), a.words, non_trees, a.signature, a.words_digest, warnings
    )


def _paired_test(a: Evaluation, b: Evaluation, metric: str) -> PairedTest:
    words, means = mcnemar(a.correct(metric), b.correct(metric)), mean_difference([a], [b], metric)
    return PairedTest(
        a=means.a,
        b=means.b,
        delta=means.estimate.delta,
        gain=means.b - means.a,
        only_a=words.only_a,
        only_b=words.only_b,
        chi_squared=words.chi_squared,
        mcnemar_p=words.p,
        ci=means.estimate.ci,
        p=means.estimate.p,
        detectable=means.estimate.detectable,
    )


@dataclass(frozen=True)
class ScoredOutput:
    uas: float
    las: float
    uas_ci: tuple[float, float]
    las_ci: tuple[float, float]
    """95% intervals over the sampling of sentences or documents."""
    non_trees: int

    @classmethod
    def of(cls, found: Evaluation) -> Self:
        nothing = replace(
            found, attached=np.zeros_like(found.attached), labelled=np.zeros_like(found.labelled)
        )
        uas, las = (mean_difference(found, nothing, metric).estimate.ci for metric in METRICS)
        return cls(
            found.uas, found.las, (max(uas[0], 0.0), uas[1]), (max(las[0], 0.0), las[1]), found.non_trees
        )


@dataclass(frozen=True)
class OutputPair:
    """Two outputs against one gold, by their places in the list."""

    first: int
    second: int
    metric: str
    delta: float
    """First minus second."""
    gain: float
    """Second minus first."""
    ci: tuple[float, float]
    """Of `delta`."""
    p: float
    p_adjusted: float
    """Holm's, over all pairs for this metric."""


def all_pairs(outputs: Sequence[Evaluation]) -> list[OutputPair]:
    pairs, rows = list(combinations(range(len(outputs)), 2)), []
    for metric in METRICS:
        estimates = [mean_difference(outputs[a], outputs[b], metric).estimate for a, b in pairs]
        tests = zip(pairs, estimates, holm([estimate.p for estimate in estimates]), strict=True)
        rows += [
            OutputPair(a, b, metric, each.delta, 0 - each.delta, each.ci, each.p, p)
            for (a, b), each, p in tests
        ]
    return rows
