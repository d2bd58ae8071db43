"""Turns sentences into batches of the tensors that the neural parsers read.

A word has a vector from a frozen pretrained encoder, and tags: its values in the input columns other than the
form, such as `upos NOUN` or `feats Case=Nom`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel

from ...data.prepare import INPUT_COLUMNS
from ...data.sentence import BLANK, Sentence
from ..backend import seen_labels
from .encoding import Encoding, NoEncoding

NO_TAG, ROOT_TAG, FIRST_TAG = range(3)
PARSING_BATCH_WORDS = 2000
SAMPLE_SENTENCES = 500


class Vocabulary(BaseModel, frozen=True):
    """The input tags and dependency labels of a training set."""

    tags: list[str]
    """The values of every input column but the form, such as `upos NOUN` and `feats Case=Nom`."""
    labels: list[str]
    root_labels: list[str]
    other_labels: list[str]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        """Collect the tags and labels of the training sentences."""
        counts = Counter(tag for sentence in sentences for tags in _tags(sentence) for tag in tags)
        labels, root_labels, other_labels = seen_labels(sentences)
        # Tags seen only once are left out, so that the network learns to handle unknown tags.
        tags = [tag for tag, count in counts.items() if count > 1]
        return cls(tags=tags, labels=labels, root_labels=root_labels, other_labels=other_labels)


class Batch(NamedTuple):
    """The network's input: encoder vectors and tag numbers, each sentences × positions × values.

    Position 0 is the root, and shorter sentences are padded with zeros.
    """

    vectors: torch.Tensor
    tags: torch.Tensor


class Batcher:
    """Holds the vectors and tag numbers of some sentences, and groups the sentences into batches."""

    def __init__(
        self, sentences: Sequence[Sentence], encoding: Encoding | NoEncoding, vocabulary: Vocabulary
    ) -> None:
        numbers = {tag: number for number, tag in enumerate(vocabulary.tags, FIRST_TAG)}
        self.vectors = [encoding[sentence.words] for sentence in sentences]
        self.tags = [_tag_table(sentence, numbers) for sentence in sentences]
        self.lengths = np.array([len(sentence) for sentence in sentences])

    def shuffled(self, words: int, rng: np.random.Generator) -> list[list[int]]:
        """Return training batches in random order, as lists of sentence indices.

        Each batch has about `words` words, in sentences of similar length.
        """
        order = np.argsort(self.lengths * rng.uniform(0.95, 1.05, len(self.lengths)))
        batch_of = (self.lengths[order].cumsum() - 1) // words
        groups = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
        return [groups[number].tolist() for number in rng.permutation(len(groups))]

    def unpadded(self) -> Iterator[list[int]]:
        """Yield batches for parsing, as lists of sentence indices.

        A batch's sentences all have the same length, so no padding can make one parse depend on the others.
        """
        for length, group in groupby(np.argsort(self.lengths, stable=True).tolist(), self.lengths.item):
            alike = list(group)
            size = max(1, PARSING_BATCH_WORDS // length)
            yield from (alike[start : start + size] for start in range(0, len(alike), size))

    def batch(self, members: Sequence[int], device: torch.device) -> Batch:
        """Build the padded tensors for the sentences whose indices are `members`."""
        shape = len(members), 1 + self.lengths[members].max()
        vectors = np.zeros((*shape, self.vectors[0].shape[1]), np.float16)
        tags = np.full((*shape, max(self.tags[member].shape[1] for member in members)), NO_TAG)
        for row, member in enumerate(members):
            positions, n_tags = self.tags[member].shape
            vectors[row, 1:positions], tags[row, :positions, :n_tags] = (
                self.vectors[member],
                self.tags[member],
            )
        return Batch(torch.from_numpy(vectors).to(device).float(), torch.from_numpy(tags).to(device))

    def sample(self) -> NDArray[np.float32]:
        """Return the word vectors of up to `SAMPLE_SENTENCES` sentences, spread evenly over the text."""
        return np.concatenate(self.vectors[:: 1 + len(self.vectors) // SAMPLE_SENTENCES], dtype=np.float32)


def _tags(sentence: Sentence) -> Iterator[list[str]]:
    """Yield each word's tags, such as `["upos NOUN", "feats Case=Nom", "feats Number=Sing"]`."""
    columns = {name: getattr(sentence, field) for name, field in INPUT_COLUMNS.items() if name != "form"}
    for word in range(len(sentence)):
        tags = []
        for name, column in columns.items():
            if column[word] != BLANK:
                values = column[word].split("|") if name == "feats" else [column[word]]
                tags += [f"{name} {value}" for value in values]
        yield tags


def _tag_table(sentence: Sentence, numbers: Mapping[str, int]) -> NDArray[np.int32]:
    """Return the numbers of the sentence's tags, with one padded row for the root and one per word."""
    rows = [[ROOT_TAG]]
    for tags in _tags(sentence):
        rows.append([numbers.get(tag, NO_TAG) for tag in tags])
    width = max(map(len, rows))
    return np.array([row + [NO_TAG] * (width - len(row)) for row in rows], np.int32)
