import numpy as np
import pytest
from scipy.stats import ttest_rel

from learnability.data import InputError
from learnability.eval import Evaluation, mean_difference


def test_where_seeds_are_all_the_noise_the_error_is_that_of_the_paired_t_test():
    """Every sentence is alike, and a seed's luck is mostly shared by the two sides."""
    right = {"a": [50, 70, 60, 90, 80], "b": [47, 69, 55, 88, 76]}
    a, b = (
        [Evaluation.from_marks(("2" * count).ljust(100, "0") * 400, np.full(400, 100)) for count in counts]
        for counts in right.values()
    )
    paired, apart = (mean_difference(a, b, paired=paired).estimate for paired in (True, False))
    assert paired.delta / paired.se == pytest.approx(ttest_rel(*right.values()).statistic, rel=1e-3)
    assert paired.p < 0.05 < apart.p
    with pytest.raises(InputError, match="5 outputs cannot be paired with 4"):
        mean_difference(a, b[1:], paired=True)
