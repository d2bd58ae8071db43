"""Choosing an arc's label, and learning to."""

from typing import NamedTuple

import numpy as np

from .jit import int64, kernel
from .learner import Weights, in_units, locate, score_classes, update

_FIRST_CLASS = 80
"""Those below are left to the parsers, whose templates may be the same as the labeller's."""
UNKNOWN = -1


class Labeller(NamedTuple):
    tables: np.ndarray
    allowed: np.ndarray
    """Which labels a word may have: row 0 for a word with a head, row 1 for the root word."""
    scores: np.ndarray
    places: np.ndarray
    margin: int


def make_labeller(tables: np.ndarray, allowed: np.ndarray, margin: float) -> Labeller:
    scores = np.zeros(_padded(allowed.shape[1]), np.int32)
    return Labeller(tables, allowed, scores, np.zeros(tables.shape[1], np.uint32), in_units(margin))


def count_classes(labels: int) -> int:
    """How many classes a parser with so many labels has in all."""
    return _FIRST_CLASS + 2 * _padded(labels)


def _padded(labels: int) -> int:
    # Whole vector registers are added faster than a remainder.
    return -(-labels // 8) * 8


@kernel
def choose_label(
    labeller: Labeller, weights: Weights, values: np.ndarray, side: int, is_root: bool, gold: int
) -> int:
    """The best label for the arc that atoms' values describe. A `gold` that is known is learned from.

    `side` is 1 for a word that follows its head, and otherwise 0.
    """
    locate(weights, labeller.tables, values, first_class(labeller, side), labeller.places)
    return pick_label(labeller, weights, is_root, gold)


@kernel
def first_class(labeller: Labeller, side: int) -> int:
    return _FIRST_CLASS + side * len(labeller.scores)


@kernel
def pick_label(labeller: Labeller, weights: Weights, is_root: bool, gold: int) -> int:
    """As `choose_label`, once the features are located."""
    scores, allowed = labeller.scores, labeller.allowed[int64(is_root)]
    score_classes(weights, labeller.places, scores)
    best, highest = UNKNOWN, -np.inf
    for label in range(len(allowed)):
        if allowed[label] and label != gold and scores[label] > highest:
            best, highest = label, scores[label]
    if gold == UNKNOWN:
        return best
    if highest + labeller.margin >= scores[gold]:
        update(weights, labeller.places, gold, int64(1))
        update(weights, labeller.places, best, int64(-1))
    return best if highest > scores[gold] else gold
