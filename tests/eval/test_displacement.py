from collections import Counter

import numba
import numpy as np
import pytest
from pydantic import TypeAdapter

from learnability.data import Sentence
from learnability.eval.displacement import Displacements
from learnability.parsers.fast import transitions as system


def trees(*heads):
    return Displacements.of(Sentence.of("w" * len(tree), tree) for tree in heads)


def test_a_displacement_is_the_heads_place_minus_the_dependents():
    assert trees((3, 3, 0, 3), (2, 0), (0,)) == Displacements((-1, 1, 2), (1, 2, 1))


def test_parts_add_up_and_survive_json():
    total, stored = Displacements.total([trees((3, 3, 0, 3)), trees((2, 0))]), TypeAdapter(Displacements)
    assert stored.validate_json(stored.dump_json(total)) == trees((3, 3, 0, 3), (2, 0))


def test_the_distance_is_how_far_the_arcs_must_move_on_average():
    leftward, rightward, flat = trees((0, 1, 2, 3)), trees((2, 3, 4, 0)), trees((0, 1, 1, 1))
    assert leftward.distance(rightward) == 2
    assert leftward.distance(flat) == flat.distance(leftward) == pytest.approx((0 + 1 + 2) / 3)
    assert leftward.distance(trees((0, 1))) == 0
    assert leftward.distance(trees((0,))) is None


@numba.njit
def follow(states, at, length, chance, arcs):
    """Take each legal action with an equal chance, and add to `arcs[length + displacement]`."""
    if at == system.START:
        system.begin(states, length)
    legal = [action for action in range(4) if system.is_legal(states, at, action, length)]
    if not legal:
        return
    for action in legal:
        head, dependent = system.arc_of(states, at, action) if action >= system.LEFT else (0, 0)
        system.apply(states, at, action, action, length, at + 1)
        if head:
            arcs[length + head - dependent] += chance / len(legal)
        follow(states, at + 1, length, chance / len(legal), arcs)


def expected_arcs(length):
    """Exactly, by following every path through the parser's own transition system."""
    states, arcs = np.zeros(length**2 + 2 * length, system.STATE), np.zeros(2 * length + 1)
    follow(states, system.START, length, 1.0, arcs)
    return Counter({index - length: count for index, count in enumerate(arcs) if count})


def test_the_inherent_distribution_is_that_of_the_parsers_transition_system():
    lengths = [0, 1, 2, 2, 2, 4, 5]
    expected = sum(map(expected_arcs, lengths[1:]), Counter())
    found = Displacements.inherent(lengths)
    assert dict(zip(found.values, found.arcs, strict=True)) == pytest.approx(expected, abs=0.06)
    assert sum(found.arcs) == pytest.approx(10)


def test_the_walks_are_seeded_and_ignore_the_order_of_the_sentences():
    assert (
        Displacements.inherent([9, 30])
        == Displacements.inherent([30, 9])
        != Displacements.inherent([9, 30], 2)
    )
    assert Displacements.inherent([]) == Displacements((), ())
