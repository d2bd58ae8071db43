"""What a built-in step consists of."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..sentence import Sentence
from .draft import MutableTree, Release

Rewrite = Callable[[MutableTree], None]
"""Changes a draft's heads and labels in place. From any tree it must make a tree."""


Observation = tuple[Any, str]
"""What the way back will know of a word, and the right answer there."""


class Guessing(NamedTuple):
    """Both functions get the way back through this step and all before it."""

    observe: Callable[[MutableTree, Rewrite], list[Observation]]
    """What a training tree shows, as this step gets it."""
    guess: Callable[[Counter[Observation], Rewrite, Release], Rewrite]
    """From the counts of those, it makes a way back that also guesses what was lost."""


@dataclass(frozen=True)
class Step:
    name: str
    description: str
    """What holds after the step, as a sentence without its full stop."""
    example: Sentence
    """A UD sentence on which this step makes a difference, and SUD's other head steps make none."""
    forward: Rewrite
    """Steps that have the same function here are taken together, by one call of it."""
    back: Rewrite
    """It gets parsers' output too."""
    guessing: Guessing | None = None
    """For a step that loses information."""
    moves_heads: bool = True


def example(forms: str, upos: str, heads: tuple[int, ...], labels: str) -> Sentence:
    return Sentence.of(forms.split(), heads, labels.split(), upos=upos.split())
