"""How tree features differ between two annotations: in all sentences, the shortest and the longest.

The two annotations are two trees for each sentence, such as a dependency and a constituency tree. A feature
is a measure of a tree, such as its depth. The sets of sentences are `all`, the shortest tenth (`min`) and the
longest tenth (`max`). The method follows Alzetta et al. (2025).
"""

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
"""The names of the shortest and the longest tenth of the sentences."""
SETS = ("all", *TENTHS)
SIGNIFICANCE = 0.001


@dataclass(frozen=True, eq=False)
class Measures:
    """The lengths and tree features of a corpus's sentences, in two annotations."""

    lengths: NDArray[np.intp]
    """The number of words in each sentence."""
    values: NDArray[np.float64]
    """The feature values, with shape (sentences, 2 annotations, `FEATURES`)."""

    def members(self, name: str) -> NDArray[np.intp]:
        """Return the indices of `all` sentences, or of the shortest (`min`) or longest (`max`) tenth.

        Sentences of equal length are ranked in corpus order.
        """
        ranked = np.argsort(self.lengths, kind="stable")
        tenth = max(1, len(ranked) // 10)
        return np.sort({"all": ranked, "min": ranked[:tenth], "max": ranked[-tenth:]}[name])


class Spread(NamedTuple):
    """A feature's mean, standard deviation and coefficient of variation.

    `sd` and `cv` are None for a single sentence, and `cv` also if the mean is 0.
    """

    mean: float
    sd: float | None
    cv: float | None


@dataclass(frozen=True)
class FeatureDifference:
    """How one feature differs between two annotations of some sentences. Undefined values are None."""

    sides: tuple[Spread, Spread]
    percent_difference: float | None
    """The absolute difference of the means, as a percentage of the first (Alzetta et al., Table 4)."""
    differing: int
    """The number of sentences whose two values differ."""
    r: float | None
    """The effect size of Wilcoxon's signed-rank test: |Z| ÷ √`differing`."""
    p: float | None
    higher: tuple[int, int]
    """For each annotation, the number of sentences in which it has the higher value."""

    @property
    def significant(self) -> bool:
        return is_significant(self.p, SIGNIFICANCE)


@dataclass(frozen=True)
class SetProfile:
    """The comparison of every feature on one set of sentences."""

    sentences: int
    words: float
    """The mean number of words in a sentence."""
    contrasts: dict[str, FeatureDifference]


@dataclass(frozen=True)
class LengthEffect:
    """Spearman correlations of one feature with sentence length and across annotations. None if undefined."""

    with_length: tuple[float | None, float | None]
    """For each annotation, the correlation of the feature with the number of words."""
    agreement: float | None
    """The correlation between the two annotations' values."""
    partial_agreement: float | None
    """`agreement` with sentence length partialled out."""


@dataclass(frozen=True)
class Profile:
    """The comparison of two annotations of a corpus, by set of sentences and by feature."""

    sets: dict[str, SetProfile]
    training_shift: dict[str, dict[str, tuple[float | None, float | None]]]
    """For `min` and `max`, by feature: how far each annotation's mean moves when that tenth is left out.

    The move is a percentage of the mean of what remains, as in Table 5 of Alzetta et al. (2025). It is None
    if that mean is 0 or no sentence remains.
    """
    length: dict[str, LengthEffect]


def profile_measures(measures: Measures) -> Profile:
    """Compare each feature's distribution between a corpus's two annotations, and correlate the two.

    >>> values = np.ones((10, 2, len(FEATURES)))
    >>> values[:, 1] = 1.5
    >>> profile = profile_measures(Measures(np.arange(1, 11), values))
    >>> profile.sets["all"].contrasts["max-depth"].percent_difference
    50.0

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


def feature_difference(first: NDArray[np.float64], second: NDArray[np.float64]) -> FeatureDifference:
    """Compare one feature's values in two annotations, paired by sentence."""
    sides = _spread(first), _spread(second)
    # Rounding lets differences such as 4/3 − 1 and 7/3 − 2 tie, as they should.
    differences = np.round(first - second, 9)
    differences = differences[differences != 0]
    r = p = None
    if len(differences):
        test = wilcoxon(differences, method="approx")
        r, p = abs(float(test.zstatistic)) / sqrt(len(differences)), float(test.pvalue)  # pyright: ignore[reportAttributeAccessIssue]
    percent_difference = _percent(abs(sides[0].mean - sides[1].mean), sides[0].mean)
    higher = int((differences > 0).sum()), int((differences < 0).sum())
    return FeatureDifference(sides, percent_difference, len(differences), r, p, higher)


def _set_profile(measures: Measures, members: NDArray[np.intp]) -> SetProfile:
    values = measures.values[members]
    differences = {
        name: feature_difference(values[:, 0, i], values[:, 1, i]) for i, name in enumerate(FEATURES)
    }
    return SetProfile(len(members), float(measures.lengths[members].mean()), differences)


def _training_shift(
    measures: Measures, left_out: NDArray[np.intp]
) -> dict[str, tuple[float | None, float | None]]:
    """Return, by feature, how far each annotation's mean moves when the sentences `left_out` are removed.

    The move is a percentage of the new mean. It is None if that mean is 0 or no sentence remains.
    """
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
    """Return the correlations for one feature. `pairs` has a row for each sentence, with its two values."""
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
