import gc
import sys

import pytest
from scipy import stats

from learnability.eval import holm
from learnability.eval.stats.inference import Estimate


def test_holm_multiplies_by_the_tests_that_remain_and_never_falls():
    # In rising order: 5 * 0.005, 4 * 0.01, then 3 * 0.012 raised to the one before, 2 * 0.6 cut to 1, and 1.
    assert holm([0.6, 0.012, 0.005, 0.7, 0.01]) == pytest.approx([1, 0.04, 0.025, 1, 0.04])
    assert holm([0.02, 0.02]) == [0.04, 0.04]
    assert (holm([0.3]), holm([])) == ([0.3], [])


def test_an_estimate_agrees_with_scipys_t_test():
    sample = [0.3, 1.9, 1.1, 2.4, -0.2, 0.8]
    expected = stats.ttest_1samp(sample, 0)
    estimate = Estimate(stats.tmean(sample), stats.sem(sample), 5)
    assert estimate.p == pytest.approx(expected.pvalue)
    assert estimate.ci == pytest.approx(tuple(expected.confidence_interval()))


@pytest.mark.parametrize("df", [4, 30, 1000])
def test_the_detectable_difference_has_the_stated_power(df):
    shift = Estimate(0, 1, df).detectable
    assert stats.nct.sf(stats.t.ppf(0.975, df), df, shift) == pytest.approx(0.8, abs=0.01)


def test_holm_leaves_the_heap_frozen_or_not_as_it_was():
    gc.unfreeze()  # The test session has frozen it.
    holm([0.1])
    assert gc.get_freeze_count() == 0 or sys.version_info >= (3, 12)  # From 3.12, Python freezes some itself.
    gc.freeze()
    holm([0.1])
    assert gc.get_freeze_count() > 10_000
