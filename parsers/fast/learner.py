"""The learner: an averaged linear model with AdaGrad steps, in one hashed table.

A feature's key picks a place in the table, and its weight for class c lies c places further on.
Features overlap at random, but few have a weight for many classes, so little is lost.

Scoring mostly waits for memory. So it reads a copy of the weights rounded to 16 bits, and `locate`
asks for all of a decision's weights before any is added. Scores are whole numbers of 1 / `UNIT`.
"""

from typing import NamedTuple

import numpy as np

from .instructions import add_eight, prefetch
from .jit import int64, kernel
from .templates import key_of

UNIT = 64
_LIMIT = np.iinfo(np.int16).max
_EXACT, _SQUARES, _LAG = range(3)
_RATE = 2
_DAMPING = 30
"""Added to the squared gradients, so that a feature's first steps are not much longer than its next."""


class Weights(NamedTuple):
    values: np.ndarray
    places: int
    """How many places a key can pick; the classes of the last ones take up the rest."""
    history: np.ndarray
    """For each weight: its exact value, the sum of its squared gradients, and that of change × clock."""
    clock: np.ndarray
    """One number: how many sentences have been seen."""


def untrained(places: int, classes: int) -> Weights:
    size = places + classes
    return Weights(np.zeros(size, np.int16), places, np.zeros((size, 3), np.float32), np.ones(1, np.int64))


def frozen(values: np.ndarray, places: int) -> Weights:
    """Weights for parsing only."""
    return Weights(values, places, np.zeros((0, 3), np.float32), np.ones(1, np.int64))


def averaged(weights: Weights) -> Weights:
    """Each weight's mean over all the sentences seen."""
    mean = weights.history[:, _LAG] / np.float32(-weights.clock[0])
    mean += weights.history[:, _EXACT]
    return frozen(mean.clip(-_LIMIT, _LIMIT, out=mean).astype(np.int16), weights.places)


def in_units(score: float) -> int:
    return round(UNIT * score)


@kernel
def dropout_draw(weights: Weights, tables: np.ndarray) -> int:
    """Which of the tables from `drop_out` the present sentence takes."""
    return int64(np.uint32(weights.clock[0]) % np.uint32(len(tables)))


@kernel
def place_of(places: int, key: np.uint64, class_: int) -> np.uint64:
    return ((key >> np.uint64(32)) * np.uint64(places) >> np.uint64(32)) + np.uint64(class_)


@kernel
def locate(weights: Weights, tables: np.ndarray, values: np.ndarray, class_: int, places: np.ndarray) -> None:
    """Find one class's weights, for the features that this sentence's templates make of atoms' values."""
    table = tables[dropout_draw(weights, tables)]
    for template in range(len(places)):
        place = place_of(weights.places, key_of(table, template, values), class_)
        places[template] = place
        prefetch(weights.values, place)


@kernel
def score_classes(weights: Weights, places: np.ndarray, scores: np.ndarray) -> None:
    """Fill `scores`, from the located class on."""
    for place in places:
        prefetch(weights.values, place + np.uint64(len(scores) - 1))
    for first in range(0, len(scores), 8):
        add_eight(weights.values, places, scores, first)


@kernel
def update(weights: Weights, places: np.ndarray, offset: int, gradient: int) -> None:
    """Move the weights of the class that lies `offset` after the located one."""
    shift = np.uint64(offset)
    for place in places:
        prefetch(weights.history, np.uint64(3) * (place + shift))
    for place in places:
        history = weights.history[place + shift]
        history[_SQUARES] += gradient * gradient
        change = np.float32(_RATE * UNIT * gradient) / np.sqrt(history[_SQUARES] + np.float32(_DAMPING))
        history[_EXACT] += change
        history[_LAG] += change * np.float32(weights.clock[0])
        weights.values[place + shift] = min(max(history[_EXACT], -_LIMIT), _LIMIT)
