"""SuPar's biaffine parser (Dozat and Manning 2017) over a BiLSTM, decoding any tree."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from random import Random
from typing import Any

from .backend import installed_versions
from .base import Arcs, Family, Parsing, Training
from .supar_options import SuParOptions

INSTALL = "pip install supar==1.1.4"


class SuPar:
    family: Family = "graph"
    inputs = ("form", "upos", "vectors")
    note = ""
    schema = SuParOptions
    uses_torch = True

    def version(self) -> str:
        return "{supar} (torch {torch})".format_map(
            installed_versions({"supar": "1.1.4", "torch": None}, INSTALL)
        )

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

    def preload(self) -> None:
        import_module(".supar_driver", __package__)

    def train(self, job: Training[SuParOptions]) -> None:
        from . import supar_driver

        supar_driver.train(job)

    def parse(self, job: Parsing[SuParOptions]) -> Sequence[Arcs]:
        from . import supar_driver

        return supar_driver.parse(job)
