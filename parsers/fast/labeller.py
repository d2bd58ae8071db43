"""Choosing an arc's label, and learning to."""

from typing import NamedTuple

import numpy as np

from .jit import kernel
from .learner import Weights, reinforce, score_classes

FIRST_LABEL = 4
"""The class of label 0. Those below are the transitions', which may have the same templates."""
UNKNOWN = -1


class Labeller(NamedTuple):
    table: np.ndarray
    allowed: np.ndarray
    """Which labels a word may have: row 0 for a word with a head, row 1 for the root word."""
    scores: np.ndarray
    margin: float


def make_labeller(table: np.ndarray, allowed: np.ndarray, margin: float) -> Labeller:
    # Whole vector registers are added faster than a remainder.
    return Labeller(table, allowed, np.zeros(-(-allowed.shape[1] // 8) * 8, np.float32), margin)


@kernel
def choose_label(
    labeller: Labeller, weights: Weights, values: np.ndarray, first: int, is_root: bool, gold: int
) -> int:
    """The best label for the arc that atoms' values describe. A `gold` that is known is learned from."""
    scores, allowed = labeller.scores, labeller.allowed[np.int64(is_root)]
    score_classes(weights, labeller.table, values, first, scores)
    best, highest = UNKNOWN, -np.inf
    for label in range(len(allowed)):
        if allowed[label] and label != gold and scores[label] > highest:
            best, highest = label, scores[label]
    if gold == UNKNOWN:
        return best
    if highest + labeller.margin >= scores[gold]:
        reinforce(weights, labeller.table, values, first + gold, 1.0)
        reinforce(weights, labeller.table, values, first + best, -1.0)
    return best if highest > scores[gold] else gold
