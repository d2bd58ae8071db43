"""McNemar's test on words, as Tuora et al. (2021) use it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, chdtrc

STRICT = 0.001
"""The significance level that Tuora et al. (2021) use for McNemar's test."""
EXACT_BELOW = 25
"""With fewer discordant words than this, the exact binomial test replaces χ²."""


@dataclass(frozen=True)
class McNemar:
    """McNemar's test, from the counts of words on which two outputs differ in correctness."""

    only_a: int
    """The number of words that only the first output has right."""
    only_b: int

    @property
    def chi_squared(self) -> float:
        """The test statistic, without a continuity correction."""
        return (self.only_a - self.only_b) ** 2 / (self.only_a + self.only_b or 1)

    @property
    def p(self) -> float:
        """The two-sided p-value, from the binomial distribution if few words differ."""
        differing = self.only_a + self.only_b
        if differing < EXACT_BELOW:
            return min(1.0, 2 * float(bdtr(min(self.only_a, self.only_b), differing, 0.5)))
        return float(chdtrc(1, self.chi_squared))


def mcnemar(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> McNemar:
    """Return McNemar's test for two outputs, given whether each has each word correct."""
    return McNemar(int((a & ~b).sum()), int((b & ~a).sum()))
