"""Hill-climbing: improving a tree one head at a time under the full score (McDonald and Pereira 2006).

The search is approximate because finding the best non-projective tree is NP-hard once siblings or
grandparents count. Every move detaches words, by setting their head to `DETACHED`, and attaches them again.
Throughout, `arcs[dependent, head]` is an arc's first-order score.

The full score adds the higher-order parts: siblings, grandparents, pairs of dependents and crossing arcs. A
`tree` array has a column per word, and its row `HEADS` holds the heads. Time counts the words visited so far.
"""

import numpy as np

from .arcs import PRUNED
from .jit import int64, kernel
from .learner import Weights, update
from .parts import Parts, crossing, gather, grandparent, pair, score, sibling, total

DETACHED = -1
HEADS, _CROSSING, _CHANGED, _TRIED, TREE_ROWS = range(5)
"""The rows of a `tree` array, which has a column per word.

They hold the word's head, the score that its arc gets per crossing, when its head or dependents last changed,
and when a move of the word was last tried.
"""
_ROUNDS = 4


@kernel
def hill_climb(parts: Parts, arcs: np.ndarray, tree: np.ndarray, slack: int, thorough: bool) -> None:
    """Improve `tree` in place, by moving words to better heads and reversing arcs, for a few rounds.

    Args:
        slack: Only arcs that score within this much of a word's current arc are tried.
        thorough: Whether to retry every move in every round, even if nothing around the move has changed.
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
            since = 0 if thorough else int64(tree[_TRIED, word])
            tree[_TRIED, word] = time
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
    """Return the best head for `word` under the full score, among the words that are not its descendants.

    A new head is tried only if it, `word` or the current head has changed at time `since` or later.
    """
    heads, changed = tree[HEADS], tree[_CHANGED]
    best = old = int64(heads[word])
    heads[word] = DETACHED
    highest = -np.inf
    floor = max(arcs[word, old] - slack, PRUNED)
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
    """Reverse the arc into `word` if that improves the score, and return whether it was reversed.

    The word takes its head's place, and the head becomes its dependent. This move can change the root word.
    """
    heads = tree[HEADS]
    head = int64(heads[word])
    top = int64(heads[head])
    surplus = 0  # After the loop: the score of the current arrangement minus that of the reversed.
    for upper, lower in ((word, head), (head, word)):
        heads[upper] = heads[lower] = DETACHED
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
    """Return the score that attaching the detached `word` to `head` adds, apart from the arc's own score."""
    heads, crossing_scores, zero = tree[HEADS], tree[_CROSSING], int64(0)
    no_word = len(heads) - 1
    # The first `lost` gathered weights belong to the sibling part that the word splits in two.
    lost = count = zero
    if head:
        inner, outer = _inner_sibling(heads, head, word), _outer_sibling(heads, head, word)
        lost = gather(parts, sibling(head, inner, outer, no_word), zero)
        count = gather(parts, sibling(head, inner, word, no_word), lost)
        count = gather(parts, sibling(head, word, outer, no_word), count)
        if heads[head] != DETACHED:
            count = gather(parts, grandparent(int64(heads[head]), head, word), count)
    for other in range(1, no_word):
        if heads[other] == word:
            count = gather(parts, grandparent(head, word, other), count)
        elif heads[other] == head and abs(other - word) <= parts.pair_reach:
            count = gather(parts, pair(parts.labels, head, word, other), count)
    gain = crossed = 0
    for other in range(no_word):
        crosses = _crosses(head, word, int64(heads[other]), other)
        gain += crosses * crossing_scores[other]
        crossed += crosses
    if crossed:
        gain += crossed * total(parts, count, gather(parts, crossing(head, word), count))
    return gain + total(parts, lost, count) - total(parts, zero, lost)


@kernel
def update_parts(
    parts: Parts, weights: Weights, heads: np.ndarray, other: np.ndarray, word: int, gradient: int
) -> None:
    """Update by `gradient` the higher-order parts of `word` that the tree `heads` has and `other` lacks."""
    head, no_word, count = int64(heads[word]), len(heads) - 1, int64(0)
    differs = head != other[word]
    surplus = _crossings(heads, word) - (0 if differs else _crossings(other, word))
    if surplus > 0:
        update(
            weights,
            parts.gathered[: gather(parts, crossing(head, word), count)],
            int64(0),
            gradient * surplus,
        )
    for end in (0, no_word):
        last = _inner_sibling(heads, word, end)
        if last != _inner_sibling(other, word, end):
            count = gather(parts, sibling(word, last, end, no_word), count)
    if head:
        inner = _inner_sibling(heads, head, word)
        if differs or inner != _inner_sibling(other, head, word):
            count = gather(parts, sibling(head, inner, word, no_word), count)
        if differs or heads[head] != other[head]:
            count = gather(parts, grandparent(int64(heads[head]), head, word), count)
        for earlier in range(max(1, word - parts.pair_reach), word):
            if heads[earlier] == head and (differs or other[earlier] != head):
                count = gather(parts, pair(parts.labels, head, earlier, word), count)
    update(weights, parts.gathered[:count], int64(0), gradient)


@kernel
def _inner_sibling(heads: np.ndarray, head: int, word: int) -> int:
    """Return the first dependent of `head` on the way from `word` to `head`, or `head` if there is none."""
    step = 1 if word < head else -1
    word += step
    while word != head and heads[word] != head:
        word += step
    return word


@kernel
def _outer_sibling(heads: np.ndarray, head: int, word: int) -> int:
    """Return the next dependent of `head` beyond `word`, or the sentence's boundary row if there is none."""
    step = -1 if word < head else 1
    word += step
    while 0 < word < len(heads) - 1 and heads[word] != head:
        word += step
    return word


@kernel
def _is_under(heads: np.ndarray, word: int, top: int) -> bool:
    """Return whether `word` is `top` or a descendant of `top`."""
    while word > 0 and word != top:
        word = heads[word]
    return word == top


@kernel
def _crosses(head: int, word: int, other_head: int, other_word: int) -> bool:
    """Return whether two arcs cross. The second arc crosses nothing if `other_head` is `DETACHED`."""
    low, high = min(head, word), max(head, word)
    left, right = min(other_head, other_word), max(other_head, other_word)
    crosses_low = (left < low) & (low < right) & (right < high)
    crosses_high = (low < left) & (left < high) & (high < right)
    return (other_head != DETACHED) & (crosses_low | crosses_high)


@kernel
def _crossings(heads: np.ndarray, word: int) -> int:
    """Count the arcs that cross the arc into `word`."""
    count = 0
    for other in range(1, len(heads) - 1):
        count += _crosses(int64(heads[word]), word, int64(heads[other]), other)
    return count
