"""McNemar's test on words, as Tuora et al. (2021) use it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, chdtrc

STRICT = 0.001
"""The paper's level of significance."""
EXACT_BELOW = 25


@dataclass(frozen=True)
class McNemar:
    only_a: int
    """Words that only the first output has right."""
    only_b: int

    @property
    def chi_squared(self) -> float:
        """Without a continuity correction."""
        return (self.only_a - self.only_b) ** 2 / (self.only_a + self.only_b or 1)

    @property
    def p(self) -> float:
        """The two-sided p-value, from the binomial distribution if few words differ."""
        differing = self.only_a + self.only_b
        if differing < EXACT_BELOW:
            return min(1.0, 2 * float(bdtr(min(self.only_a, self.only_b), differing, 0.5)))
        return float(chdtrc(1, self.chi_squared))


def mcnemar(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> McNemar:
    """The test on two outputs' results for the same words."""
    return McNemar(int((a & ~b).sum()), int((b & ~a).sum()))
