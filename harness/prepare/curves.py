"""Nested samples of a training set, for a learning curve."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...data.conllu import encode_conllu
from ...data.prepare import sample_positions
from ..store.folder import RunFolder
from ..store.record import Size, Stored, StoredFile
from ..store.shared_work import SharedWork
from .splits import size_of


class Sample(Stored):
    fraction: float
    size: Size
    train: StoredFile


class Samples(Stored):
    rising: list[Sample]


@dataclass(frozen=True)
class SampleTraining(SharedWork[Samples]):
    """The choice goes by position alone, so every scheme gets the same sentences."""

    train: StoredFile
    fractions: list[float]

    folder, makes = "samples", Samples

    def depends_on(self) -> Any:
        return [self.folder, self.train.sha256, self.fractions]

    def make(self, run: RunFolder, scratch: Path) -> Samples:
        sentences, samples = run.sentences(self.train), []
        for fraction in self.fractions:
            part = [sentences[position] for position in sample_positions(len(sentences), fraction, "curve")]
            samples.append(Sample(fraction=fraction, size=size_of(part), train=run.put(encode_conllu(part))))
        return Samples(rising=samples)
