"""The built-in parsers' side of the Protocol. It needs neither NumPy nor Numba until work begins."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Any, ClassVar

from ...data.errors import InputError
from ..base import Arcs, Family, Parsing, Training
from . import revision_1, revision_2, revision_3
from .designs import Design

START_UP_SECONDS = 0.3


class BuiltInParser:
    name: str
    search: str
    """The module whose `sweep` makes a pass over a corpus. It imports Numba."""
    designs: ClassVar[dict[int, Design]]
    """By revision."""
    revision = 3
    """Any change that could alter a result needs a new one: trials and models are known by it."""
    inputs: tuple[str, ...] = ("form", "lemma", "upos", "xpos", "feats")
    note = ""

    def __init__(self, revision: int = revision) -> None:
        if type(revision) is not int or revision not in self.designs:
            raise InputError(
                f"revision cannot be {revision!r}", f"Give a number from 1 to {max(self.designs)}."
            )
        self.revision, self.design = revision, self.designs[revision]
        self.schema = self.design.schema

    def version(self) -> str:
        return str(self.revision)

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return self.design.draw(rng)

    def cost(self, words: int, options: Any) -> float:
        return START_UP_SECONDS + words * options.epochs * self.design.seconds_a_word(options)

    def train(self, job: Training[Any]) -> None:
        from .training import train

        train(job, f"{self.name} {self.revision}", self.design, import_module(self.search, __package__).sweep)

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        """With a model of any revision, as that revision would."""
        from .training import parse

        designs = {f"{self.name} {revision}": design for revision, design in self.designs.items()}
        return parse(job, designs, import_module(self.search, __package__).sweep)


class FastTransition(BuiltInParser):
    """Arc-standard with swap, searched with a beam."""

    name = "fast-transition"
    family: Family = "transition"
    search = ".beam"
    designs: ClassVar[dict[int, Design]] = {
        1: revision_1.TRANSITION,
        2: revision_2.TRANSITION,
        3: revision_3.TRANSITION,
    }


class FastGraph(BuiltInParser):
    """The best spanning tree, improved under second-order features."""

    name = "fast-graph"
    family: Family = "graph"
    search = ".graph_search"
    designs: ClassVar[dict[int, Design]] = {1: revision_1.GRAPH, 2: revision_2.GRAPH, 3: revision_3.GRAPH}
