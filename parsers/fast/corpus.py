"""Sentences and trees as arrays for Numba's code. Strings are hashed, so a model needs no vocabulary.

A corpus is an array with a column for each word feature. A sentence of n words has n + 2 rows in it: the
root, the words, and a padding row.
"""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ...data.prepare import INPUT_COLUMNS
from ...data.sentence import Sentence
from ..base import Arcs


@lru_cache(maxsize=1 << 16)  # Five of the `_VIEWS` normalise each form.
def normalised(form: str) -> str:
    """Return the form in lower case and Unicode NFC."""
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
"""For each input column, the features derived from it: a name, and a function of the column's value."""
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
"""The features copied from a nearby word: a name, then the feature to copy and that word's offset."""
COLUMNS = (*chain.from_iterable(_VIEWS.values()), "kind", *_NEIGHBOURS, "lead", "trail", "next", "prior")
"""The word features that a feature template can name, in the order of a corpus's columns.

`kind` is UPOS plus the form of a closed-class word, or plus the last letter of any other. `lead` and `trail`
are the `kind` of a function word before and after the word, with only modifiers in between. `next` and
`prior` are the UPOS of the nearest word on each side that is neither a function word nor a modifier.
"""
UPOS = COLUMNS.index("upos")
_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
_FUNCTION_WORDS = ("ADP", "AUX", "PART", "SCONJ")
_MODIFIERS = ("ADJ", "DET", "NUM")


class Corpus(NamedTuple):
    """Sentences as one array of hashed word features.

    A sentence of n words has n + 2 rows: the root, the words, and a padding row that stands for "no word".
    """

    words: np.ndarray
    """An array of rows × `COLUMNS` that holds the hash of each feature of each word."""
    starts: np.ndarray
    """The first row of each sentence, followed by the total number of rows."""


class Trees(NamedTuple):
    """A head and a label's number for each row of a corpus. Rows that are not words hold -1."""

    heads: np.ndarray
    labels: np.ndarray


def common_forms(sentences: Sequence[Sentence], min_count: int) -> np.ndarray:
    """Return the hashes of the normalised forms that occur at least `min_count` times."""
    [forms] = hash_views(chain.from_iterable(sentence.forms for sentence in sentences), [normalised])
    distinct, counts = np.unique(forms, return_counts=True)
    return distinct[counts >= min_count]


def encode_words(
    sentences: Sequence[Sentence], inputs: Sequence[str], common: np.ndarray | None = None
) -> Corpus:
    """Hash the word features of the sentences into a `Corpus`.

    Args:
        inputs: The CoNLL-U columns to read. Features of the other columns are zero.
        common: The hashes of the forms to keep. Any other form, rare or unseen, is replaced by its UPOS and
            last two letters. None keeps every form.
    """
    starts = row_starts(sentences)
    words = np.zeros((starts[-1], len(COLUMNS)), np.uint32)
    is_word = word_rows(starts)
    for name in _VIEWS.keys() & inputs:
        values = chain.from_iterable(getattr(sentence, INPUT_COLUMNS[name]) for sentence in sentences)
        for column, hashes in zip(_VIEWS[name], hash_views(values, _VIEWS[name].values()), strict=True):
            words[is_word, COLUMNS.index(column)] = hashes
    words[:, COLUMNS.index("kind")] = _kinds(words)
    if common is not None:
        form, ending = COLUMNS.index("form"), COLUMNS.index("ending")
        is_rare = is_word & ~np.isin(words[:, form], common)
        words[is_rare, form] = words[is_rare, UPOS] + words[is_rare, ending]
    words[starts[:-1]] = 1
    _add_function_words(words, is_word)
    for column, (source, offset) in _NEIGHBOURS.items():
        # Two rows lie between sentences, so a word never sees into the next one.
        words[is_word, COLUMNS.index(column)] = np.roll(words[:, COLUMNS.index(source)], -offset)[is_word]
    words[starts[:-1] + 1, COLUMNS.index("upos-2")] = 0
    words[starts[1:] - 2, COLUMNS.index("upos+2")] = 0
    return Corpus(words, starts)


def hash_views(values: Iterable[str], views: Iterable[Callable[[str], str]]) -> list[np.ndarray]:
    """Apply each function in `views` to every value, and return one array of hashes per function."""
    values = list(values)
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    tokens = np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
    columns = []
    for view in views:
        hashes = map(crc32, map(str.encode, map(view, numbers)))
        columns.append(np.fromiter(hashes, np.uint32, len(numbers))[tokens])
    return columns


