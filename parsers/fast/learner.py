"""An averaged linear model, trained with AdaGrad steps, whose weights share one hash table.

A feature's key picks a bucket in the table, and its weight for class c lies c buckets further on. Features
overlap at random, but few have a weight for many classes, so little is lost.

Scoring mostly waits for memory. So it reads a copy of the weights rounded to 16 bits, and `locate` prefetches
all of a decision's weights before any is added. Scores are integers, in units of 1 / `UNIT`.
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
    """The hash table of weights, with the state that training needs."""

    values: np.ndarray
    """The weights, rounded to 16-bit integers."""
    n_buckets: int
    """How many buckets a key can hash to. `values` is longer, to hold the classes of the last buckets."""
    history: np.ndarray
    """The training state, as three numbers per weight.

    They are the exact value, the sum of squared gradients (for AdaGrad), and the sum of change × clock (for
    averaging).
    """
    clock: np.ndarray
    """A one-element array that counts the sentences seen, starting from 1."""


def untrained(n_buckets: int, classes: int) -> Weights:
    """Return a table of zero weights, ready for training."""
    size = n_buckets + classes
    return Weights(np.zeros(size, np.int16), n_buckets, np.zeros((size, 3), np.float32), np.ones(1, np.int64))


def frozen(values: np.ndarray, n_buckets: int) -> Weights:
    """Wrap weight values for prediction only, with no training history."""
    return Weights(values, n_buckets, np.zeros((0, 3), np.float32), np.ones(1, np.int64))


def averaged(weights: Weights) -> Weights:
    """Return frozen weights that hold each weight's mean over all the sentences seen in training."""
    mean = weights.history[:, _LAG] / np.float32(-weights.clock[0])
    mean += weights.history[:, _EXACT]
    return frozen(mean.clip(-_LIMIT, _LIMIT, out=mean).astype(np.int16), weights.n_buckets)


def in_units(score: float) -> int:
    """Convert a score or margin to the integer units that the compiled code uses."""
    return round(UNIT * score)


@kernel
def dropout_draw(weights: Weights, tables: np.ndarray) -> int:
    """Return the index of the variant in `tables` that the current sentence uses.

    `tables` holds variants of the list of feature templates, each without a random share of them, for
    dropout. Sentences use the variants in turn.
    """
    return int64(np.uint32(weights.clock[0]) % np.uint32(len(tables)))


@kernel
def bucket_of(n_buckets: int, key: np.uint64, class_: int) -> np.uint64:
    """Return the index in the weight table of a feature's weight for one class."""
    return ((key >> np.uint64(32)) * np.uint64(n_buckets) >> np.uint64(32)) + np.uint64(class_)


@kernel
def locate(
    weights: Weights, tables: np.ndarray, values: np.ndarray, class_: int, buckets: np.ndarray
) -> None:
    """Fill `buckets` with the table index of each feature's weight for `class_`, and prefetch the weights.

    Args:
        tables: The feature templates, as dropout variants × templates × indices into `values`. The current
            sentence's variant is used.
        values: The hashed values that the templates combine, such as a word's form or UPOS.
    """
    table = tables[dropout_draw(weights, tables)]
    for template in range(len(buckets)):
        bucket = bucket_of(weights.n_buckets, key_of(table, template, values), class_)
        buckets[template] = bucket
        prefetch(weights.values, bucket)


@kernel
def score_classes(weights: Weights, buckets: np.ndarray, scores: np.ndarray) -> None:
    """Fill `scores` with the scores of consecutive classes, starting with the class that `buckets` locate."""
    for bucket in buckets:
        prefetch(weights.values, bucket + np.uint64(len(scores) - 1))
    for first in range(0, len(scores), 8):
        add_eight(weights.values, buckets, scores, first)


@kernel
def update(weights: Weights, buckets: np.ndarray, offset: int, gradient: int) -> None:
    """Take an AdaGrad step on the weights at `buckets + offset`. A positive `gradient` raises them."""
    shift = np.uint64(offset)
    for bucket in buckets:
        prefetch(weights.history, np.uint64(3) * (bucket + shift))
    for bucket in buckets:
        history = weights.history[bucket + shift]
        history[_SQUARES] += gradient * gradient
        change = np.float32(_RATE * UNIT * gradient) / np.sqrt(history[_SQUARES] + np.float32(_DAMPING))
        history[_EXACT] += change
        history[_LAG] += change * np.float32(weights.clock[0])
        weights.values[bucket + shift] = min(max(history[_EXACT], -_LIMIT), _LIMIT)
