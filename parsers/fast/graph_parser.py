"""`fast-graph`: the best spanning tree, improved under second-order features."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ..base import Family, Options
from .adapter import BuiltInParser

if TYPE_CHECKING:
    from .training import Sweep


class GraphOptions(Options):
    epochs: int = Field(default=8, ge=1)
    slack: float = 10.0
    margin: float = Field(default=5.0, ge=0)
    label_margin: float = Field(default=3.0, ge=0)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    room: int = 48


class FastGraph(BuiltInParser):
    name = "fast-graph"
    revision = 1
    family: Family = "graph"
    schema = GraphOptions

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        return {"dropout": round(rng.uniform(0.1, 0.5), 2)}

    def cost(self, words: int, options: GraphOptions) -> float:
        return 1.5 + 2e-6 * words * options.epochs * 6

    def load_sweep(self) -> "Sweep":
        from .graph_search import sweep

        return sweep
