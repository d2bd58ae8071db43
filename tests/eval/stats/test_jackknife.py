import numpy as np
import pytest
from scipy import stats

from learnability.eval.stats.inference import jackknife


def test_the_jackknife_of_a_mean_is_the_t_test():
    sample = np.array([0.3, 1.9, 1.1, 2.4, -0.2, 0.8])
    found = jackknife(np.array([sample.mean(), *(np.delete(sample, i).mean() for i in range(6))]))
    assert found.ci == pytest.approx(tuple(stats.ttest_1samp(sample, 0).confidence_interval()))


def test_there_is_none_without_two_groups_or_with_an_undefined_value():
    assert jackknife(np.array([1.0, 1.0])) is jackknife(np.array([1, 1, np.nan, 2])) is None
    assert jackknife(np.zeros(5)).p == 1
