import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects

from learnability.eval import pool
from learnability.eval.stats.inference import Estimate
from learnability.eval.stats.pooling import Heterogeneity, mean_estimate, prediction_interval


def treebanks(rng, count, tau):
    errors = rng.uniform(0.15, 1.5, count)
    return [Estimate(rng.normal(1, np.hypot(tau, se)), se, 100) for se in errors]


@pytest.mark.parametrize("count", [2, 3, 8, 21])
@pytest.mark.parametrize("tau", [0, 0.3, 2])
def test_the_mean_is_plain_and_the_heterogeneity_agrees_with_statsmodels(count, tau):
    estimates = treebanks(np.random.default_rng(count), count, tau)
    deltas = np.array([estimate.delta for estimate in estimates])
    variances = (np.ptp([estimate.ci for estimate in estimates], axis=1) / (2 * stats.norm.ppf(0.975))) ** 2
    # At its default tolerance: asked for more, statsmodels can overshoot by rounding and give τ² = 0.
    expected = combine_effects(deltas, variances, method_re="pm", use_t=True)
    mean, spread = pool(estimates)
    assert mean.delta == pytest.approx(deltas.mean())
    assert spread.tau**2 == pytest.approx(expected.tau2, abs=1e-5)
    assert spread.q == pytest.approx(expected.q)
    assert spread.p == pytest.approx(expected.test_homogeneity().pvalue)
    assert spread.i_squared == pytest.approx(100 * max(expected.i2, 0))
    error = max(stats.sem(deltas), np.sqrt(variances.sum()) / count)
    assert mean.ci == pytest.approx(stats.t.interval(0.95, count - 1, deltas.mean(), error))


def test_weights_give_the_weighted_mean_and_fewer_degrees_of_freedom():
    estimates = [Estimate(delta, 1, np.inf) for delta in (0, 6, 12, 12)]
    mean, _ = pool(estimates, [3, 1, 1, 1])
    # The spread is 29, of which the errors explain 2/3. The squared shares sum to 1/3.
    between = (29 - 2 / 3) / (2 / 3)
    assert (mean.delta, mean.se**2, mean.df) == pytest.approx((5, (1 + between) / 3, 2))
    for weights in ([1, 1, 1], [1, 1, 1, 0]):
        with pytest.raises(ValueError, match="one weight above zero"):
            pool(estimates, weights)


def test_related_treebanks_are_averaged_with_only_their_own_errors():
    mean = mean_estimate([Estimate(1, 3, np.inf), Estimate(5, 4, np.inf)], [1, 3])
    assert (mean.delta, mean.se) == pytest.approx((4, np.hypot(3 / 4, 3)))


@pytest.mark.parametrize("count", [2, 3, 5, 15])
def test_intervals_hold_with_few_treebanks(count):
    rng = np.random.default_rng(0)
    intervals = [pool(treebanks(rng, count, tau=1))[0].ci for _ in range(600)]
    assert np.mean([low <= 1 <= high for low, high in intervals]) >= 0.93


def test_equal_errors_and_real_spread_give_the_t_test_on_treebanks():
    deltas = [-2.0, 0.5, 1.0, 3.0, 4.5]
    mean, _ = pool([Estimate(delta, 0.2, 100) for delta in deltas])
    assert mean.p == pytest.approx(stats.ttest_1samp(deltas, 0).pvalue)


def test_two_treebanks_that_agree_exactly_are_not_certain():
    assert pool([Estimate(1, 1, 100)] * 2)[0].p > 0.3


def test_one_treebank_stands_as_it_is():
    assert pool([Estimate(1, 0.5, 7)]) == (Estimate(1, 0.5, 7), None)


def test_the_prediction_interval_adds_the_spread_to_the_error_and_needs_three_treebanks():
    mean, spread = Estimate(1, 0.3, 11), Heterogeneity(0.4, 50, 22, 0.02)
    assert prediction_interval(mean, spread, 12) == pytest.approx((1 - 2.228 / 2, 1 + 2.228 / 2), abs=1e-3)
    assert prediction_interval(mean, spread, 2) is prediction_interval(mean, None, 1) is None


@pytest.mark.parametrize(("count", "documented"), [(5, 0.93), (21, 0.95)])
def test_the_prediction_interval_holds_a_further_treebank_as_often_as_the_manual_says(count, documented):
    rng = np.random.default_rng(0)
    intervals = [prediction_interval(*pool(treebanks(rng, count, tau=2)), count) for _ in range(400)]
    assert np.diff(stats.norm.cdf(intervals, 1, 2)).mean() == pytest.approx(documented, abs=0.01)
