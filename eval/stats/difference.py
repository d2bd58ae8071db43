"""The difference between two mean scores, counting the luck of test sentences, and of seeds or folds.

Sentences are shared by the two sides and seeds are not: a crossed design with random effects, whose
variance components are estimated by moments. docs/statistics.md gives the formulas and the calibration.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from statistics import fmean
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from ...data.errors import InputError
from .inference import Estimate

Counts = NDArray[np.int64]

FEWEST_DOCUMENTS = 5
"""Sentences are clustered by document from this effective number of documents up."""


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
    """What the choice of seeds does to one side's mean score, as variances in squared points."""

    observed: float
    """From the spread of the seeds' scores."""
    interaction: float
    """What seeds that are equally good, but err on different sentences, would show."""
    df: int


@dataclass(frozen=True, eq=False)
class Difference:
    """First minus second, in points."""

    a: float
    b: float
    residuals: NDArray[np.float64]
    """How far each sentence pulls the difference from what its length alone would give."""
    words: int
    noise: tuple[SeedNoise, ...]
    """One for each side that has several seeds. Cross-validation has none: its folds show that noise."""
    folds: tuple[int, ...] = ()
    """The number of sentences in each fold. Empty for a fixed split."""
    documents: Documents | None = None
    """None where the text does not have enough documents to cluster by."""

    @classmethod
    def between(
        cls,
        a: Counts,
        b: Counts,
        lengths: Counts,
        folds: Sequence[int] = (),
        paired: bool = False,
        documents: Counts | None = None,
    ) -> Self:
        """From the right words of each side, a row a seed and a column a sentence, fold after fold.

        If `paired`, the sides' rows are of the same trainings, and only their differences vary with the seed.
        `documents` gives the number of each sentence's document.
        """
        # A sentence or a fold with no scored word is no evidence, and must not count as an observation.
        scored = lengths > 0
        sizes = tuple(int(fold.sum()) for fold in np.split(scored, np.cumsum(folds)[:-1]) if fold.any())
        (score_a, pull_a, noise_a), (score_b, pull_b, noise_b) = (
            _side(right[:, scored], lengths[scored]) for right in (a, b)
        )
        clusters = None if documents is None else Documents.if_enough(documents[scored], lengths[scored])
        if len(sizes) > 1:
            return cls(score_a, score_b, pull_a - pull_b, int(lengths.sum()), (), sizes, clusters)
        noise = _side((a - b)[:, scored], lengths[scored])[2] if paired else noise_a + noise_b
        return cls(score_a, score_b, pull_a - pull_b, int(lengths.sum()), noise, (), clusters)

    @classmethod
    def average(cls, parts: Sequence[Self]) -> Self:
        """The mean over parsers on one test set. Seeds average out; the luck of its sentences doesn't."""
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
        """An interaction: this difference less another on the same sentences.

        Its `a` and `b` are the two differences. Luck of the sentences that both share cancels out, and so
        does that of the seeds if both are of the same trainings.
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
        """The estimate with the widest interval: over sentences or folds, or over documents."""
        delta, count = self.a - self.b, len(self.residuals)
        if count < 2:  # One sentence tells nothing of any other.
            return Estimate(delta, se=100.0, df=1.0)
        # Two imagined sentences, each won by a word, one for each side. Without them, outputs that hardly
        # ever differ would get an interval of no width.
        imagined = 2 * (100 / self.words) ** 2
        sentences = float(self.residuals @ self.residuals) * count / (count - 1) + imagined
        folds = self._between_folds()
        if folds > sentences:
            estimate = Estimate(delta, sqrt(folds), len(self.folds) - 1)
        else:
            estimate = self._with_seeds(sentences, count - 1)
        if not self.documents:
            return estimate
        documents = self.documents.variance(self.residuals)
        clustered = self._with_seeds(max(documents, imagined), self.documents.effective_count - 1)
        return max(estimate, clustered, key=lambda candidate: candidate.normal_se)

    def _with_seeds(self, sampling_variance: float, df: float) -> Estimate:
        """Return the estimate whose variance is that of the test set's sampling plus that of the seeds."""
        # The residuals already hold the interaction, so seeds add only what they show beyond it.
        seeds = sum(max(0.0, side.observed - side.interaction) for side in self.noise)
        return Estimate(
            self.a - self.b, sqrt(sampling_variance + seeds), self._satterthwaite(sampling_variance, df)
        )

    def _between_folds(self) -> float:
        """The variance that the folds' disagreement shows: of their sentences, training texts and seeds."""
        if not self.folds:
            return 0.0
        pulls = np.array([fold.sum() for fold in np.split(self.residuals, np.cumsum(self.folds[:-1]))])
        return float(pulls @ pulls) * len(pulls) / (len(pulls) - 1)

    def _satterthwaite(self, sampling_variance: float, df: float) -> float:
        """Degrees of freedom, with each side's seed variance at its upper 75% confidence bound.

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


def _side(right: Counts, lengths: Counts) -> tuple[float, NDArray[np.float64], tuple[SeedNoise, ...]]:
    """The mean score, each sentence's pull on it, and the seeds' noise."""
    (seeds, count), words = right.shape, int(lengths.sum())
    # Whole numbers up to the last step, so that equal totals give a difference of exactly zero.
    mean = 100 * int(right.sum()) / (seeds * words)
    scores = 100 * right.sum(axis=1) / words
    pulls = (100 * right - np.outer(scores, lengths)) / words
    shared = pulls.mean(axis=0)
    if seeds < 2 or count < 2:
        return mean, shared, ()
    interaction = float(pulls.var(axis=0, ddof=1).sum()) * count / (count - 1)
    return mean, shared, (SeedNoise(float(scores.var(ddof=1)) / seeds, interaction / seeds, seeds - 1),)
