"""Coarse-to-fine arc scoring for the graph parser.

A few cheap features make a shortlist of each word's likeliest heads, and only those arcs are scored with all
the features. Throughout, `word` is the dependent, and `tags` holds each word's UPOS as one bit.

The cheap features are called coarse. Weights lie in one hash table, whose indices are buckets. To gather
features is to list their weights' buckets in `parts.gathered`, ready to be summed or updated.
"""

from typing import NamedTuple

import numpy as np

from .jit import int64, kernel
from .labeller import Labeller, first_class, pick_label
from .learner import Weights, update
from .parts import Parts, arc, between, coarse_arc, gather, locate_labels, total

PRUNED = -(1 << 29)
"""The score of an arc that is on no shortlist, before its length is subtracted.

The score is so low that a tree takes such an arc only if it must.
"""
_REACH = 30
"""Words between a dependent and its head give features only within this distance of the dependent."""
_WINDOW = 100
"""Candidate heads are sought within this distance of the dependent. The root is always a candidate."""


class Shortlist(NamedTuple):
    """One word's likeliest heads and their coarse scores, best first. Each array ends in a spare element."""

    heads: np.ndarray
    scores: np.ndarray
    margin: int
    """By how much the gold head must outscore the second-best wrong head in training."""
    prune_threshold: int
    """By how much a head's score may trail the best before the head is dropped from the list."""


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
    """Return the score of the arc from `head` to `word`, including the score of its best label.

    That label is stored in `parts.labels`. Unless `gold_label` is `UNKNOWN`, the label weights are trained
    too.
    """
    value = total(parts, int64(0), _gather_arc(parts, labeller, tags, head, word))
    if len(labeller.buckets):
        label = parts.labels[word, head] = pick_label(labeller, weights, head == 0, gold_label)
        value += labeller.scores[label]
    return value


@kernel
def learn_arc(
    parts: Parts, weights: Weights, labeller: Labeller, tags: np.ndarray, head: int, word: int, gradient: int
) -> None:
    """Update the weights of an arc and of its stored label: `gradient` is 1 to reward and -1 to penalise."""
    update(weights, parts.gathered[: _gather_arc(parts, labeller, tags, head, word)], int64(0), gradient)
    update(weights, labeller.buckets, int64(parts.labels[word, head]), gradient)


@kernel
def fill_shortlist(shortlist: Shortlist, parts: Parts, tags: np.ndarray, word: int) -> int:
    """Fill `shortlist` with the likeliest heads of `word`, and return how many there are."""
    heads, scores, zero = shortlist.heads, shortlist.scores, int64(0)
    first, end = max(word - _WINDOW, 1), min(word + _WINDOW + 1, len(tags) - 1)
    # Each candidate head gets a stretch of `size` gathered weights, and the root's comes first.
    size = gather(parts, coarse_arc(zero, word, zero), zero)
    for step, stop in ((-1, first - 1), (1, end)):
        once = twice = 0  # The tags passed at least once, and at least twice, as bit sets.
        for head in range(word + step, stop, step):
            tag = tags[head]
            nearer = (once & tag != 0) + (twice & tag != 0)
            gather(parts, coarse_arc(head, word, nearer), size * (head - first + 1))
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
    while scores[count - 1] < scores[0] - shortlist.prune_threshold:
        count -= 1
    return count


@kernel
def learn_shortlist(
    shortlist: Shortlist, parts: Parts, weights: Weights, tags: np.ndarray, gold: int, word: int
) -> None:
    """Train the coarse features on `word`, whose gold head is `gold` and whose shortlist is filled.

    The gold head need not come first, but must beat the second-best wrong head by the margin.
    """
    rank = 1 + (shortlist.heads[0] == gold or shortlist.heads[1] == gold)
    if rank >= len(tags) - 2:
        return
    size = _gather_coarse_arc(parts, tags, gold, word, int64(0))
    if total(parts, int64(0), size) <= shortlist.scores[rank] + shortlist.margin:
        _gather_coarse_arc(parts, tags, int64(shortlist.heads[rank]), word, size)
        for first, gradient in ((0, 1), (size, -1)):
            update(weights, parts.gathered[first : first + size], int64(0), gradient)


@kernel
def _gather_arc(parts: Parts, labeller: Labeller, tags: np.ndarray, head: int, word: int) -> int:
    """Gather the features of an arc and the words that it spans, and return how many weights that makes.

    The features of the arc's label are located too, in `labeller.buckets`.
    """
    locate_labels(parts, head, word, first_class(labeller, int64(head < word)), labeller.buckets)
    count, seen, step = gather(parts, arc(head, word), int64(0)), 0, 1 if word < head else -1
    for distance in range(1, min(abs(head - word), _REACH) if head else 0):
        other = word + step * distance
        if not seen & tags[other]:
            seen |= tags[other]
            count = gather(parts, between(head, word, other), count)
    return count


@kernel
def _gather_coarse_arc(parts: Parts, tags: np.ndarray, head: int, word: int, count: int) -> int:
    """Gather an arc's coarse features after the first `count` gathered weights, and return the new count."""
    nearer = 0
    for other in range(min(head, word) + 1, max(head, word) if head else 0):
        nearer += tags[other] == tags[head]
    return gather(parts, coarse_arc(head, word, int64(nearer)), count)
