"""Reading a CoNLL-U file that is work in progress, where one faulty sentence must not hide the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from .conllu import parse_conllu
from .errors import InputError
from .layout import COLUMNS, declared_columns
from .sentence import Sentence, find_sent_id


@dataclass(frozen=True)
class Skipped:
    """A sentence, or a whole file, that cannot be used as it stands."""

    path: Path
    line: int
    sent_id: str | None
    cause: str
    unfinished: bool
    """Whether annotation is only missing. Otherwise the sentence is ill-formed."""
    forms: tuple[str, ...] = ()
    """The sentence's words, if they could be read."""
    content: tuple[object, ...] = ()
    """A value that is equal for the same faulty sentence in another version of the file."""


def parse_draft(lines: Iterable[str], path: Path) -> Iterator[Sentence | Skipped]:
    """Yield each sentence of a file, or a `Skipped` in place of one whose format is wrong.

    The sentences need not be valid trees. If the file cannot be decoded, a single `Skipped` stands for it.
    """
    try:
        blocks = list(_blocks(lines))
    except InputError as error:
        yield Skipped(path, error.line or 1, None, error.cause, False, content=(path.name, error.cause))
        return
    header: list[str] = []
    for first_line, block in blocks:
        word_lines = tuple(line for line in block if not _is_comment(line))
        try:
            if word_lines:
                yield from parse_conllu([*header, *block], path, first_line=first_line - len(header))
            elif sent_id := _sent_id(block):
                yield Skipped(
                    path, first_line, sent_id, "the sentence has no words yet", True, (), (sent_id,)
                )
        except InputError as error:
            line = error.line or first_line
            yield Skipped(path, line, _sent_id(block), error.cause, False, content=word_lines)
        for line in block:
            if "global.columns" in line and (names := declared_columns(line)) is not None:
                header = [] if names == COLUMNS else [line]


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield each run of lines between blank lines, with the number of its first line.

    A run of comments is joined to the next run if that has no comments of its own, since a stray blank line
    has then cut a sentence from its comments.
    """
    first_line, held, line_number = 1, [], 1
    for is_blank, group in groupby(lines, _is_blank):
        run = list(group)
        if is_blank or (any(map(_is_comment, held)) and not _is_comment(run[0]) and not _has_words(held)):
            held += run
        else:
            yield first_line, _without_trailing_blanks(held)
            first_line, held = line_number, run
        line_number += len(run)
    yield first_line, _without_trailing_blanks(held)


def _without_trailing_blanks(lines: list[str]) -> list[str]:
    while lines and _is_blank(lines[-1]):
        lines.pop()
    return lines


def _is_blank(line: str) -> bool:
    """Return whether a line separates sentences. A spreadsheet's empty row, of nine tabs, is an error."""
    return not line.strip().strip("\ufeff") and line.count("\t") != len(COLUMNS) - 1


def _is_comment(line: str) -> bool:
    return line.lstrip("\ufeff \t").startswith("#")


def _has_words(lines: list[str]) -> bool:
    return not all(_is_comment(line) or _is_blank(line) for line in lines)


def _sent_id(block: list[str]) -> str | None:
    return find_sent_id(line.lstrip("\ufeff") for line in block)
