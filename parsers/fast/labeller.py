"""The classifier that chooses an arc's label, or in the tagger a word's tag, and its training.

It is a linear model whose weights share one hash table with the parser's. A feature hashes to a bucket in the
table, and its weight for class c lies c buckets further on. Each label has two classes: one for left
dependents and one for right. A feature template, such as `h.upos d.form`, joins atoms. An atom reads one
slot, which holds a word or a number. A compiled template is a row of atom numbers.
"""

from typing import NamedTuple

import numpy as np

from .jit import int64, kernel
from .learner import Weights, in_units, locate, score_classes, update

_FIRST_CLASS = 80
"""The class number of the first label.

Lower classes are reserved for transitions and tree parts, whose feature templates may be the same as the
labeller's.
"""
UNKNOWN = -1
"""Passed in place of a gold label, to predict without training."""


class Labeller(NamedTuple):
    """A label classifier's compiled feature templates, training margin and scratch space."""

    tables: np.ndarray
    allowed: np.ndarray
    """A mask of the labels that a word may have: row 0 for a non-root word, row 1 for the root word."""
    scores: np.ndarray
    buckets: np.ndarray
    margin: int


def make_labeller(tables: np.ndarray, allowed: np.ndarray, margin: float) -> Labeller:
    scores = np.zeros(_padded(allowed.shape[1]), np.int32)
    return Labeller(tables, allowed, scores, np.zeros(tables.shape[1], np.uint32), in_units(margin))


def count_classes(labels: int) -> int:
    """Return how many classes the weight table needs for a parser with `labels` different labels."""
    return _FIRST_CLASS + 2 * _padded(labels)


def _padded(labels: int) -> int:
    """Round up to a multiple of 8, since whole vector registers are added faster than a remainder."""
    return -(-labels // 8) * 8


@kernel
def choose_label(
    labeller: Labeller, weights: Weights, values: np.ndarray, side: int, is_root: bool, gold: int
) -> int:
    """Return the best label for an arc, and update the weights towards `gold` unless it is `UNKNOWN`.

    Args:
        values: The values of the feature atoms that describe the arc, from `read_atoms`.
        side: 1 if the dependent follows its head, and otherwise 0.
        is_root: Whether the dependent is the root word.
    """
    locate(weights, labeller.tables, values, first_class(labeller, side), labeller.buckets)
    return pick_label(labeller, weights, is_root, gold)


@kernel
def first_class(labeller: Labeller, side: int) -> int:
    """Return the class number of label 0. Left (`side` 0) and right dependents have separate classes."""
    return _FIRST_CLASS + side * len(labeller.scores)


@kernel
def pick_label(labeller: Labeller, weights: Weights, is_root: bool, gold: int) -> int:
    """Return the best label for the features in `labeller.buckets`, and train on `gold` if it is known."""
    scores, allowed = labeller.scores, labeller.allowed[int64(is_root)]
    score_classes(weights, labeller.buckets, scores)
    best, highest = UNKNOWN, -np.inf
    for label in range(len(allowed)):
        if allowed[label] and label != gold and scores[label] > highest:
            best, highest = label, scores[label]
    if gold == UNKNOWN:
        return best
    if highest + labeller.margin >= scores[gold]:
        update(weights, labeller.buckets, gold, int64(1))
        update(weights, labeller.buckets, best, int64(-1))
    return best if highest > scores[gold] else gold
