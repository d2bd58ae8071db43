"""Copies of the audited files in which each suspected error has `ToDo` in MISC, and no other byte differs.

A suspect is a word whose gold head or label may be wrong, because a parser ensemble proposes another.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from ...data.layout import COLUMNS, declared_columns
from ...data.sentence import BLANK
from .suspects import Suspect


def marked_copy(file: Path, suspects: Sequence[Suspect]) -> bytes | None:
    """Return the bytes of `file` with a `ToDo` note on each suspect, or None if MISC is missing."""
    if not suspects:
        return file.read_bytes()  # The file may be one that was skipped as empty or not UTF-8.
    lines = file.read_bytes().splitlines(keepends=True)
    columns = declared_columns(lines[0].decode()) or COLUMNS
    for suspect in suspects:
        line = lines[suspect.word.line - 1].decode()
        content = line.rstrip(" \r\n")
        fields = content.split("\t")
        if "MISC" not in columns[: len(fields)]:
            return None
        fields[columns.index("MISC")] = _with_note(fields[columns.index("MISC")], suspect)
        lines[suspect.word.line - 1] = ("\t".join(fields) + line[len(content) :]).encode()
    return b"".join(lines)


def _with_note(misc: str, suspect: Suspect) -> str:
    """Return a MISC value with `ToDo=auditRANK:HEAD:LABEL` added, or merged into an existing `ToDo`."""
    note = f"audit{suspect.rank}:{suspect.proposal.head}:{suspect.proposal.label}".replace("|", "/")
    if misc in (BLANK, ""):
        return f"ToDo={note}"
    marked, had_todo = re.subn(r"(?:^|(?<=\|))ToDo=[^|]*", lambda old: f"{old[0]},{note}", misc, count=1)
    return marked if had_todo else f"{misc}|ToDo={note}"
