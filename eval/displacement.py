"""Displacement bias, after Anderson and Gómez-Rodríguez (2020).

An arc's displacement is its head's position minus its dependent's, so it tells both length and direction.

Root arcs have no displacement, and are left out throughout. A transition system's inherent distribution is
that of the displacements in the trees that it builds when every transition is chosen at random.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from math import ceil
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.sentence import Sentence

WALKED_WORDS = 50_000
"""Roughly how many words are parsed at random to estimate the inherent distribution."""


@dataclass(frozen=True)
class Displacements:
    """A histogram of arc displacements (head position minus dependent position), without root arcs."""

    values: tuple[int, ...]
    """The distinct displacements, in rising order."""
    arcs: tuple[float, ...]
    """How many arcs have each displacement in `values`. An estimated count may be fractional."""

    @classmethod
    def of(cls, trees: Iterable[Sentence]) -> Self:
        """Count the displacements of the arcs in some trees, leaving out the arcs from the root."""
        heads = (enumerate(tree.heads, 1) for tree in trees)
        return cls._counted(Counter(head - word for arcs in heads for word, head in arcs if head > 0))

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        """Return the sum of several histograms, such as those of several seeds or folds."""
        counts: Counter[int] = Counter()
        for part in parts:
            counts.update(dict(zip(part.values, part.arcs, strict=True)))
        return cls._counted(counts)

    @classmethod
    def inherent(cls, lengths: Iterable[int], seed: int = 1) -> Self:
        """Estimate the displacements that `fast-transition`'s transition system gives with random choices.

        Args:
            lengths: The number of words in each sentence to be parsed.
            seed: The seed of the random transitions.
        """
        rng = Random(seed)
        sentences = Counter(lengths)
        words = sum(length * count for length, count in sentences.items())
        expected: dict[int, float] = {}
        for length, count in sorted(sentences.items()):
            # Each length gets its share of the walks, and then the weight that it has in the text.
            walks = ceil(WALKED_WORDS * count / words) if length else 0
            displacements = chain.from_iterable(_walk(length, rng) for _ in range(walks))
            for value, arcs in Counter(displacements).items():
                expected[value] = expected.get(value, 0.0) + arcs * count / walks
        return cls._counted(expected)

    @classmethod
    def _counted(cls, counts: Mapping[int, float]) -> Self:
        values = tuple(sorted(counts))
        return cls(values, tuple(counts[value] for value in values))

    def distance(self, other: Self) -> float | None:
        """Return the earth mover's distance to `other`, in words, or None if either histogram is empty."""
        if not self.values or not other.values:
            return None
        # The area between the two cumulative distributions. scipy.stats has it, but is slow to import.
        values = np.union1d(self.values, other.values)
        return float(
            np.abs(self._share_up_to(values[:-1]) - other._share_up_to(values[:-1])) @ np.diff(values)
        )

    def _share_up_to(self, limits: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return, for each limit, the share of arcs whose displacement is at most that limit."""
        cumulative = np.cumsum([0, *self.arcs])
        return cumulative[np.searchsorted(self.values, limits, side="right")] / cumulative[-1]


def _walk(length: int, rng: Random) -> list[int]:
    """Return the displacements of a tree built by arc-standard with swap, choosing transitions at random."""
    shift, left, right = 0, 1, 2  # Swap is 3.
    stack: list[int] = []
    buffer = list(range(length, 0, -1))
    displacements = []
    random = rng.random  # Of Random's methods, only this one promises the same values in every version.
    while buffer or len(stack) > 1:
        draw = random()
        if len(stack) < 2:
            action = shift
        else:
            reductions = 3 if stack[-2] < stack[-1] else 2  # Words may be swapped only once.
            action = int(draw * (reductions + 1)) if buffer else left + int(draw * reductions)
        if action == shift:
            stack.append(buffer.pop())
        elif action <= right:
            dependent = stack.pop(-2 if action == left else -1)
            displacements.append(stack[-1] - dependent)
        else:
            buffer.append(stack.pop(-2))
    return displacements
