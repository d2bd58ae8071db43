"""The neural parsers' options, and their side of the Protocol. It needs no torch until work begins."""

from collections.abc import Mapping
from importlib import import_module
from random import Random
from types import ModuleType
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from ..backend import ModelName, TorchParser, installed_versions
from ..base import Family, Options
from .source import DEFAULT_ENCODER

INSTALL = "pip install 'torch>=2.6' 'transformers[sentencepiece]>=5.3'"
REVISION = 2
"""Raise it with any change that could alter a result: trials are known by it."""
START_UP_SECONDS = 5
WORDS_TO_SEE = 850_000
SMALL_TREEBANK = 50_000


class EncoderOptions(Options):
    """A parser whose options extend these is given its treebank's encoding."""

    encoder: ModelName = DEFAULT_ENCODER
    layer: NonNegativeInt | None = None
    """Unset, it is two thirds of the way up. Layer 0 is the embedding table."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of the encoder's arithmetic."""

    def precision_on(self, device: str) -> str:
        if self.precision != "auto":
            return self.precision
        from llvmlite.binding import get_host_cpu_features

        native = any(get_host_cpu_features().get(feature) for feature in ("avx512bf16", "amx-bf16"))
        return "bfloat16" if native and device == "cpu" else "float32"


class NeuralOptions(EncoderOptions):
    epochs: PositiveInt | None = None
    """Unset, it is fitted to the training set."""
    context_layers: NonNegativeInt = 1
    """Of the BiLSTM. With none, the scorers read the encoder's vectors word by word."""
    hidden_size: int = Field(default=192, ge=2, multiple_of=2)
    """Of a word's state. Each direction of the BiLSTM gives half."""
    scorer_size: PositiveInt = 128
    dropout: float | None = Field(default=None, ge=0, lt=1)
    """Unset, it is fitted to the training set."""
    learning_rate: PositiveFloat = 0.005
    batch_size: PositiveInt = 400
    """In words."""

    def epochs_for(self, words: int) -> int:
        return self.epochs or min(30, max(10, round(WORDS_TO_SEE / max(1, words))))

    def dropout_for(self, words: int) -> float:
        """A small treebank is seen more often, and is learned by heart sooner."""
        if self.dropout is not None:
            return self.dropout
        return 0.35 if words < SMALL_TREEBANK else 0.25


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
