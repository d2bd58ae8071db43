"""A whole file's words as flat arrays, so that a million words can be scored quickly and in little memory.

A word's index counts from 0 through the whole file. A token is a multiword token, or a word outside any.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .sentence import BLANK, Sentence
from .trees import tree_error

Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

ROOT, NO_WORD = -1, -2
"""The values that stand in place of a word's index: for the root, and where there is no such word."""
_BATCH = 100
"""How many sentences are converted to arrays at a time."""


@dataclass(frozen=True, eq=False)
class Column:
    """A column of strings, stored as a list of values and each entry's index into that list."""

    codes: Indices
    values: Sequence[str]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, entries: Indices | Mask | slice) -> Self:
        return replace(self, codes=self.codes[entries])

    def map(self, function: Callable[[str], str]) -> Self:
        """Return the column with `function` applied to every entry."""
        return replace(self, values=list(map(function, self.values)))

    def map_by(self, entries: Mask, selected: Callable[[str], str], others: Callable[[str], str]) -> Self:
        """Return the column with one function applied to the selected entries, and another to the others."""
        codes = np.where(entries, self.codes + len(self.values), self.codes)
        return type(self)(codes, [*map(others, self.values), *map(selected, self.values)])

    def apply(self, function: Callable[[str], object], dtype: type) -> NDArray[Any]:
        """Return an array of `function` of every entry. The function is called once for each value."""
        return np.fromiter(map(function, self.values), dtype, len(self.values)).take(self.codes)

    def strings(self) -> NDArray[np.object_]:
        """Return the entries as an array of strings."""
        return self.apply(str, object)

    def counts(self) -> dict[str, int]:
        """Return how often each string occurs."""
        totals: dict[str, int] = defaultdict(int)
        for code, total in enumerate(np.bincount(self.codes).tolist()):
            if total:
                totals[self.values[code]] += total
        return dict(totals)

    def filled(self, entries: Mask, value: str) -> Self:
        """Return the column with `value` at the selected entries."""
        return type(self)(np.where(entries, len(self.values), self.codes), [*self.values, value])

    def equals(self, other: Self) -> Mask:
        """Return, for each entry, whether it equals the same entry of an equally long column."""
        ours, theirs = shared_codes(self, other)
        return ours == theirs


class Numbering(dict[str, int]):
    """A dict that gives each new string the next number, counting from 0."""

    def __missing__(self, string: str) -> int:
        self[string] = number = len(self)
        return number

    def codes(self, strings: Iterable[str]) -> Indices:
        return np.fromiter(map(self.__getitem__, strings), np.int32)


def shared_codes(first: Column, second: Column) -> tuple[Indices, Indices]:
    """Return the entries of two columns as numbers, which are equal where the strings are equal."""
    numbering = Numbering()
    return numbering.codes(first.values).take(first.codes), numbering.codes(second.values).take(second.codes)


class Tokens(NamedTuple):
    """A file's tokens."""

    forms: Column
    bounds: Indices
    """The index of each token's first word, and then the number of words."""
    is_multiword: Mask


