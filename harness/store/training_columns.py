"""A summary of a model's input columns in training, so that `parse` can refuse text of another kind.

The summary is stored beside the model's manifest (model.json) and not in it, because the manifest's checksum
is part of the keys under which results are cached.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from ...data.prepare import INPUT_COLUMNS
from ...data.sentence import BLANK, Sentence
from .files import DamagedFile, read_checksummed
from .folder import RunFolder
from .jobs import RESULT, Result
from .record import Stored

TRAINING_COLUMNS = "columns.json"
TAG_COLUMNS = ("upos", "xpos")


class TrainingColumns(Stored):
    """How often each input column had a value in training, and which POS tags occurred."""

    filled: dict[str, float]
    """For each column that the model reads, the share of training words that had a value."""
    tagsets: dict[str, list[str]]
    """The values of UPOS and of XPOS in training, if the model reads them."""

    @classmethod
    def of(cls, train: Sequence[Sentence], inputs: Sequence[str]) -> Self:
        """Summarise the columns `inputs` of the training sentences."""
        filled, tagsets = {}, {}
        for column in inputs:
            values = column_values(train, column)
            filled[column] = 1 - values.count(BLANK) / len(values)
            if column in TAG_COLUMNS:
                tagsets[column] = sorted(set(values))
        return cls(filled=filled, tagsets=tagsets)


def column_values(sentences: Sequence[Sentence], column: str) -> list[str]:
    """Return every word's value in an input column, such as `upos`."""
    return [value for sentence in sentences for value in getattr(sentence, INPUT_COLUMNS[column])]


def read_training_columns(model: Path) -> TrainingColumns | None:
    """Return the summary of the training columns of the model in the folder `model`.

    A model trained by version 0.1 of this package has no stored summary. One is then computed from the
    training set if the model is still in the run folder that it was trained in, and otherwise None is
    returned.
    """
    if (model / TRAINING_COLUMNS).exists():
        return read_checksummed(model / TRAINING_COLUMNS, TrainingColumns)
    with suppress(DamagedFile):
        job = read_checksummed(model.parent / RESULT, Result).job
        train = RunFolder(model.parent.parent.parent).sentences(job.train)
        return TrainingColumns.of(train, job.recipe.inputs)
    return None
