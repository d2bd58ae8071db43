"""A file's text, and where each word lies in it.

The text is the file's forms joined without spaces. Two files can be aligned if they have the same text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from ...data.word_table import Column, Indices, Mask, WordTable

_SPACES = re.compile("[ \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
"""Matches the characters of Unicode's category Zs."""

Spelling = Callable[[str], str]
"""A function that gives the form of a string in which two files are compared."""


def as_written(text: str) -> str:
    return text


def decomposed(text: str) -> str:
    """Return the text in Unicode normal form D, which stays the same wherever the text is cut into tokens."""
    return normalize("NFD", text)


def without_spaces(text: str) -> str:
    return _SPACES.sub("", text)


class Spans(NamedTuple):
    """Each word's place in the text. All words of a multiword token have the span of that token."""

    starts: Indices
    ends: Indices
    in_multiword: Mask

    @classmethod
    def by_position(cls, words: int) -> Self:
        """Return spans that give every word a width of one, for two files with the same words."""
        offsets = np.arange(words + 1, dtype=np.int32)
        return cls(offsets[:-1], offsets[1:], np.zeros(words, bool))

    def select(self, words: Indices) -> Self:
        return type(self)(self.starts[words], self.ends[words], self.in_multiword[words])


@dataclass(frozen=True, eq=False)
class Text:
    """A file's text as a sequence of pieces, which are either its tokens or its words."""

    table: WordTable
    pieces: Column
    """Each piece's characters, without spaces."""
    bounds: Indices
    """The index of each piece's first word, and then the number of words."""
    is_multiword: Mask

    @classmethod
    def of_tokens(cls, table: WordTable, spelling: Spelling) -> Self:
        """Return the text as the CoNLL 2018 shared task defines it, with the forms of multiword tokens."""
        forms, bounds, is_multiword = table.tokens
        return cls(table, forms.map(spelling).map(without_spaces), bounds, is_multiword)

    @classmethod
    def of_words(cls, table: WordTable, spelling: Spelling) -> Self:
        """Return the text of the words alone, for output that lacks the lines of multiword tokens."""
        pieces = table.forms.map(spelling).map(without_spaces)
        return cls(table, pieces, np.arange(len(table) + 1), np.zeros(len(table), bool))

    @property
    def sentence_bounds(self) -> Indices:
        """The index of each sentence's first piece, and then the number of pieces."""
        return np.searchsorted(self.bounds, self.table.bounds)

    def widths(self) -> Indices:
        """Return the number of characters in each piece."""
        return self.pieces.apply(len, np.int32)

    def characters(self) -> str:
        return "".join(self.pieces.strings().tolist())

    def has_characters_of(self, other: Self) -> bool:
        return self.widths().sum() == other.widths().sum() and self.characters() == other.characters()

    def spans(self, skipped: Mask | None = None) -> Spans:
        """Return each word's span. The pieces in `skipped` are left out of the text, and get empty spans."""
        widths = self.widths() if skipped is None else self.widths() * ~skipped
        sizes = np.diff(self.bounds)
        ends = np.repeat(np.cumsum(widths, dtype=np.int32), sizes)
        return Spans(ends - np.repeat(widths, sizes), ends, np.repeat(self.is_multiword, sizes))
