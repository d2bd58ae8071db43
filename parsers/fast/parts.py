"""A tree's score is a sum over its parts: arcs, adjacent siblings, grandparents and crossings.

Each function here gives a part's score or, when `gradient` is not zero, moves its weights instead,
so that scoring and learning cannot come to differ.
"""

from typing import NamedTuple

import numpy as np

from .corpus import UPOS
from .graph_features import ARC, BETWEEN, CROSSING, GRANDPARENT, ROLES, SIBLING
from .jit import int64, kernel, prefetch
from .learner import Weights, place_of, reinforce
from .templates import Atoms, bucket, key_of, tag_bit

SCORE = int64(0)
"""The gradient that leaves the weights alone."""
REACH = 30
"""How far from a dependent the words between it and its head are looked at."""


class Parts(NamedTuple):
    weights: Weights
    words: np.ndarray
    keys: np.ndarray
    """What each word adds to each template's key in each role."""
    bounds: np.ndarray
    """Where each kind of part's templates begin, and then where the last end."""
    places: np.ndarray


@kernel
def fill_keys(parts: Parts, atoms: Atoms, table: np.ndarray, values: np.ndarray) -> None:
    for word in range(len(parts.words)):
        for role in range(len(ROLES)):
            for atom in range(1, len(values)):
                value = np.uint64(parts.words[word, atoms.columns[atom]]) + np.uint64(1)
                values[atom] = value * atoms.multipliers[atom] * np.uint64(atoms.slots[atom] == role)
            for template in range(len(table)):
                parts.keys[role, word, template] = key_of(table, template, values)


@kernel
def arc(parts: Parts, head: int, word: int, gradient: int) -> int:
    side, length = int64(head < word), bucket(abs(head - word))
    count = _locate(parts, int64(ARC), head, word, word, side, int64(0))
    if head:
        seen, step = 0, 1 - 2 * side
        for between in range(word + step, word + step * min(abs(head - word), REACH), step):
            tag = tag_bit(parts.words[between, UPOS])
            if not seen & tag:
                seen |= tag
                count = _locate(parts, int64(BETWEEN), head, word, between, side, count)
    return _weigh(parts, count, length, gradient)


@kernel
def sibling(parts: Parts, head: int, inner: int, outer: int, gradient: int) -> int:
    """Adjacent dependents on one side. `inner` is the head before the first, `outer` after the last."""
    nobody = len(parts.words) - 1
    side, length = int64(head < outer), bucket(abs(inner - outer))
    if outer == 0 or outer == nobody:
        outer, length = nobody, bucket(abs(inner - head) + 1)
    inner = nobody if inner == head else inner
    count = _locate(parts, int64(SIBLING), head, outer, inner, 2 + side, int64(0))
    return _weigh(parts, count, length, gradient)


@kernel
def grandparent(parts: Parts, top: int, head: int, word: int, gradient: int) -> int:
    sides = 2 * int64(head < word) + (top < head)
    count = _locate(parts, int64(GRANDPARENT), head, word, top, 4 + sides, int64(0))
    return _weigh(parts, count, bucket(abs(top - head)), gradient)


@kernel
def crossing(parts: Parts, head: int, word: int, gradient: int) -> int:
    """What an arc pays for each arc that it crosses."""
    count = _locate(parts, int64(CROSSING), head, word, word, 8 + (head < word), int64(0))
    return _weigh(parts, count, bucket(abs(head - word)), gradient)


@kernel
def _locate(parts: Parts, kind: int, head: int, word: int, third: int, block: int, count: int) -> int:
    """Add a part's features to the `count` in `places`. A block is eight classes, for one direction."""
    heads, words, thirds = parts.keys[0, head], parts.keys[1, word], parts.keys[2, third]
    for template in range(parts.bounds[kind], parts.bounds[kind + 1]):
        place = place_of(parts.weights, heads[template] + words[template] + thirds[template], 8 * block)
        parts.places[np.uint64(count)] = place
        prefetch(parts.weights.values, place)
        count += 1
    return count


@kernel
def _weigh(parts: Parts, count: int, length: int, gradient: int) -> int:
    """Every feature counts twice: under the first class of its block, and under that of a length."""
    places, values, score = parts.places[:count], parts.weights.values, 0
    if gradient:
        reinforce(parts.weights, places, int64(0), gradient)
        reinforce(parts.weights, places, 1 + length, gradient)
    for place in places:
        score += values[place] + values[place + np.uint64(1 + length)]
    return int64(score)
