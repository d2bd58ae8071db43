"""`fast-transition`: arc-standard with swap, searched with a beam."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ..base import Family
from .adapter import MAX_MARGIN, START_UP_SECONDS, BuiltInOptions, BuiltInParser

if TYPE_CHECKING:
    from .training import Sweep


class TransitionOptions(BuiltInOptions):
    epochs: int = Field(default=8, ge=1)
    beam: int = Field(default=4, ge=1, le=64)
    margin: float = Field(default=32, ge=0, le=MAX_MARGIN)


class FastTransition(BuiltInParser):
    name = "fast-transition"
    revision = 1
    family: Family = "transition"
    schema = TransitionOptions

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {
            "epochs": rng.randint(8, 16),
            "beam": rng.choice([4, 6, 8]),
            "margin": rng.randint(16, 48),
            **self.draw_shared(rng),
        }

    def cost(self, words: int, options: TransitionOptions) -> float:
        return START_UP_SECONDS + 1.7e-6 * words * options.epochs * (options.beam + 1)

    def load_sweep(self) -> "Sweep":
        from .beam import sweep

        return sweep
