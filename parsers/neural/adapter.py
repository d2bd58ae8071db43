"""The neural parsers' side of the Protocol. It needs no torch until work begins."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Any

from ..backend import installed_versions
from ..base import Arcs, Family, Parsing, Training
from .options import NeuralOptions

if TYPE_CHECKING:
    from .model import MakeAttacher

INSTALL = "pip install 'torch>=2.6' 'transformers[sentencepiece]>=5.3'"
REVISION = 2
"""Raise it with any change that could alter a result: trials are known by it."""
START_UP_SECONDS = 5


class NeuralParser(ABC):
    inputs = ("form", "lemma", "upos", "xpos", "feats")
    note = "It reads the vectors of a frozen, pretrained encoder, and so knows more than the treebank."
    schema = NeuralOptions
    uses_torch = True
    seconds_a_word: float

    @abstractmethod
    def load_attacher(self) -> "MakeAttacher": ...

    def version(self) -> str:
        found = installed_versions(dict.fromkeys(("torch", "transformers", "safetensors")), INSTALL)
        return f"{REVISION} (torch {found['torch']})"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Never the layer, which would take another encoding, nor whether there is context."""
        return {
            "learning_rate": round(NeuralOptions().learning_rate * 2 ** rng.uniform(-1, 1), 5),
            "dropout": round(rng.uniform(0.15, 0.45), 2),
            "hidden_size": rng.choice((128, 192, 256)),
            "batch_size": rng.choice((250, 400, 600)),
        }

    def cost(self, words: int, options: NeuralOptions) -> float:
        """Without the encoding, which trials share."""
        size = (1 + options.context_layers * options.hidden_size / 192) / 2
        return START_UP_SECONDS + words * options.epochs_for(words) * size * self.seconds_a_word

    def preload(self) -> None:
        self.load_attacher()
        # Torch would import the last when each job makes its optimiser, and it takes over a second.
        for module in (".training", ".parsing", "torch._dynamo"):
            import_module(module, __package__)

    def train(self, job: Training[Any]) -> None:
        from .training import train

        train(job, self.load_attacher())

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        from .parsing import parse

        return parse(job, self.load_attacher())


class NeuralGraph(NeuralParser):
    family: Family = "graph"
    seconds_a_word = 9e-5

    def load_attacher(self) -> "MakeAttacher":
        from .graph import GraphAttacher

        return GraphAttacher


class NeuralTransition(NeuralParser):
    family: Family = "transition"
    seconds_a_word = 1.4e-4

    def load_attacher(self) -> "MakeAttacher":
        from .transition import TransitionAttacher

        return TransitionAttacher
