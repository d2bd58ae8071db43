"""The adapters of `fast-transition` and `fast-graph`. NumPy and Numba load only to train or parse.

An adapter is the class through which the harness trains and runs a parser. A revision is a numbered, frozen
set of a parser's feature templates and settings. A trial is one training run of a parser, with one setting of
its hyperparameters.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Any, ClassVar

from ...data.errors import InputError
from ..base import Arcs, Family, Parsing, Training
from . import revision_1, revision_2, revision_3
from .config import ParserConfig

START_UP_SECONDS = 0.3


class BuiltInParser:
    """Base class of the two fast parsers, which implements the `Parser` protocol for any revision."""

    name: str
    search: str
    """The name of the module whose `run_pass` trains on or parses a corpus. That module imports Numba."""
    configs: ClassVar[dict[int, ParserConfig]]
    """The features and fixed settings of each revision, by revision number."""
    revision = 3
    """The default revision.

    Trials and models are identified by their revision, so any change that could alter a result needs a new
    revision.
    """
    inputs: tuple[str, ...] = ("form", "lemma", "upos", "xpos", "feats")
    note = ""

    def __init__(self, revision: int = revision) -> None:
        if type(revision) is not int or revision not in self.configs:
            raise InputError(
                f"revision cannot be {revision!r}", f"Give a number from 1 to {max(self.configs)}."
            )
        self.revision, self.config = revision, self.configs[revision]
        self.schema = self.config.schema

    def version(self) -> str:
        return str(self.revision)

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return self.config.draw(rng)

    def cost(self, words: int, options: Any) -> float:
        return START_UP_SECONDS + words * options.epochs * self.config.seconds_per_word(options)

    def train(self, job: Training[Any]) -> None:
        from .training import train

        run_pass = import_module(self.search, __package__).run_pass
        train(job, f"{self.name} {self.revision}", self.config, run_pass)

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        """Parse with a stored model, using the features of whichever revision trained the model."""
        from .training import parse

        configs = {f"{self.name} {revision}": config for revision, config in self.configs.items()}
        return parse(job, configs, import_module(self.search, __package__).run_pass)


class FastTransition(BuiltInParser):
    """A transition-based parser: the arc-standard system with swap, decoded by beam search."""

    name = "fast-transition"
    family: Family = "transition"
    search = ".beam"
    configs: ClassVar[dict[int, ParserConfig]] = {
        1: revision_1.TRANSITION,
        2: revision_2.TRANSITION,
        3: revision_3.TRANSITION,
    }


class FastGraph(BuiltInParser):
    """A graph-based parser: the best spanning tree, then hill-climbing under second-order features."""

    name = "fast-graph"
    family: Family = "graph"
    search = ".graph_search"
    configs: ClassVar[dict[int, ParserConfig]] = {
        1: revision_1.GRAPH,
        2: revision_2.GRAPH,
        3: revision_3.GRAPH,
    }
