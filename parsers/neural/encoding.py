"""The stored form of an encoding: a folder with an encoder's vector for each word of a set of sentences."""

from collections.abc import Sequence
from itertools import accumulate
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

    The file is memory-mapped, so all the trials on a machine share one copy.
    """

    def __init__(self, folder: Path) -> None:
        index = Index.model_validate_json((folder / INDEX).read_bytes())
        *starts, words = accumulate(map(len, index.sentences), initial=0)
        self.origin = index.origin
        self._starts = dict(zip(index.sentences, starts, strict=True))
        self._rows = np.asarray(np.memmap(folder / VECTORS, NUMBER, "r", shape=(words, index.origin.width)))

    def __getitem__(self, words: Sequence[str]) -> NDArray[np.float16]:
        start = self._starts[tuple(words)]
        return self._rows[start : start + len(words)]
