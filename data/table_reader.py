"""Reading a CoNLL-U file into a `WordTable`, a megabyte at a time with array operations.

That takes half the time of building its sentences, but works only for a regular file: one with ten filled
cells on every row, the right IDs, and one blank line after each sentence. Any other file goes through the
usual reader, which accepts more and explains what it refuses.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .conllu import MAX_WORDS, stream_conllu
from .layout import COLUMNS, declared_columns
from .sentence import NEWDOC, Sentence
from .sources import Source, stream
from .word_table import Column, Indices, Numbering, WordTable

_BLOCK = 1 << 20
_POSITIONS = {"forms": 1, "lemmas": 2, "upos": 3, "xpos": 4, "feats": 5, "deprels": 7}
_ID, _HEAD = COLUMNS.index("ID"), COLUMNS.index("HEAD")
_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_ROW_ID = re.compile(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?|[0-9]+\.[0-9]+")
_TAB, _NEWLINE, _HASH = b"\t\n#"


class _Irregular(Exception):
    """The file needs the usual reader."""


def read_table(source: Source, more_columns: Sequence[str] = (), lenient: bool = False) -> WordTable:
    """Read the forms, heads and labels of some sentences, and `more_columns`, such as `upos`.

    With `lenient`, a file's faulty lines give what can be used of them, instead of an error.
    """
    # A pipe can't be read twice.
    if isinstance(source, str | PathLike) and Path(source).is_file():
        with suppress(_Irregular, UnicodeError, OSError):
            return _read_regular(Path(source), ("forms", "deprels", *more_columns))
    return WordTable.of(stream(source, lenient), more_columns)


def _require(condition: object) -> None:
    if not condition:
        raise _Irregular


def _read_regular(path: Path, names: Sequence[str]) -> WordTable:
    numberings = {name: Numbering() for name in (*names, "upos")}
    blocks = [_read_block(text, numberings) for text in _whole_sentences(path)]
    _require(blocks)
    for name in ("upos", "deprels"):
        _require(all(value.split() == [value] for value in numberings[name]))
    words = np.cumsum([0, *(len(block.head_ids) for block in blocks)])
    ranges = [block.ranges + np.array([start, start, 0]) for block, start in zip(blocks, words, strict=False)]
    return WordTable(
        {
            name: Column(np.concatenate([block.codes[name] for block in blocks]), list(numberings[name]))
            for name in names
        },
        np.concatenate([block.head_ids for block in blocks]),
        np.cumsum(np.concatenate([[0], *(block.lengths for block in blocks)]), dtype=np.int32),
        np.concatenate(ranges),
        np.flatnonzero(np.concatenate([block.newdocs for block in blocks])).tolist(),
        _sentence_of_file(path, 0).synthetic,
        path,
        partial(_sentence_of_file, path),
    )


def _sentence_of_file(path: Path, number: int) -> Sentence:
    return next(islice(stream_conllu(path, compact=False), number, None))


def _whole_sentences(path: Path) -> Iterator[bytes]:
    """Yield a file's text in blocks that each end with a blank line."""
    rest = ""
    with path.open(encoding="utf-8-sig") as file:
        for text in iter(partial(file.read, _BLOCK), ""):
            sentences, blank_line, rest = (rest + text).rpartition("\n\n")
            _require(len(rest) <= _BLOCK)
            if blank_line:
                yield sentences.rstrip("\n").encode() + b"\n\n"
    if rest.strip("\n"):
        yield rest.rstrip("\n").encode() + b"\n\n"


class _Block(NamedTuple):
    """Some sentences, with the fields of a `WordTable`. Words are counted from the start of the block."""

    codes: dict[str, Indices]
    head_ids: Indices
    lengths: Indices
    ranges: Indices
    newdocs: Indices
    """The number of `# newdoc` comments in each sentence."""


def _read_block(text: bytes, numberings: dict[str, Numbering]) -> _Block:
    """Read whole sentences. `numberings` names the columns to read, and gives their strings their codes."""
    characters = np.frombuffer(text, np.uint8)
    line_ends, tabs = np.flatnonzero(characters == _NEWLINE), np.flatnonzero(characters == _TAB)
    line_starts = np.r_[0, line_ends[:-1] + 1]
    is_blank, is_comment = line_starts == line_ends, characters[line_starts] == _HASH
    is_row = ~(is_blank | is_comment)
    sentence_of_line, sentences = np.cumsum(is_blank) - is_blank, int(is_blank.sum())
    _require(
        np.array_equal(np.diff(np.searchsorted(tabs, line_ends), prepend=0), (len(COLUMNS) - 1) * is_row)
    )
    # Cell k of a row lies between its separators k and k + 1.
    separators = np.c_[line_starts[is_row] - 1, tabs.reshape(-1, len(COLUMNS) - 1), line_ends[is_row]]
    _require(len(separators) and np.diff(separators).min() > 1)

    def column(position: int, rows: Indices, numbering: Numbering) -> Indices:
        starts = separators[rows, position] + 1
        sizes = separators[rows, position + 1] + 1 - starts
        offsets = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        return numbering.codes(characters[offsets].tobytes().decode().split("\t")[:-1])

    ids, heads = Numbering(), Numbering()
    id_codes = column(_ID, np.arange(len(separators)), ids)
    first_ids, last_ids = np.array(list(map(_parse_id, ids)))[id_codes].T
    is_word = (first_ids > 0) & (last_ids == 0)
    words, ranges = np.flatnonzero(is_word), np.flatnonzero(last_ids)
    sentence_of_row = sentence_of_line[is_row]
    lengths = np.bincount(sentence_of_row[words], minlength=sentences)
    words_before = np.cumsum(is_word) - is_word
    next_ids = words_before - (np.cumsum(lengths) - lengths)[sentence_of_row] + 1
    _require(
        lengths.min() > 0
        and lengths.max() <= MAX_WORDS
        and ((first_ids == next_ids) | (first_ids == 0)).all()
    )
    starts, stops = words_before[ranges], (words_before + last_ids - first_ids + 1)[ranges]
    _require(
        (last_ids <= lengths[sentence_of_row]).all()
        and (starts < stops).all()
        and (starts[1:] >= stops[:-1]).all()
    )
    head_codes = column(_HEAD, words, heads)
    _require(all(map(_NUMBER.fullmatch, heads)))

    comment_places = zip(line_starts[is_comment].tolist(), line_ends[is_comment].tolist(), strict=True)
    comments = [text[start:end].decode() for start, end in comment_places]
    _require(all(declared_columns(line) in (None, COLUMNS) for line in comments if "global.columns" in line))
    is_newdoc = np.array([bool(NEWDOC.match(line)) for line in comments], bool)
    return _Block(
        {name: column(_POSITIONS[name], words, numbering) for name, numbering in numberings.items()},
        np.array(list(map(int, heads)), np.int32)[head_codes],
        lengths,
        np.c_[starts, stops, column(_POSITIONS["forms"], ranges, numberings["forms"])],
        np.bincount(sentence_of_line[is_comment][is_newdoc], minlength=sentences),
    )


def _parse_id(text: str) -> tuple[int, int]:
    """Return (ID, 0) for a word, the first and last ID for a range, and (0, 0) for an empty node."""
    match = _ROW_ID.fullmatch(text)
    if not match:
        raise _Irregular
    return int(match[1] or 0), int(match[2] or 0)
