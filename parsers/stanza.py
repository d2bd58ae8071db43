"""Stanza's biaffine parser (Qi et al. 2020), with no pretrained character or transformer model."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Any

from .backend import installed_versions
from .base import Arcs, Family, Parsing, Training
from .stanza_options import StanzaOptions

INSTALL = "pip install stanza==1.15.1"


class Stanza:
    family: Family = "graph"
    # This version embeds FEATS and then passes on the tags' embedding in their place.
    inputs = ("form", "lemma", "upos", "xpos", "vectors")
    note = (
        "Stanza is trained here without the pretrained character model or transformer of its released "
        "models, so its scores are lower than theirs."
    )
    schema = StanzaOptions
    uses_torch = True

    def version(self) -> str:
        return "{stanza} (torch {torch})".format_map(
            installed_versions({"stanza": "1.15.1", "torch": None}, INSTALL)
        )

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {
            "dropout": round(rng.uniform(0.25, 0.5), 2),
            "word_dropout": round(rng.uniform(0.1, 0.4), 2),
            "hidden_dim": rng.choice((200, 300, 400)),
            "num_layers": rng.choice((2, 3)),
        }

    def cost(self, words: int, options: StanzaOptions) -> float:
        recurrent = options.num_layers * (options.hidden_dim / 400) ** 2
        return (
            10 + words * options.epochs * (recurrent + 2 * (options.deep_biaff_hidden_dim / 400) ** 2) / 900
        )

    def preload(self) -> None:
        import_module(".stanza_driver", __package__)

    def train(self, job: Training[StanzaOptions]) -> None:
        from . import stanza_driver

        stanza_driver.train(job)

    def parse(self, job: Parsing[StanzaOptions]) -> Sequence[Arcs]:
        from . import stanza_driver

        return stanza_driver.parse(job)
