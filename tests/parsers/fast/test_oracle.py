import numba
import numpy as np
from hypothesis import example, given, settings

from learnability.data import read_conllu
from learnability.data.trees import crossing_arcs
from learnability.parsers.fast import transitions as system
from learnability.parsers.fast.oracle import gold_action, make_oracle
from support import heads


@numba.njit
def follow_oracle(gold, states, built, labels):
    """Label each arc with its dependent's number. Gives the number of swaps, or -1 after an illegal step."""
    length, oracle, at = len(gold) - 2, make_oracle(gold), np.int64(system.START)
    system.begin(states, length)
    while not system.is_final(states, at, length):
        action = gold_action(oracle, states, at)
        if not system.is_legal(states, at, action, length):
            return -1
        label = np.int64(system.arc_of(states, at, action)[1] if action >= system.LEFT else system.NONE)
        system.apply(states, at, action, label, length, at + 1)
        at += 1
    system.read_tree(states, at, built, labels)
    return states[at].swaps


def swaps_to_rebuild(tree):
    gold = np.array([-1, *tree, -1], np.int32)
    built, labels = np.full_like(gold, -1), np.full_like(gold, -1)
    swaps = follow_oracle(gold, np.zeros(len(gold) ** 2, system.STATE), built, labels)
    assert built.tolist() == gold.tolist()
    assert labels[1:-1].tolist() == list(range(1, len(tree) + 1))
    return swaps


@settings(max_examples=500)
@given(heads(max_size=30))
@example((0,))
def test_the_oracle_rebuilds_every_tree_and_swaps_only_for_crossing_arcs(tree):
    assert (swaps_to_rebuild(tree) > 0) == any(crossing_arcs(tree))


def test_it_rebuilds_a_real_treebank(treebanks):
    trees = [s.heads for s in read_conllu(next(treebanks.glob("v2.6/*/SUD_Wolof-WTB/*-train.conllu")))]
    assert sum(swaps_to_rebuild(tree) > 0 for tree in trees) == sum(any(crossing_arcs(t)) for t in trees) > 0


def test_swapping_is_lazy():
    """In "A hearing is scheduled on the issue today", an eager oracle swaps six times."""
    assert swaps_to_rebuild((2, 3, 0, 3, 2, 7, 5, 4)) == 2
