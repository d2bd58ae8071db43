"""Mapping the columns of CoNLL-X and CoNLL-U Plus files to CoNLL-U's ten columns."""

import re
from collections.abc import Sequence

from .errors import InputError
from .sentence import BLANK

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CONLL_X = COLUMNS[:8]
"""The first eight columns. Many parsers write no more, as the CoNLL-X shared task allowed."""
DECLARATION = "# global.columns ="

_DECLARED = re.compile(r"#\s*global\.columns\s*=(.*)")
_OLD_NAMES = {"UPOSTAG": "UPOS", "CPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POSTAG": "XPOS"}


def declared_columns(line: str) -> tuple[str, ...] | None:
    """Return the column names in a `# global.columns` header, or None if the line is not such a header."""
    if not (match := _DECLARED.match(line.lstrip("\ufeff \t"))):
        return None
    return tuple(_OLD_NAMES.get(name, name) for name in match[1].upper().split())


class Layout:
    """The names of one file's columns, in the file's order."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        if twice := [name for name in COLUMNS if self.names.count(name) > 1]:
            raise InputError(f"global.columns names {twice[0]} twice", "Name each column once.")
        if not set(names) & set(COLUMNS):
            raise InputError("global.columns names none of CoNLL-U's columns", "Separate names with spaces.")
        self._indices = [self.names.index(name) if name in self.names else None for name in COLUMNS]

    @classmethod
    def of_first_word(cls, line: str) -> "Layout":
        """Infer the layout of a headerless file from its first word line: eight columns, or else ten."""
        fits = [names for names in (COLUMNS, CONLL_X) if len(_cells(line, len(names))) == len(names)]
        return cls(fits[0] if fits else COLUMNS)

    def is_comment(self, line: str) -> bool:
        """Return whether the line is a comment. Unless ID comes first, a word line can start with # too."""
        return line[0] == "#" and (self.names[0] == "ID" or not 0 < line.count("\t") == len(self.names) - 1)

    def row(self, line: str, next_id: str) -> list[str] | None:
        """Return the line's cells as CoNLL-U's ten columns, or None if it has the wrong number of cells.

        `next_id` fills the ID column if the file has none.
        """
        cells = _cells(line, len(self.names), id_first=self.names[0] == "ID")
        if len(cells) != len(self.names):
            return None
        row = [BLANK if index is None else cells[index] for index in self._indices]
        return row if "ID" in self.names else [next_id, *row[1:]]


def _cells(line: str, width: int, id_first: bool = True) -> list[str]:
    """Split a line at tabs. Trailing tabs count as empty cells only if they bring the line up to `width`."""
    line = line.lstrip("\ufeff \t" if id_first else "\ufeff")
    cells = line.rstrip("\n\ufeff \t").split("\t")
    return cells + [""] * (width - len(cells)) if line.count("\t") + 1 >= width else cells
