"""COMBO 4: a biaffine parser that fine-tunes a pretrained transformer."""

import os
from collections.abc import Mapping
from itertools import product
from random import Random
from types import ModuleType
from typing import Any, ClassVar

from pydantic import Field, PositiveFloat, PositiveInt

from .backend import ModelName, TorchParser, installed_versions
from .base import Family, Options

INSTALL = "pip install combo-nlp==4.0.14"
PACKAGES = {"combo-nlp": "4.0.14", "transformers": None, "torch": None}

# The learning rates and dropouts that Tuora et al. (2021) search. The first pair is the default.
GRID = tuple(product((0.001, 0.002), (0.25, 0.4)))


class ComboOptions(Options):
    """COMBO's options, with its defaults, except that epochs and dropout follow Tuora et al. (2021)."""

    aliases: ClassVar[Mapping[str, str]] = {"encoder": "base_model"}

    base_model: ModelName = "FacebookAI/xlm-roberta-base"
    epochs: PositiveInt = 100
    head_lr: PositiveFloat = GRID[0][0]
    dropout: float = Field(default=GRID[0][1], ge=0, lt=1)
    encoder_lr: PositiveFloat = 2e-5
    train_batch_size: PositiveInt | None = None
    """Sentences per batch. If unset, it depends on the size of the training set."""
    arc_hidden_dim: PositiveInt = 256
    rel_hidden_dim: PositiveInt = 128

    def sentences_in_batch(self, sentences: int) -> int:
        """Return the batch size for a training set of `sentences` sentences."""
        # COMBO's default of 16, unless that would give fewer than twenty updates an epoch.
        return self.train_batch_size or min(16, max(1, sentences // 20))


class Combo(TorchParser):
    family: Family = "graph"
    inputs = ("form",)
    note = (
        "This is COMBO 4, not the paper's 1.0.1: it fine-tunes a pretrained transformer and sees no UPOS, "
        "so its scores are not comparable with the paper's."
    )
    schema = ComboOptions
    driver = ".combo_driver"

    def version(self) -> str:
        versions = installed_versions(PACKAGES, INSTALL)
        return "{combo-nlp} (transformers {transformers}, torch {torch})".format_map(versions)

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        head_lr, dropout = GRID[(trial - 1) % len(GRID)]
        return {"head_lr": head_lr, "dropout": dropout}

    def cost(self, words: int, options: ComboOptions) -> float:
        """Estimate the CPU seconds of training, assuming an encoder as large as the default."""
        return 20 + words * options.epochs / 25

    def preload(self) -> ModuleType:
        # Allow downloads from Hugging Face, but turn off telemetry, requests to convert weights, and
        # progress bars. The libraries read these variables on import.
        switches = ("HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION", "TQDM_DISABLE")
        os.environ.update(dict.fromkeys(switches, "1"))
        return super().preload()
