"""Pooling score differences over pairs of a source and a target, which are not independent.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. Pairs
with one source share their models, pairs with one target share a test set, and a language can be both. A
plain t-test over the pairs of 18 languages therefore gives about 50% false alarms.

- With three sources or more, a jackknife leaves out one unit at a time, with every pair that it is the source
  or the target of. The units are language families if the sources are of three or more, or else languages,
  or else treebanks.
- With fewer sources, the result is about those sources. Targets are pooled as in any study, and the variance
  across seeds that they share is added.

docs/statistics.md gives the formulas and the calibration.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import hypot, sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...eval.stats.inference import Estimate, jackknife
from ..study.treebank_pairs import TreebankPair
from .base import grouped
from .contrasts import Measured
from .pooling import FEWEST_FAMILIES, Pooling

Matrix = Mapping[TreebankPair, Measured]
"""A difference between two systems, for each of some pairs."""
Factor = Literal["sources", "targets"]


class PooledPairs(NamedTuple):
    """An estimate over pairs, and what its interval takes to be a random sample."""

    estimate: Estimate
    generalises_over: list[Factor]


@dataclass(frozen=True)
class MatrixPooling:
    """The weights and tests for pairs of a study's treebanks, given each one's family and language."""

    families: Mapping[str, str]
    languages: Mapping[str, str]

    def over(self, targets: Iterable[str]) -> Pooling:
        """Return the pooling of some targets, which is that of a study without transfer."""
        return Pooling.of({name: self.families[name] for name in targets})

    def weights(self, pairs: Iterable[TreebankPair]) -> dict[TreebankPair, float]:
        """Return each pair's weight in a macro-average over each target's sources, and then over targets.

        In both averages each language family counts once, if there are three or more.
        """
        by_target = grouped(pairs, lambda pair: pair.treebank)
        weights = {}
        for target, target_weight in self.over(by_target).weights.items():
            families = {
                pair.train_on: _unit(pair, self.families) or pair.train_on for pair in by_target[target]
            }
            source_weights = Pooling.of(families).weights
            weights |= {pair: target_weight * source_weights[pair.train_on] for pair in by_target[target]}
        return weights

    def mean(self, values: Mapping[TreebankPair, float]) -> float:
        """Return the macro-average of one value for each pair."""
        return sum(weight * values[pair] for pair, weight in self.weights(values).items())

    def pool(self, matrix: Matrix, minus: Matrix | None = None) -> PooledPairs:
        """Return the macro-average of the differences in `matrix`, less that of `minus` if it is given.

        `minus` must have the same targets as `matrix`.
        """
        terms = [_Term(matrix, self.weights(matrix), 1)]
        if minus:
            terms.append(_Term(minus, self.weights(minus), -1))
        pairs = [pair for term in terms for pair in term.weights]
        for units in (self.families, self.languages, {name: name for name in self.families}):
            sources = {_unit(pair, units) for pair in pairs if not pair.is_self} - {None}
            if len(sources) >= FEWEST_FAMILIES and (pooled := _jackknifed(terms, units, len(sources))):
                return pooled
        targets = self.over(pair.treebank for pair in matrix)
        estimate, _ = targets.pool(_by_target(terms))
        return PooledPairs(_with_shared_seeds(estimate, terms), ["targets"] if targets.unit_count > 1 else [])


@dataclass(frozen=True)
class _Term:
    """A weighted mean over pairs, which is added to an estimate or subtracted from it."""

    matrix: Matrix
    weights: Mapping[TreebankPair, float]
    sign: int

    def estimate(self, pair: TreebankPair) -> Estimate:
        return self.matrix[pair].difference.estimate

    def value(self, pairs: Sequence[TreebankPair]) -> float:
        """Return the signed mean over some of the pairs, or NaN if there are none."""
        if not pairs:
            return np.nan
        total = sum(self.weights[pair] * self.estimate(pair).delta for pair in pairs)
        return self.sign * total / sum(self.weights[pair] for pair in pairs)


def _unit(pair: TreebankPair, units: Mapping[str, str]) -> str | None:
    """Return the unit of the pair's source apart from its target, or None if the source spans several."""
    of_sources = {units[name] for name in pair.foreign or pair.sources}
    return of_sources.pop() if len(of_sources) == 1 else None


