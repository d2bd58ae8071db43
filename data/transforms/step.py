"""`Step`, the definition of a built-in tree transformation.

A step rewrites a UD tree, and back-conversion inverts it. A lossy step discards information, such as label
subtypes, which back-conversion must guess from observations of training trees.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..sentence import Sentence
from .mutable_tree import MutableTree, Release

Rewrite = Callable[[MutableTree], None]
"""A function that changes a tree's heads and labels in place. Given any tree, it must leave a tree."""


Observation = tuple[Any, str]
"""A training example for back-conversion: a word's features, and the correct UD label."""


class Guessing(NamedTuple):
    """How a lossy step learns from training trees to restore what it discarded.

    Both functions receive a `Rewrite` that inverts this step and all earlier steps.
    """

    observe: Callable[[MutableTree, Rewrite], list[Observation]]
    """A function that collects observations from a training tree, as it is just before this step."""
    guess: Callable[[Counter[Observation], Rewrite, Release], Rewrite]
    """A function that builds a back-conversion which also guesses what the step discarded.

    It receives the counts of the observations, the plain back-conversion, and the release of SUD's rules.
    """


@dataclass(frozen=True)
class Step:
    """A transformation of UD trees, with its inverse, a description and an example."""

    name: str
    description: str
    """What is true of a tree after the step, as a sentence without its full stop."""
    example: Sentence
    """A UD sentence that this step changes, and that SUD's other head-changing steps leave alone."""
    forward: Rewrite
    """The transformation. Steps that share this function are applied together, in a single call."""
    back: Rewrite
    """The inverse transformation. It must also accept parsers' output, which may be any tree."""
    guessing: Guessing | None = None
    """How to restore the information that the step loses, or None if it loses none."""
    moves_heads: bool = True


def example(forms: str, upos: str, heads: tuple[int, ...], labels: str) -> Sentence:
    """Build an example sentence from its heads and its space-separated forms, UPOS tags and labels."""
    return Sentence.of(forms.split(), heads, labels.split(), upos=upos.split())
