"""COMBO 4: a biaffine parser that fine-tunes a pretrained transformer."""

import os
from collections.abc import Mapping, Sequence
from random import Random
from types import ModuleType
from typing import Any

from .backend import installed_versions
from .base import Arcs, Family, Parsing, Training
from .combo_options import GRID, ComboOptions

INSTALL = "pip install combo-nlp==4.0.14"
PACKAGES = {"combo-nlp": "4.0.14", "transformers": None, "torch": None}


class Combo:
    family: Family = "graph"
    inputs = ("form",)
    note = (
        "This is COMBO 4, not the paper's 1.0.1: it fine-tunes a pretrained transformer and sees no UPOS, "
        "so its scores are not comparable with the paper's."
    )
    schema = ComboOptions
    uses_torch = True

    def version(self) -> str:
        found = installed_versions(PACKAGES, INSTALL)
        return "{combo-nlp} (transformers {transformers}, torch {torch})".format_map(found)

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        head_lr, dropout = GRID[(trial - 1) % len(GRID)]
        return {"head_lr": head_lr, "dropout": dropout}

    def cost(self, words: int, options: ComboOptions) -> float:
        """For an encoder of the default's size."""
        return 20 + words * options.epochs / 25

    def preload(self) -> None:
        _driver()

    def train(self, job: Training[ComboOptions]) -> None:
        _driver().train(job)

    def parse(self, job: Parsing[ComboOptions]) -> Sequence[Arcs]:
        return _driver().parse(job)


def _driver() -> ModuleType:
    # Libraries read these as they load. The hub is to be asked for the encoder and told nothing.
    switches = ("HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION", "TQDM_DISABLE")
    os.environ.update(dict.fromkeys(switches, "1"))
    from . import combo_driver

    return combo_driver
