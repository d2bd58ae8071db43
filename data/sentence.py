"""A sentence with its dependency tree, held by columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from sys import intern
from typing import NamedTuple, Self

from .errors import InputError, describe_place

BLANK = "_"
NO_HEAD = -1
"""Stands for a HEAD of `_`."""
NEGATIVE_HEAD = -2
"""Stands for any HEAD below 0, which some parsers give a word that they leave unattached."""

_SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]*)")
_TEXT_COLUMNS = attrgetter("forms", "lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")
_PARALLEL_ID = re.compile(r"#\s*parallel_id\s*=\s*(\S+?)(?:/(alt[0-9]+)?/?(?:part[0-9]+)?)?\s*$")
_NEWDOC = re.compile(r"#\s*newdoc")


class MultiwordToken(NamedTuple):
    words: range
    """By index."""
    form: str
    misc: str
    extra: int
    """Its index in the sentence's `extras`."""


@cache
def blank_column(words: int) -> tuple[str, ...]:
    """One for all sentences of a length, which saves memory."""
    return (BLANK,) * words


@dataclass(frozen=True, slots=True)
class Sentence:
    """Each column has one entry a word. Word `i` has id `i + 1`, and head 0 is the root."""

    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    feats: tuple[str, ...]
    heads: tuple[int, ...]
    deprels: tuple[str, ...]
    deps: tuple[str, ...]
    misc: tuple[str, ...]
    extras: tuple[tuple[int, str], ...] = ()
    """Comments, multiword ranges and empty nodes: the number of words before each, and its line."""
    path: Path | None = field(default=None, compare=False)
    line: int = field(default=1, compare=False)

    @classmethod
    def of(
        cls,
        forms: Sequence[str],
        heads: Sequence[int] | None = None,
        deprels: Sequence[str] | None = None,
        *,
        sent_id: str | None = None,
        **columns: Sequence[str],
    ) -> Self:
        """A sentence from some of its columns, such as `upos=...`; the others are blank."""
        blank = blank_column(len(forms))
        names = ("lemmas", "upos", "xpos", "feats", "deps", "misc")
        return cls(
            forms=tuple(forms),
            heads=(NO_HEAD,) * len(forms) if heads is None else tuple(heads),
            deprels=blank if deprels is None else tuple(deprels),
            **dict.fromkeys(names, blank) | {name: tuple(column) for name, column in columns.items()},  # pyright: ignore[reportArgumentType]
            extras=((0, f"# sent_id = {sent_id}"),) if sent_id else (),
        )

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def sent_id(self) -> str | None:
        return next((match[1] for _, line in self.extras if (match := _SENT_ID.match(line))), None)

    @property
    def synthetic(self) -> bool:
        """Whether a comment says that it was generated, as in every sentence of the bundled sample."""
        return any(line.startswith("# synthetic") for _, line in self.extras)

    @property
    def starts_document(self) -> bool:
        return any(_NEWDOC.match(line) for _, line in self.extras)

    @property
    def parallel_id(self) -> tuple[str, bool] | None:
        """The sentence of a parallel corpus that this renders, and whether it is one of several versions."""
        matches = (_PARALLEL_ID.match(line) for _, line in self.extras)
        return next(((match[1], bool(match[2])) for match in matches if match), None)

    @property
    def multiword_tokens(self) -> list[MultiwordToken]:
        return [
            MultiwordToken(range(int(match[1]) - 1, int(match[2])), match[3], line.rpartition("\t")[2], extra)
            for extra, (_, line) in enumerate(self.extras)
            if line[:1] != "#" and (match := _RANGE.match(line))
        ]

    @property
    def words(self) -> tuple[str, ...]:
        """The forms in Unicode normal form C, by which sentences are compared."""
        return tuple([unicodedata.normalize("NFC", form) for form in self.forms])

    def with_arcs(self, heads: Sequence[int], deprels: Sequence[str]) -> Self:
        s = self  # Several times as fast as `replace`.
        inputs = s.forms, s.lemmas, s.upos, s.xpos, s.feats
        return type(s)(*inputs, tuple(heads), tuple(deprels), s.deps, s.misc, s.extras, s.path, s.line)

    def sharing(self, other: Self) -> Self:
        """An equal sentence that saves memory by holding the other's columns where they are the same."""
        forms, lemmas, upos, xpos, feats, deprels, deps, misc = [
            theirs if ours == theirs else tuple(map(intern, ours))
            for ours, theirs in zip(_TEXT_COLUMNS(self), _TEXT_COLUMNS(other), strict=True)
        ]
        extras = other.extras if self.extras == other.extras else self.extras
        inputs = forms, lemmas, upos, xpos, feats
        return type(self)(*inputs, self.heads, deprels, deps, misc, extras, self.path, self.line)

    def blinded(self) -> Self:
        """Without HEAD, DEPREL and DEPS, as a parser must receive it."""
        s, blank = self, blank_column(len(self))
        inputs = s.forms, s.lemmas, s.upos, s.xpos, s.feats
        return type(s)(*inputs, (NO_HEAD,) * len(s), blank, blank, s.misc, s.extras, s.path, s.line)

    def line_of(self, word: int | None = None) -> int:
        """The line of a word (by index) in the file it came from, or the sentence's first line."""
        if word is None:
            return self.line
        return self.line + word + sum(before <= word for before, _ in self.extras)

    def place(self, word: int | None = None) -> str:
        return describe_place(self.path, self.line_of(word), self.sent_id)

    def error(self, cause: str, remedy: str, word: int | None = None) -> InputError:
        return InputError(cause, remedy, path=self.path, line=self.line_of(word), sentence=self.sent_id)
