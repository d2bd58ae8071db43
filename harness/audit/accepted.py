"""The `--accepted` file: suspected errors that a maintainer has reviewed and found to be correct.

A suspect is a word whose head or label the audit flags. An accepted suspect's annotation stands, so the audit
leaves it out of its list.
"""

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
"""The columns that identify a word and its arc. `word` is the CoNLL-U ID. A row needs all four."""
SENTENCE = ("sent_id", "sentence")
"""The columns that identify a sentence. A row needs at least one."""
HINT = "Give the file that the audit's page saves, or the header and some rows of its tables/suspects.csv."


class Accepted:
    """The suspects already reviewed, read from a CSV or JSON file. With no file, nothing is accepted.

    A word matches a row on (ID, FORM, HEAD, DEPREL) and on the sent_id or the text, never on the line number.

    Attributes:
        rows: The file's rows, by column name.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._known: set[tuple[str, ...]] = set()
        self.rows: list[Mapping[str, Any]] = []
        for line, row in _read_rows(path) if path else ():
            self.rows.append(row)
            values = {
                key: _normalised(row[key]) for key in (*ARC, *SENTENCE) if row.get(key) not in (None, "")
            }
            values |= {key: values[key].removesuffix(".0") for key in ("word", "head") if key in values}
            sentence_keys = [key for key in SENTENCE if key in values]
            missing = [key for key in ARC if key not in values]
            if not sentence_keys:
                missing.append("sent_id")
            if missing:
                raise InputError(f"the row has no {', '.join(missing)}", HINT, path=path, line=line)
            arc = tuple(values[key] for key in ARC)
            self._known |= {(*arc, key, values[key]) for key in sentence_keys}

    def __call__(self, word: TextWord) -> bool:
        """Return whether the file lists `word` with its current head and label."""
        if not self._known:
            return False
        arc = tuple(map(_normalised, (word.position + 1, word.form, word.head, word.deprel)))
        names = zip(SENTENCE, (word.sentence.sent_id, " ".join(word.sentence.forms)), strict=True)
        return any((*arc, name, _normalised(value)) in self._known for name, value in names if value)


def _read_rows(path: Path) -> Iterator[tuple[int | None, Mapping[str, Any]]]:
    """Yield each row of a CSV or JSON file of suspects with its line number, which is None for JSON."""
    lines = list(read_lines(path))
    try:
        if path.suffix.lower() == ".json":
            content = json.loads("".join(lines))
            rows = content if isinstance(content, list) else content.get("suspects", content.get("rows"))
            yield from ((None, dict(row)) for row in rows)
        elif lines:
            # The delimiter that a spreadsheet writes depends on its locale.
            reader = csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True)
            reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
            if not set(ARC) <= set(reader.fieldnames):
                raise InputError("the first line does not name the columns", HINT, path=path, line=1)
            yield from ((reader.line_num, row) for row in reader if any(row.values()))
    except RecursionError:
        raise InputError("the JSON is nested too deeply", HINT, path=path) from None
    except (ValueError, TypeError, AttributeError, csv.Error) as error:
        raise InputError(f"expected a list of suspects ({error})", HINT, path=path) from None


def _normalised(value: object) -> str:
    """Return `value` as stripped NFC text, without the leading ' that escapes a spreadsheet formula."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", normalize("NFC", str(value))).strip()
