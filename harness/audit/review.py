"""The data and the script with which the audit's page records decisions, and saves them as files.

templates/review.js handles the keys and buttons. templates/decisions.js checks trees, and writes the
`--accepted` file and the patch.
"""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...data.layout import COLUMNS, declared_columns
from ...data.sentence import BLANK, Sentence
from ..store.files import content_key
from .accepted import ARC, SENTENCE
from .auditing import Audit
from .tables import SUSPECT_COLUMNS

TEMPLATES = Path(__file__).with_name("templates")


def review_script() -> str:
    return "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in ("decisions.js", "review.js"))


def review_data(audit: Audit) -> dict[str, Any]:
    """Return what the page's script needs to know about the treebank and its suspects."""
    text = audit.text
    lines_of = cache(_raw_lines)
    sentences, suspects = {}, []
    for suspect in audit.suspects:
        sentence = suspect.word.sentence
        # The browser stores decisions under this key, so they outlive a new audit if the tree is unchanged.
        key = content_key([text.name, sentence.forms, sentence.upos, sentence.heads, sentence.deprels])
        if key not in sentences:
            hunks = [
                _hunk(copy, text.git_path(copy.path), lines_of(copy.path))
                for copy in text.copies(sentence)
                if copy.path
            ]
            sentences[key] = {
                "id": sentence.sent_id or "",
                "forms": sentence.forms,
                "heads": sentence.heads,
                "labels": sentence.deprels,
                "hunks": hunks if all(hunks) else [],
            }
        fix = [
            {"word": word.position + 1, "head": head, "label": label} for word, (head, label) in suspect.fix
        ]
        suspects.append({"rank": suspect.rank, "sentence": key, "word": fix[0]["word"], "proposal": fix})
    arcs = {
        (head == 0, label) for s in text.sentences for head, label in zip(s.heads, s.deprels, strict=True)
    }
    # Converting a parse back to UD can give a label that the treebank lacks, such as `dep`.
    arcs |= {(head == 0, label) for suspect in audit.suspects for _, (head, label) in suspect.fix}
    stale_columns = set(SUSPECT_COLUMNS) - {*ARC, *SENTENCE}
    return {
        "sentences": sentences,
        "suspects": suspects,
        "rootLabels": sorted(label for is_root, label in arcs if is_root),
        "dependentLabels": sorted(label for is_root, label in arcs if not is_root),
        "severalRoots": text.conventions.several_roots,
        "accepted": [
            {
                name: str(value)
                for name, value in row.items()
                if name and name not in stale_columns and value is not None
            }
            for row in audit.accepted.rows
        ],
    }


def _raw_lines(file: Path) -> list[str]:
    """Return a file's lines as git sees them, with their line endings and any byte-order mark."""
    if not file.is_file():
        return []
    with file.open(encoding="utf-8", errors="replace", newline="\n") as stream:
        return stream.readlines()


def _hunk(sentence: Sentence, path: str, lines: Sequence[str]) -> dict[str, Any] | None:
    """Return the lines of a file that a patch to one sentence quotes, and where each word's arc is in them.

    Return None if the lines do not hold the sentence, as when the file was edited during the audit.
    """
    numbers = [sentence.line_of(word) for word in range(len(sentence))]
    if numbers[-1] > len(lines):
        return None
    columns = declared_columns(lines[0]) or COLUMNS
    for number, form, head in zip(numbers, sentence.forms, sentence.heads, strict=True):
        cells = dict(zip(columns, lines[number - 1].strip("\ufeff \t\r\n").split("\t"), strict=False))
        if cells.get("FORM") != form or cells.get("HEAD") not in (str(head), BLANK):
            return None
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    return {
        "header": f"diff --git {old} {new}\n--- {old}\n+++ {new}\n",
        "start": sentence.line,
        # Git needs a line of context after the last change, unless the file ends there.
        "lines": lines[sentence.line - 1 : numbers[-1] + 1],
        "wordLines": [number - sentence.line for number in numbers],
        "columns": columns,
    }


def _quoted(path: str) -> str:
    """Quote a path as git does, with every unusual byte in octal, so that it cannot add a line to a patch."""
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(path)
    )
    escaped = "".join(characters)
    return path if escaped == path and " " not in path else f'"{escaped}"'
