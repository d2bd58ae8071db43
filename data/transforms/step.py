"""What a built-in step consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..sentence import Sentence
from .draft import Draft, Release

Rewrite = Callable[[Draft], None]
"""Changes a draft's heads and labels in place. From any tree it must make a tree."""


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
    guess: Callable[[Iterable[Draft], Rewrite, Release], Rewrite] | None = None
    """For a step that loses information. From the training trees as this step gets them, the way back
    through it and all before it, and the release, it makes a way back that also guesses what was lost."""
    moves_heads: bool = True


def example(forms: str, upos: str, heads: tuple[int, ...], labels: str) -> Sentence:
    return Sentence.of(forms.split(), heads, labels.split(), upos=upos.split())
