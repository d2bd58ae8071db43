"""Scoring a sentence's arcs. A few features pick each word's likeliest heads, and only those get the rest."""

from typing import NamedTuple

import numpy as np

from .jit import int64, kernel
from .labeller import Labeller, first_class, pick_label
from .learner import Weights, update
from .parts import Parts, arc, between, coarse_arc, locate_labels, note, total

PRUNED = -(1 << 29)
"""An arc that is on no shortlist scores this, less its length. A tree takes one only if it must."""
_REACH = 30
"""How far from a dependent the words between it and its head are looked at."""
_WINDOW = 100
"""How far from a dependent its shortlist is looked for. The root is always tried."""


class Shortlist(NamedTuple):
    """One word's likeliest heads, best first. The arrays' last place is only room to work in."""

    heads: np.ndarray
    scores: np.ndarray
    margin: int
    gap: int
    """By how much a head may trail the first."""


@kernel
def score_arc(
    parts: Parts,
    weights: Weights,
    labeller: Labeller,
    tags: np.ndarray,
    head: int,
    word: int,
    gold_label: int,
) -> int:
    """With its best label, which is kept in `parts`. `tags` holds a bit for each word."""
    value = total(parts, int64(0), _note_arc(parts, labeller, tags, head, word))
    if len(labeller.places):
        label = parts.labels[word, head] = pick_label(labeller, weights, head == 0, gold_label)
        value += labeller.scores[label]
    return value


@kernel
def learn_arc(
    parts: Parts, weights: Weights, labeller: Labeller, tags: np.ndarray, head: int, word: int, gradient: int
) -> None:
    update(weights, parts.notes[: _note_arc(parts, labeller, tags, head, word)], int64(0), gradient)
    update(weights, labeller.places, int64(parts.labels[word, head]), gradient)


@kernel
def fill_shortlist(shortlist: Shortlist, parts: Parts, tags: np.ndarray, word: int) -> int:
    """Gives the number of heads on the list."""
    heads, scores, zero = shortlist.heads, shortlist.scores, int64(0)
    first, end = max(word - _WINDOW, 1), min(word + _WINDOW + 1, len(tags) - 1)
    # Each head's notes have a place of their own, and the root's come first.
    size = note(parts, coarse_arc(zero, word, zero), zero)
    for step, stop in ((-1, first - 1), (1, end)):
        once = twice = 0
        for head in range(word + step, stop, step):
            tag = tags[head]
            nearer = (once & tag != 0) + (twice & tag != 0)
            note(parts, coarse_arc(head, word, nearer), size * (head - first + 1))
            once, twice = once | tag, twice | once & tag
    count = 0
    for number in range(end - first + 1):
        head = first + number - 1 if number else 0
        if head != word:
            value = total(parts, size * number, size * (number + 1))
            rank, count = count, min(count + 1, len(heads) - 1)
            while rank and scores[rank - 1] < value:
                heads[rank], scores[rank] = heads[rank - 1], scores[rank - 1]
                rank -= 1
            heads[rank], scores[rank] = head, value
    while scores[count - 1] < scores[0] - shortlist.gap:
        count -= 1
    return count


@kernel
def learn_shortlist(
    shortlist: Shortlist, parts: Parts, weights: Weights, tags: np.ndarray, gold: int, word: int
) -> None:
    """The gold head need not come first, but must be well above the second of the others."""
    rank = 1 + (shortlist.heads[0] == gold or shortlist.heads[1] == gold)
    if rank >= len(tags) - 2:
        return
    size = _note_coarse_arc(parts, tags, gold, word, int64(0))
    if total(parts, int64(0), size) <= shortlist.scores[rank] + shortlist.margin:
        _note_coarse_arc(parts, tags, int64(shortlist.heads[rank]), word, size)
        for first, gradient in ((0, 1), (size, -1)):
            update(weights, parts.notes[first : first + size], int64(0), gradient)


@kernel
def _note_arc(parts: Parts, labeller: Labeller, tags: np.ndarray, head: int, word: int) -> int:
    locate_labels(parts, head, word, first_class(labeller, int64(head < word)), labeller.places)
    count, seen, step = note(parts, arc(head, word), int64(0)), 0, 1 if word < head else -1
    for distance in range(1, min(abs(head - word), _REACH) if head else 0):
        other = word + step * distance
        if not seen & tags[other]:
            seen |= tags[other]
            count = note(parts, between(head, word, other), count)
    return count


@kernel
def _note_coarse_arc(parts: Parts, tags: np.ndarray, head: int, word: int, count: int) -> int:
    nearer = 0
    for other in range(min(head, word) + 1, max(head, word) if head else 0):
        nearer += tags[other] == tags[head]
    return note(parts, coarse_arc(head, word, int64(nearer)), count)
