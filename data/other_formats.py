"""Recognising the files that users bring in place of CoNLL-U, from the first line that cannot be read."""

import re

SPREADSHEET = (
    "this looks like a spreadsheet's export",
    "Use the original CoNLL-U file: spreadsheets change quotes, numbers and ranges.",
)
_INSPECTED_CHARACTERS = 1000
_SPREADSHEET_ROWS = (
    r'"?([0-9.-]+|ID)"?([,;])(?! )(.*?\2){8}',  # Ten cells, separated by commas or semicolons.
    r'"([0-9.-]+|ID)"\t',  # A quoted ID.
    r"ID\t",  # Column headings.
    r'"#',  # A quoted comment.
)

_CONVERT = "Convert it to CoNLL-U first."
_PHRASE_TREES = "Dependency trees are needed here. `harness align` reads constituency trees."
# The first pattern that matches the start of the line names the format.
_FORMATS = (
    (r'"<.*>"|"[^"]+" .*(@\S+|#[0-9]+->[0-9]+)', "a Constraint Grammar stream (VISL CG-3)", _CONVERT),
    (r"(\[[^]]*\]\s*)*\^[^$]*[/<][^$]*\$", "an Apertium stream", _CONVERT),
    (r"<[?!]?[A-Za-z-][^>]*(>|$)", "XML or HTML", _CONVERT),
    (r'\{\s*("|\}|$)|\[\s*([\[{"\]]|$)', "JSON", _CONVERT),
    (r"\(\s*(\(|$)|\([A-Z][^\s()]*\s*(\(|$)", "bracketed constituency trees", _PHRASE_TREES),
    (r"[a-z:_]+\(.+-[0-9]+'*, .+-[0-9]+'*\)$", "Stanford dependencies", _CONVERT),
    (r"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with `git lfs pull`."),
    (r"%PDF-|\{\\rtf", "a PDF or RTF document", "Give a CoNLL-U file, saved as plain UTF-8."),
    (r"(\S+[/_][A-Z]+\$? +){2}", "tagged text (word/TAG)", _CONVERT),
)
_PLAIN_TEXT = (
    "this looks like plain text, not CoNLL-U",
    "Tokenise and tag it first, for example with UDPipe or Stanza, and give their CoNLL-U output.",
)


def is_spreadsheet_row(line: str) -> bool:
    """Return whether the line looks like CoNLL-U that was exported from a spreadsheet."""
    return any(re.match(pattern, line[:_INSPECTED_CHARACTERS]) for pattern in _SPREADSHEET_ROWS)


def describe_other_format(line: str) -> tuple[str, str] | None:
    """Return the cause and remedy of an error for a file that is not CoNLL-U, naming its likely format.

    `line` is the file's first line that is not a comment. The result is None if the line has tabs and matches
    no known format.
    """
    for pattern, name, remedy in _FORMATS:
        if re.match(pattern, line[:_INSPECTED_CHARACTERS]):
            return f"this looks like {name}, not CoNLL-U", remedy
    return None if "\t" in line else _PLAIN_TEXT
