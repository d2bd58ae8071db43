"""The difference between two mean scores, with variance from test sentences and from seeds or folds.

Sentences are shared by the two systems and seeds are not: a crossed design with random effects, whose
variance components are estimated by moments. docs/statistics.md gives the formulas and the calibration.

A system is, for example, a parser trained on one annotation scheme, once for each random seed. Scores are
percentages, and their differences are in points. A sentence's residual is its contribution to a score or a
difference, minus the share expected from its length.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import sqrt
from operator import truediv
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from ...data.errors import InputError
from .inference import Estimate

Counts = NDArray[np.int64]

FEWEST_DOCUMENTS = 5
"""The least effective number of documents at which a test treats sentences as clustered by document.

The effective number is that of equally long documents that would give as much evidence.
"""


@dataclass(frozen=True, eq=False)
class Documents:
    """The documents that the scored sentences belong to."""

    of_sentence: Counts
    """Each sentence's document, numbered from 0."""
    shares: NDArray[np.float64]
    """Each document's share of the scored words."""

    @classmethod
    def if_enough(cls, documents: Counts, lengths: Counts) -> Self | None:
        """Return the documents, or None if they are too few to test over or hold one sentence each."""
        of_sentence = np.unique(documents, return_inverse=True)[1]
        clusters = cls(of_sentence, np.bincount(of_sentence, lengths) / lengths.sum())
        is_enough = clusters.effective_count >= FEWEST_DOCUMENTS and len(clusters.shares) < len(lengths)
        return clusters if is_enough else None

    @property
    def effective_count(self) -> float:
        """The number of equally long documents that would give as much evidence."""
        return round(1 / float(self.shares @ self.shares), 9)

    def variance(self, residuals: NDArray[np.float64]) -> float:
        """Return the jackknife variance of a difference, leaving out one document at a time."""
        shifts = np.bincount(self.of_sentence, residuals) / (1 - self.shares)
        return float(shifts @ shifts) * (len(shifts) - 1) / len(shifts)


@dataclass(frozen=True)
class SeedNoise:
    """The variance across seeds of one system's mean score, in squared points."""

    observed: float
    """The sample variance of the seeds' scores, divided by the number of seeds."""
    interaction: float
    """The variance expected if the seeds were equally good, but made errors on different sentences."""
    df: int


