from math import sqrt

import numpy as np
import pytest
from scipy import stats

from learnability.harness.gate.noise import detectable, estimate_change

BEFORE = [62.0, 64.5, 63.0, 61.5, 64.0]


@pytest.mark.parametrize("before", [BEFORE, BEFORE[:3]])
@pytest.mark.parametrize("after", [[60.0, 61.0, 59.5, 62.0, 60.5], [3.0, 3.0, 62.0], [65.0]])
def test_the_change_is_a_t_test_on_the_baselines_variance(before, after):
    # With one new score the pooled variance is the baseline's. Rescaling gives the test for several.
    one_score = stats.ttest_ind([np.mean(after)], before)
    t = one_score.statistic * sqrt((1 / len(before) + 1) / (1 / len(before) + 1 / len(after)))
    estimate = estimate_change(before, after, words=10_000)
    assert estimate.delta == pytest.approx(np.mean(after) - np.mean(before))
    assert estimate.delta / estimate.se == pytest.approx(t)
    assert estimate.p == pytest.approx(2 * stats.t.sf(abs(t), one_score.df))


def test_the_statistic_is_students_where_the_variances_agree():
    after = [score - 2 for score in BEFORE]
    estimate = estimate_change(BEFORE, after, 10_000)
    assert estimate.delta / estimate.se == pytest.approx(stats.ttest_ind(after, BEFORE).statistic)


def test_a_deterministic_parser_is_allowed_one_word_on_each_side():
    estimate = estimate_change([80.0] * 5, [79.5] * 5, words=200)
    assert (estimate.se, estimate.df) == (pytest.approx(sqrt(2) * 0.5), 4)


@pytest.mark.parametrize(
    ("before", "variance"),
    [([80.0], 1e4 * stats.bernoulli.var(0.8) / 400), ([79.9, 80.1], 4), ([76.0, 84.0], 32)],
)
def test_one_or_two_scores_get_at_least_the_binomial_variance(before, variance):
    estimate = estimate_change(before, [70.0], words=400)
    assert (estimate.se, estimate.df) == (pytest.approx(sqrt(variance * (1 / len(before) + 1))), 400)


@pytest.mark.parametrize("tests", [1, 3, 12])
@pytest.mark.parametrize("seeds", [3, 5])
def test_the_detectable_drop_is_caught_four_times_in_five(seeds, tests):
    before = BEFORE[:seeds]
    drop = detectable(estimate_change(before, before, 10_000), tests)
    critical_t = stats.t.isf(0.05 / tests / 2, seeds - 1)
    noncentrality = drop / (sqrt(2) * stats.sem(before))
    assert stats.nct.sf(critical_t, seeds - 1, noncentrality) == pytest.approx(0.8)


def test_the_detectable_drop_is_at_most_100_points():
    assert detectable(estimate_change([0, 50, 100], [50], 100), 3) == 100
