from functools import cache
from itertools import product

import networkx
import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnability.data.trees import is_tree
from learnability.parsers.fast.spanning_tree import best_tree


@numba.njit
def fill(scores, heads):
    best_tree(scores, heads)


def score_of_decoded(scores):
    fill(scores, heads := np.full(len(scores), -1, np.int32))
    assert is_tree(heads[1:].tolist())
    return scores[np.arange(1, len(scores)), heads[1:]].sum()


def random_scores(seed, words, spread):
    return np.random.default_rng(seed).integers(-spread, spread + 1, (words + 1, words + 1), np.int32)


@cache
def every_tree(words):
    return np.array(list(filter(is_tree, product(range(words + 1), repeat=words))))


@settings(max_examples=500)
@given(st.integers(0, 10**6), st.integers(1, 5), st.sampled_from([0, 1, 3, 1000]), st.sampled_from([0, 5000]))
def test_it_equals_brute_force_with_ties_and_a_tempting_root(seed, words, spread, root_bonus):
    scores = random_scores(seed, words, spread)
    scores[:, 0] += root_bonus
    assert score_of_decoded(scores) == scores[np.arange(1, words + 1), every_tree(words)].sum(axis=1).max()


@pytest.mark.parametrize("words", [6, 9, 14, 20, 30, 45])
@pytest.mark.parametrize("spread", [2, 1000])
def test_it_equals_networkx(words, spread):
    scores = random_scores(words, words, spread)
    # networkx allows several roots, so each pays more than it could gain.
    penalty, graph = 10 * words * spread, networkx.DiGraph()
    graph.add_weighted_edges_from(
        (head, word, int(scores[word, head]) - penalty * (head == 0))
        for word in range(1, words + 1)
        for head in range(words + 1)
        if head != word
    )
    assert score_of_decoded(scores) == networkx.maximum_spanning_arborescence(graph).size("weight") + penalty
