"""The significance test behind `harness check --tolerance auto`.

It tests whether a parser's score differs from the baseline's (a stored earlier run's) by more than training
seeds explain.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance

from scipy.special import nctdtrinc, stdtrit

from ...eval.stats.inference import ALPHA, POWER, Estimate

FEWEST_SEEDS = 3
"""The fewest seeds whose sample variance is reliable enough to test a change against."""


def estimate_change(before: Sequence[float], after: Sequence[float], words: int) -> Estimate:
    """Estimate mean(after) - mean(before), with a standard error from the baseline's variance across seeds.

    If only the seeds differ, both sides have the same variance, so the estimate follows Student's t with
    len(before) - 1 degrees of freedom. The variance of `after` is not used: a broken parser's seeds can
    disagree so much that it would hide any drop.

    A baseline with fewer than three scores is given at least the binomial variance of its score. That is
    an upper bound on the variance across seeds if a new seed affects each word independently.

    Args:
        before: The baseline's score under each seed, in percent.
        after: The new score under each seed.
        words: The size of the baseline's test set.
    """
    baseline_mean = fmean(before)
    seed_variance = variance(before) if len(before) > 1 else 0
    degrees_of_freedom = len(before) - 1
    if len(before) < FEWEST_SEEDS:
        binomial_variance = baseline_mean * (100 - baseline_mean) / words
        seed_variance = max(seed_variance, binomial_variance)
        degrees_of_freedom = words
    standard_error = sqrt(seed_variance * (1 / len(before) + 1 / len(after)))
    # Allow for one word on each side, or a deterministic parser would fail by losing a single word.
    least_error = sqrt(2) * 100 / words
    return Estimate(fmean(after) - baseline_mean, max(standard_error, least_error), degrees_of_freedom)


def detectable(estimate: Estimate, tests: int) -> float:
    """Return the smallest drop that is significant four times in five, if no other score has changed.

    Args:
        estimate: The change in one score.
        tests: The number of scores that Holm's correction covers.
    """
    critical_t = stdtrit(estimate.df, 1 - ALPHA / tests / 2)
    noncentrality = nctdtrinc(estimate.df, 1 - POWER, critical_t)
    return min(float(noncentrality) * estimate.se, 100.0)
