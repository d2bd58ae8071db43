"""Improving a tree one head at a time under the full score (McDonald and Pereira 2006).

Finding the best non-projective tree is NP-hard once siblings or grandparents count. A detached
word has the head `LOOSE`; every move is made of detaching and attaching.
"""

import numpy as np

from .arcs import PRUNED
from .jit import int64, kernel
from .learner import Weights, update
from .parts import Parts, crossing, grandparent, note, pair, score, sibling, total

LOOSE = -1
HEADS, _CROSSING, _CHANGED, _TRIED, TREE_ROWS = range(5)
"""A tree is rows of one array: each word's head, its arc's score for a crossing, when its head or its
dependents last changed, and when it was last tried elsewhere."""
_ROUNDS = 4


@kernel
def climb(parts: Parts, arcs: np.ndarray, tree: np.ndarray, slack: int, thorough: bool) -> None:
    """Only arcs that score within `slack` of a word's present one are tried. `arcs` is by dependent and head.

    Unless the climb is `thorough`, a move is tried again only if something around it has changed.
    """
    heads, changed = tree[HEADS], tree[_CHANGED]
    for word in range(len(arcs)):
        changed[word] = tree[_TRIED, word] = 0
        tree[_CROSSING, word] = score(parts, crossing(int64(heads[word]), word)) if word else 0
    time = last_change = 0
    for _ in range(_ROUNDS):
        start = time
        for word in range(1, len(arcs)):
            time += 1
            since, tree[_TRIED, word] = 0 if thorough else int64(tree[_TRIED, word]), time
            old = int64(heads[word])
            if not old:
                continue
            head = _best_head(parts, arcs, tree, word, slack, since)
            if head != old:
                _attach(parts, tree, head, word)
                changed[word] = changed[old] = changed[head] = last_change = time
            top = int64(heads[head])
            if (
                max(changed[word], changed[head], changed[top]) >= since
                and arcs[word, top] + arcs[head, word] >= arcs[head, top] + arcs[word, head] - slack
                and _reverse_arc(parts, arcs, tree, word)
            ):
                changed[word] = changed[head] = changed[top] = last_change = time
        if last_change <= start:
            break


@kernel
def _best_head(parts: Parts, arcs: np.ndarray, tree: np.ndarray, word: int, slack: int, since: int) -> int:
    """Of those that are not below the word."""
    heads, changed = tree[HEADS], tree[_CHANGED]
    best = old = int64(heads[word])
    heads[word], highest, floor = LOOSE, -np.inf, max(arcs[word, old] - slack, PRUNED)
    for head in range(1, len(arcs)):
        if (
            arcs[word, head] > floor
            and head != old
            and max(changed[word], changed[old], changed[head]) >= since
            and not _is_under(heads, head, word)
        ):
            if highest == -np.inf:
                highest = arcs[word, old] + _gain(parts, tree, old, word)
            gain = arcs[word, head] + _gain(parts, tree, head, word)
            if gain > highest:
                best, highest = head, gain
    heads[word] = old
    return best


@kernel
def _reverse_arc(parts: Parts, arcs: np.ndarray, tree: np.ndarray, word: int) -> bool:
    """Put a word in its head's place and the head under it, if that is better. This can change the root."""
    heads = tree[HEADS]
    head = int64(heads[word])
    top, surplus = int64(heads[head]), 0
    for upper, lower in ((word, head), (head, word)):
        heads[upper] = heads[lower] = LOOSE
        gain = arcs[upper, top] + _gain(parts, tree, top, upper)
        _attach(parts, tree, top, upper)
        surplus = gain + arcs[lower, upper] + _gain(parts, tree, upper, lower) - surplus
    upper, lower = (word, head) if surplus < 0 else (head, word)
    _attach(parts, tree, top, upper)
    _attach(parts, tree, upper, lower)
    return surplus < 0


@kernel
def _attach(parts: Parts, tree: np.ndarray, head: int, word: int) -> None:
    tree[HEADS, word], tree[_CROSSING, word] = head, score(parts, crossing(head, word))


@kernel
def _gain(parts: Parts, tree: np.ndarray, head: int, word: int) -> int:
    """What attaching a loose word adds to the score, besides its arc."""
    heads, crossing_scores, zero = tree[HEADS], tree[_CROSSING], int64(0)
    nobody, lost, count = len(heads) - 1, zero, zero
    if head:
        inner, outer = _inner_sibling(heads, head, word), _outer_sibling(heads, head, word)
        lost = note(parts, sibling(head, inner, outer, nobody), zero)
        count = note(parts, sibling(head, inner, word, nobody), lost)
        count = note(parts, sibling(head, word, outer, nobody), count)
        if heads[head] != LOOSE:
            count = note(parts, grandparent(int64(heads[head]), head, word), count)
    for other in range(1, nobody):
        if heads[other] == word:
            count = note(parts, grandparent(head, word, other), count)
        elif heads[other] == head and abs(other - word) <= parts.pair_reach:
            count = note(parts, pair(parts.labels, head, word, other), count)
    gain = crossed = 0
    for other in range(nobody):
        crosses = _crosses(head, word, int64(heads[other]), other)
        gain += crosses * crossing_scores[other]
        crossed += crosses
    if crossed:
        gain += crossed * total(parts, count, note(parts, crossing(head, word), count))
    return gain + total(parts, lost, count) - total(parts, zero, lost)


@kernel
def update_parts(
    parts: Parts, weights: Weights, heads: np.ndarray, other: np.ndarray, word: int, gradient: int
) -> None:
    """Move the weights of a word's parts, besides its arc, that the tree `heads` has and `other` lacks."""
    head, nobody, count = int64(heads[word]), len(heads) - 1, int64(0)
    differs = head != other[word]
    surplus = _crossings(heads, word) - (0 if differs else _crossings(other, word))
    if surplus > 0:
        update(weights, parts.notes[: note(parts, crossing(head, word), count)], int64(0), gradient * surplus)
    for end in (0, nobody):
        last = _inner_sibling(heads, word, end)
        if last != _inner_sibling(other, word, end):
            count = note(parts, sibling(word, last, end, nobody), count)
    if head:
        inner = _inner_sibling(heads, head, word)
        if differs or inner != _inner_sibling(other, head, word):
            count = note(parts, sibling(head, inner, word, nobody), count)
        if differs or heads[head] != other[head]:
            count = note(parts, grandparent(int64(heads[head]), head, word), count)
        for earlier in range(max(1, word - parts.pair_reach), word):
            if heads[earlier] == head and (differs or other[earlier] != head):
                count = note(parts, pair(parts.labels, head, earlier, word), count)
    update(weights, parts.notes[:count], int64(0), gradient)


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
    low, high = min(a, b), max(a, b)
    left, right = min(c, d), max(c, d)
    return (c != LOOSE) & (
        ((left < low) & (low < right) & (right < high)) | ((low < left) & (left < high) & (high < right))
    )


@kernel
def _crossings(heads: np.ndarray, word: int) -> int:
    count = 0
    for other in range(1, len(heads) - 1):
        count += _crosses(int64(heads[word]), word, int64(heads[other]), other)
    return count
