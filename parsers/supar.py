"""The adapter for SuPar's biaffine BiLSTM parser (Dozat and Manning 2017), with non-projective decoding."""

from collections.abc import Mapping
from random import Random
from typing import Any

from pydantic import Field, PositiveFloat, PositiveInt

from .backend import TorchParser, installed_versions
from .base import Family, Options

INSTALL = "pip install supar==1.1.4"


class SuParOptions(Options):
    """SuPar's options, with its published LSTM settings except for epochs, patience and batch size."""

    epochs: PositiveInt = 100
    patience: PositiveInt = 20
    batch_size: PositiveInt | None = None
    """Words per batch. If unset, it depends on the size of the training set."""
    lr: PositiveFloat = 2e-3
    decay_steps: PositiveInt = 5000
    """The number of updates over which the learning rate falls by a quarter."""
    min_freq: PositiveInt = 2
    n_embed: PositiveInt | None = None
    n_feat_embed: int = Field(default=100, ge=2, multiple_of=2)
    n_char_embed: PositiveInt = 50
    n_char_hidden: PositiveInt = 100
    n_lstm_hidden: PositiveInt = 400
    n_lstm_layers: PositiveInt = 3
    n_arc_mlp: PositiveInt = 500
    n_rel_mlp: PositiveInt = 100
    embed_dropout: float = Field(default=0.33, ge=0, lt=1)
    encoder_dropout: float = Field(default=0.33, ge=0, lt=1)
    mlp_dropout: float = Field(default=0.33, ge=0, lt=1)

    def words_in_batch(self, words: int) -> int:
        """Return the batch size for a training set of `words` words."""
        # SuPar's default of 5,000 words would give a small treebank one update an epoch. Aim at a hundred.
        return self.batch_size or min(5000, max(100, words // 100))


class SuPar(TorchParser):
    family: Family = "graph"
    inputs = ("form", "upos", "vectors")
    note = ""
    schema = SuParOptions
    driver = ".supar_driver"

    def version(self) -> str:
        versions = installed_versions({"supar": "1.1.4", "torch": None}, INSTALL)
        return f"{versions['supar']} (torch {versions['torch']})"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        dropout = round(rng.uniform(0.2, 0.5), 2)
        return {
            "lr": round(2e-3 * 2 ** rng.uniform(-1.5, 1), 5),
            "n_lstm_hidden": rng.choice((200, 300, 400)),
            "n_lstm_layers": rng.choice((2, 3)),
            **dict.fromkeys(("embed_dropout", "encoder_dropout", "mlp_dropout"), dropout),
        }

    def cost(self, words: int, options: SuParOptions) -> float:
        recurrent = options.n_lstm_layers * (options.n_lstm_hidden / 400) ** 2
        return 5 + words * options.epochs * (0.3 + recurrent) / 1000
