from math import sqrt

import numpy as np
import pytest

from learnability.eval import profile_measures
from learnability.eval.paradigms.profile import Measures, feature_difference


def test_a_contrast_worked_on_paper():
    found = feature_difference(np.array([2.0, 4, 6, 8, 5]), np.array([1.0, 6, 9, 12, 5]))
    # One pair ties. The others have ranks +1, −2, −3, −4, so W is 1, with mean 5 and variance 7.5.
    assert (found.differing, found.significant) == (4, False)
    assert found.higher == (1, 3)
    assert found.r == pytest.approx(4 / sqrt(7.5) / sqrt(4))
    assert found.sides[0] == pytest.approx((5, sqrt(5), sqrt(5) / 5))
    assert found.percent_difference == pytest.approx(100 * 1.6 / 5)


def test_the_test_is_paired():
    values = np.arange(100.0)
    assert feature_difference(values, values + 0.1).r == pytest.approx(1)
    assert feature_difference(values, values[::-1] + 0.1).r < 0.05


def test_what_is_undefined_is_none():
    found = feature_difference(np.zeros(3), np.zeros(3))
    assert (found.sides[0].cv, found.percent_difference, found.r, found.p) == (None,) * 4
    single = profile_measures(Measures(np.array([3]), np.ones((1, 2, 4))))
    assert single.sets["min"].contrasts["avg-len"].sides[0] == (1, None, None)
    assert single.training_shift["max"]["avg-len"] == (None, None)


def test_tenths_and_training_sets():
    lengths = np.random.default_rng(0).permutation(np.arange(1, 21))
    found = profile_measures(Measures(lengths, lengths[:, None, None] * np.ones((20, 2, 4))))
    assert [(s.sentences, s.words) for s in found.sets.values()] == [(20, 10.5), (2, 1.5), (2, 19.5)]
    assert found.training_shift["min"]["max-len"] == pytest.approx((100 / 11.5,) * 2)
    assert found.training_shift["max"]["max-len"] == pytest.approx((-100 / 9.5,) * 2)
