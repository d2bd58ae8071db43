"""Correlation coefficients with intervals and p-values, and partial rank correlations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from math import atanh, factorial, sqrt, tanh
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from ...data.errors import BadValue, unknown
from .inference import ALPHA

Method = Literal["spearman", "pearson"]

FEWEST = 5
"""The fewest points that are correlated. With four, even a perfect ranking has p = 0.083."""
EXACT_UP_TO = 8
"""The most points for which the permutation test tries every permutation."""
SHUFFLES = 49_999


@dataclass(frozen=True)
class Coefficient:
    """A correlation coefficient, with its 95% interval and two-sided p-values."""

    r: float
    ci: tuple[float, float]
    p: float
    p_permutation: float
    """The permutation test's p-value: exact up to eight points, and from seeded shuffles above that."""


def check_method(name: str) -> Method:
    """Return `name` if it is `spearman` or `pearson`, and raise an error otherwise."""
    if name not in get_args(Method):
        raise unknown("correlation", str(name), get_args(Method))
    return name  # pyright: ignore[reportReturnType]


def correlate(x: Sequence[float], y: Sequence[float], method: Method = "spearman") -> Coefficient | None:
    """Return the correlation of `x` and `y`, or None if there are under five points or either is constant.

    >>> round(correlate([1, 2, 3, 4, 5], [1, 3, 2, 4, 5]).r, 2)
    0.9

    Args:
        x: One value for each treebank.
        y: A second value for each treebank, in the same order.
        method: `spearman` or `pearson`.
    """
    ranked = check_method(method) == "spearman"
    if len(x) != len(y):
        raise BadValue(f"there are {len(x)} values of x and {len(y)} of y", "Give them in pairs.")
    # Differences that are equal on paper may not be so in floating point, and would be ranked by that noise.
    columns = np.round([x, y], 10)
    count = len(x)
    if count < FEWEST or not np.ptp(columns, axis=1).all():
        return None
    from scipy.stats import rankdata, zscore  # Slow to import, and small studies never get here.

    values = rankdata(columns, axis=1) if ranked else columns
    first, second = np.asarray(zscore(values, axis=1)) / sqrt(count)
    r = float(np.clip(first @ second, -1, 1))
    p_permutation = _permutation_p(first, second)
    if ranked and count <= EXACT_UP_TO:
        p = p_permutation
    else:
        p = float(2 * stdtr(count - 2, -abs(r) * sqrt((count - 2) / max(1 - r * r, 1e-300))))
        p = max(p, 2 / factorial(count)) if ranked else p
    return Coefficient(r, _interval(r, count, ranked), p, p_permutation)


def _permutation_p(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """Return the two-sided permutation p-value for the correlation of two centred unit vectors."""
    if len(first) <= EXACT_UP_TO:
        return float(
            np.mean(np.abs(second[_permutations(len(first))] @ first) >= abs(first @ second) - 1e-12)
        )
    from scipy.stats import permutation_test

    # Rounding keeps ties tied, and sorting makes the result the same in whatever order the treebanks come.
    first, second = (column[np.lexsort((second, first))] for column in (first, second))
    test = permutation_test(
        [second],
        lambda shuffled, axis: np.abs(shuffled @ first).round(11),
        permutation_type="pairings",
        n_resamples=SHUFFLES,
        batch=2000,
        alternative="greater",
        random_state=np.random.default_rng(0),  # pyright: ignore[reportCallIssue]
    )
    return float(test.pvalue)


def _interval(r: float, count: int, ranked: bool) -> tuple[float, float]:
    """Return the 95% interval of `r` by Fisher's transformation, with Bonett and Wright's error for ranks."""
    # A perfect ranking would get an interval of no width, so it counts as half a swap short of perfect.
    limit = 1 - (6 / (count**3 - count) if ranked else 1e-15)
    centre = atanh(max(-limit, min(limit, r)))
    margin = float(ndtri(1 - ALPHA / 2)) * sqrt((1 + ranked * r * r / 2) / (count - 3))
    return min(r, tanh(centre - margin)), max(r, tanh(centre + margin))


@cache
def _permutations(count: int) -> NDArray[np.intp]:
    """Return every permutation of range(count), one in each row."""
    return np.array(list(permutations(range(count))))


def spearman_and_partial(x: NDArray, y: NDArray, control: NDArray) -> NDArray[np.float64]:
    """Correlate each column of `x` with the same column of `y`. Return two rows: ρ and the partial ρ.

    The partial ρ correlates the residuals of both ranks after regression on the ranks of `control`. A value
    is NaN where either column, or its residual, is constant.
    """
    from scipy.stats import rankdata

    if len(control) < 2:
        return np.full((2, x.shape[1]), np.nan)
    ranks = rankdata(np.column_stack([x, y, control]), axis=0) - (len(control) + 1) / 2
    xy_ranks, control_ranks = ranks[:, :-1], ranks[:, -1]
    residuals = xy_ranks - np.outer(control_ranks, control_ranks @ xy_ranks) / (
        control_ranks @ control_ranks or 1
    )
    return np.array([_correlate_columns(*np.hsplit(columns, 2)) for columns in (xy_ranks, residuals)])


def _correlate_columns(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return Pearson's r for each pair of centred columns, or NaN where either column is all zero."""
    norms = np.linalg.norm([x, y], axis=1)
    scale = np.where((norms > 1e-6).all(axis=0), norms.prod(axis=0), np.nan)
    return np.clip((x * y).sum(axis=0) / scale, -1, 1)
