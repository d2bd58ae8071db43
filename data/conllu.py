"""Reading and writing CoNLL-U. The reader checks the format only: `trees` says what a tree is."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from sys import intern
from typing import cast

from .errors import InputError, counted
from .sentence import BLANK, NO_HEAD, Sentence
from .text import read_lines

MAX_WORDS = 2000
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_WIDTH = len(COLUMNS)
_IDS = [*map(str, range(1, MAX_WORDS + 1)), "\t"]
"""The id that is due after so many words. No column can equal the last."""
_HEADS = {str(number): number for number in range(MAX_WORDS + 1)} | {BLANK: NO_HEAD}
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")
_SPREADSHEET = (
    "this looks like a spreadsheet's export",
    "Use the original CoNLL-U file: spreadsheets change quotes, numbers and ranges.",
)


def read_conllu(path: Path | str) -> list[Sentence]:
    return list(stream_conllu(Path(path)))


def stream_conllu(path: Path, compact: bool = True) -> Iterator[Sentence]:
    return parse_conllu(read_lines(path), path, compact)


def parse_conllu(lines: Iterable[str], path: Path | None = None, compact: bool = True) -> Iterator[Sentence]:
    """The sentences in some lines of CoNLL-U; `path` is for messages.

    `compact` ones share equal strings, which takes longer but a fifth of the memory if they are kept.
    """
    rows: list[list[str]] = []
    extras: list[tuple[int, str]] = []
    number = count = 0

    def fail(cause: str, remedy: str) -> InputError:
        sent_id = _sentence([], extras, path, number, compact).sent_id
        return InputError(cause, remedy, path=path, line=number, sentence=sent_id)

    for number, raw in enumerate(lines, 1):
        # Files joined with `cat` carry their byte-order marks into the middle.
        line = raw.strip("\n\ufeff \t")
        row = line.split("\t")
        if row[0] == _IDS[len(rows)] and len(row) == _WIDTH:
            rows.append(row)
        elif not line.strip():
            if raw.count("\t") == _WIDTH - 1:
                raise fail(*_SPREADSHEET)
            if rows:
                yield _sentence(rows, extras, path, number, compact)
                rows, extras, count = [], [], count + 1
            elif any(not text.startswith("#") for _, text in extras):
                raise fail("the sentence has no words", "Remove it, or the blank line that splits it.")
        elif line[0] == "#" or (len(row) == _WIDTH and _RANGE_OR_EMPTY_NODE.fullmatch(row[0])):
            extras.append((len(rows), line))
        else:
            raise fail(*_diagnose(line, len(rows)))
    if rows:
        yield _sentence(rows, extras, path, number + 1, compact)
    elif not count:
        raise InputError("there are no sentences in it", "Give a CoNLL-U file with words.", path=path)


def _sentence(
    rows: list[list[str]], extras: list[tuple[int, str]], path: Path | None, end: int, compact: bool
) -> Sentence:
    columns = list(zip(*rows, strict=True)) or [()] * _WIDTH
    if compact:
        columns = [tuple(map(intern, column)) for column in columns]
    _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = columns
    numbers = cast(tuple[int, ...], tuple(map(_HEADS.get, heads)))  # None is refused below.
    start = end - len(rows) - len(extras)
    sentence = Sentence(
        forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc, tuple(extras), path, start
    )
    if not all(map(all, columns)):
        name, column = next(pair for pair in zip(COLUMNS, columns, strict=True) if "" in pair[1])
        raise sentence.error(f"{name} is empty", "Write _ for a missing value.", column.index(""))
    if None in numbers:
        word = numbers.index(None)
        raise sentence.error(f"HEAD {heads[word]!r} is not the id of a word", "Correct the HEAD.", word)
    for name, column in (("UPOS", upos), ("DEPREL", deprels)):
        if " ".join(column).split() != list(column):
            word = next(i for i, value in enumerate(column) if value.split() != [value])
            raise sentence.error(f"{name} {column[word]!r} holds a space", "Remove the space.", word)
    return sentence


def _diagnose(line: str, words: int) -> tuple[str, str]:
    """The cause and remedy for a line that cannot follow so many words."""
    row = line.split("\t")
    if line.startswith('"') or row[0] == "ID" or re.match(r"([0-9-]+|ID)([,;])(.*?\2){8}", row[0]):
        return _SPREADSHEET
    if len(row) < _WIDTH <= len(line.split()) and re.match(r"\s*[0-9]", line):
        return "there are spaces where tabs belong", "Separate the ten columns with tabs."
    if len(row) != _WIDTH:
        cause = f"the line has {counted(len(row), 'column')}, not 10"
        return cause, "CoNLL-U has ten columns, separated by tabs."
    if row[0] == "1":
        return "ids restart with no blank line before them", "Put a blank line between sentences."
    if words == MAX_WORDS:
        return f"the sentence is over the limit of {MAX_WORDS:,} words", "Split it or remove it."
    return f"ID is {row[0]!r} where {words + 1} is due", "Number the words of each sentence from 1."


def format_sentence(sentence: Sentence) -> str:
    s = sentence
    heads = [BLANK if head == NO_HEAD else str(head) for head in s.heads]
    columns = (s.forms, s.lemmas, s.upos, s.xpos, s.feats, heads, s.deprels, s.deps, s.misc)
    lines = ["\t".join(row) for row in zip(map(str, range(1, len(s) + 1)), *columns, strict=True)]
    for before, line in reversed(s.extras):
        lines.insert(before, line)
    return "\n".join(lines) + "\n\n"


def format_conllu(sentences: Iterable[Sentence]) -> str:
    return "".join(map(format_sentence, sentences))


def write_conllu(path: Path | str, sentences: Iterable[Sentence]) -> None:
    with Path(path).open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(format_sentence, sentences))
