"""Probing scores (Spearman's ρ) with 95% intervals: by annotation, as differences, and across languages.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. The four tree features are depth, mean and greatest length of arcs or
phrases, and mean clause length. A probe is a linear model that predicts a tree feature from an encoder's
sentence vectors. Its score is Spearman's ρ between the predicted and true values. The mean ρ is its average
over the features.

`source` is the probe's input: vectors from "pretrained" or "random" weights, or the sentence's "length".
`layer` is the encoder's layer, and `setting` is the test set. The test sets are "all" (by cross-validation),
and the shortest ("min") and longest ("max") tenth of the sentences. `partial` selects ρ with sentence length
partialled out.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...eval.paradigms.features import FEATURES
from ...eval.stats.inference import LEAST_ERROR, Estimate, is_significant, jackknife
from ...eval.stats.pooling import pool
from .probe import LENGTH, ProbeCondition, Probed

MEAN = "mean"
COLUMNS = (*FEATURES, MEAN)
"""The columns of every array of scores: the four tree features, and then their mean."""
SOURCES = ("pretrained", "random", LENGTH)


class Rho(NamedTuple):
    """A Spearman's ρ, or a difference between two, with its 95% interval and p. None means undefined."""

    value: float | None
    ci: tuple[float, float] | None = None
    p: float | None = None

    @classmethod
    def of(cls, value: float, estimate: Estimate | None, limit: float) -> Self:
        """Return `value` with the p of `estimate`, if any, and its interval clipped to ±`limit`."""
        if estimate is None:
            return cls(None if np.isnan(value) else float(value))
        low, high = np.clip(estimate.ci, -limit, limit).tolist()
        return cls(float(value), (low, high), estimate.p)

    @property
    def significant(self) -> bool:
        """Whether the interval excludes zero."""
        return is_significant(self.p)


def defined_mean(values: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """Return the mean along `axis`, ignoring NaN. Unlike `np.nanmean`, it does not warn if all are NaN."""
    return np.ma.masked_invalid(values).mean(axis=axis).filled(np.nan)


def replicates(
    probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False
) -> NDArray[np.float64]:
    """Return ρ averaged over folds, as an array of annotations × `COLUMNS` × jackknife replicates.

    The "mean" column averages only the features whose ρ is defined for both annotations.
    """
    folds = probed.replicates[ProbeCondition(source, None if source == LENGTH else layer, setting)]
    by_feature = np.moveaxis(defined_mean(folds[:, :, int(partial)], axis=0), 0, -1)
    shared = np.where(np.isnan(by_feature).any(axis=0), np.nan, by_feature)
    return np.concatenate([by_feature, defined_mean(shared, axis=1)[:, None]], axis=1)


def scores(
    probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False
) -> NDArray[np.float64]:
    """Return ρ on all test sentences, averaged over folds, as an array of annotations × `COLUMNS`."""
    return replicates(probed, source, layer, setting, partial)[..., 0]


def with_intervals(replicated: NDArray[np.float64], limit: float = 1) -> list[Rho]:
    """Return the estimate and jackknife interval, clipped to ±`limit`, for each row of replicates.

    A row holds the statistic on all test sentences, and then with each group of them left out in turn.
    """
    return [Rho.of(row[0], jackknife(row), limit) for row in replicated]


def differences(
    probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False
) -> list[Rho]:
    """Return the first annotation's ρ minus the second's, with its interval, for each of `COLUMNS`.

    The comparison is paired, since each jackknife replicate drops the same sentences from both annotations.
    """
    return with_intervals(np.subtract(*replicates(probed, source, layer, setting, partial)), limit=2)


def gains_over(probed: Probed, source: str) -> list[Rho]:
    """Return how far the pretrained encoder beats the baseline `source` in ρ, for each annotation.

    `source` is "random" or "length". ρ is averaged over the cross-validation folds of all sentences and over
    the tree features, at the last probed layer. Each gain comes with its 95% interval.
    """
    pretrained, baseline = (
        replicates(probed, name, probed.last_layer, "all") for name in ("pretrained", source)
    )
    return with_intervals((pretrained - baseline)[:, -1], limit=2)


def mean_across(values: Sequence[float] | NDArray[np.float64], limit: float = 1) -> Rho:
    """Return the mean of one value per language, ignoring NaN, with Student's interval over languages.

    The interval is clipped to ±`limit`. With fewer than two values there is no interval.
    """
    defined = np.asarray(values)[~np.isnan(values)]
    if len(defined) < 2:
        return Rho(float(defined[0]) if len(defined) else None)
    mean, _ = pool([Estimate(float(value), LEAST_ERROR, inf) for value in defined])
    return Rho.of(mean.delta, mean, limit)


def last_layer_differences(
    results: Sequence[Probed], setting: str, partial: bool = False
) -> NDArray[np.float64]:
    """Return the first annotation's ρ minus the second's, as an array of languages × `COLUMNS`.

    The scores are those of the pretrained encoder at the last probed layer.
    """
    by_language = [scores(probed, "pretrained", probed.last_layer, setting, partial) for probed in results]
    return np.array([first - second for first, second in by_language])


def main_differences(probed: Probed, partial: bool = False) -> list[Rho]:
    """Return a report's headline differences in ρ between the two annotations, for each of `COLUMNS`.

    They are for the pretrained encoder, at the last probed layer, on all sentences.
    """
    return differences(probed, "pretrained", probed.last_layer, "all", partial)


def mean_main_differences(results: Sequence[Probed], partial: bool = False) -> list[Rho]:
    """Return the mean of `main_differences` over languages, with its interval, for each of `COLUMNS`."""
    return [mean_across(values, limit=2) for values in last_layer_differences(results, "all", partial).T]
