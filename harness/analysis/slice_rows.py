"""The rows that hold a result on one slice of the test set, such as its relative clauses.

A key is one way of dividing the test words into slices. A system is a parser with the annotation scheme that
it outputs, or one output file.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .effects import Effect, Interval
from .results import Schemes


@dataclass(frozen=True, kw_only=True)
class Sliced:
    """The fields of any row on the test words for which `key` has `value`."""

    key: str
    value: str
    metric: str
    words: int
    share: float
    """The slice's percentage of the scored words.

    The results on one key's slices, weighted by these shares, sum to the overall result. Constructions
    overlap, and are the exception.
    """
    scored_as: str | None = None
    """The scheme that both outputs are converted to and scored in, or None for each in its own scheme."""


@dataclass(frozen=True, kw_only=True)
class Slice(Sliced, Effect):
    """The difference between two systems on one slice."""


@dataclass(frozen=True, kw_only=True)
class StudySlice(Slice):
    """The difference on one slice between two schemes with one parser, or two parsers on one scheme."""

    schemes: Schemes
    parsers: tuple[str, str]
    parser: str | None
    """The parser of both systems, or None if the row compares two parsers."""

    @property
    def significant(self) -> bool:
        """Whether the adjusted p-value is significant and, between parsers, counts variance across seeds."""
        return super().significant and (self.parser is not None or self.seed_noise_counted)


@dataclass(frozen=True, kw_only=True)
class SliceScore(Sliced):
    """The score on one slice of a system that is compared with no other."""

    score: float
    ci: Interval
    treebank: str | None
    caveat: str = ""

    @classmethod
    def of(cls, effect: Effect, fields: Mapping[str, Any]) -> Self:
        """Build the row from the fields of `Sliced`, and a difference from an output with no correct word."""
        low, high = effect.ci
        return cls(
            **fields,
            score=effect.a,
            ci=(max(low, 0.0), min(high, 100.0)),
            treebank=effect.treebank,
            caveat=effect.caveat,
        )
