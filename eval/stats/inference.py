"""Confidence intervals and p-values of estimates, the jackknife, and Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr, stdtrit

from ...data.errors import BadValue

ALPHA = 0.05
POWER = 0.8
LEAST_ERROR = 1e-12
"""The floor of a standard error, so that a statistic with no variance still has a p-value."""


def is_significant(p: float | None, level: float = ALPHA) -> bool:
    """Return whether a p-value is below `level`. None, for a test that could not be made, gives False.

    Every command decides significance with this function.
    """
    return p is not None and p < level


@dataclass(frozen=True)
class Estimate:
    """An estimated difference in points, with its standard error and degrees of freedom for a t-test.

    >>> estimate = Estimate(delta=1.0, se=0.4, df=30)
    >>> round(estimate.p, 3), [round(limit, 2) for limit in estimate.ci]
    (0.018, [0.18, 1.82])
    """

    delta: float
    se: float
    df: float

    @property
    def ci(self) -> tuple[float, float]:
        """The 95% confidence interval, clipped to the range by which two percentages can differ."""
        margin = float(stdtrit(self.df, 1 - ALPHA / 2)) * self.se
        limit = 100.0 if abs(self.delta) <= 100 else 200.0  # Only a difference of differences gets so far.
        return max(self.delta - margin, -limit), min(self.delta + margin, limit)

    @property
    def normal_se(self) -> float:
        """The standard error that gives the same 95% interval under a normal distribution as `se` under t."""
        return float(stdtrit(self.df, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2)) * self.se

    @property
    def p(self) -> float:
        """The two-sided p-value for a true difference of zero."""
        return float(2 * stdtr(self.df, -abs(self.delta) / self.se))

    @property
    def detectable(self) -> float:
        """The smallest true difference that gives p < 0.05 four times in five."""
        return min(float(stdtrit(self.df, 1 - ALPHA / 2) + stdtrit(self.df, POWER)) * self.se, 100.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return Holm's adjusted p-values, in the order given. They are valid even for dependent tests.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]

    Args:
        p_values: The p-values of one family of tests.
    """
    if any(p < 0 or p > 1 for p in p_values):
        raise BadValue("a p-value is not between 0 and 1")
    # Written out because statsmodels takes a second to import. The tests check it against statsmodels.
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()


def jackknife(replicates: NDArray[np.float64]) -> Estimate | None:
    """Return a statistic with its jackknife standard error.

    `replicates` holds the statistic on all the data, and then with each group left out in turn. The result is
    None if any replicate is NaN, or if there are fewer than two groups.
    """
    whole, *left_out = replicates
    if len(left_out) < 2 or np.isnan(replicates).any():
        return None
    df = len(left_out) - 1
    return Estimate(float(whole), max(sqrt(df * np.var(left_out)), LEAST_ERROR), df)
