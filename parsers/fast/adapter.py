"""The built-in parsers' side of the Protocol. It needs neither NumPy nor Numba until work begins."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import Field

from ..base import Arcs, Options, Parsing, Training

if TYPE_CHECKING:
    from .training import Sweep


START_UP_SECONDS = 1.5
MAX_MARGIN = 10_000


class BuiltInOptions(Options):
    label_margin: float = Field(default=8, ge=0, le=MAX_MARGIN)
    dropout: float = Field(default=0.2, ge=0, lt=1)


class BuiltInParser(ABC):
    name: str
    revision: int
    """Raise it with any change that could alter a result: trials and models are known by it."""
    inputs: tuple[str, ...] = ("form", "lemma", "upos", "xpos", "feats")
    note = ""

    @abstractmethod
    def load_sweep(self) -> "Sweep": ...

    def version(self) -> str:
        return str(self.revision)

    def draw_shared(self, rng: Random) -> dict[str, float]:
        return {"label_margin": rng.randint(3, 15), "dropout": round(rng.uniform(0.05, 0.35), 2)}

    def train(self, job: Training[Any]) -> None:
        from .training import train

        train(job, f"{self.name} {self.revision}", self.load_sweep())

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        from .training import parse

        return parse(job, f"{self.name} {self.revision}", self.load_sweep())
