"""Reproducible random samples of a treebank's sentences, given as their positions."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random


def sample_positions(count: int, fraction: float, purpose: str) -> list[int]:
    """Return a reproducible random `fraction` of `range(count)`, sorted, with at least one position.

    `purpose` is the random seed. With the same seed, a smaller sample is a subset of a larger sample.
    """
    return sorted(_shuffled(count, purpose)[: max(1, round(count * fraction))])


def limited_positions(lengths: Sequence[int], limit: int) -> list[int]:
    """Return the sorted positions of a reproducible random sample of sentences, up to `limit` words in all.

    `lengths` gives each sentence's number of words. At least one sentence is chosen, however long it is.
    """
    ranked = _shuffled(len(lengths), "limit")
    cumulative_words = list(accumulate(lengths[position] for position in ranked))
    return sorted(ranked[: max(1, bisect(cumulative_words, limit))])


def _shuffled(count: int, purpose: str) -> list[int]:
    rng = Random(purpose)
    # Of Random's methods only random() promises the same values in every Python version.
    return sorted(range(count), key=lambda _: rng.random())
