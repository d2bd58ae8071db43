"""Reading what can be used of faulty CoNLL-U, such as a language model writes.

Columns are read by their position, and nothing is guessed. A file that the strict reader accepts gives the
same words, heads, labels and multiword tokens here.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .errors import InputError
from .layout import COLUMNS, CONLL_X, Layout, declared_columns
from .sentence import BLANK, NEGATIVE_HEAD, NO_HEAD, Sentence

_WIDTH = len(COLUMNS)
_HEAD = COLUMNS.index("HEAD")
_WORD_OR_RANGE_ID = re.compile(r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})?")
_NUMBER = re.compile(r"-?[0-9]+")

Row = list[str]


def parse_leniently(lines: Iterable[str], path: Path | None = None) -> Iterator[Sentence]:
    """Yield the sentences in lines of faulty CoNLL-U. Raise an error only if there is no word at all.

    Lines that hold no word, such as prose and code fences, are skipped. A HEAD that is absent or not a number
    becomes `NO_HEAD`. IDs may have gaps, and a HEAD refers to the IDs as they are written. A sentence starts
    at ID 1, or after a blank line unless the IDs go on. The sentences keep no comments and no line numbers.

    Args:
        lines: The text, line by line.
        path: The file to name in messages.
    """
    rows: list[Row] = []
    ranges: list[tuple[int, Row]] = []
    next_range = layout = None
    after_blank_line = False
    for raw in lines:
        line = raw.strip("\n\ufeff \t")
        if not line.strip():
            after_blank_line = True
            continue
        if line[0] == "#" and (layout is None or layout.is_comment(line)):
            layout = _declared_layout(line) or layout
            continue
        row = layout.row(raw, "1" if after_blank_line else str(len(rows) + 1)) if layout else _row(line)
        if not row or not _WORD_OR_RANGE_ID.fullmatch(row[0]):
            continue
        if "-" in row[0]:
            next_range = row
            continue
        if rows and (row[0] == "1" or (after_blank_line and int(row[0]) != int(rows[-1][0]) + 1)):
            yield _sentence(rows, ranges, path)
            rows, ranges = [], []
        if next_range:
            ranges.append((len(rows), next_range))
        rows.append(row)
        next_range, after_blank_line = None, False
    if not rows:
        raise InputError("no line of it is a word in CoNLL-U", "Give a CoNLL-U file with words.", path=path)
    yield _sentence(rows, ranges, path)


def _declared_layout(comment: str) -> Layout | None:
    """Return the columns that a `# global.columns` line names, or None for any other or a faulty comment."""
    names = declared_columns(comment)
    try:
        return Layout(names) if names and names != COLUMNS else None
    except InputError:
        return None


def _row(line: str) -> Row | None:
    """Return a line's first ten cells, with `_` for any that it lacks, or None if it is prose.

    Spaces are taken for tabs if that gives eight columns or more, with a number or `_` as the HEAD.
    """
    cells = line.split("\t")
    if len(cells) == _WIDTH:
        return cells
    if len(cells) < len(CONLL_X):
        fields = line.split()
        if len(fields) >= len(CONLL_X) and (fields[_HEAD] == BLANK or _NUMBER.fullmatch(fields[_HEAD])):
            cells = fields
    return (cells + [BLANK] * _WIDTH)[:_WIDTH] if len(cells) > 1 else None


def _sentence(rows: list[Row], ranges: list[tuple[int, Row]], path: Path | None) -> Sentence:
    """Build a sentence from its word rows, and its range rows with the number of words before each."""
    ids, *columns = zip(*rows, strict=True)
    forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = [
        column if all(column) else tuple(cell or BLANK for cell in column) for column in columns
    ]
    new_ids = {"0": 0}
    for new_id, written_id in enumerate(ids, 1):
        new_ids[written_id] = NEGATIVE_HEAD if written_id in new_ids else new_id
    new_heads = tuple([new_ids[head] if head in new_ids else _absent_head(head) for head in heads])
    extras = []
    for before, (written_range, *cells) in ranges:
        first, last = written_range.split("-")
        last_word = before + int(last) - int(first)
        if ids[before] == first and before <= last_word < len(ids) and ids[last_word] == last:
            extras.append((before, "\t".join([f"{before + 1}-{last_word + 1}", *cells])))
    return Sentence(forms, lemmas, upos, xpos, feats, new_heads, deprels, deps, misc, tuple(extras), path)


def _absent_head(head: str) -> int:
    """Return the value for a HEAD that is no word's ID: out of range if it is a number, else `NO_HEAD`."""
    return NEGATIVE_HEAD if _NUMBER.fullmatch(head) else NO_HEAD
