"""The mean difference over treebanks, whose true differences need not be the same.

A treebank's difference is that between two systems' scores on it, in percentage points: for example, a
parser's LAS on UD minus its LAS on SUD.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, inf, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from ...data.errors import BadValue, wrong_type
from .inference import Estimate


@dataclass(frozen=True)
class Heterogeneity:
    """How much the treebanks' true differences vary."""

    tau: float
    """The standard deviation of the treebanks' true differences, in points."""
    i_squared: float
    """The percentage of the treebanks' spread that is more than noise."""
    q: float
    """Cochran's Q statistic."""
    p: float
    """The p-value for the hypothesis that every treebank has the same true difference."""


def pool(
    estimates: Sequence[Estimate], weights: Sequence[float] | None = None
) -> tuple[Estimate, Heterogeneity | None]:
    """Return the macro-average of the treebanks' differences, and their heterogeneity.

    The interval is that of a t-test over treebanks, but is never narrower than the treebanks' own errors
    allow: a few treebanks can agree by chance. A single estimate is returned as it is, with None for the
    heterogeneity.

    >>> mean, heterogeneity = pool([Estimate(1.0, 0.2, 100), Estimate(3.0, 0.2, 100)])
    >>> mean.delta, round(heterogeneity.tau, 1)
    (2.0, 1.4)

    Args:
        estimates: One for each treebank: the `estimate` of its `mean_difference`.
        weights: Each treebank's weight in the mean. By default they are equal.
    """
    if len(estimates) == 0:
        raise BadValue("there are no estimates to pool")
    for estimate in estimates:
        if not isinstance(estimate, Estimate):
            raise wrong_type(estimate, "a difference's `estimate`")
    shares = _shares(weights, len(estimates))
    if len(estimates) == 1:
        return estimates[0], None
    deltas = np.array([estimate.delta for estimate in estimates])
    variances = np.array([estimate.normal_se**2 for estimate in estimates])
    mean = float(shares @ deltas)
    # The variance between treebanks, by the method of moments: the spread that their errors do not explain.
    leverage = shares * (1 - shares)
    between = max(0.0, (shares @ (deltas - mean) ** 2 - leverage @ variances) / leverage.sum())
    error = sqrt(shares**2 @ (variances + between))
    effective_count = 1 / float(shares @ shares)
    return Estimate(mean, error, max(1.0, round(effective_count - 1, 9))), _heterogeneity(deltas, variances)


def mean_estimate(estimates: Sequence[Estimate], weights: Sequence[float] | None = None) -> Estimate:
    """Return the weighted mean of related treebanks' estimates, so that they can be pooled as one unit.

    The standard error combines the treebanks' own errors, and has no variance between treebanks.
    """
    if len(estimates) == 1:
        return estimates[0]
    shares = _shares(weights, len(estimates))
    error = hypot(*(shares * [estimate.normal_se for estimate in estimates]))
    return Estimate(float(shares @ [estimate.delta for estimate in estimates]), error, inf)


def prediction_interval(
    estimate: Estimate, heterogeneity: Heterogeneity | None, treebanks: int
) -> tuple[float, float] | None:
    """Return where a further treebank's true difference falls 95 times in 100, from the results of `pool`.

    The interval is that of Higgins, Thompson and Spiegelhalter. Return None if there are fewer than three
    treebanks, or if `heterogeneity` is None.
    """
    if heterogeneity is None or treebanks < 3:
        return None
    return Estimate(estimate.delta, hypot(estimate.se, heterogeneity.tau), treebanks - 2).ci


def _shares(weights: Sequence[float] | None, count: int) -> NDArray[np.float64]:
    """Return `count` weights scaled to a sum of one, or equal shares if `weights` is None.

    Raise `BadValue` unless there are `count` weights, all above zero.
    """
    values = np.ones(count) if weights is None else np.array(weights, float)
    if len(values) != count or not (values > 0).all():
        raise BadValue("each estimate needs one weight above zero")
    return values / values.sum()


def _heterogeneity(deltas: NDArray[np.float64], variances: NDArray[np.float64]) -> Heterogeneity:
    """Return Cochran's test, and Paule and Mandel's τ: the value that brings Q down to its expectation."""
    df = len(deltas) - 1

    def q_and_slope(tau_squared: float) -> tuple[float, float]:
        precisions = 1 / (variances + tau_squared)
        squares = (deltas - precisions @ deltas / precisions.sum()) ** 2
        return float(precisions @ squares), -float(precisions**2 @ squares)

    q, slope = q_and_slope(0.0)
    tau_squared, current_q = 0.0, q
    # Paule and Mandel's iteration, which is Newton's method. Q is convex in τ², so no step overshoots.
    while current_q > df * (1 + 1e-12):
        tau_squared += (df - current_q) / slope
        current_q, slope = q_and_slope(tau_squared)
    return Heterogeneity(sqrt(tau_squared), 100 * (1 - df / max(q, df)), q, float(chdtrc(df, q)))