@dataclass(frozen=True, eq=False)
class Difference:
    """The difference between two systems' mean scores, `a` minus `b`, in points.

    `mean_difference` builds it from evaluations. `estimate` has its interval and p-value.

    >>> correct_a, correct_b = np.array([[9, 8, 10]]), np.array([[7, 8, 9]])
    >>> Difference.between(correct_a, correct_b, lengths=np.array([10, 10, 10])).estimate.delta
    10.0
    """

    a: float
    b: float
    residuals: NDArray[np.float64]
    """Each sentence's contribution to the difference, minus its expected share given its length."""
    words: int
    noise: tuple[SeedNoise, ...]
    """The seed variance of each system with several seeds. Empty with folds, whose spread includes it."""
    folds: tuple[int, ...] = ()
    """The number of sentences in each fold. Empty for a fixed split."""
    documents: Documents | None = None
    """The documents by which sentences are clustered, or None if the text has too few."""

    @classmethod
    def between(
        cls,
        a: Counts,
        b: Counts,
        lengths: Counts,
        folds: Sequence[int] = (),
        paired: bool = False,
        documents: Counts | None = None,
        predicted: tuple[Counts, Counts] | None = None,
    ) -> Self:
        """Compute the difference from counts of correct words.

        Args:
            a: The first system's counts, with a row for each seed and a column for each sentence.
            b: The second system's counts.
            lengths: The number of scored words in each sentence.
            folds: The number of sentences in each fold. The columns hold one fold after another.
            paired: Whether row i of `a` and of `b` come from the same trained model, so that only the
                rows' differences vary with the seed.
            documents: The number of each sentence's document.
            predicted: Each system's counts of predicted words, shaped like `a` and `b`. With them, the scores
                are F1. None means that both systems have the gold words.
        """
        # A sentence or a fold with no scored word is no evidence, and must not count as an observation.
        scored = lengths > 0
        sizes = tuple(int(fold.sum()) for fold in np.split(scored, np.cumsum(folds)[:-1]) if fold.any())
        predicted_a, predicted_b = predicted or (np.broadcast_to(lengths, side.shape) for side in (a, b))
        first = _SeedScores.of(a[:, scored], lengths[scored], predicted_a[:, scored])
        second = _SeedScores.of(b[:, scored], lengths[scored], predicted_b[:, scored])
        clusters = None if documents is None else Documents.if_enough(documents[scored], lengths[scored])
        residuals = first.residuals.mean(axis=0) - second.residuals.mean(axis=0)
        if len(sizes) > 1:
            return cls(first.mean, second.mean, residuals, int(lengths.sum()), (), sizes, clusters)
        if paired:
            noise = _seed_noise(first.scores - second.scores, first.residuals - second.residuals)
        else:
            noise = _seed_noise(first.scores, first.residuals) + _seed_noise(second.scores, second.residuals)
        return cls(first.mean, second.mean, residuals, int(lengths.sum()), noise, (), clusters)

    @classmethod
    def average(cls, parts: Sequence[Self]) -> Self:
        """Return the mean of several differences on one test set, such as UD minus SUD for each parser.

        Averaging reduces the variance across seeds, but not the sampling variance that the parsers share.
        """
        _require_same_sentences(parts)
        weight = len(parts) ** -2
        return cls(
            fmean(part.a for part in parts),
            fmean(part.b for part in parts),
            np.mean([part.residuals for part in parts], axis=0),
            parts[0].words,
            tuple(
                SeedNoise(side.observed * weight, side.interaction * weight, side.df)
                for part in parts
                for side in part.noise
            ),
            parts[0].folds,
            parts[0].documents,
        )

    def minus(self, other: Self) -> Self:
        """Return an interaction: this difference minus another on the same sentences.

        The result's `a` and `b` are the two differences. The sampling variance that they share cancels out.
        So does the variance across seeds, if both come from the same trained models.
        """
        _require_same_sentences([self, other])
        same_trainings = self.noise == other.noise and np.array_equal(self.residuals, other.residuals)
        return replace(
            self,
            a=self.a - self.b,
            b=other.a - other.b,
            residuals=self.residuals - other.residuals,
            noise=() if same_trainings else self.noise + other.noise,
        )

    @cached_property
    def estimate(self) -> Estimate:
        """The difference with its standard error, from which its interval and p-value follow.

        Sentences, folds and documents are each tried as the unit of sampling, where there are any. The larger
        variance of the first two is used, unless documents give a wider interval. With a single sentence the
        standard error is 100 points.
        """
        delta = self.a - self.b
        count = len(self.residuals)
        if count < 2:  # One sentence tells nothing of any other.
            return Estimate(delta, se=100.0, df=1.0)
        # Add two pseudo-sentences, each won by one system by one word. Without them, outputs that hardly
        # ever differ would get an interval of no width.
        pseudo_variance = 2 * (100 / self.words) ** 2
        sentence_variance = float(self.residuals @ self.residuals) * count / (count - 1) + pseudo_variance
        fold_variance = self._fold_variance()
        if fold_variance > sentence_variance:
            estimate = Estimate(delta, sqrt(fold_variance), len(self.folds) - 1)
        else:
            estimate = self._with_seeds(sentence_variance, count - 1)
        if not self.documents:
            return estimate
        document_variance = self.documents.variance(self.residuals)
        clustered = self._with_seeds(
            max(document_variance, pseudo_variance), self.documents.effective_count - 1
        )
        return max(estimate, clustered, key=lambda candidate: candidate.normal_se)

    def _with_seeds(self, sampling_variance: float, df: float) -> Estimate:
        """Return the estimate whose variance is that of the test set's sampling plus that of the seeds."""
        # The residuals already hold the interaction, so seeds add only what they show beyond it.
        seeds = sum(max(0.0, side.observed - side.interaction) for side in self.noise)
        return Estimate(
            self.a - self.b, sqrt(sampling_variance + seeds), self._satterthwaite(sampling_variance, df)
        )

    def _fold_variance(self) -> float:
        """Return the variance of the difference as estimated from the folds, or 0 if there are no folds.

        It covers the variation of test sentences, training sets and seeds.
        """
        if not self.folds:
            return 0.0
        fold_residuals = np.array(
            [fold.sum() for fold in np.split(self.residuals, np.cumsum(self.folds[:-1]))]
        )
        return float(fold_residuals @ fold_residuals) * len(fold_residuals) / (len(fold_residuals) - 1)

    def _satterthwaite(self, sampling_variance: float, df: float) -> float:
        """Return Satterthwaite's degrees of freedom, with each seed variance at its upper 75% bound.

        The plain formula trusts a few seeds most just when they happen to agree, and then rejects too often.
        """
        total, spread = sampling_variance, sampling_variance**2 / df
        for side in self.noise:
            bound = max(side.observed, side.interaction) * side.df / float(chdtri(side.df, 0.75))
            total += bound - side.interaction
            spread += bound**2 / side.df
        return max(1.0, total**2 / spread)


def _require_same_sentences(parts: Sequence[Difference]) -> None:
    if len({(len(part.residuals), part.words, part.folds) for part in parts}) > 1:
        raise InputError("the differences are not of the same sentences and folds")


class _SeedScores(NamedTuple):
    """One system's mean score, its score under each seed, and each sentence's residual under each seed."""

    mean: float
    scores: NDArray[np.float64]
    residuals: NDArray[np.float64]

    @classmethod
    def of(cls, correct: Counts, lengths: Counts, predicted: Counts) -> Self:
        """Score counts of correct and of predicted words, with a row for each seed and a column per sentence.

        F1 is the ratio of the correct words to the mean of the gold and predicted words. Both vary with the
        sample of sentences, and the residuals are those of a ratio estimator.
        """
        sizes = (lengths + predicted) / 2
        totals = sizes.sum(axis=1)
        scores = 100 * correct.sum(axis=1) / totals
        # Exact fractions up to the last step, so that equal totals give a difference of exactly zero.
        ratios = map(truediv, correct.sum(axis=1).tolist(), map(Fraction, totals.tolist()))
        mean = float(100 * sum(ratios) / len(totals))
        return cls(mean, scores, (100 * correct - scores[:, None] * sizes) / totals[:, None])


def _seed_noise(scores: NDArray[np.float64], residuals: NDArray[np.float64]) -> tuple[SeedNoise, ...]:
    """Return the variance across seeds of a mean score, or () if there is only one seed or one sentence."""
    seeds, count = residuals.shape
    if seeds < 2 or count < 2:
        return ()
    interaction = float(residuals.var(axis=0, ddof=1).sum()) * count / (count - 1)
    return (SeedNoise(float(scores.var(ddof=1)) / seeds, interaction / seeds, seeds - 1),)
