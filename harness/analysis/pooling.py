"""The one rule by which a study averages over treebanks.

Related treebanks are not separate evidence. With three language families or more, each family counts once,
and shares its weight equally among its treebanks. Otherwise each treebank counts once. For example, two
Slavic treebanks, a Turkic one and a Uralic one weigh 1/6, 1/6, 1/3 and 1/3.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

from ...eval.stats.inference import Estimate
from ...eval.stats.pooling import Heterogeneity, mean_estimate, pool

FEWEST_FAMILIES = 3


@dataclass(frozen=True)
class Pooling:
    """The weights of some treebanks, and the units that count as independent in a test."""

    weights: Mapping[str, float]
    units: Mapping[str, str]
    """Each treebank's unit: its language family if `by_family`, and otherwise itself."""
    by_family: bool

    @classmethod
    def of(cls, families: Mapping[str, str]) -> Self:
        """Return the pooling of some treebanks, given each one's language family."""
        by_family = len(set(families.values())) >= FEWEST_FAMILIES
        units = families if by_family else {name: name for name in families}
        sizes = Counter(units.values())
        return cls({name: 1 / (len(sizes) * sizes[unit]) for name, unit in units.items()}, units, by_family)

    def of_slice(self, shares: Mapping[str, float]) -> Self:
        """Return the pooling for a slice of the test sets, given its share of each treebank's words.

        Each treebank's weight is multiplied by that share, so that the slices add up to the whole.
        """
        return replace(
            self,
            weights={name: self.weights[name] * share for name, share in shares.items()},
            units={name: self.units[name] for name in shares},
        )

    @property
    def unit_count(self) -> int:
        return len(set(self.units.values()))

    def mean(self, by_treebank: Mapping[str, float]) -> float:
        """Return the weighted mean of one value for each treebank."""
        if len(self.weights) == 1:
            return by_treebank[next(iter(self.weights))]
        return fmean([by_treebank[name] for name in self.weights], list(self.weights.values()))

    def pool(self, by_treebank: Mapping[str, Estimate]) -> tuple[Estimate, Heterogeneity | None]:
        """Return the weighted mean of the treebanks' score differences, and how much the differences vary.

        The test and the heterogeneity are over units: language families if `by_family`, and otherwise
        treebanks. The heterogeneity is None with one unit.
        """
        estimates, weights = defaultdict(list), defaultdict(list)
        for name, unit in self.units.items():
            estimates[unit].append(by_treebank[name])
            weights[unit].append(self.weights[name])
        unit_means = [mean_estimate(estimates[unit], weights[unit]) for unit in estimates]
        return pool(unit_means, [sum(weights[unit]) for unit in estimates])
