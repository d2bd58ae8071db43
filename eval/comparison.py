"""Significance tests between parser outputs on the same text.

An output is one parser's parse of a test set. It is scored against the gold trees of its own annotation
scheme, such as UD or SUD.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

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
    """The tests of two outputs' difference in one metric. They do not count variance across seeds."""

    a: float
    """The first output's score."""
    b: float
    delta: float
    """The first score minus the second."""
    gain: float
    """The second score minus the first."""
    only_a: int
    """The number of words that only the first output has right."""
    only_b: int
    chi_squared: float | None
    """McNemar's statistic, over words. None if an output's tokenisation is its own, so that scores are F1."""
    mcnemar_p: float | None
    ci: tuple[float, float]
    """The 95% interval of `delta`, over the sampling of sentences or documents."""
    p: float
    """The p-value of the paired test over sentences or documents."""
    detectable: float
    """The smallest true difference that the paired test detects with 80% power."""


@dataclass(frozen=True)
class OutputComparison:
    """The result of `compare`: the tests of UAS and LAS, and what they were computed on."""

    uas: PairedTest
    las: PairedTest
    sentences: int
    words: int
    non_trees: tuple[int, int]
    """For each output, the number of predicted sentences that are not valid trees."""
    signature: str
    words_digest: str = ""
    warnings: tuple[str, ...] = ()
    unusable_words: tuple[int, int] = (0, 0)
    """For each output, the number of words that are missing, altered or unparsed."""
    documents: int = 0
    """The number of documents that the paired tests sample, or 0 if they sample only sentences."""


def compare(
    gold_a: Source,
    predicted_a: Source,
    gold_b: Source,
    predicted_b: Source,
    policy: LabelPolicy | str = DEFAULT_POLICY,
    *,
    punct: Punct | None = None,
    lenient: bool = False,
) -> OutputComparison:
    """Test the difference between two outputs, each scored against its own gold trees.

    The two gold sets may differ in trees, but not in words. The outputs may have their own tokenisation.

    With `punct="drop"`, words that are PUNCT leaves in both gold trees are not scored.

    >>> from learnability.data import Sentence
    >>> ud = [Sentence.of(["in", "Rome"], [2, 0], ["case", "root"])]
    >>> sud = [Sentence.of(["in", "Rome"], [0, 1], ["root", "comp:obj"])]
    >>> mislabelled = [Sentence.of(["in", "Rome"], [0, 1], ["root", "mod"])]
    >>> compare(ud, ud, sud, mislabelled).las.delta
    50.0

    Args:
        gold_a: The first scheme's gold trees.
        predicted_a: A parse in that scheme.
        gold_b: The second scheme's gold trees.
        predicted_b: A parse in that scheme.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep`. None scores the files as given.
        lenient: Score faulty output too. Words that are missing, altered or unparsed count as wrong.
    """
    policy = as_policy(policy)
    # Each gold is read once, since it may be a generator or a pipe.
    first, second = list(stream(gold_a)), list(stream(gold_b))
    hint = "Paired tests need the same words. Give both sides with their punctuation, and use --punct drop."
    pairs = zip_same_words(first, second, hint)
    policy.check_kept({label for pair in pairs for sentence in pair for label in sentence.deprels})
    a = evaluate(first, predicted_a, policy, punct=punct, other_golds=[second], lenient=lenient)
    b = evaluate(second, predicted_b, policy, punct=punct, other_golds=[first], lenient=lenient)
    uas, las = (_paired_test(a, b, metric) for metric in METRICS)
    return OutputComparison(
        uas,
        las,
        sentences=len(a.lengths),
        words=a.words,
        non_trees=(a.non_trees, b.non_trees),
        signature=a.signature,
        words_digest=a.words_digest,
        warnings=tuple(dict.fromkeys(a.warnings + b.warnings)),
        unusable_words=(a.unusable_words, b.unusable_words),
        documents=sampled_documents(a, b),
    )


def sampled_documents(a: Evaluation, b: Evaluation) -> int:
    """Return the number of documents that a test of two outputs samples, or 0 if there are too few."""
    documents = mean_difference(a, b, "las").documents
    return len(documents.shares) if documents else 0


def suits_mcnemar(a: Evaluation, b: Evaluation) -> bool:
    """Return whether McNemar's test on the gold words is a test of two outputs' scores.

    It is not if an output has its own tokenisation: the test ignores precision, and may favour the lower F1.
    """
    return a.predicted_counts is None and b.predicted_counts is None


def _paired_test(a: Evaluation, b: Evaluation, metric: str) -> PairedTest:
    by_word = mcnemar(a.correct(metric), b.correct(metric))
    is_tested = suits_mcnemar(a, b)
    difference = mean_difference([a], [b], metric)
    return PairedTest(
        a=difference.a,
        b=difference.b,
        delta=difference.estimate.delta,
        gain=difference.b - difference.a,
        only_a=by_word.only_a,
        only_b=by_word.only_b,
        chi_squared=by_word.chi_squared if is_tested else None,
        mcnemar_p=by_word.p if is_tested else None,
        ci=difference.estimate.ci,
        p=difference.estimate.p,
        detectable=difference.estimate.detectable,
    )


@dataclass(frozen=True)
class ScoredOutput:
    """One output's scores, with 95% intervals over the sampling of sentences or documents."""

    uas: float
    las: float
    uas_ci: tuple[float, float]
    las_ci: tuple[float, float]
    non_trees: int
    predicted_words: int
    unusable_words: int

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        all_wrong = evaluation.all_wrong()
        intervals = (mean_difference(evaluation, all_wrong, metric).estimate.ci for metric in METRICS)
        uas_ci, las_ci = ((max(low, 0.0), high) for low, high in intervals)
        counts = evaluation.non_trees, evaluation.predicted_words, evaluation.unusable_words
        return cls(evaluation.uas, evaluation.las, uas_ci, las_ci, *counts)


@dataclass(frozen=True)
class OutputPair:
    """The paired test of two outputs that were scored against the same gold trees."""

    first: int
    """The first output's index in the list that was given to `all_pairs`."""
    second: int
    metric: str
    delta: float
    """The first score minus the second."""
    gain: float
    """The second score minus the first."""
    ci: tuple[float, float]
    """The 95% interval of `delta`."""
    p: float
    p_adjusted: float
    """The p-value after Holm's correction over all pairs, for this metric."""


def all_pairs(outputs: Sequence[Evaluation]) -> list[OutputPair]:
    """Test every pair of outputs, in UAS and in LAS."""
    pairs = list(combinations(range(len(outputs)), 2))
    rows = []
    for metric in METRICS:
        estimates = [mean_difference(outputs[a], outputs[b], metric).estimate for a, b in pairs]
        tests = zip(pairs, estimates, holm([estimate.p for estimate in estimates]), strict=True)
        rows += [
            OutputPair(a, b, metric, estimate.delta, 0 - estimate.delta, estimate.ci, estimate.p, p_adjusted)
            for (a, b), estimate, p_adjusted in tests
        ]
    return rows
