import numpy as np
import pytest
from scipy import stats

from learnability.eval.stats.correlations import spearman_and_partial


def test_agrees_with_scipy_and_the_textbook_formula_ties_included():
    z, u, v = np.random.default_rng(0).integers(0, 6, (3, 60))
    x, y = z + u, 2 * z + u + v
    rho = stats.spearmanr(np.column_stack([x, y, z])).statistic
    partial = (rho[0, 1] - rho[0, 2] * rho[1, 2]) / np.sqrt((1 - rho[0, 2] ** 2) * (1 - rho[1, 2] ** 2))
    found = spearman_and_partial(np.column_stack([x, -x]), np.column_stack([y, y]), z)
    assert found == pytest.approx(np.outer([rho[0, 1], partial], [1, -1]))


def test_what_never_varies_or_is_all_control_has_no_correlation():
    z, y = np.arange(5), np.array([[1, 3, 2, 5, 4]] * 2).T
    found = spearman_and_partial(np.column_stack([np.ones(5), z**2]), y, z)
    np.testing.assert_allclose(found, [[np.nan, 0.8], [np.nan, np.nan]])
    assert spearman_and_partial(z[:, None], y[:, :1], np.ones(5)) == pytest.approx(np.full((2, 1), 0.8))
    assert np.isnan(spearman_and_partial(y[:1], y[:1], z[:1])).all()
