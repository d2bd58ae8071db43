"""A sentence with its dependency tree, stored column by column."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from sys import intern
from typing import NamedTuple, Self

from .errors import InputError, describe_place

BLANK = "_"
NO_HEAD = -1
"""The value in `Sentence.heads` for a HEAD of `_`."""
NEGATIVE_HEAD = -2
"""The value in `Sentence.heads` for any negative HEAD, which some parsers give an unattached word."""

_SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
_TRANSLATION = re.compile(r"#\s*(?:text[_\[][\w\]-]+|translit)\s*=\s*(.*\S)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]*)")
TEXT_COLUMNS = attrgetter("forms", "lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")
"""A function that returns a sentence's columns of strings, in CoNLL-U's order: all but ID and HEAD."""
_PARALLEL_ID = re.compile(r"#\s*parallel_id\s*=\s*(\S+?)(?:/(alt[0-9]+)?/?(?:part[0-9]+)?)?\s*$")
NEWDOC = re.compile(r"#\s*newdoc")


class MultiwordToken(NamedTuple):
    """A token such as Spanish `del` that spans several syntactic words: a CoNLL-U range line."""

    words: range
    """The indices, from 0, of the words that the token spans."""
    form: str
    misc: str
    extra: int
    """The index of the token's line in `Sentence.extras`."""


def find_sent_id(lines: Iterable[str]) -> str | None:
    """Return the id in the first `# sent_id` comment among some lines, or None if there is none."""
    return next((match[1] for line in lines if (match := _SENT_ID.match(line))), None)


@cache
def blank_column(words: int) -> tuple[str, ...]:
    """Return a column of `_` of this length. Sentences share the cached tuple, which saves memory."""
    return (BLANK,) * words


@dataclass(frozen=True, slots=True)
class Sentence:
    """An immutable CoNLL-U sentence, stored as one tuple per column with one entry per word.

    The word at index `i` has the ID `i + 1`. `heads` holds IDs, with 0 for the root.

    >>> sentence = Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])
    >>> sentence.forms[sentence.heads[0] - 1]
    'bark'
    """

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
    """Comments, multiword ranges and empty nodes, as (number of preceding words, text of the line)."""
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
        """Build a sentence from its forms and any other columns, such as `upos=...`. The rest are blank."""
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
        return find_sent_id(line for _, line in self.extras)

    @property
    def translations(self) -> list[str]:
        """The texts of comments such as `# text_en`, which hold translations and transliterations."""
        return [match[1] for _, line in self.extras if (match := _TRANSLATION.match(line))]

    @property
    def synthetic(self) -> bool:
        """Whether the sentence has a `# synthetic` comment, as every sentence of the bundled sample does."""
        return any(line.startswith("# synthetic") for _, line in self.extras)

    @property
    def starts_document(self) -> bool:
        """Whether the sentence has a `# newdoc` comment."""
        return any(NEWDOC.match(line) for _, line in self.extras)

    @property
    def parallel_id(self) -> tuple[str, bool] | None:
        """The id in the `# parallel_id` comment and whether it has an `alt` suffix, or None if it has no id.

        The id names a sentence of a parallel corpus. `alt` marks one of several translations of it.
        """
        matches = (_PARALLEL_ID.match(line) for _, line in self.extras)
        return next(((match[1], bool(match[2])) for match in matches if match), None)

    @property
    def multiword_tokens(self) -> list[MultiwordToken]:
        tokens = []
        for extra, (_, line) in enumerate(self.extras):
            if line[:1] != "#" and (match := _RANGE.match(line)):
                words = range(int(match[1]) - 1, int(match[2]))
                tokens.append(MultiwordToken(words, match[3], line.rpartition("\t")[2], extra))
        return tokens

    @property
    def words(self) -> tuple[str, ...]:
        """The forms in Unicode normal form C, by which sentences are compared."""
        return tuple([unicodedata.normalize("NFC", form) for form in self.forms])

    def with_arcs(self, heads: Sequence[int], deprels: Sequence[str]) -> Self:
        """Return a copy of the sentence with these heads and labels."""
        # Calling the constructor is several times as fast as `dataclasses.replace`.
        inputs = self.forms, self.lemmas, self.upos, self.xpos, self.feats
        return type(self)(
            *inputs, tuple(heads), tuple(deprels), self.deps, self.misc, self.extras, self.path, self.line
        )

    def sharing(self, other: Self) -> Self:
        """Return an equal sentence that saves memory by reusing the columns it has in common with `other`."""
        forms, lemmas, upos, xpos, feats, deprels, deps, misc = [
            theirs if ours == theirs else tuple(map(intern, ours))
            for ours, theirs in zip(TEXT_COLUMNS(self), TEXT_COLUMNS(other), strict=True)
        ]
        extras = other.extras if self.extras == other.extras else self.extras
        inputs = forms, lemmas, upos, xpos, feats
        return type(self)(*inputs, self.heads, deprels, deps, misc, extras, self.path, self.line)

    def blinded(self) -> Self:
        """Return a copy with HEAD, DEPREL and DEPS blanked, so that a parser cannot see the gold tree."""
        blank = blank_column(len(self))
        inputs = self.forms, self.lemmas, self.upos, self.xpos, self.feats
        return type(self)(
            *inputs, (NO_HEAD,) * len(self), blank, blank, self.misc, self.extras, self.path, self.line
        )

    def line_of(self, word: int | None = None) -> int:
        """Return the line number in the source file of the word at this index, or else of the sentence."""
        if word is None:
            return self.line
        return self.line + word + sum(before <= word for before, _ in self.extras)

    def place(self, word: int | None = None) -> str:
        """Format the location of the word at this index, or else of the sentence, for a message."""
        return describe_place(self.path, self.line_of(word), self.sent_id)

    def error(self, cause: str, remedy: str, word: int | None = None) -> InputError:
        """Return an `InputError` located at the word at this index, or else at the sentence."""
        return InputError(cause, remedy, path=self.path, line=self.line_of(word), sentence=self.sent_id)
