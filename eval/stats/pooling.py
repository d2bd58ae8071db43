"""One difference across treebanks, whose true differences need not be the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, inf, sqrt
from statistics import fmean

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc

from ...data.errors import BadValue, wrong_type
from .inference import Estimate


@dataclass(frozen=True)
class Heterogeneity:
    tau: float
    """The standard deviation of the treebanks' true differences, in points."""
    i_squared: float
    """The percentage of the treebanks' spread that is more than noise."""
    q: float
    """Cochran's statistic."""
    p: float
    """For the hypothesis that every treebank has the same true difference."""


def pool(estimates: Sequence[Estimate]) -> tuple[Estimate, Heterogeneity | None]:
    """The random-effects mean, with Paule and Mandel's τ². A single estimate stands as it is.

    The interval is Hartung and Knapp's, on one degree of freedom fewer than there are treebanks, but never
    narrower than the treebanks' own errors allow: a few treebanks that agree by luck prove little.

    Args:
        estimates: One for each treebank: the `estimate` of its `mean_difference`.
    """
    if len(estimates) == 0:
        raise BadValue("there are no estimates to pool")
    for estimate in estimates:
        if not isinstance(estimate, Estimate):
            raise wrong_type(estimate, "a difference's `estimate`")
    if len(estimates) == 1:
        return estimates[0], None
    deltas = np.array([estimate.delta for estimate in estimates])
    # The model takes errors as known. One from a few seeds may be small by luck, and take all the weight.
    variances = np.array([estimate.normal_se**2 for estimate in estimates])
    df = len(estimates) - 1

    def fit(tau_squared: float) -> tuple[float, float, float]:
        weights = 1 / (variances + tau_squared)
        mean = weights @ deltas / weights.sum()
        return float(mean), float(weights.sum()), float(weights @ (deltas - mean) ** 2)

    # τ² brings Q down to its expectation. Q falls as τ² grows, and is well below `df` at `most`.
    q, most = fit(0.0)[2], 2 * deltas.var(ddof=1)
    tau_squared: float = brentq(lambda guess: fit(guess)[2] - df, 0, most, xtol=1e-20) if q > df else 0.0  # pyright: ignore[reportAssignmentType]
    # Hartung and Knapp scale the variance by Q / df, which at this τ² is one, or less and so not applied.
    mean, weight, _ = fit(tau_squared)
    spread = Heterogeneity(sqrt(tau_squared), 100 * (1 - df / max(q, df)), q, float(chdtrc(df, q)))
    return Estimate(mean, sqrt(1 / weight), df), spread


def mean_estimate(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean of related treebanks, to be pooled as one. Its error is only that of their tests."""
    if len(estimates) == 1:
        return estimates[0]
    error = hypot(*(estimate.normal_se for estimate in estimates)) / len(estimates)
    return Estimate(fmean(estimate.delta for estimate in estimates), error, inf)


def prediction_interval(
    estimate: Estimate, heterogeneity: Heterogeneity | None, treebanks: int
) -> tuple[float, float] | None:
    """Where the true difference of a further treebank falls 95 times in 100, given what `pool` returned.

    It is that of Higgins, Thompson and Spiegelhalter, which needs three treebanks.
    """
    if heterogeneity is None or treebanks < 3:
        return None
    return Estimate(estimate.delta, hypot(estimate.se, heterogeneity.tau), treebanks - 2).ci