@dataclass(frozen=True, eq=False)
class WordTable:
    """The words of some sentences, with one flat array for each column."""

    columns: dict[str, Column]
    """The columns that were read, by their names in `Sentence`. `forms` and `deprels` are always there."""
    head_ids: Indices
    """Each word's HEAD, as in `Sentence.heads`."""
    bounds: Indices
    """The index of each sentence's first word, and then the number of words."""
    ranges: Indices
    """A row for each multiword token: its first word, the word after its last, and its form's code."""
    document_starts: Sequence[int]
    """The numbers, from 0, of the sentences that have a `# newdoc` comment."""
    synthetic: bool
    """Whether the first sentence is from the synthetic sample."""
    path: Path | None
    """The file of the last sentence, or None if the sentences are from no file."""
    sentence: Callable[[int], Sentence]
    """A function from a number to that sentence, for its place in a message. It may lack its columns."""

    @classmethod
    def of(cls, sentences: Iterable[Sentence], more_columns: Sequence[str] = ()) -> Self:
        """Collect the sentences' forms, heads and labels, and `more_columns`, such as `upos`.

        A multiword token that starts inside the one before it is ignored.
        """
        numberings = {name: Numbering() for name in ("forms", "deprels", *more_columns)}
        blocks: dict[str, list[Indices]] = {name: [np.zeros(0, np.int32)] for name in (*numberings, "heads")}
        bounds, ranges, document_starts, places = [0], [], [], []
        remaining = iter(sentences)
        for batch in iter(lambda: list(islice(remaining, _BATCH)), []):
            for name, numbering in numberings.items():
                blocks[name].append(numbering.codes(chain.from_iterable(map(attrgetter(name), batch))))
            blocks["heads"].append(
                np.fromiter(chain.from_iterable(map(attrgetter("heads"), batch)), np.int64)
            )
            for sentence in batch:
                for token in sentence.multiword_tokens:
                    start, stop = bounds[-1] + token.words.start, bounds[-1] + token.words.stop
                    if not ranges or start >= ranges[-1][1]:
                        ranges.append((start, stop, numberings["forms"][token.form]))
                if sentence.starts_document:
                    document_starts.append(len(places))
                bounds.append(bounds[-1] + len(sentence))
                places.append({"extras": sentence.extras, "path": sentence.path, "line": sentence.line})

        def without_columns(number: int) -> Sentence:
            return replace(Sentence.of([]), **places[number])

        return cls(
            {name: Column(np.concatenate(blocks[name]), list(numberings[name])) for name in numberings},
            np.concatenate(blocks["heads"]),
            np.array(bounds, np.int32),
            np.array(ranges, np.int32).reshape(-1, 3),
            document_starts,
            bool(places) and without_columns(0).synthetic,
            places[-1]["path"] if places else None,
            without_columns,
        )

    def __len__(self) -> int:
        return len(self.head_ids)

    @property
    def forms(self) -> Column:
        return self.columns["forms"]

    @property
    def labels(self) -> Column:
        return self.columns["deprels"]

    @property
    def sentence_count(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def sentence_of_word(self) -> Indices:
        return np.repeat(np.arange(self.sentence_count, dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def heads(self) -> Indices:
        """The index of each word's head: `ROOT` for HEAD 0, and `NO_WORD` if it is `_` or out of range."""
        lengths = np.diff(self.bounds)
        in_range = (self.head_ids > 0) & (self.head_ids <= np.repeat(lengths, lengths))
        offsets = np.repeat(self.bounds[:-1] - 1, lengths)
        heads = np.where(in_range, offsets + self.head_ids.astype(np.int32), NO_WORD)
        heads[self.head_ids == 0] = ROOT
        return heads

    @cached_property
    def tokens(self) -> Tokens:
        first_words, stops, form_codes = self.ranges.T
        # The running sum is 1 on every word of a multiword token but its first.
        steps = np.zeros(len(self) + 1, np.int8)
        steps[first_words + 1] += 1
        steps[stops] -= 1
        bounds = np.flatnonzero(np.cumsum(steps, dtype=np.int8) == 0).astype(np.int32)
        codes, is_multiword = self.forms.codes.copy(), np.zeros(len(self), bool)
        codes[first_words], is_multiword[first_words] = form_codes, True
        return Tokens(Column(codes[bounds[:-1]], self.forms.values), bounds, is_multiword[bounds[:-1]])

    @cached_property
    def in_multiword_token(self) -> Mask:
        return np.repeat(self.tokens.is_multiword, np.diff(self.tokens.bounds))

    def locate(self, word: int) -> tuple[Sentence, int]:
        """Return the sentence of a word, and the word's index in that sentence."""
        number = int(self.sentence_of_word[word])
        return self.sentence(number), word - int(self.bounds[number])

    def place(self, word: int) -> str:
        """Format the location of a word, for a message."""
        sentence, index = self.locate(word)
        return sentence.place(index)

    def non_trees(self) -> Mask:
        """Return, for each sentence, whether it has a cycle, an invalid head or several roots."""
        # Each round doubles the distance to the ancestor. Words in or below a cycle never reach the root.
        # The two entries after the words are those that NO_WORD and ROOT index, and lead to themselves.
        ancestors = np.append(self.heads, np.array([NO_WORD, ROOT], np.int32))
        for _ in range(int(np.diff(self.bounds).max()).bit_length()):
            if ancestors.max() < 0:
                break
            ancestors = ancestors.take(ancestors)
        is_faulty = np.bincount(self.sentence_of_word[self.heads == ROOT], minlength=self.sentence_count) != 1
        is_faulty[self.sentence_of_word[ancestors[:-2] != ROOT]] = True
        return is_faulty

    def require_trees(self) -> None:
        """Raise an error at the first sentence that is not a valid labelled tree."""
        is_faulty = self.non_trees()
        is_faulty[self.sentence_of_word[self.labels.apply(BLANK.__eq__, bool)]] = True
        if is_faulty.any():
            number = int(is_faulty.argmax())
            words = slice(*self.bounds[number : number + 2])
            arcs = self.head_ids[words].tolist(), self.labels[words].strings().tolist()
            error = tree_error(self.sentence(number).with_arcs(*arcs))
            assert error
            raise error
