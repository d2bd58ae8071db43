"""Treebanks' quality scores, as UD's evaluate_treebank.pl gives them, read from a CSV file."""

import csv
from pathlib import Path

from .errors import InputError
from .text import read_lines
from .treebanks import treebank_key

_REMEDY = "Give a row for each treebank, with its name and its score from 0 to 1: English-GUM,0.82"
_SCORE_HEADINGS = ("score", "quality", "quality score", "quality_score")

_Row = tuple[int, list[str]]
"""A line number, and the cells on that line."""


def read_quality(path: Path) -> dict[str, float]:
    """Read a CSV file of treebank names and quality scores, and return the scores by normalised name.

    Names are in the first column and scores in the second, unless headings such as `treebank` and `score` say
    otherwise.

    A name is normalised by folding its case and removing `UD_` or `SUD_`, as in `english-gum`.
    """
    lines = list(read_lines(path))
    separator = _separator(lines)
    name_column, score_column, rows = _find_columns(_filled_rows(lines, separator, path))
    scores: dict[str, float] = {}
    for line, cells in rows:
        if len(cells) <= max(name_column, score_column):
            raise InputError("the row has no score", _REMEDY, path=path, line=line)
        if not cells[name_column] or _score(cells[name_column]) is not None:
            raise InputError("the row has no treebank's name", _REMEDY, path=path, line=line)
        name, score = cells[name_column], _score(cells[score_column])
        if score is None:
            raise InputError(
                f"{cells[score_column]!r} is not a score from 0 to 1", _REMEDY, path=path, line=line
            )
        if separator == "," and cells[score_column] == "0" and "".join(cells[score_column + 1 :]).isdigit():
            raise InputError("the score seems split at a decimal comma", _REMEDY, path=path, line=line)
        if scores.setdefault(treebank_key(name), score) != score:
            raise InputError(f"{name} has two different scores", "Keep one of them.", path=path, line=line)
    if not scores:
        raise InputError("there are no scores in it", _REMEDY, path=path)
    return scores


def _separator(lines: list[str]) -> str:
    """Return a tab or semicolon if most lines have one, since commas may be decimal, and else a comma."""
    filled = [line for line in lines if line.strip()]
    for separator in "\t;":
        if 2 * sum(separator in line for line in filled) > len(filled):
            return separator
    return ","


def _filled_rows(lines: list[str], separator: str, path: Path) -> list[_Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", _REMEDY, path=path, line=reader.line_num) from None
    return rows


def _find_columns(rows: list[_Row]) -> tuple[int, int, list[_Row]]:
    """Return the indices of the name and score columns, and the rows of data.

    These are the rows below the headings. Without a heading for the score, all rows are data, and the names
    and scores are in the first filled column and the next.
    """
    first_filled = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    for position, (_, cells) in enumerate(rows):
        headings = [cell.casefold() for cell in cells]
        score_columns = [i for i, heading in enumerate(headings) if heading in _SCORE_HEADINGS]
        name_columns = [i for i, heading in enumerate(headings) if heading in ("treebank", "name")]
        if score_columns:
            return name_columns[0] if name_columns else first_filled, score_columns[0], rows[position + 1 :]
    return first_filled, first_filled + 1, rows


def _score(text: str) -> float | None:
    """Parse `0.82`, `0,82` or `82%`, returning None for anything but a score from 0 to 1."""
    try:
        score = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None
