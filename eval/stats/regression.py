"""Multiple regression of an outcome on correlated predictors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import zscore
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tools import add_constant

from .inference import ALPHA

EXTRA_POINTS = 5
"""How many more data points than predictors a regression needs: five predictors take ten treebanks."""


@dataclass(frozen=True)
class Term:
    """One predictor's coefficient in a regression, with its 95% interval and p-value."""

    name: str
    beta: float
    """The change in the outcome for a change of one in the predictor, both in standard deviations."""
    ci: tuple[float, float]
    p: float
    vif: float
    """The variance inflation factor, which measures collinearity with the other predictors."""


@dataclass(frozen=True)
class Regression:
    """A fitted least-squares regression."""

    terms: tuple[Term, ...]
    """One term for each predictor that is not constant, in the order given."""
    points: int
    r_squared: float
    adjusted_r_squared: float
    p: float
    """The p-value of the F test that all coefficients are zero."""


def regress(outcome: Sequence[float], predictors: Mapping[str, Sequence[float]]) -> Regression | None:
    """Fit ordinary least squares on standardised values.

    Return None if there are too few points, if the outcome or every predictor is constant, or if the
    predictors are perfectly collinear.
    """
    if len(outcome) < len(predictors) + EXTRA_POINTS:
        return None
    varying = {name: values for name, values in predictors.items() if _varies(values)}
    if not varying or not _varies(outcome):
        return None
    design_matrix = np.asarray(add_constant(zscore(np.column_stack(list(varying.values())))))
    if np.linalg.matrix_rank(design_matrix, tol=1e-8) < design_matrix.shape[1]:
        return None
    fit = OLS(zscore(outcome), design_matrix).fit()
    terms = tuple(
        Term(
            name,
            float(fit.params[column]),
            tuple(fit.conf_int(ALPHA)[column].tolist()),
            float(fit.pvalues[column]),
            float(variance_inflation_factor(design_matrix, column)),
        )
        for column, name in enumerate(varying, 1)
    )
    return Regression(terms, len(outcome), float(fit.rsquared), float(fit.rsquared_adj), float(fit.f_pvalue))


def _varies(values: Sequence[float]) -> bool:
    """Return whether the values differ by more than floating-point error."""
    return bool(np.ptp(values) > 1e-10)
