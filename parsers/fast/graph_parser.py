"""`fast-graph`: the best spanning tree, improved under second-order features."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ..base import Family
from .adapter import MAX_MARGIN, START_UP_SECONDS, BuiltInOptions, BuiltInParser

if TYPE_CHECKING:
    from .training import Sweep


class GraphOptions(BuiltInOptions):
    epochs: int = Field(default=7, ge=1)
    margin: float = Field(default=24, ge=0, le=MAX_MARGIN)
    slack: float = Field(default=36, ge=0, le=MAX_MARGIN)


class FastGraph(BuiltInParser):
    name = "fast-graph"
    revision = 1
    family: Family = "graph"
    schema = GraphOptions

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {
            "epochs": rng.randint(6, 12),
            "margin": rng.randint(8, 32),
            "slack": rng.randint(24, 48),
            **self.draw_shared(rng),
        }

    def cost(self, words: int, options: GraphOptions) -> float:
        return START_UP_SECONDS + 1.5e-5 * words * options.epochs

    def load_sweep(self) -> "Sweep":
        from .graph_search import sweep

        return sweep
