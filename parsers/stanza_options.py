"""Stanza's options, which its adapter and its driver share."""

from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from .base import Options

# The rate that Stanza used while Adam was its default optimiser.
ADAM_RATE = 0.003


class StanzaOptions(Options):
    """Stanza's defaults, but for the first three options. It counts in updates, and these in epochs."""

    epochs: PositiveInt = 40
    patience: PositiveInt = 8
    """Epochs with no better dev score before the second optimiser takes over, and again before it stops."""
    batch_size: PositiveInt | None = None
    """In words. Unset, it is fitted to the training set."""
    optim: Literal["adadelta", "adam", "adamw"] = "adadelta"
    lr: PositiveFloat = 2.0
    """Adadelta's. With Adam or AdamW the default is `ADAM_RATE`."""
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
        # Stanza's own 5,000 words would give a small treebank one update an epoch.
        return self.batch_size or min(5000, max(200, words // 100))
