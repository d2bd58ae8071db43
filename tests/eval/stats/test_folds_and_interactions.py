from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from learnability.data import InputError
from learnability.eval import Evaluation, mean_difference
from learnability.eval.stats.difference import Difference


def outputs(right, lengths):
    """One a row, from the number of right words in each sentence."""
    place = np.concatenate([np.arange(length) for length in lengths])
    marks = place < np.repeat(np.atleast_2d(right), lengths, axis=1)
    return [Evaluation(row, row, np.asarray(lengths)) for row in marks]


def systems(count, seeds, lengths, rng):
    return [outputs(rng.binomial(lengths, 0.7, (seeds, len(lengths))), lengths) for _ in range(count)]


def test_folds_that_disagree_set_the_interval():
    # Folds of 100, 100 and 200 words differ by 0, 40 and 20 points: 3/2 * (25 + 25 + 0) = 75.
    lengths, folds = [5] * 80, [20, 20, 40]
    a, b = outputs(np.repeat([2, 4, 3], folds), lengths), outputs([2] * 80, lengths)
    found = mean_difference(a, b, folds=folds).estimate
    assert (found.delta, found.se**2, found.df) == pytest.approx((20, 75, 2))


def test_equal_folds_that_disagree_give_the_t_test_on_folds():
    gains, lengths = [1, 4, 0, 2, 3], [10] * 100
    found = mean_difference(
        outputs(np.repeat(gains, 20), lengths), outputs([0] * 100, lengths), folds=[20] * 5
    )
    assert found.estimate.p == pytest.approx(stats.ttest_1samp(gains, 0).pvalue)


def test_folds_that_agree_by_luck_leave_the_sentences_interval():
    a, b = outputs([4, 1, 2] * 10, [5] * 30), outputs([2] * 30, [5] * 30)
    assert mean_difference(a, b, folds=[15, 15]).estimate == mean_difference(a, b).estimate


def test_one_fold_is_a_fixed_split():
    a, b = systems(2, 3, [9] * 40, np.random.default_rng(0))
    assert mean_difference(a, b, folds=[40]).estimate == mean_difference(a, b).estimate


def test_seeds_are_simply_averaged_under_cross_validation():
    right, lengths = np.array([4, 2, 3] * 10), [5] * 30
    seeds, mean, b = (
        outputs([right - 1, right + 1], lengths),
        outputs(right, lengths),
        outputs([2] * 30, lengths),
    )
    found, expected = (mean_difference(a, b, folds=[15, 15]).estimate for a in (seeds, mean))
    assert vars(found) == pytest.approx(vars(expected))


@pytest.mark.parametrize(("folds", "left"), [(None, None), ([2, 4, 4], [3, 2]), ([2, 8], None)])
def test_sentences_and_folds_with_no_scored_word_count_for_nothing(folds, left):
    lengths = np.array([0, 0, 9, 0, 7, 8, 0, 6, 9, 0])
    right = np.array([[[0, 0, 9, 0, 7, 8, 0, 1, 2, 0], [0, 0, 8, 0, 7, 6, 0, 1, 1, 0]], [lengths // 2] * 2])
    found = mean_difference(*(outputs(side, lengths) for side in right), folds=folds)
    kept = lengths > 0
    expected = mean_difference(*(outputs(side[:, kept], lengths[kept]) for side in right), folds=left)
    assert found.a == pytest.approx(100 * 50 / 78)
    assert found.estimate == expected.estimate


@pytest.mark.parametrize("folds", [[], [2, 2], [4, -1]])
def test_folds_must_hold_every_sentence_once(folds):
    a = outputs([1, 1, 1], [2, 2, 2])
    with pytest.raises(InputError, match="do not divide the 3"):
        mean_difference(a, a, folds=folds)


def test_outputs_with_no_scored_word_are_refused():
    with pytest.raises(InputError, match="no words"):
        mean_difference(outputs([0], [0]), outputs([0], [0]))


def test_an_average_over_folds_is_that_of_the_outputs():
    lengths, folds = [10] * 60, [10, 20, 30]
    a, b, c, d = (
        outputs(np.repeat(row, folds), lengths) for row in [[9, 5, 7], [4, 4, 4], [8, 2, 3], [1, 3, 2]]
    )
    found = Difference.average([mean_difference(a, b, folds=folds), mean_difference(c, d, folds=folds)])
    assert vars(found.estimate) == pytest.approx(vars(mean_difference(a + c, b + d, folds=folds).estimate))
    assert found.estimate.df == 2


def test_an_interaction_is_the_t_test_on_each_sentences_difference_of_differences():
    lengths = [20] * 300
    a, b, c, d = right = np.random.default_rng(0).binomial(20, [[0.7], [0.6], [0.7], [0.62]], (4, 300))
    sides = [outputs(row, lengths) for row in right]
    found = mean_difference(*sides[:2]).minus(mean_difference(*sides[2:]))
    assert (found.a, found.b) == pytest.approx((5 * np.mean(a - b), 5 * np.mean(c - d)))
    expected = stats.ttest_1samp(5 * (a - b - c + d), 0).confidence_interval()
    assert found.estimate.ci == pytest.approx(tuple(expected), abs=1e-3)


def test_an_interaction_is_the_same_from_either_axis_and_counts_all_four_sides_seeds():
    a, b, c, d = systems(4, 3, [12] * 50, np.random.default_rng(0))
    by_parser = mean_difference(a, b).minus(mean_difference(c, d))
    by_scheme = mean_difference(a, c).minus(mean_difference(b, d))
    assert vars(by_parser.estimate) == pytest.approx(vars(by_scheme.estimate))
    assert len(by_parser.noise) == 4


def test_an_interaction_past_100_points_lies_in_its_interval():
    best, worst = outputs([5] * 9, [5] * 9), outputs([1] * 9, [5] * 9)
    low, high = mean_difference(best, worst).minus(mean_difference(worst, best)).estimate.ci
    assert low < 160 < high


def test_differences_on_other_folds_do_not_combine():
    a, b = systems(2, 1, [9] * 40, np.random.default_rng(0))
    with pytest.raises(InputError, match="same sentences and folds"):
        mean_difference(a, b, folds=[20, 20]).minus(mean_difference(a, b))


def test_seed_variance_cancels_in_an_interaction_only_for_the_same_models():
    lengths = np.full(4, 10)
    a, b = np.array([[9, 8, 7, 9], [6, 5, 7, 4]]), np.full((2, 4), 5)
    first = Difference.between(a, b, lengths)
    # The same seeds' scores, and so the same variance, from errors in other sentences.
    other_models = Difference.between(a[:, ::-1], b, lengths)
    assert first.minus(first).noise == ()
    assert first.minus(replace(other_models, noise=first.noise)).noise == first.noise * 2


def test_folds_that_are_hard_for_both_systems_add_no_variance_to_their_difference():
    a, lengths = np.array([[9, 9, 3, 3]]), np.full(4, 10)
    difference = Difference.between(a, a - 1, lengths, folds=[2, 2])
    assert difference.estimate.delta == pytest.approx(10)
    assert difference.residuals == pytest.approx([0] * 4)
