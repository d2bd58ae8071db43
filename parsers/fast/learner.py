"""The learner: an averaged linear model with AdaGrad steps, in one hashed table.

A feature's key picks a place in the table, and its weight for class c lies c places further on.
Features overlap at random, but few have a weight for many classes, so little is lost.
"""

from typing import NamedTuple

import numpy as np

from .jit import kernel
from .templates import key_of


class Weights(NamedTuple):
    values: np.ndarray
    places: int
    """How many places a key can pick; the classes of the last ones take up the rest."""
    history: np.ndarray
    """For each weight, the sum of its squared gradients, and of its changes, each times the clock."""
    clock: np.ndarray
    """One number: how many sentences have been seen."""


def untrained(places: int, classes: int) -> Weights:
    size = places + classes
    return Weights(np.zeros(size, np.float32), places, np.zeros((size, 2), np.float32), np.ones(1))


def frozen(values: np.ndarray, places: int) -> Weights:
    """Weights for parsing only."""
    return Weights(values, places, np.zeros((0, 2), np.float32), np.ones(1))


def averaged(weights: Weights) -> Weights:
    """Each weight's mean over all the sentences seen."""
    values = weights.history[:, 1] * np.float32(-1 / weights.clock[0])
    values += weights.values
    return frozen(values, weights.places)


@kernel
def place_of(weights: Weights, key: np.uint64) -> np.uint64:
    return (key >> np.uint64(32)) * np.uint64(weights.places) >> np.uint64(32)


@kernel
def nudge(weights: Weights, place: np.uint64, gradient: float) -> None:
    weights.history[place, 0] += gradient * gradient
    change = gradient / np.sqrt(weights.history[place, 0] + np.float32(4))
    weights.values[place] += change
    weights.history[place, 1] += change * weights.clock[0]


@kernel
def reinforce(weights: Weights, table: np.ndarray, values: np.ndarray, class_: int, gradient: float) -> None:
    """Move one class's weights, for the features that a table of templates makes of atoms' values."""
    for template in range(len(table)):
        nudge(weights, place_of(weights, key_of(table, template, values)) + np.uint64(class_), gradient)


@kernel
def score_classes(
    weights: Weights, table: np.ndarray, values: np.ndarray, first: int, scores: np.ndarray
) -> None:
    """Fill `scores` for the classes from `first` on."""
    for class_ in range(len(scores)):
        scores[class_] = 0
    for template in range(len(table)):
        place = place_of(weights, key_of(table, template, values)) + np.uint64(first)
        for class_ in range(len(scores)):
            scores[class_] += weights.values[place + np.uint64(class_)]


@kernel
def score_four(weights: Weights, table: np.ndarray, values: np.ndarray) -> tuple[float, float, float, float]:
    """The first four classes' scores. Sums that stay in registers let the reads overlap."""
    a = b = c = d = np.float32(0)
    for template in range(len(table)):
        place = place_of(weights, key_of(table, template, values))
        a += weights.values[place]
        b += weights.values[place + np.uint64(1)]
        c += weights.values[place + np.uint64(2)]
        d += weights.values[place + np.uint64(3)]
    return a, b, c, d  # pyright: ignore[reportReturnType]
