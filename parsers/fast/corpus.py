"""Sentences as arrays. Strings are hashed, so a model needs no vocabulary."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ...data.prepare import INPUT_COLUMNS
from ...data.sentence import Sentence
from ..base import Arcs


def normalised(form: str) -> str:
    return unicodedata.normalize("NFC", form).lower()


def _shape(form: str) -> str:
    return f"{form[:1].isupper()} {form.isupper()} {form[:1].isdigit()} {form[:1].isalnum()}"


_VIEWS: dict[str, dict[str, Callable[[str], str]]] = {
    "form": {
        "form": normalised,
        "prefix": lambda form: normalised(form)[:4],
        "suffix": lambda form: normalised(form)[-3:],
        "ending": lambda form: normalised(form)[-2:],
        "last": lambda form: normalised(form)[-1:],
        "shape": _shape,
    },
    "lemma": {"lemma": normalised},
    "upos": {"upos": str},
    "xpos": {"xpos": str},
    "feats": {"feats": str},
}
_NEIGHBOURS = {
    "upos-1": ("upos", -1),
    "upos+1": ("upos", 1),
    "upos-2": ("upos", -2),
    "upos+2": ("upos", 2),
    "form-1": ("form", -1),
    "form+1": ("form", 1),
    "kind-1": ("kind", -1),
    "kind+1": ("kind", 1),
}
COLUMNS = (*chain.from_iterable(_VIEWS.values()), "kind", *_NEIGHBOURS)
"""What a feature can ask about a word."""
UPOS = COLUMNS.index("upos")
_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")


class Corpus(NamedTuple):
    """A sentence of n words has n + 2 rows: the root, the words, and one that stands for no word."""

    words: np.ndarray
    """A hash for each row and each of `COLUMNS`."""
    starts: np.ndarray
    """Each sentence's first row, and then the number of rows."""


class Trees(NamedTuple):
    """A head and a label's number for each row of a corpus. Rows that are not words hold -1."""

    heads: np.ndarray
    labels: np.ndarray


def encode_words(sentences: Sequence[Sentence], inputs: Sequence[str]) -> Corpus:
    starts = row_starts(sentences)
    words = np.zeros((starts[-1], len(COLUMNS)), np.uint32)
    is_word = word_rows(starts)
    for name in _VIEWS.keys() & inputs:
        values = chain.from_iterable(getattr(sentence, INPUT_COLUMNS[name]) for sentence in sentences)
        for column, hashes in zip(_VIEWS[name], hash_views(values, _VIEWS[name].values()), strict=True):
            words[is_word, COLUMNS.index(column)] = hashes
    words[:, COLUMNS.index("kind")] = _kinds(words)
    words[starts[:-1]] = 1
    for column, (source, offset) in _NEIGHBOURS.items():
        # Two rows lie between sentences, so a word never sees into the next one.
        words[is_word, COLUMNS.index(column)] = np.roll(words[:, COLUMNS.index(source)], -offset)[is_word]
    words[starts[:-1] + 1, COLUMNS.index("upos-2")] = 0
    words[starts[1:] - 2, COLUMNS.index("upos+2")] = 0
    return Corpus(words, starts)


def hash_views(values: Iterable[str], views: Iterable[Callable[[str], str]]) -> list[np.ndarray]:
    """For each view, its hash of every value."""
    numbers: dict[str, int] = {}
    tokens = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)
    return [np.array([crc32(view(value).encode()) for value in numbers], np.uint32)[tokens] for view in views]


def blank_trees(corpus: Corpus) -> Trees:
    return Trees(np.full(len(corpus.words), -1, np.int32), np.full(len(corpus.words), -1, np.int32))


def encode_trees(sentences: Sequence[Sentence], corpus: Corpus, labels: Sequence[str]) -> Trees:
    numbers = {label: number for number, label in enumerate(labels)}
    trees, is_word = blank_trees(corpus), word_rows(corpus.starts)
    trees.heads[is_word] = [head for sentence in sentences for head in sentence.heads]
    trees.labels[is_word] = [numbers[label] for sentence in sentences for label in sentence.deprels]
    return trees


def decode_trees(trees: Trees, corpus: Corpus, labels: Sequence[str]) -> list[Arcs]:
    heads, deprels = trees.heads.tolist(), [labels[int(number)] for number in trees.labels.tolist()]
    spans = (slice(start + 1, end - 1) for start, end in pairwise(corpus.starts.tolist()))
    return [Arcs(heads[span], deprels[span]) for span in spans]


def shuffled(corpus: Corpus, rng: np.random.Generator | None) -> np.ndarray:
    """The sentences' numbers, in random order if there is a generator."""
    order = np.arange(len(corpus.starts) - 1)
    return order if rng is None else rng.permutation(order)


def _kinds(words: np.ndarray) -> np.ndarray:
    """A finer tag that is still frequent: UPOS with the word of a closed class, or another's last letter."""
    tags, forms, letters = (words[:, COLUMNS.index(column)] for column in ("upos", "form", "last"))
    is_closed = np.isin(tags, [crc32(tag.encode()) for tag in _CLOSED_CLASSES])
    return 31 * tags + np.where(is_closed, forms, letters)


def row_starts(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.cumsum([0, *(len(sentence) + 2 for sentence in sentences)], dtype=np.int64)


def word_rows(starts: np.ndarray) -> np.ndarray:
    is_word = np.ones(starts[-1], np.bool_)
    is_word[starts[:-1]] = is_word[starts[1:] - 1] = False
    return is_word
