"""From sentences to the tensors that the network reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel

from ...data.prepare import INPUT_COLUMNS
from ...data.sentence import BLANK, Sentence
from ..backend import seen_labels
from .encoding import Encoding

NO_TAG, ROOT_TAG, FIRST_TAG = range(3)
PARSING_BATCH_WORDS = 2000
SAMPLE_SENTENCES = 500


class Vocabulary(BaseModel, frozen=True):
    tags: list[str]
    """The values of every input column but the form, such as `upos NOUN` and `feats Case=Nom`."""
    labels: list[str]
    root_labels: list[str]
    other_labels: list[str]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        counts = Counter(tag for sentence in sentences for tags in _tags(sentence) for tag in tags)
        labels, root_labels, other_labels = seen_labels(sentences)
        # What was seen once is left out, so that the network learns to do without a tag.
        tags = [tag for tag, count in counts.items() if count > 1]
        return cls(tags=tags, labels=labels, root_labels=root_labels, other_labels=other_labels)


class Batch(NamedTuple):
    """Each tensor is sentences × places × numbers. Place 0 is the root, and zeros pad the end."""

    vectors: torch.Tensor
    tags: torch.Tensor


class Batcher:
    def __init__(self, sentences: Sequence[Sentence], encoding: Encoding, vocabulary: Vocabulary) -> None:
        numbers = {tag: number for number, tag in enumerate(vocabulary.tags, FIRST_TAG)}
        self.vectors = [encoding[sentence.words] for sentence in sentences]
        self.tags = [
            _table([[ROOT_TAG], *([numbers.get(tag, NO_TAG) for tag in tags] for tags in _tags(sentence))])
            for sentence in sentences
        ]
        self.lengths = np.array([len(sentence) for sentence in sentences])

    def shuffled(self, words: int, rng: np.random.Generator) -> list[list[int]]:
        """Batches of about so many words, in sentences of much the same length."""
        order = np.argsort(self.lengths * rng.uniform(0.95, 1.05, len(self.lengths)))
        places = (self.lengths[order].cumsum() - 1) // words
        groups = np.split(order, np.flatnonzero(np.diff(places)) + 1)
        return [groups[number].tolist() for number in rng.permutation(len(groups))]

    def unpadded(self) -> Iterator[list[int]]:
        """Batches of one length each, in which no sentence's parse depends on the others'."""
        for length, group in groupby(np.argsort(self.lengths, stable=True).tolist(), self.lengths.item):
            alike, size = list(group), max(1, PARSING_BATCH_WORDS // length)
            yield from (alike[start : start + size] for start in range(0, len(alike), size))

    def batch(self, members: Sequence[int], device: torch.device) -> Batch:
        shape = len(members), 1 + self.lengths[members].max()
        vectors = np.zeros((*shape, self.vectors[0].shape[1]), np.float16)
        tags = np.full((*shape, max(self.tags[member].shape[1] for member in members)), NO_TAG)
        for row, member in enumerate(members):
            places, most = self.tags[member].shape
            vectors[row, 1:places], tags[row, :places, :most] = self.vectors[member], self.tags[member]
        return Batch(torch.from_numpy(vectors).to(device).float(), torch.from_numpy(tags).to(device))

    def sample(self) -> NDArray[np.float32]:
        """The words' vectors from sentences spread evenly."""
        return np.concatenate(self.vectors[:: 1 + len(self.vectors) // SAMPLE_SENTENCES], dtype=np.float32)


def _tags(sentence: Sentence) -> Iterator[list[str]]:
    columns = {name: getattr(sentence, field) for name, field in INPUT_COLUMNS.items() if name != "form"}
    for word in range(len(sentence)):
        yield [
            f"{name} {value}"
            for name, column in columns.items()
            if column[word] != BLANK
            for value in (column[word].split("|") if name == "feats" else [column[word]])
        ]


def _table(rows: list[list[int]]) -> NDArray[np.int32]:
    width = max(map(len, rows))
    return np.array([row + [NO_TAG] * (width - len(row)) for row in rows], np.int32)
