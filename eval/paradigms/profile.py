"""How the features differ between two annotations, in all sentences and in the shortest and longest."""

from dataclasses import dataclass
from math import isnan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import wilcoxon

from ...data.errors import wrong_type
from ..stats.correlations import spearman_and_partial
from ..stats.inference import is_significant
from .features import FEATURES

TENTHS = ("min", "max")
SETS = ("all", *TENTHS)
SIGNIFICANCE = 0.001


@dataclass(frozen=True, eq=False)
class Measures:
    lengths: NDArray[np.intp]
    """Words in each sentence."""
    values: NDArray[np.float64]
    """Sentences × the two annotations × `FEATURES`."""

    def members(self, name: str) -> NDArray[np.intp]:
        """All sentences, or the shortest or longest tenth. Equally long ones are ranked in their order."""
        ranked = np.argsort(self.lengths, kind="stable")
        tenth = max(1, len(ranked) // 10)
        return np.sort({"all": ranked, "min": ranked[:tenth], "max": ranked[-tenth:]}[name])


class Spread(NamedTuple):
    mean: float
    sd: float | None
    cv: float | None


@dataclass(frozen=True)
class FeatureGap:
    """One feature in one set of sentences. None stands for a value that is undefined."""

    sides: tuple[Spread, Spread]
    percent_difference: float | None
    """The gap between the means as a percentage of the first, as in the paper's Table 4."""
    differing: int
    r: float | None
    """|Z| ÷ √`differing`, from Wilcoxon's signed-rank test."""
    p: float | None
    higher: tuple[int, int]
    """For each side, the pairs in which it has the higher value."""

    @property
    def significant(self) -> bool:
        return is_significant(self.p, SIGNIFICANCE)


@dataclass(frozen=True)
class SetProfile:
    sentences: int
    words: float
    """The mean length."""
    contrasts: dict[str, FeatureGap]


@dataclass(frozen=True)
class LengthEffect:
    """Spearman's ρ for one feature, over all sentences. None stands for a value that is undefined."""

    with_length: tuple[float | None, float | None]
    """Of each annotation's value with the number of words."""
    agreement: float | None
    """Of the two annotations' values."""
    partial_agreement: float | None
    """The same with length partialled out."""


@dataclass(frozen=True)
class Profile:
    sets: dict[str, SetProfile]
    training_shift: dict[str, dict[str, tuple[float | None, float | None]]]
    """For `min` and `max`, by feature: how far the mean moves in each annotation when that tenth is left
    out, as a percentage of the mean of what remains. That is the divisor of the paper's Table 5."""
    length: dict[str, LengthEffect]


def profile_measures(measures: Measures) -> Profile:
    """Each feature's distribution on the two sides of a corpus, and how closely the sides agree.

    Args:
        measures: The `measures` of a corpus from `measure_folders`.
    """
    if not isinstance(measures, Measures):
        raise wrong_type(measures, "an aligned folder's Measures")
    return Profile(
        {name: _set_profile(measures, measures.members(name)) for name in SETS},
        {name: _training_shift(measures, measures.members(name)) for name in TENTHS},
        {name: _length_effect(measures.values[:, :, i], measures.lengths) for i, name in enumerate(FEATURES)},
    )


def feature_gap(first: NDArray[np.float64], second: NDArray[np.float64]) -> FeatureGap:
    sides = _spread(first), _spread(second)
    # Rounding lets differences such as 4/3 − 1 and 7/3 − 2 tie, as they should.
    differences = np.round(first - second, 9)
    differences = differences[differences != 0]
    r = p = None
    if len(differences):
        test = wilcoxon(differences, method="approx")
        r, p = abs(float(test.zstatistic)) / sqrt(len(differences)), float(test.pvalue)  # pyright: ignore[reportAttributeAccessIssue]
    gap = _percent(abs(sides[0].mean - sides[1].mean), sides[0].mean)
    higher = int((differences > 0).sum()), int((differences < 0).sum())
    return FeatureGap(sides, gap, len(differences), r, p, higher)


def _set_profile(measures: Measures, members: NDArray[np.intp]) -> SetProfile:
    values = measures.values[members]
    gaps = {name: feature_gap(values[:, 0, i], values[:, 1, i]) for i, name in enumerate(FEATURES)}
    return SetProfile(len(members), float(measures.lengths[members].mean()), gaps)


def _training_shift(
    measures: Measures, left_out: NDArray[np.intp]
) -> dict[str, tuple[float | None, float | None]]:
    rest = np.delete(measures.values, left_out, axis=0)
    if not len(rest):
        return dict.fromkeys(FEATURES, (None, None))
    means = rest.mean(axis=0)
    moved = means - measures.values.mean(axis=0)
    return {
        name: (_percent(moved[0, i], means[0, i]), _percent(moved[1, i], means[1, i]))
        for i, name in enumerate(FEATURES)
    }


def _length_effect(pairs: NDArray[np.float64], lengths: NDArray[np.intp]) -> LengthEffect:
    partners = np.column_stack([lengths, lengths, pairs[:, 1]])
    plain, partial = spearman_and_partial(pairs[:, [0, 1, 0]], partners, lengths).tolist()
    first, second, *agreements = (None if isnan(rho) else rho for rho in (*plain, partial[-1]))
    return LengthEffect((first, second), *agreements)


def _spread(values: NDArray[np.float64]) -> Spread:
    mean = float(values.mean())
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    return Spread(mean, sd, sd / mean if sd is not None and mean else None)


def _percent(part: float, whole: float) -> float | None:
    return float(100 * part / whole) if whole else None
