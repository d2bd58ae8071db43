"""Routines that are written out to save a slow import, against the libraries that have them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance
from statsmodels.stats import contingency_tables
from statsmodels.stats.multitest import multipletests

from learnability.eval import Estimate, holm, pool
from learnability.eval.displacement import Displacements
from learnability.eval.stats.inference import LEAST_ERROR, is_significant
from learnability.eval.stats.mcnemar import McNemar

ARCS = st.dictionaries(st.integers(-9, 9), st.integers(1, 50), min_size=1)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm(p_values):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gc.collect", lambda: 0)  # statsmodels would search the whole heap in each call.
        assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@given(st.integers(0, 30), st.integers(0, 30))
def test_mcnemar(only_a, only_b):
    expected = contingency_tables.mcnemar([[0, only_a], [only_b, 0]], only_a + only_b < 25, correction=False)
    assert McNemar(only_a, only_b).p == pytest.approx(expected.pvalue)


@given(ARCS, ARCS)
def test_earth_movers_distance(first, second):
    a, b = (Displacements(*zip(*sorted(arcs.items()), strict=True)) for arcs in (first, second))
    assert a.distance(b) == pytest.approx(wasserstein_distance(a.values, b.values, a.arcs, b.arcs))


def test_exact_values_pool_to_a_t_test_and_their_own_deviation():
    mean, heterogeneity = pool([Estimate(value, LEAST_ERROR, float("inf")) for value in (1, 3, 5)])
    assert (mean.delta, mean.se, mean.df, heterogeneity.tau) == pytest.approx((3, 2 / 3**0.5, 2, 2))


def test_significance_is_strictly_below_the_level():
    assert [is_significant(p) for p in (0.049, 0.05, None)] == [True, False, False]
    assert [is_significant(p, 0.001) for p in (0.0009, 0.001)] == [True, False]
