"""Drawing the subsets of a training set on which a learning curve is trained."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...data.conllu import encode_conllu
from ...data.sampling import sample_positions
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Size, Stored, StoredFile
from .splits import size_of


class TrainingSubset(Stored):
    """The training data for one point of a learning curve."""

    fraction: float
    size: Size
    train: StoredFile


class TrainingSubsets(Stored):
    rising: list[TrainingSubset]
    """The subsets of one training set, from the smallest to the largest."""


@dataclass(frozen=True)
class SubsetTraining(CachedTask[TrainingSubsets]):
    """Draw and store nested subsets of a training set, one for each fraction.

    Sentences are chosen by position, so every scheme gets the same sentences.
    """

    train: StoredFile
    fractions: list[float]

    folder, result_type = "samples", TrainingSubsets

    def depends_on(self) -> Any:
        return [self.folder, self.train.sha256, self.fractions]

    def compute(self, run: RunFolder, scratch: Path) -> TrainingSubsets:
        sentences = run.sentences(self.train)
        subsets = []
        for fraction in self.fractions:
            part = [sentences[position] for position in sample_positions(len(sentences), fraction, "curve")]
            file = run.put(encode_conllu(part))
            subsets.append(TrainingSubset(fraction=fraction, size=size_of(part), train=file))
        return TrainingSubsets(rising=subsets)