def blank_trees(corpus: Corpus) -> Trees:
    """Return trees with every head and label set to -1, for a parser to fill in."""
    return Trees(np.full(len(corpus.words), -1, np.int32), np.full(len(corpus.words), -1, np.int32))


def encode_trees(sentences: Sequence[Sentence], corpus: Corpus, labels: Sequence[str]) -> Trees:
    """Return the sentences' heads and labels as arrays. A label's number is its index in `labels`."""
    numbers = {label: number for number, label in enumerate(labels)}
    trees, is_word = blank_trees(corpus), word_rows(corpus.starts)
    trees.heads[is_word] = [head for sentence in sentences for head in sentence.heads]
    trees.labels[is_word] = [numbers[label] for sentence in sentences for label in sentence.deprels]
    return trees


def decode_trees(trees: Trees, corpus: Corpus, labels: Sequence[str]) -> list[Arcs]:
    """Convert arrays of heads and label numbers back into one `Arcs` per sentence."""
    heads, deprels = trees.heads.tolist(), [labels[int(number)] for number in trees.labels.tolist()]
    spans = (slice(start + 1, end - 1) for start, end in pairwise(corpus.starts.tolist()))
    return [Arcs(heads[span], deprels[span]) for span in spans]


def shuffled(corpus: Corpus, rng: np.random.Generator | None) -> np.ndarray:
    """Return the indices of the corpus's sentences, shuffled by `rng`, or in order if `rng` is None."""
    order = np.arange(len(corpus.starts) - 1)
    return order if rng is None else rng.permutation(order)


def _kinds(words: np.ndarray) -> np.ndarray:
    """Return each word's `kind`: a tag that is finer than UPOS but still frequent.

    The kind is UPOS plus the form for a closed-class word (ADP "of"), and UPOS plus the last letter for any
    other word (NOUN "s").
    """
    tags, forms, letters = (words[:, COLUMNS.index(column)] for column in ("upos", "form", "last"))
    return 31 * tags + np.where(_is_among(tags, _CLOSED_CLASSES), forms, letters)


def _add_function_words(words: np.ndarray, is_word: np.ndarray) -> None:
    """Fill the last four columns of `words`, which link function words and their content words.

    With these features each sees the other, whichever of the two a scheme makes the head. `lead` and `trail`
    are the `kind` of a function word before and after the word, with only modifiers in between. `next` and
    `prior` are the UPOS of the nearest word on each side that is neither a function word nor a modifier. An
    adverb counts as a modifier only before a word.

    In "in the old house", the `lead` of "house" is ADP "in", and the `next` of "in" is NOUN.
    """
    tags, kinds, rows = words[:, UPOS], words[:, COLUMNS.index("kind")], np.arange(len(words))
    is_function = _is_among(tags, _FUNCTION_WORDS)
    is_postmodifier = _is_among(tags, _MODIFIERS)
    is_premodifier = is_postmodifier | _is_among(tags, ["ADV"])

    def leftwards(skipped: np.ndarray) -> np.ndarray:
        return np.roll(np.maximum.accumulate(np.where(skipped, 0, rows)), 1)[is_word]

    def rightwards(skipped: np.ndarray) -> np.ndarray:
        return np.roll(np.minimum.accumulate(np.where(skipped, len(rows), rows)[::-1])[::-1], -1)[is_word]

    function_kinds = np.where(is_function, kinds, 0)
    lead = function_kinds[leftwards(is_premodifier)]
    trail = function_kinds[rightwards(is_postmodifier)]
    next_tag = tags[rightwards(is_premodifier | is_function)]
    prior_tag = tags[leftwards(is_postmodifier | is_function)]
    words[is_word, -4:] = np.column_stack([lead, trail, next_tag, prior_tag])


def _is_among(tags: np.ndarray, names: Sequence[str]) -> np.ndarray:
    return np.isin(tags, [crc32(name.encode()) for name in names])


def row_starts(sentences: Sequence[Sentence]) -> np.ndarray:
    """Return the first corpus row of each sentence, followed by the total number of rows."""
    return np.cumsum([0, *(len(sentence) + 2 for sentence in sentences)], dtype=np.int64)


def word_rows(starts: np.ndarray) -> np.ndarray:
    """Return a mask of the corpus rows that are words, rather than a sentence's root or padding row."""
    is_word = np.ones(starts[-1], np.bool_)
    is_word[starts[:-1]] = is_word[starts[1:] - 1] = False
    return is_word
