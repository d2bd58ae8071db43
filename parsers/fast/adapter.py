"""The built-in parsers' side of the Protocol. It needs neither NumPy nor Numba until work begins."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..base import Arcs, Parsing, Training

if TYPE_CHECKING:
    from .training import Sweep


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

    def train(self, job: Training[Any]) -> None:
        from .training import train

        train(job, f"{self.name} {self.revision}", self.load_sweep())

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        from .training import parse

        return parse(job, f"{self.name} {self.revision}", self.load_sweep())
