"""Intervals and paired tests of F1, whose denominator varies with the sample of sentences too."""

import numpy as np
import pytest

from learnability.eval import Difference, compare, evaluate, mean_difference
from learnability.eval.comparison import ScoredOutput
from tokenised import conllu


def test_the_standard_error_is_the_jackknifes():
    rng = np.random.default_rng(1)
    lengths = rng.integers(3, 30, 400)
    predicted = lengths + rng.poisson(8, (2, 400)) * (rng.random((2, 400)) < [[0.1], [0.6]])
    correct = rng.binomial(lengths, 0.8, (2, 400))
    sizes = lengths + predicted
    left_out = 200 * (correct.sum(1, keepdims=True) - correct) / (sizes.sum(1, keepdims=True) - sizes)
    difference = Difference.between(
        correct[:1], correct[1:], lengths, predicted=(predicted[:1], predicted[1:])
    )
    assert [difference.a, difference.b] == (200 * correct.sum(1) / sizes.sum(1)).tolist()
    assert difference.estimate.se == pytest.approx(np.sqrt(399 * np.var(left_out[0] - left_out[1])), rel=0.01)


def test_equal_f1_from_unequal_precision_and_recall_is_no_difference():
    """One system has a recall of 72 and gold's words. The other has 81, but a quarter more words."""
    rng = np.random.default_rng(2)
    false_alarms = 0
    for _ in range(600):
        lengths = rng.integers(3, 30, 100)
        predicted = np.array([lengths]), np.array([lengths + lengths * (rng.random(100) < 0.25)])
        a, b = (rng.binomial(lengths, recall, (1, 100)) for recall in (0.72, 0.81))
        false_alarms += Difference.between(a, b, lengths, predicted=predicted).estimate.p < 0.05
    assert 0.03 <= false_alarms / 600 <= 0.07


GOLD = conllu(" | ".join(["ab/0/root c/1/obj"] * 20))
SPLIT = conllu(" | ".join(["a/0/root b/1/dep c/1/obj"] * 10)) + GOLD[10:]


def test_a_mean_over_seeds_is_the_mean_of_their_f1():
    split, right = evaluate(GOLD, SPLIT), evaluate(GOLD, GOLD)
    difference = mean_difference([split, right], [right, right])
    assert (split.las, difference.a) == pytest.approx((4000 / 90, (4000 / 90 + 100) / 2))
    low, high = ScoredOutput.of(split).las_ci
    assert (low + high) / 2 == pytest.approx(split.las)


def test_mcnemars_test_is_left_out_for_f1():
    for outputs in ((SPLIT, GOLD), (GOLD, SPLIT)):
        test = compare(GOLD, outputs[0], GOLD, outputs[1]).las
        assert (test.mcnemar_p, test.chi_squared, test.only_a + test.only_b) == (None, None, 20)
        assert abs(test.delta) == pytest.approx(100 - 4000 / 90) and test.p < 0.001
