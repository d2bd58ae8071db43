"""Intervals that cluster sentences by document."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from calibration_synthetic import document_false_alarms
from learnability.data import Sentence
from learnability.eval import Evaluation, compare, evaluate, mean_difference


def outputs(errors, sizes):
    """A perfect output, and one that has so many errors in every sentence of each document."""
    documents = np.repeat(np.arange(len(errors)), sizes)
    right = np.concatenate([np.arange(10) >= errors[document] for document in documents])
    lengths, perfect = np.full(len(documents), 10), np.ones_like(right)
    return [Evaluation(marks, marks, lengths, documents=documents) for marks in (perfect, right)]


def test_equal_documents_give_the_t_test_over_documents():
    errors = [0, 4, 1, 0, 3]
    estimate = mean_difference(*outputs(errors, 20)).estimate
    assert estimate.ci == pytest.approx(stats.ttest_1samp(10 * np.array(errors), 0).confidence_interval())


def test_unequal_documents_give_the_jackknife():
    errors, sizes = np.array([0, 4, 1, 0, 3, 2, 5]), np.array([10, 20, 30, 10, 20, 30, 20])
    estimate = mean_difference(*outputs(errors, sizes)).estimate
    left_out = 10 * (errors @ sizes - errors * sizes) / (sizes.sum() - sizes)
    assert estimate.se**2 == pytest.approx(6 / 7 * ((left_out - estimate.delta) ** 2).sum())
    assert estimate.df == pytest.approx(sizes.sum() ** 2 / (sizes @ sizes) - 1)


@pytest.mark.parametrize(
    ("errors", "sizes"),
    [([0, 4, 1, 3], 20), ([0, 4, 1, 0, 3, 2], [200, 5, 5, 5, 5, 5]), ([0, 4, 1, 0, 3, 2], 1)],
    ids=["four", "one holds most", "one sentence each"],
)
def test_without_enough_documents_the_test_is_over_sentences(errors, sizes):
    assert mean_difference(*outputs(errors, sizes)).documents is None


def test_documents_that_agree_by_chance_do_not_narrow_the_interval():
    first, second = outputs([0, 4] * 50, 1)
    alike = replace(first, documents=np.arange(100) // 10)
    assert mean_difference(alike, second).estimate == mean_difference(first, second).estimate


def test_a_document_effect_gives_no_more_false_alarms():
    by_sentence, by_document = document_false_alarms(20, 5, 300, np.random.default_rng(0))
    assert by_document < 8 and by_sentence > 25


@pytest.mark.parametrize("punct", [None, "drop"])
def test_eval_and_compare_read_the_documents_of_the_gold_file(punct):
    word = Sentence.of("ab", [0, 1], ["root", "obj"], upos=["VERB", "NOUN"])
    mark = Sentence.of("*", [0], ["root"], upos=["PUNCT"])
    gold, parsed = [], []
    for document in range(6):
        opening = replace(mark, extras=((0, "# newdoc"),))
        gold += [opening, *[word] * 20]
        parsed += [mark, *[word.with_arcs([0, 1], ["root", "x"]) if document < 2 else word] * 20]
    assert (
        np.unique(evaluate(gold, parsed, punct=punct).documents, return_counts=True)[1].tolist()
        == [20 if punct else 21] * 6
    )
    assert 0.1 < compare(gold, gold, gold, parsed, punct=punct).las.p < 0.2
