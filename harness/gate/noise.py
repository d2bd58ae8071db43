"""Whether a score has moved by more than the luck of seeds, for `--tolerance auto`."""

from collections.abc import Sequence
from statistics import fmean, variance

from scipy.special import stdtrit

from ...eval.stats.inference import ALPHA, POWER, Estimate

USUAL_SEEDS = 5


def change(before: Sequence[float], after: Sequence[float], words: int) -> Estimate:
    """By Welch's test over the seeds' scores. Both sides share the test set, so its luck is no noise here.

    Two words' worth of error is added, or a parser with no randomness would fail by losing one word.
    """
    parts = [(variance(side) / len(side), len(side) - 1) for side in (before, after) if len(side) > 1]
    parts.append((2 * (100 / words) ** 2, words))
    total = sum(part for part, _ in parts)
    df = total**2 / sum(part**2 / own for part, own in parts)
    return Estimate(fmean(after) - fmean(before), total**0.5, df)


def detectable(estimate: Estimate, tests: int) -> float:
    """The smallest drop that is caught four times in five, even if it is the only one among so many tests."""
    return float(stdtrit(estimate.df, 1 - ALPHA / tests / 2) + stdtrit(estimate.df, POWER)) * estimate.se
