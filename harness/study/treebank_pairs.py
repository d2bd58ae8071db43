"""Which treebanks each model is trained on (its source), and which it is tested on (its target).

A study's `train_on` lists its sources. A source is a treebank's name or one of the keywords below, or several
of these joined by `+`, which trains one model on all of them together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from .system import SELF

EACH = "each"
"""The source that stands for every treebank in turn."""
OTHERS = "others"
"""The source that stands for all treebanks but the target, together."""
KEYWORDS = (SELF, EACH, OTHERS)
MOST_NAMED = 3


@dataclass(frozen=True)
class TreebankPair:
    """The treebanks that a model is trained on, and one treebank that it is tested on."""

    train_on: str
    """The source as the study names it, with a treebank's name in place of `each`."""
    sources: tuple[str, ...]
    """The names of the training treebanks, in alphabetical order."""
    treebank: str
    """The name of the target."""

    @classmethod
    def within(cls, treebank: str) -> "TreebankPair":
        """Return the pair that trains and tests on one treebank."""
        return cls(SELF, (treebank,), treebank)

    @property
    def is_self(self) -> bool:
        """Whether the model is trained on the target alone."""
        return self.sources == (self.treebank,)

    @property
    def foreign(self) -> tuple[str, ...]:
        """The training treebanks other than the target."""
        return tuple(name for name in self.sources if name != self.treebank)

    @property
    def system_source(self) -> str:
        """The value of `System.train_on` for the systems of this pair."""
        return SELF if self.is_self else self.train_on

    @property
    def source_name(self) -> str:
        """The name of the training data in progress lines and errors."""
        if len(self.sources) > MOST_NAMED and self.train_on == OTHERS:
            return f"all but {self.treebank}"
        return "+".join(self.sources)

    def __str__(self) -> str:
        return f"{self.train_on} → {self.treebank}"


def source_parts(source: str) -> list[str]:
    """Split a source such as `self+English-EWT` into its treebanks and keywords."""
    return [part.strip() for part in source.split("+")]


def list_pairs(
    sources: Sequence[Sequence[str]], targets: Sequence[str], candidates: Sequence[str]
) -> list[TreebankPair]:
    """Return a pair for each source and target. Of two sources with the same treebanks, the first is kept.

    >>> [str(pair) for pair in list_pairs([["each"], ["self", "B"]], targets=["A"], candidates=["A", "B"])]
    ['A → A', 'B → A', 'self+B → A']

    Args:
        sources: The parts of each source, which are keywords and treebanks' full names.
        targets: The treebanks to test on.
        candidates: The treebanks that `each` and `others` stand for.
    """
    pairs: dict[tuple[tuple[str, ...], str], TreebankPair] = {}
    for source, target in product(sources, targets):
        for parts in _without_each(source, candidates):
            meanings = {SELF: [target], OTHERS: [name for name in candidates if name != target]}
            members = tuple(sorted({name for part in parts for name in meanings.get(part, [part])}))
            # The target's own data has one name, however a study arrives at it.
            is_own_data = members == (target,) and (len(parts) > 1 or [SELF] in sources)
            if members:
                name = SELF if is_own_data else "+".join(parts)
                pairs.setdefault((members, target), TreebankPair(name, members, target))
    return list(pairs.values())


def _without_each(parts: Sequence[str], candidates: Sequence[str]) -> Iterator[list[str]]:
    """Yield a source's parts with each candidate in turn in place of `each`, or once if they lack `each`."""
    for candidate in candidates if EACH in parts else [EACH]:
        yield [candidate if part == EACH else part for part in parts]
