"""Improving a tree one head at a time under the full score (McDonald and Pereira 2006).

Finding the best non-projective tree is NP-hard once siblings or grandparents count. A detached
word has the head `LOOSE`; every move is made of detaching and attaching.
"""

from typing import NamedTuple

import numpy as np

from .jit import int64, kernel
from .parts import SCORE, Parts, arc, crossing, grandparent, sibling

LOOSE = -1
_ROUNDS = 4


class Climb(NamedTuple):
    parts: Parts
    scores: np.ndarray
    """Of arcs, by dependent and head."""
    heads: np.ndarray
    tolls: np.ndarray
    """What the arc into each word pays for a crossing."""


@kernel
def climb(state: Climb, slack: int) -> None:
    """Only arcs that score within `slack` of a word's present one are tried."""
    heads, scores = state.heads, state.scores
    for word in range(1, len(scores)):
        state.tolls[word] = crossing(state.parts, int64(heads[word]), word, SCORE)
    for _ in range(_ROUNDS):
        improved = False
        for word in range(1, len(scores)):
            if heads[word]:
                improved |= _move(state, word, slack)
                improved |= _flip(state, word, slack)
        if not improved:
            break


@kernel
def _move(state: Climb, word: int, slack: int) -> bool:
    """Give a word the best head that is not below it."""
    heads, scores = state.heads, state.scores[word]
    best = old = int64(heads[word])
    heads[word], highest = LOOSE, -np.inf
    for head in range(1, len(scores)):
        if head != old and scores[head] > scores[old] - slack and not _is_under(heads, head, word):
            if highest == -np.inf:
                highest = _gain(state, old, word)
            gain = _gain(state, head, word)
            if gain > highest:
                best, highest = head, gain
    _attach(state, best, word)
    return best != old


@kernel
def _flip(state: Climb, word: int, slack: int) -> bool:
    """Put a word in its head's place and the head under it, if that is better. This can change the root."""
    heads, scores = state.heads, state.scores
    head = int64(heads[word])
    top = int64(heads[head])
    if scores[word, top] + scores[head, word] < scores[head, top] + scores[word, head] - slack:
        return False
    before, after = _pair_gain(state, top, head, word), _pair_gain(state, top, word, head)
    flip = after > before
    upper, lower = (word, head) if flip else (head, word)
    _attach(state, top, upper)
    _attach(state, upper, lower)
    return flip


@kernel
def _pair_gain(state: Climb, top: int, upper: int, lower: int) -> int:
    state.heads[upper] = state.heads[lower] = LOOSE
    gain = _gain(state, top, upper)
    _attach(state, top, upper)
    return gain + _gain(state, upper, lower)


@kernel
def _attach(state: Climb, head: int, word: int) -> None:
    state.heads[word], state.tolls[word] = head, crossing(state.parts, head, word, SCORE)


@kernel
def _gain(state: Climb, head: int, word: int) -> int:
    """What attaching a loose word adds to the score."""
    parts, heads = state.parts, state.heads
    gain = int64(state.scores[word, head])
    if head:
        inner, outer = _inner_sibling(heads, head, word), _outer_sibling(heads, head, word)
        gain += sibling(parts, head, inner, word, SCORE) + sibling(parts, head, word, outer, SCORE)
        gain -= sibling(parts, head, inner, outer, SCORE)
        if heads[head] != LOOSE:
            gain += grandparent(parts, int64(heads[head]), head, word, SCORE)
    crossed = 0
    for other in range(1, len(heads) - 1):
        if heads[other] == word:
            gain += grandparent(parts, head, word, other, SCORE)
        elif _crosses(head, word, int64(heads[other]), other):
            gain += state.tolls[other]
            crossed += 1
    return gain + crossed * crossing(parts, head, word, SCORE) if crossed else gain


@kernel
def correct(parts: Parts, heads: np.ndarray, other: np.ndarray, gradient: int) -> None:
    """Move the weights of the parts that the tree `heads` has and `other` lacks."""
    for word in range(1, len(heads) - 1):
        head = int64(heads[word])
        differs = head != other[word]
        if differs:
            arc(parts, head, word, gradient)
        surplus = _crossings(heads, word) - (0 if differs else _crossings(other, word))
        if surplus > 0:
            crossing(parts, head, word, gradient * surplus)
        for end in (0, len(heads) - 1):
            last = _inner_sibling(heads, word, end)
            if last != _inner_sibling(other, word, end):
                sibling(parts, word, last, end, gradient)
        if head:
            inner = _inner_sibling(heads, head, word)
            if differs or inner != _inner_sibling(other, head, word):
                sibling(parts, head, inner, word, gradient)
            if differs or heads[head] != other[head]:
                grandparent(parts, int64(heads[head]), head, word, gradient)


@kernel
def _inner_sibling(heads: np.ndarray, head: int, word: int) -> int:
    """The nearest dependent of a head on the way from a word to it, or else the head."""
    step = 1 if word < head else -1
    word += step
    while word != head and heads[word] != head:
        word += step
    return word


@kernel
def _outer_sibling(heads: np.ndarray, head: int, word: int) -> int:
    """The next dependent of a head beyond a word, or else the row at that end of the sentence."""
    step = -1 if word < head else 1
    word += step
    while 0 < word < len(heads) - 1 and heads[word] != head:
        word += step
    return word


@kernel
def _is_under(heads: np.ndarray, word: int, top: int) -> bool:
    while word > 0 and word != top:
        word = heads[word]
    return word == top


@kernel
def _crosses(a: int, b: int, c: int, d: int) -> bool:
    """Whether the arc between a and b crosses that from c, which may be `LOOSE`, to d."""
    return (c != LOOSE) & ((c - a) * (c - b) * (d - a) * (d - b) < 0)


@kernel
def _crossings(heads: np.ndarray, word: int) -> int:
    count = 0
    for other in range(1, len(heads) - 1):
        count += _crosses(int64(heads[word]), word, int64(heads[other]), other)
    return count
