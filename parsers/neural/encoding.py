"""The stored form of an encoding: a folder with an encoder's vector for each word of a set of sentences."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

INDEX, VECTORS = "index.json", "vectors.f16"
NUMBER = np.dtype("<f2")
"""The type of the stored vectors' values: little-endian float16."""

Words = tuple[str, ...]


class Origin(BaseModel, frozen=True):
    """The encoder and layer that made some vectors, which must be the same in training and parsing."""

    fingerprint: str
    layer: int
    width: int


class Index(BaseModel, frozen=True):
    """The contents of an encoding's index.json, which says what the rows of the vectors file are."""

    origin: Origin
    precision: str
    sentences: list[Words]
    """The words of each sentence, in the order in which their vectors are stored."""


class Encoding:
    """Reads stored vectors: `encoding[words]` is the words × width array for the sentence with those words.

    The folder holds either one encoding, or a subfolder for each of several treebanks that the same encoder
    has encoded. The files are memory-mapped, so all the trials on a machine share one copy.
    """

    def __init__(self, folder: Path) -> None:
        self._vectors: dict[Words, NDArray[np.float16]] = {}
        for part in [folder] if (folder / INDEX).exists() else sorted(folder.iterdir()):
            index = Index.model_validate_json((part / INDEX).read_bytes())
            bounds = list(accumulate(map(len, index.sentences), initial=0))
            rows = np.asarray(np.memmap(part / VECTORS, NUMBER, "r", shape=(bounds[-1], index.origin.width)))
            for words, (start, end) in zip(index.sentences, pairwise(bounds), strict=True):
                self._vectors[words] = rows[start:end]
            self.origin = index.origin

    def __getitem__(self, words: Sequence[str]) -> NDArray[np.float16]:
        return self._vectors[tuple(words)]


class NoEncoding:
    """The encoding of a delexicalised parser, which gives every word the same vector: a single zero."""

    origin = Origin(fingerprint="", layer=0, width=1)

    def __getitem__(self, words: Sequence[str]) -> NDArray[np.float16]:
        return np.zeros((len(words), 1), np.float16)
