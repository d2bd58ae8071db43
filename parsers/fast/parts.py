"""A tree's score is a sum over its parts: arcs, adjacent siblings, grandparents and crossings.

Each function here gives a part's score or, when `gradient` is not zero, moves its weights instead,
so that scoring and learning cannot come to differ.
"""

from typing import NamedTuple

import numpy as np

from .corpus import UPOS
from .graph_features import ARC, BETWEEN, CROSSING, GRANDPARENT, ROLES, SIBLING
from .jit import kernel
from .learner import Weights, nudge, place_of
from .templates import Atoms, bucket, key_of

_REACH = 30
"""How far from a dependent the words between it and its head are looked at."""


class Parts(NamedTuple):
    weights: Weights
    words: np.ndarray
    keys: np.ndarray
    """What each word adds to each template's key in each role."""
    bounds: np.ndarray
    """Where each kind of part's templates begin, and then where the last end."""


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
def arc(parts: Parts, head: int, word: int, gradient: float) -> float:
    side = np.int64(head < word)
    length = 2 + 2 * bucket(abs(head - word)) + side
    nobody = len(parts.words) - 1
    score = _weigh(parts, np.int64(ARC), head, word, nobody, side, length, gradient)
    if head:
        seen, step = np.uint64(0), 1 - 2 * side
        for between in range(word + step, word + step * min(abs(head - word), _REACH), step):
            tag = np.uint64(1) << np.uint64(parts.words[between, UPOS] % 61)
            if not seen & tag:
                seen |= tag
                score += _weigh(parts, np.int64(BETWEEN), head, word, between, side, length, gradient)
    return score


@kernel
def sibling(parts: Parts, head: int, inner: int, outer: int, gradient: float) -> float:
    """Adjacent dependents on one side. `inner` is the head before the first, `outer` after the last."""
    nobody = len(parts.words) - 1
    side = np.int64(head < outer)
    length = 2 + 2 * bucket(abs(inner - outer)) + side
    if outer == 0 or outer == nobody:
        outer, length = nobody, 16 + side
    inner = nobody if inner == head else inner
    return _weigh(parts, np.int64(SIBLING), head, outer, inner, 16 + side, 16 + length, gradient)


@kernel
def grandparent(parts: Parts, top: int, head: int, word: int, gradient: float) -> float:
    sides = 2 * np.int64(head < word) + (top < head)
    length = 4 + 4 * min(bucket(abs(top - head)) // 2, 3) + sides
    return _weigh(parts, np.int64(GRANDPARENT), head, word, top, 36 + sides, 36 + length, gradient)


@kernel
def crossing(parts: Parts, head: int, word: int, gradient: float) -> float:
    """What an arc pays for each arc that it crosses."""
    nobody = len(parts.words) - 1
    return _weigh(parts, np.int64(CROSSING), head, word, nobody, np.int64(56), 57 + (head < word), gradient)


@kernel
def _weigh(
    parts: Parts, kind: int, head: int, word: int, third: int, coarse: int, fine: int, gradient: float
) -> float:
    """Every feature counts under two classes, whose weights lie side by side in memory."""
    weights, score = parts.weights, np.float32(0)
    heads, words, thirds = parts.keys[0, head], parts.keys[1, word], parts.keys[2, third]
    for template in range(parts.bounds[kind], parts.bounds[kind + 1]):
        place = place_of(weights, heads[template] + words[template] + thirds[template])
        if gradient:
            nudge(weights, place + np.uint64(coarse), gradient)
            nudge(weights, place + np.uint64(fine), gradient)
        else:
            score += weights.values[place + np.uint64(coarse)] + weights.values[place + np.uint64(fine)]
    return np.float64(score)
