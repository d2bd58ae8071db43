"""Pooling over sources and targets, on made-up differences with known answers."""

from itertools import permutations, product
from math import hypot, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from learnability.eval import Estimate, pool
from learnability.harness.analysis.contrasts import Measured
from learnability.harness.analysis.transfer_pooling import MatrixPooling
from learnability.harness.study.treebank_pairs import TreebankPair

NAMES = "ABCDEF"
APART = MatrixPooling({name: name for name in NAMES}, {name: name for name in NAMES})


def cell(delta, se=0.001, seed_scores=((), ()), **difference):
    fields = {"estimate": Estimate(delta, se, 1e9), "folds": ()} | difference
    return Measured(SimpleNamespace(**fields), True, "", False, False, seed_scores)


def pair(source, target):
    return TreebankPair("+".join(source), tuple(source), target)


def random_matrix(pairs, seed=0):
    rng = np.random.default_rng(seed)
    return {pair(*names): cell(rng.normal(1, 2)) for names in pairs}


def mean_without(matrix, left_out=""):
    kept = (key for key in matrix if not {*key.sources, key.treebank} & set(left_out))
    return np.mean([matrix[key].difference.estimate.delta for key in kept])


def jackknife_error(replicates):
    return sqrt((len(replicates) - 1) * np.var(replicates))


def test_a_full_matrix_leaves_out_each_languages_row_and_column():
    matrix = random_matrix(permutations("ABCDE", 2))
    estimate, covers = APART.pool(matrix)
    error = jackknife_error([mean_without(matrix, name) for name in "ABCDE"])
    assert (estimate.delta, estimate.se, estimate.df) == pytest.approx((mean_without(matrix), error, 4))
    assert covers == ["sources", "targets"]


def test_the_test_between_settings_leaves_a_language_out_of_both():
    within, across = (
        random_matrix(zip("ABCD", "ABCD", strict=True), 1),
        random_matrix(permutations("ABCD", 2)),
    )
    estimate, _ = APART.pool(within, minus=across)
    whole, *replicates = (mean_without(within, name) - mean_without(across, name) for name in ["", *"ABCD"])
    assert (estimate.delta, estimate.se, estimate.df) == pytest.approx(
        (whole, jackknife_error(replicates), 3)
    )


def test_a_family_counts_once_and_is_left_out_whole():
    pooling = MatrixPooling({"A": "x", "B": "x", "C": "y", "D": "z", "E": "w"}, APART.languages)
    matrix = {
        pair(source, target): cell(8.0 * (target == "C")) for source, target in permutations("ABCDE", 2)
    }
    weights = pooling.weights(matrix)
    assert weights[pair("A", "C")] == pytest.approx(1 / 4 / 3 / 2) and weights[
        pair("D", "C")
    ] == pytest.approx(1 / 4 / 3)
    estimate, _ = pooling.pool(matrix)
    assert (estimate.delta, estimate.df) == pytest.approx((2, 3))


@pytest.mark.parametrize(("languages", "df"), [("xxyz", 2), ("xxxx", 3)])
def test_one_family_is_pooled_by_language_or_else_by_treebank(languages, df):
    pooling = MatrixPooling(dict.fromkeys("ABCD", "family"), dict(zip("ABCD", languages, strict=True)))
    assert pooling.pool(random_matrix(permutations("ABCD", 2))).estimate.df == df


def test_pairs_that_agree_by_chance_keep_their_own_error():
    estimate, _ = APART.pool({pair(*names): cell(1.0, se=3.0) for names in permutations("ABC", 2)})
    assert estimate.se == pytest.approx(3 / sqrt(6))


def test_the_fewer_of_sources_and_targets_give_the_degrees_of_freedom():
    assert APART.pool(random_matrix(product("ABCD", "EF"))).estimate.df == 1


def test_one_pair_keeps_its_own_estimate():
    matrix = {pair("A", "B"): cell(1.5, se=0.4, seed_scores=([1, 2, 3], [3, 1, 1]))}
    assert APART.pool(matrix) == (Estimate(1.5, 0.4, 1e9), [])


def test_one_target_adds_its_test_sets_error_to_the_spread_of_the_sources():
    estimate, covers = APART.pool(
        {pair(source, "F"): cell(delta, se=2.0) for source, delta in zip("ABC", (0, 3, 6), strict=True)}
    )
    assert (estimate.delta, estimate.se, estimate.df, covers) == (
        3,
        pytest.approx(hypot(sqrt(3), 2)),
        2,
        ["sources"],
    )


def test_each_target_with_a_model_of_its_own_is_pooled_as_without_transfer():
    matrix = {
        pair([other for other in "ABCD" if other != name], name): cell(float(n))
        for n, name in enumerate("ABCD")
    }
    expected, _ = pool([part.difference.estimate for part in matrix.values()])
    assert APART.pool(matrix) == (expected, ["targets"])


def test_one_sources_seeds_add_what_its_targets_share():
    def pooled(seed_scores):
        deltas = dict(zip("BCDE", (1, 1.2, 0.8, 1), strict=True))
        return APART.pool(
            {pair("A", name): cell(deltas[name], seed_scores=(seed_scores[name], [0])) for name in deltas}
        ).estimate

    steady = pooled(dict.fromkeys("BCDE", (0, 0, 0)))
    shared = pooled(dict.fromkeys("BCDE", (-3, 0, 3)))
    opposed = pooled({"B": (-3, 0, 3), "C": (3, 0, -3), "D": (-3, 0, 3), "E": (3, 0, -3)})
    # The mean of three seeds has a variance of 3, of which a quarter is not covariance between targets.
    assert shared.se**2 == pytest.approx(steady.se**2 + 3 * 3 / 4) and 2 < shared.df < 2.1
    assert opposed == steady and steady.p < 0.01 < 0.3 < shared.p


def test_one_sources_folds_add_what_its_targets_share():
    by_fold = {"folds": (2, 1, 1), "residuals": np.array([0.5, 0.5, 1.0, -2.0])}
    plain, _ = APART.pool({pair("A", name): cell(delta) for name, delta in (("B", 1), ("C", 2))})
    shared, _ = APART.pool({pair("A", name): cell(delta, **by_fold) for name, delta in (("B", 1), ("C", 2))})
    assert shared.se**2 == pytest.approx(plain.se**2 + 9 / 2)


def test_shared_trainings_and_targets_give_satterthwaites_degrees_of_freedom():
    def pooled(seeds):
        matrix = {
            pair("A", name): cell(delta, seed_scores=(seeds, [0]))
            for name, delta in zip("BCDEF", range(5), strict=True)
        }
        return APART.pool(matrix).estimate

    steady, shared = pooled((0, 0, 0)), pooled((-3, 0, 3))
    between_targets = shared.se**2 - steady.se**2
    assert shared.df == pytest.approx(shared.se**4 / (steady.se**4 / steady.df + between_targets**2 / 2))
