"""The neural parsers' side of the Protocol. It needs no torch until work begins."""

from collections.abc import Mapping
from importlib import import_module
from random import Random
from types import ModuleType
from typing import Any

from ..backend import TorchParser, installed_versions
from ..base import Family
from .options import NeuralOptions

INSTALL = "pip install 'torch>=2.6' 'transformers[sentencepiece]>=5.3'"
REVISION = 2
"""Raise it with any change that could alter a result: trials are known by it."""
START_UP_SECONDS = 5


class NeuralParser(TorchParser):
    inputs = ("form", "lemma", "upos", "xpos", "feats")
    note = "It reads the vectors of a frozen, pretrained encoder, and so knows more than the treebank."
    schema = NeuralOptions
    seconds_a_word: float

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

    def preload(self) -> ModuleType:
        # Torch would import this when each job makes its optimiser, and it takes over a second.
        import_module("torch._dynamo")
        return super().preload()


class NeuralGraph(NeuralParser):
    family: Family = "graph"
    driver = ".neural.graph"
    seconds_a_word = 9e-5


class NeuralTransition(NeuralParser):
    family: Family = "transition"
    driver = ".neural.transition"
    seconds_a_word = 1.4e-4
