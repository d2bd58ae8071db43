import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.eval.paradigms.probing import (
    PROBES,
    ProbeSplit,
    deal_groups,
    fit_probe,
    make_splits,
    replicate_scores,
)
from learnability.eval.paradigms.profile import Measures
from learnability.eval.stats.inference import jackknife
from parallel_support import require_probe_extra

SPLIT = ProbeSplit(np.arange(300), np.arange(300, 400))


@pytest.fixture
def data():
    """Targets: one linear in the vectors, one noise, and one constant."""
    require_probe_extra()
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(400, 20))
    return vectors, np.column_stack([vectors @ rng.normal(size=20) + 50, rng.normal(size=400), np.ones(400)])


@given(st.lists(st.integers(0, 29), max_size=60), st.integers(0, 9))
def test_no_sentence_is_in_both_training_and_test(repeats, seed):
    numbers = np.array([*range(30), *repeats])
    measures = Measures(numbers // 4, np.zeros((len(numbers), 2, 4)))
    splits = make_splits(list(map(str, numbers)), measures, seed)
    assert sorted(np.concatenate([split.test for split in splits["all"]])) == list(range(len(numbers)))
    assert [len(group) for group in splits.values()] == [5, 1, 1]
    for train, test in [split for group in splits.values() for split in group]:
        assert len(test)
        assert set(numbers[train]) == set(range(30)) - set(numbers[test])
    texts = list(map(str, numbers))
    for (_, test), groups in zip(splits["all"], deal_groups(texts, splits["all"], seed), strict=True):
        assert len(set(zip(numbers[test], groups, strict=True))) == len(set(numbers[test]))
    assert measures.lengths[splits["min"][0].test].max() <= measures.lengths[splits["min"][0].train].min()
    assert measures.lengths[splits["max"][0].test].min() >= measures.lengths[splits["max"][0].train].max()


@pytest.mark.extra
@pytest.mark.parametrize("probe", PROBES)
def test_a_probe_finds_signal_only_where_there_is_some_at_any_scale(data, probe):
    vectors, targets = data

    def rho(inputs):
        predictions = fit_probe(inputs, targets, SPLIT, probe, True, 1).predictions
        return replicate_scores(predictions, targets[300:], np.ones(100), np.zeros(100, int))[0, 0]

    signal, noise, constant = rho(vectors)
    assert (signal > 0.99, abs(noise) < 0.25, np.isnan(constant)) == (True, True, True)
    assert rho(vectors / 1000 + 7)[0] == pytest.approx(signal, abs=1e-3)


@pytest.mark.extra
@pytest.mark.filterwarnings("ignore:Liblinear failed")
def test_unscaled_is_plain_linear_svr(data):
    from sklearn.svm import LinearSVR

    vectors, noise = data[0] * 10, data[1][:, 1]
    model = LinearSVR(random_state=3).fit(vectors[:300], noise[:300])
    fit = fit_probe(vectors, noise[:, None], SPLIT, "svr", False, 3)
    assert fit.predictions[:, 0] == pytest.approx(model.predict(vectors[300:]))
    assert fit.unconverged == 1


@pytest.mark.parametrize("copies", [1, 3])
def test_intervals_cover_the_true_rho_and_the_true_gap_though_sentences_repeat(copies):
    """A column is a fresh draw. For normal values that correlate at r, Spearman's ρ is 6/π arcsin(r/2)."""
    gold, shared, own = np.random.default_rng(0).normal(size=(3, 150, 500)).repeat(copies, axis=1)
    texts = [str(number // copies) for number in range(len(gold))]
    [groups] = deal_groups(texts, [ProbeSplit(np.arange(0), np.arange(len(gold)))], 1)
    good, poor = (
        replicate_scores(guess, gold, np.ones(len(gold)), groups)[:, 0].T
        for guess in (gold + shared, gold + shared + own)
    )
    truths = 6 / np.pi * np.arcsin(np.array([2, 3]) ** -0.5 / 2)
    for replicates, truth in (good, truths[0]), (good - poor, truths[0] - truths[1]):
        low, high = np.transpose([jackknife(draw).ci for draw in replicates])
        assert 0.93 <= np.mean((low <= truth) & (truth <= high)) <= 0.975
