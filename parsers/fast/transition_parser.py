"""`fast-transition`: arc-standard with swap, searched with a beam."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ..base import Family, Options
from .adapter import BuiltInParser

if TYPE_CHECKING:
    from .training import Sweep


class TransitionOptions(Options):
    epochs: int = Field(default=8, ge=1)
    beam: int = Field(default=4, ge=1, le=64)
    margin: float = Field(default=10.0, ge=0)
    label_margin: float = Field(default=3.0, ge=0)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    room: int = 48


class FastTransition(BuiltInParser):
    name = "fast-transition"
    revision = 1
    family: Family = "transition"
    schema = TransitionOptions

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {"beam": rng.choice([4, 6, 8]), "dropout": round(rng.uniform(0.1, 0.5), 2)}

    def cost(self, words: int, options: TransitionOptions) -> float:
        return 1.5 + 2e-6 * words * options.epochs * options.beam

    def load_sweep(self) -> "Sweep":
        from .beam import sweep

        return sweep
