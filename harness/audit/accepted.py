"""The suspects that a maintainer has checked and found right."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ...data.errors import InputError
from ...data.text import read_lines
from .text import TextWord

ARC = ("word", "form", "head", "deprel")
SENTENCE = ("sent_id", "sentence")
REMEDY = "Give rows of the audit's tables/suspects.csv under its first line, or of its JSON."


class Accepted:
    """A word is known by its arc, and by its sentence's id or words, and so by no line."""

    def __init__(self, path: Path | None = None) -> None:
        self._known: set[tuple[str, ...]] = set()
        for line, row in _rows(path) if path else ():
            cells = {key: _cell(row[key]) for key in (*ARC, *SENTENCE) if row.get(key) not in (None, "")}
            cells |= {key: cells[key].removesuffix(".0") for key in ("word", "head") if key in cells}
            names = [key for key in SENTENCE if key in cells]
            if lacking := [key for key in ARC if key not in cells] + ["sent_id"] * (not names):
                raise InputError(f"the row has no {', '.join(lacking)}", REMEDY, path=path, line=line)
            self._known |= {(*(cells[key] for key in ARC), name, cells[name]) for name in names}

    def __call__(self, word: TextWord) -> bool:
        if not self._known:
            return False
        arc = tuple(map(_cell, (word.position + 1, word.form, word.head, word.deprel)))
        names = zip(SENTENCE, (word.sentence.sent_id, " ".join(word.sentence.forms)), strict=True)
        return any((*arc, name, _cell(value)) in self._known for name, value in names if value)


def _rows(path: Path) -> Iterator[tuple[int | None, Mapping[str, Any]]]:
    lines = list(read_lines(path))
    try:
        if path.suffix.lower() == ".json":
            content = json.loads("".join(lines))
            rows = content if isinstance(content, list) else content.get("suspects", content.get("rows"))
            yield from ((None, dict(row)) for row in rows)
        elif lines:
            # A spreadsheet saves with the separator of its user's language.
            reader = csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True)
            reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
            if not set(ARC) <= set(reader.fieldnames):
                raise InputError("the first line does not name the columns", REMEDY, path=path, line=1)
            yield from ((reader.line_num, row) for row in reader if any(row.values()))
    except RecursionError:
        raise InputError("the JSON is nested too deeply", REMEDY, path=path) from None
    except (ValueError, TypeError, AttributeError, csv.Error) as error:
        raise InputError(f"this is no list of suspects ({error})", REMEDY, path=path) from None


def _cell(value: object) -> str:
    """Without the quote that keeps a spreadsheet from running a cell."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", normalize("NFC", str(value))).strip()
