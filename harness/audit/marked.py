"""Copies of the user's files in which each suspect has `ToDo` in MISC, and no other byte differs."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...data.layout import COLUMNS, declared_columns
from ...data.sentence import BLANK
from .suspects import Suspect


def marked_copy(file: Path, suspects: Sequence[Suspect]) -> bytes | None:
    """None for a file that has no MISC column."""
    lines = file.read_bytes().splitlines(keepends=True)
    columns = declared_columns(lines[0].decode()) or COLUMNS
    for suspect in suspects:
        line = lines[suspect.word.line - 1].decode()
        cells = (content := line.rstrip(" \r\n")).split("\t")
        if "MISC" not in columns[: len(cells)]:
            return None
        cells[columns.index("MISC")] = _with_note(cells[columns.index("MISC")], suspect)
        lines[suspect.word.line - 1] = ("\t".join(cells) + line[len(content) :]).encode()
    return b"".join(lines)


def _with_note(misc: str, suspect: Suspect) -> str:
    note = f"audit{suspect.rank}:{suspect.proposal.head}:{suspect.proposal.label}".replace("|", "/")
    if misc in (BLANK, ""):
        return f"ToDo={note}"
    marked, had_one = re.subn(r"(?:^|(?<=\|))ToDo=[^|]*", lambda old: f"{old[0]},{note}", misc, count=1)
    return marked if had_one else f"{misc}|ToDo={note}"
