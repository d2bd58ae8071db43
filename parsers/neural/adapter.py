"""The options and adapters of `neural-graph` and `neural-transition`. Torch loads only to train or parse.

Both parsers read word vectors from a frozen pretrained encoder, such as XLM-R. An adapter is the class
through which the harness trains and runs a parser. A trial is one training run of a parser, with one setting
of its hyperparameters.
"""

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
"""The neural parsers' version, which is in each trial's cache key. Raise it if a result could change."""
START_UP_SECONDS = 5
WORDS_TO_SEE = 850_000
"""The number of training words, summed over epochs, that the default number of epochs aims at."""
SMALL_TREEBANK = 50_000
"""A training set with fewer words than this gets more dropout by default."""


class EncoderOptions(Options):
    """The options of a frozen pretrained encoder.

    If a parser's options extend this class, the harness encodes the treebank and passes the vectors in
    `job.encoding`.
    """

    encoder: ModelName = DEFAULT_ENCODER
    layer: NonNegativeInt | None = None
    """The encoder layer to read, where 0 is the embeddings. If unset, the layer two thirds of the way up."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """The floating-point type in which the encoder computes."""

    def precision_on(self, device: str) -> str:
        """Return the precision to use on `device`. "auto" is bfloat16 on a CPU that has it, else float32."""
        if self.precision != "auto":
            return self.precision
        from llvmlite.binding import get_host_cpu_features

        native = any(get_host_cpu_features().get(feature) for feature in ("avx512bf16", "amx-bf16"))
        return "bfloat16" if native and device == "cpu" else "float32"


class NeuralOptions(EncoderOptions):
    epochs: PositiveInt | None = None
    """The number of epochs. If unset, it depends on the size of the training set."""
    context_layers: NonNegativeInt = 1
    """The number of BiLSTM layers. With 0, the scorers read the encoder's vectors word by word."""
    hidden_size: int = Field(default=192, ge=2, multiple_of=2)
    """The size of a word's hidden state. Each direction of the BiLSTM gives half."""
    scorer_size: PositiveInt = 128
    dropout: float | None = Field(default=None, ge=0, lt=1)
    """The dropout rate. If unset, it depends on the size of the training set."""
    learning_rate: PositiveFloat = 0.005
    batch_size: PositiveInt = 400
    """Words per batch."""

    def epochs_for(self, words: int) -> int:
        """Return the number of epochs for a training set of `words` words: by default from 10 to 30."""
        return self.epochs or min(30, max(10, round(WORDS_TO_SEE / max(1, words))))

    def dropout_for(self, words: int) -> float:
        """Return the dropout rate for a training set of `words` words.

        The default is higher for a small treebank, which gets more epochs and overfits sooner.
        """
        if self.dropout is not None:
            return self.dropout
        return 0.35 if words < SMALL_TREEBANK else 0.25


class NeuralParser(TorchParser):
    inputs = ("form", "lemma", "upos", "xpos", "feats")
    note = "It reads the vectors of a frozen, pretrained encoder, and so knows more than the treebank."
    schema = NeuralOptions
    seconds_per_word: float

    def version(self) -> str:
        versions = installed_versions(dict.fromkeys(("torch", "transformers", "safetensors")), INSTALL)
        return f"{REVISION} (torch {versions['torch']})"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Sample the hyperparameters of one trial.

        The search never varies `context_layers`, or `layer`, which would mean encoding the treebank again.
        """
        return {
            "learning_rate": round(NeuralOptions().learning_rate * 2 ** rng.uniform(-1, 1), 5),
            "dropout": round(rng.uniform(0.15, 0.45), 2),
            "hidden_size": rng.choice((128, 192, 256)),
            "batch_size": rng.choice((250, 400, 600)),
        }

    def cost(self, words: int, options: NeuralOptions) -> float:
        """Estimate the CPU seconds of training. Running the encoder is not counted, since trials share it."""
        size = (1 + options.context_layers * options.hidden_size / 192) / 2
        return START_UP_SECONDS + words * options.epochs_for(words) * size * self.seconds_per_word

    def preload(self) -> ModuleType:
        # Torch would import this when each job makes its optimiser, and it takes over a second.
        import_module("torch._dynamo")
        return super().preload()


class NeuralGraph(NeuralParser):
    family: Family = "graph"
    driver = ".neural.graph"
    seconds_per_word = 9e-5


class NeuralTransition(NeuralParser):
    family: Family = "transition"
    driver = ".neural.transition"
    seconds_per_word = 1.4e-4
