"""An estimate's interval and p-value, the jackknife, and the adjustment of p-values for their number."""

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
"""Of a statistic that never moves, so that it still has a p-value."""


def is_significant(p: float | None, level: float = ALPHA) -> bool:
    """Return whether a p-value is below `level`. Every command decides significance with this function."""
    return p is not None and p < level


@dataclass(frozen=True)
class Estimate:
    """A difference in points whose error, divided by `se`, follows Student's t."""

    delta: float
    se: float
    df: float

    @property
    def ci(self) -> tuple[float, float]:
        """The 95% interval, cut to what two percentages can differ by."""
        margin = float(stdtrit(self.df, 1 - ALPHA / 2)) * self.se
        limit = 100.0 if abs(self.delta) <= 100 else 200.0  # Only a difference of differences gets so far.
        return max(self.delta - margin, -limit), min(self.delta + margin, limit)

    @property
    def normal_se(self) -> float:
        """The standard error that would give the same interval if it were known exactly."""
        return float(stdtrit(self.df, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2)) * self.se

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.df, -abs(self.delta) / self.se))

    @property
    def detectable(self) -> float:
        """The smallest true difference that gives p < 0.05 four times in five."""
        return min(float(stdtrit(self.df, 1 - ALPHA / 2) + stdtrit(self.df, POWER)) * self.se, 100.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given. They hold however the tests depend on each other.

    Args:
        p_values: Those of one family of tests.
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
    """`replicates` has a statistic on all the data, then without each group in turn. None if any is NaN."""
    whole, *left_out = replicates
    if len(left_out) < 2 or np.isnan(replicates).any():
        return None
    df = len(left_out) - 1
    return Estimate(float(whole), max(sqrt(df * np.var(left_out)), LEAST_ERROR), df)