def _jackknifed(terms: Sequence[_Term], units: Mapping[str, str], source_count: int) -> PooledPairs | None:
    """Return the jackknife estimate, or None if leaving out some unit leaves a term with no pair.

    If all targets are of one unit, only sources are left out, and the error of the test sets is added.
    """
    pairs = [pair for term in terms for pair in term.weights]
    target_count = len({units[pair.treebank] for pair in pairs})
    if target_count > 1:
        involved = {pair: {_unit(pair, units), units[pair.treebank]} for pair in pairs}
    else:
        involved = {pair: set() if pair.is_self else {_unit(pair, units)} for pair in pairs}

    def without(unit: str) -> float:
        return sum(
            term.value([pair for pair in term.weights if unit not in involved[pair]]) for term in terms
        )

    left_out = sorted(filter(None, set(chain(*involved.values()))))
    whole = sum(term.value(list(term.weights)) for term in terms)
    spread = jackknife(np.array([whole, *map(without, left_out)]))
    if not spread:
        return None
    if target_count == 1:
        shares = _target_weights(terms[0])
        test_error = hypot(*(shares[name] * part.normal_se for name, part in _by_target(terms).items()))
        return PooledPairs(Estimate(whole, hypot(spread.se, test_error), source_count - 1), ["sources"])
    # A few units can agree by chance, so the error is never below what the pairs' own errors imply.
    least = hypot(
        *(term.weights[pair] * term.estimate(pair).normal_se for term in terms for pair in term.weights)
    )
    estimate = Estimate(whole, max(spread.se, least), min(source_count, target_count) - 1)
    return PooledPairs(estimate, ["sources", "targets"])


def _target_weights(term: _Term) -> dict[str, float]:
    by_target = grouped(term.weights, lambda pair: pair.treebank)
    return {target: sum(term.weights[pair] for pair in pairs) for target, pairs in by_target.items()}


def _by_target(terms: Sequence[_Term]) -> dict[str, Estimate]:
    """Return each target's own estimate of the terms' sum, given its sources.

    Within a term, the errors of a target's pairs are taken to be perfectly correlated, which bounds the error
    that the shared test set causes.
    """
    parts: dict[str, list[Estimate]] = defaultdict(list)
    for term in terms:
        for target, pairs in grouped(term.weights, lambda pair: pair.treebank).items():
            estimates = [term.estimate(pair) for pair in pairs]
            weights = np.array([term.weights[pair] for pair in pairs])
            delta, se = weights / weights.sum() @ [(estimate.delta, estimate.se) for estimate in estimates]
            df = min(estimate.df for estimate in estimates)
            parts[target].append(Estimate(term.sign * float(delta), float(se), df))
    return {
        target: Estimate(
            sum(part.delta for part in of_terms),
            hypot(*(part.se for part in of_terms)),
            min(part.df for part in of_terms),
        )
        for target, of_terms in parts.items()
    }


def _with_shared_seeds(estimate: Estimate, terms: Sequence[_Term]) -> Estimate:
    """Return the estimate with the covariance between targets that is due to their sharing trained models.

    A model that happens to be good is good on all its targets, so a test over targets does not see that.
    """
    by_models: dict[tuple[tuple[str, ...], int, int], list[NDArray[np.float64]]] = defaultdict(list)
    for term in terms:
        for pair, weight in term.weights.items():
            for side, deviations in enumerate(_training_deviations(term.matrix[pair])):
                by_models[pair.sources, side, len(deviations)].append(term.sign * weight * deviations)
    shared = [np.array(rows) for rows in by_models.values() if len(rows) > 1]
    covariance = sum(float(np.sum(rows.sum(axis=0) ** 2) - np.sum(rows**2)) for rows in shared)
    if covariance <= 0:
        return estimate
    variance = estimate.se**2 + covariance
    seed_df = min(rows.shape[1] for rows in shared) - 1
    satterthwaite_df = variance**2 / (estimate.se**4 / estimate.df + covariance**2 / seed_df)
    return Estimate(estimate.delta, sqrt(variance), min(satterthwaite_df, estimate.df))


def _training_deviations(measured: Measured) -> list[NDArray[np.float64]]:
    """Return how far each independent training moves a difference from its mean.

    There is one array over the folds, or else one over the seeds of each system that has several. The sum of
    all squares is the variance of the difference that the folds or the seeds show.
    """
    difference = measured.difference
    if difference.folds:
        count = len(difference.folds)
        by_fold = np.add.reduceat(difference.residuals, np.cumsum([0, *difference.folds[:-1]]))
        return [by_fold * sqrt(count / (count - 1))]
    sides = [np.array(scores) for scores in measured.seed_scores if len(scores) > 1]
    return [(scores - scores.mean()) / sqrt(len(scores) * (len(scores) - 1)) for scores in sides]
