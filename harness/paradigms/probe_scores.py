"""The probe's scores with their intervals: by annotation, as gaps between the two, and across languages."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...eval.paradigms.features import FEATURES
from ...eval.stats.inference import LEAST_ERROR, Estimate, is_significant, jackknife
from ...eval.stats.pooling import pool
from .probe import LENGTH, ProbeCell, Probed

MEAN = "mean"
COLUMNS = (*FEATURES, MEAN)
SOURCES = ("pretrained", "random", LENGTH)


class Rho(NamedTuple):
    """A ρ, or a difference of two, with its 95% interval. None stands for a value that is undefined."""

    value: float | None
    ci: tuple[float, float] | None = None
    p: float | None = None

    @classmethod
    def of(cls, value: float, estimate: Estimate | None, limit: float) -> Self:
        if estimate is None:
            return cls(None if np.isnan(value) else float(value))
        low, high = np.clip(estimate.ci, -limit, limit).tolist()
        return cls(float(value), (low, high), estimate.p)

    @property
    def significant(self) -> bool:
        """Whether the interval excludes zero."""
        return is_significant(self.p)


def defined_mean(values: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """Of the defined values, without NumPy's warning when there is none."""
    return np.ma.masked_invalid(values).mean(axis=axis).filled(np.nan)


def replicates(
    probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False
) -> NDArray[np.float64]:
    """The two annotations × `COLUMNS` × replicates, averaged over folds. The mean is of features in both."""
    folds = probed.replicates[ProbeCell(source, None if source == LENGTH else layer, setting)]
    by_feature = np.moveaxis(defined_mean(folds[:, :, int(partial)], axis=0), 0, -1)
    shared = np.where(np.isnan(by_feature).any(axis=0), np.nan, by_feature)
    return np.concatenate([by_feature, defined_mean(shared, axis=1)[:, None]], axis=1)


def scores(
    probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False
) -> NDArray[np.float64]:
    """The two annotations × `COLUMNS`."""
    return replicates(probed, source, layer, setting, partial)[..., 0]


def with_intervals(replicated: NDArray[np.float64], limit: float = 1) -> list[Rho]:
    """For each row of replicates. The interval is over the sampling of test sentences."""
    return [Rho.of(row[0], jackknife(row), limit) for row in replicated]


def gaps(probed: Probed, source: str, layer: int | None, setting: str, partial: bool = False) -> list[Rho]:
    """By `COLUMNS`, the first annotation minus the second. Both lose the same sentences, so it is paired."""
    return with_intervals(np.subtract(*replicates(probed, source, layer, setting, partial)), limit=2)


def gains(probed: Probed, source: str) -> list[Rho]:
    """By annotation, the pretrained weights' mean ρ minus another source's, at the last layer."""
    ours, theirs = (replicates(probed, name, probed.last_layer, "all") for name in ("pretrained", source))
    return with_intervals((ours - theirs)[:, -1], limit=2)


def mean_across(values: Sequence[float] | NDArray[np.float64], limit: float = 1) -> Rho:
    """Return the mean over the languages that have a value, with Student's interval over languages."""
    known = np.asarray(values)[~np.isnan(values)]
    if len(known) < 2:
        return Rho(float(known[0]) if len(known) else None)
    mean, _ = pool([Estimate(float(value), LEAST_ERROR, inf) for value in known])
    return Rho.of(mean.delta, mean, limit)


def last_gaps(results: Sequence[Probed], setting: str, partial: bool = False) -> NDArray[np.float64]:
    """Languages × `COLUMNS`: the first annotation minus the second, pretrained, at the last layer."""
    return np.array([np.subtract(*scores(p, "pretrained", p.last_layer, setting, partial)) for p in results])


def main_gaps(probed: Probed, partial: bool = False) -> list[Rho]:
    """By `COLUMNS`, the gaps that a report leads with: pretrained, at the last layer, on all sentences."""
    return gaps(probed, "pretrained", probed.last_layer, "all", partial)


def main_gaps_across(results: Sequence[Probed], partial: bool = False) -> list[Rho]:
    """By `COLUMNS`, the mean of the languages' main gaps."""
    return [mean_across(values, limit=2) for values in last_gaps(results, "all", partial).T]
