"""The check of calibration.py on transfer: false alarms in synthetic matrices with no true difference."""

from itertools import product
from types import SimpleNamespace

import numpy as np
from scipy.stats import ttest_1samp

from calibration_synthetic import MOST_FALSE_ALARMS, percentage
from learnability.eval import Estimate
from learnability.eval.stats.inference import is_significant
from learnability.harness.analysis.contrasts import Measured
from learnability.harness.analysis.transfer_pooling import MatrixPooling
from learnability.harness.study.treebank_pairs import TreebankPair

DRAWS = 4000
SOURCE_SD, TARGET_SD, PAIR_SD = 0.7, 0.7, 1.4
"""The standard deviations of the effects on a gain, about as in a study of 18 languages."""
OWN_ERROR = 0.8
"""The standard error that a pair reports for its gain. The pair's effect includes it."""
SEEDS = 5


def measured(delta: float, seed_scores: tuple[list[float], list[float]] = ([], [])) -> Measured:
    difference = SimpleNamespace(estimate=Estimate(delta, OWN_ERROR, 100), folds=())
    return Measured(difference, True, "", derived=False, imported=False, seed_scores=seed_scores)


def pair_of(source: int, target: int) -> TreebankPair:
    return TreebankPair(str(source), (str(source),), str(target))


def pooling_of(families: list[int]) -> MatrixPooling:
    """Return the pooling of treebanks that are named by number, each of its own language."""
    names = list(map(str, range(len(families))))
    return MatrixPooling(dict(zip(names, map(str, families), strict=True)), {name: name for name in names})


def matrix_false_alarms(families: list[int], rng: np.random.Generator) -> list[float]:
    """Return the false alarms of a t-test over pairs, of our pooling, and of our test between two settings.

    Half the variance of a language's effects is shared by its family. A language's effects as a source and as
    a target are correlated by 0.5.
    """
    count, pooling, outcomes = len(families), pooling_of(families), []
    for _ in range(DRAWS):
        by_family, by_language = rng.multivariate_normal([0, 0], [[0.5, 0.25], [0.25, 0.5]], (2, count))
        effects = (by_family[families] + by_language) * [SOURCE_SD, TARGET_SD]
        deltas = effects[:, :1] + effects[:, 1] + rng.normal(0, PAIR_SD, (count, count))
        cells = {pair_of(*cell): measured(deltas[cell]) for cell in product(range(count), repeat=2)}
        across = {pair: cell for pair, cell in cells.items() if not pair.is_self}
        within = {pair: cell for pair, cell in cells.items() if pair.is_self}
        plain = ttest_1samp(deltas[~np.eye(count, dtype=bool)], 0).pvalue
        tests = plain, pooling.pool(across).estimate.p, pooling.pool(within, minus=across).estimate.p
        outcomes.append(list(map(is_significant, tests)))
    return [percentage(column) for column in zip(*outcomes, strict=True)]


def one_source_false_alarms(targets: int, seed_sd: float, rng: np.random.Generator) -> list[float]:
    """Return the false alarms of a t-test over one source's targets, and of our pooling.

    Each seed's model is better or worse on all targets alike, with a standard deviation of `seed_sd`.
    """
    pooling, outcomes = pooling_of(list(range(targets + 1))), []
    for _ in range(DRAWS):
        scores = rng.normal(0, seed_sd, (2, SEEDS)) + rng.normal(0, 0.5, (targets, 2, SEEDS))
        scores[:, 0] += rng.normal(0, np.hypot(TARGET_SD, PAIR_SD), (targets, 1))
        deltas = scores[:, 0].mean(axis=1) - scores[:, 1].mean(axis=1)
        matrix = {
            pair_of(targets, target): measured(deltas[target], scores[target]) for target in range(targets)
        }
        outcomes.append(
            [is_significant(ttest_1samp(deltas, 0).pvalue), is_significant(pooling.pool(matrix).estimate.p)]
        )
    return [percentage(column) for column in zip(*outcomes, strict=True)]


def rectangle_false_alarms(sources: int, targets: int, rng: np.random.Generator) -> float:
    """Return our false alarms where no source is a target. A lone target has only its test set's error."""
    pooling, outcomes = pooling_of(list(range(sources + targets))), []
    for _ in range(DRAWS):
        by_target = rng.normal(0, TARGET_SD if targets > 1 else OWN_ERROR, targets)
        deltas = (
            rng.normal(0, SOURCE_SD, (sources, 1)) + by_target + rng.normal(0, PAIR_SD, (sources, targets))
        )
        matrix = {
            pair_of(source, sources + target): measured(deltas[source, target])
            for source, target in product(range(sources), range(targets))
        }
        outcomes.append(is_significant(pooling.pool(matrix).estimate.p))
    return percentage(outcomes)


def check_transfer() -> dict[str, bool]:
    rng, ours = np.random.default_rng(7), []
    print(f"{DRAWS:,} synthetic matrices: % of false alarms by t-test over pairs | pooled | between settings")
    designs = {f"{count} languages": list(range(count)) for count in (3, 4, 10, 18)}
    designs["18 languages of 12 families"] = [0, 0, 0, 0, 1, 1, 2, 2, 3, 3, *range(4, 12)]
    for name, families in designs.items():
        rates = matrix_false_alarms(families, rng)
        print(f"| {name} | {' | '.join(f'{rate:.1f}' for rate in rates)} |")
        ours += rates[1:]
    print("One source: % of false alarms by t-test over targets / pooled, with a seed SD of 0, 0.5 and 1.5")
    for targets in (4, 17):
        row = [one_source_false_alarms(targets, seed_sd, rng) for seed_sd in (0, 0.5, 1.5)]
        print(f"| {targets} targets | {' | '.join(f'{plain:.1f} / {pooled:.1f}' for plain, pooled in row)} |")
        ours += [pooled for _, pooled in row]
    for sources, targets in ((3, 15), (15, 3), (10, 1)):
        ours.append(rectangle_false_alarms(sources, targets, rng))
        print(f"| {sources} sources, {targets} other targets | {ours[-1]:.1f} |")
    return {"pooled over sources and targets, at most 6% false alarms": max(ours) <= MOST_FALSE_ALARMS}
