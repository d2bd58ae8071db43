"""Stanza's biaffine parser (Qi et al. 2020), with no pretrained character or transformer model."""

from collections.abc import Mapping
from random import Random
from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from .backend import TorchParser, installed_versions
from .base import Family, Options

INSTALL = "pip install stanza==1.15.1"

# The rate that Stanza used while Adam was its default optimiser.
ADAM_RATE = 0.003


class StanzaOptions(Options):
    """Stanza's options, with its defaults except for epochs, patience and batch size.

    Stanza measures training in updates, so the driver converts `epochs` and `patience` to updates.
    """

    epochs: PositiveInt = 40
    patience: PositiveInt = 8
    """How many epochs without a better dev score make Stanza switch to its second optimiser.

    After the switch, as many epochs without a better score end training.
    """
    batch_size: PositiveInt | None = None
    """Words per batch. If unset, it depends on the size of the training set."""
    optim: Literal["adadelta", "adam", "adamw"] = "adadelta"
    lr: PositiveFloat = 2.0
    """The learning rate. This default suits Adadelta: with Adam or AdamW the default is `ADAM_RATE`."""
    second_lr: PositiveFloat = 2e-4
    dropout: float = Field(default=0.5, ge=0, lt=1)
    word_dropout: float = Field(default=0.33, ge=0, lt=1)
    num_layers: PositiveInt = 3
    hidden_dim: PositiveInt = 400
    char_hidden_dim: PositiveInt = 400
    deep_biaff_hidden_dim: PositiveInt = 400
    word_emb_dim: PositiveInt = 75
    char_emb_dim: PositiveInt = 100
    tag_emb_dim: PositiveInt = 50
    transformed_dim: PositiveInt = 125

    @model_validator(mode="before")
    @classmethod
    def _suit_rate_to_optimiser(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"lr": ADAM_RATE} | values if values.get("optim") in ("adam", "adamw") else values

    def words_in_batch(self, words: int) -> int:
        """Return the batch size for a training set of `words` words."""
        # Stanza's default of 5,000 words would give a small treebank one update an epoch.
        return self.batch_size or min(5000, max(200, words // 100))


class Stanza(TorchParser):
    family: Family = "graph"
    # This version embeds FEATS and then passes on the tags' embedding in their place.
    inputs = ("form", "lemma", "upos", "xpos", "vectors")
    note = (
        "Stanza is trained here without the pretrained character model or transformer of its released "
        "models, so its scores are lower than theirs."
    )
    schema = StanzaOptions
    driver = ".stanza_driver"

    def version(self) -> str:
        versions = installed_versions({"stanza": "1.15.1", "torch": None}, INSTALL)
        return f"{versions['stanza']} (torch {versions['torch']})"

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {
            "dropout": round(rng.uniform(0.25, 0.5), 2),
            "word_dropout": round(rng.uniform(0.1, 0.4), 2),
            "hidden_dim": rng.choice((200, 300, 400)),
            "num_layers": rng.choice((2, 3)),
        }

    def cost(self, words: int, options: StanzaOptions) -> float:
        recurrent = options.num_layers * (options.hidden_dim / 400) ** 2
        biaffine = 2 * (options.deep_biaff_hidden_dim / 400) ** 2
        return 10 + words * options.epochs * (recurrent + biaffine) / 900
