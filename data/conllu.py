"""Reading and writing CoNLL-U. The reader checks only the format; `trees.py` checks for valid trees.

An error has a cause, which says what is wrong, and a remedy, which says how to fix it.
"""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from sys import intern
from typing import cast

from .errors import InputError, Unwritable, counted, wrong_type
from .layout import COLUMNS, CONLL_X, Layout, declared_columns
from .other_formats import SPREADSHEET, describe_other_format, is_spreadsheet_row
from .sentence import BLANK, NEGATIVE_HEAD, NO_HEAD, TEXT_COLUMNS, Sentence, blank_column, find_sent_id
from .text import as_path, read_lines

MAX_WORDS = 2000
"""The length of the longest sentence that the reader accepts."""
SUFFIXES = (".conllu", ".conll", ".conllx", ".conllup", ".cupt")
"""The extensions of CoNLL-U files. Of files that differ only in extension, the first listed is read."""

_WIDTH = len(COLUMNS)
_IDS = [*map(str, range(1, MAX_WORDS + 1)), "\t"]
"""`_IDS[n]` is the ID expected after n words. The last entry is a tab, which no ID can match."""
_HEADS = {str(number): number for number in range(MAX_WORDS + 1)} | {BLANK: NO_HEAD, "": NO_HEAD}
_HEAD_TEXTS = {number: text for text, number in _HEADS.items() if text} | {NEGATIVE_HEAD: "-1"}
_FAR_HEAD = re.compile(r"-?[1-9][0-9]{0,17}")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")


def conllu_files(paths: Iterable[Path]) -> list[Path]:
    """Return the CoNLL-U files among `paths`, sorted, without hidden files and with one file per stem."""
    files = [path for path in paths if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]
    files.sort(key=lambda path: SUFFIXES.index(path.suffix.lower()), reverse=True)
    return sorted({(path.parent, path.stem): path for path in files}.values())


def read_conllu(path: Path | str) -> list[Sentence]:
    """Read the sentences of a CoNLL-U file. They need not be valid trees.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "dogs.conllu")
    ...     write_conllu(path, [Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])])
    ...     [sentence.heads for sentence in read_conllu(path)]
    [(2, 0)]

    Args:
        path: The file, in UTF-8.
    """
    return list(stream_conllu(as_path(path)))


def stream_conllu(path: Path, compact: bool = True) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file one at a time.

    With `compact`, equal strings are interned, which is slower but saves memory.
    """
    return parse_conllu(read_lines(path), path, compact)


def parse_conllu(
    lines: Iterable[str], path: Path | None = None, compact: bool = True, first_line: int = 1
) -> Iterator[Sentence]:
    """Yield the sentences in lines of CoNLL-U or CoNLL-U Plus.

    Args:
        lines: The text, line by line.
        path: The file to name in error messages.
        compact: Intern equal strings. Reading is slower, but the sentences take a fifth of the memory.
        first_line: The number of the first of `lines` in the file.
    """
    rows: list[list[str]] = []
    extras: list[tuple[int, str]] = []
    line_number = sentence_count = 0
    layout = None
    has_ten_columns = False  # Whether the file is known to have CoNLL-U's ten columns.

    def fail(cause: str, remedy: str) -> InputError:
        sent_id = find_sent_id(line for _, line in extras)
        return InputError(cause, remedy, path=path, line=line_number, sentence=sent_id)

    numbered_lines = enumerate(lines, first_line)
    for line_number, raw in numbered_lines:
        # Files joined with `cat` carry their byte-order marks into the middle.
        line = raw.strip("\n\ufeff \t")
        row = line.split("\t")
        if has_ten_columns and row[0] == _IDS[len(rows)] and len(row) == _WIDTH:
            rows.append(row)
        elif not line.strip():
            if raw.count("\t") == _WIDTH - 1:
                raise fail(*SPREADSHEET)
            if rows:
                yield _sentence(rows, extras, path, line_number, compact)
                rows, extras, sentence_count = [], [], sentence_count + 1
            elif any(not text.startswith("#") for _, text in extras):
                raise fail("the sentence has no words", "Remove it, or the blank line that splits it.")
        elif line[0] == "#" and (layout is None or layout.is_comment(line)):
            if (names := declared_columns(line)) is not None:
                try:
                    layout, has_ten_columns = Layout(names), names == COLUMNS
                except InputError as error:
                    raise fail(error.cause, error.remedy) from None
            # Sentences are always written in ten columns, so a header that names others is not kept.
            if names is None or has_ten_columns:
                extras.append((len(rows), line))
        else:
            layout = layout or Layout.of_first_word(raw)
            has_ten_columns, row = layout.names == COLUMNS, layout.row(raw, _IDS[len(rows)])
            if row and _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
                extras.append((len(rows), "\t".join(cell or BLANK for cell in row)))
            elif row and row[0] == _IDS[len(rows)] and len(rows) < MAX_WORDS:
                rows.append(row)
            else:
                is_first = not (sentence_count or rows or _has_word_line(numbered_lines))
                raise fail(*_diagnose(line, row, layout, len(rows), is_first))
    if rows:
        yield _sentence(rows, extras, path, line_number + 1, compact)
    elif not sentence_count:
        raise InputError("there are no sentences in it", "Give a CoNLL-U file with words.", path=path)


def _sentence(
    rows: list[list[str]], extras: list[tuple[int, str]], path: Path | None, end: int, compact: bool
) -> Sentence:
    """Build and validate a sentence from its word rows. `end` is the number of the line after it."""
    _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = zip(*rows, strict=True)
    columns = lemmas, upos, xpos, feats, deprels, deps, misc
    if not all(map(all, columns)):
        columns = [tuple(cell or BLANK for cell in column) for column in columns]
    if compact:
        blank = blank_column(len(rows))
        forms, *columns = [
            blank if column == blank else tuple(map(intern, column)) for column in (forms, *columns)
        ]
    lemmas, upos, xpos, feats, deprels, deps, misc = columns
    head_ids = cast(tuple[int, ...], tuple(map(_HEADS.get, heads)))  # None raises an error below.
    if None in head_ids:
        head_ids = cast(tuple[int, ...], tuple(map(_far_head, heads)))
    start = end - len(rows) - len(extras)
    sentence = Sentence(
        forms, lemmas, upos, xpos, feats, head_ids, deprels, deps, misc, tuple(extras), path, start
    )
    if not all(forms):
        raise sentence.error("FORM is empty", "Write the word, or _ if it is missing.", forms.index(""))
    if None in head_ids:
        word = head_ids.index(None)
        raise sentence.error(f"HEAD {heads[word]!r} is not the id of a word", "Correct the HEAD.", word)
    for name, column in (("UPOS", upos), ("DEPREL", deprels)):
        if (joined := "".join(column)).split() != [joined]:
            word = next(i for i, value in enumerate(column) if value.split() != [value])
            raise sentence.error(f"{name} {column[word]!r} holds a space", "Remove the space.", word)
    _check_ranges(sentence)
    return sentence


def _far_head(text: str) -> int | None:
    """Parse a HEAD that may be negative or above `MAX_WORDS`, since a parser may predict any number.

    `_` gives `NO_HEAD`, any negative number gives `NEGATIVE_HEAD`, and other text that is not a number gives
    None. Whether the head lies within the sentence is checked later.
    """
    if not _FAR_HEAD.fullmatch(text):
        return _HEADS.get(text)
    return NEGATIVE_HEAD if text[0] == "-" else int(text)


def _check_ranges(sentence: Sentence) -> None:
    """Raise an error if a multiword token's range does not match the words that follow it."""
    for token in sentence.multiword_tokens:
        before = sentence.extras[token.extra][0]
        if token.words.stop > len(sentence):
            problem = f"runs past the end of a sentence of {counted(len(sentence), 'word')}"
        elif not token.words:
            problem = "runs backwards"
        elif token.words.start != before:
            problem = f"stands before word {before + 1}"
        else:
            continue
        cause = f"the range {token.words.start + 1}-{token.words.stop} {problem}"
        error = sentence.error(cause, "Restore any words that were cut out, or correct the range.")
        error.line = sentence.line + before + token.extra
        raise error


def _has_word_line(numbered_lines: Iterable[tuple[int, str]]) -> bool:
    """Return whether any of the next hundred lines has CoNLL-U's ten columns."""
    return any(line.count("\t") == _WIDTH - 1 for _, line in islice(numbered_lines, 100))


def _diagnose(
    line: str, row: list[str] | None, layout: Layout, words: int, is_first: bool
) -> tuple[str, str]:
    """Return the cause and remedy of the error for a line that is not the sentence's next word.

    Args:
        line: The offending line.
        row: The line in ten columns, or None if it has the wrong number of columns.
        layout: The file's columns.
        words: The number of words read so far in this sentence.
        is_first: No word line has been read or follows, so the file may be in another format altogether.
    """
    cells, width = line.split("\t"), len(layout.names)
    if is_spreadsheet_row(line):
        return SPREADSHEET
    if row is None:
        if len(cells) < width and _has_spaces_for_tabs(line, width, is_first):
            return "there are spaces where tabs belong", "Separate the columns with tabs."
        if is_first and (other_format := describe_other_format(line)):
            return other_format
        remedy = (
            "Give every line CoNLL-U's ten columns, or its first eight, or those named in global.columns."
        )
        return f"the line has {counted(len(cells), 'column')}, not {width}", remedy
    if row[0] == "1":
        return "ids restart with no blank line before them", "Put a blank line between sentences."
    if words == MAX_WORDS:
        return f"the sentence is over the limit of {MAX_WORDS:,} words", "Split it or remove it."
    return f"expected ID {words + 1}, got {row[0]!r}", "Number the words of each sentence from 1."


def _has_spaces_for_tabs(line: str, width: int, is_first: bool) -> bool:
    """Return whether the line looks like a word's columns, separated by spaces instead of tabs.

    Running text can start with a number too, so a file's first line must also have a plausible HEAD.
    """
    fields = line.split()
    if not re.match(r"[0-9]", fields[0]):
        return False
    if is_first and "\t" not in line:
        return len(fields) >= len(CONLL_X) and any(
            field in _HEADS for field in fields[COLUMNS.index("HEAD") :]
        )
    return len(fields) >= width


def format_sentence(sentence: Sentence) -> str:
    """Return the sentence as CoNLL-U text, including the blank line that ends it."""
    if not isinstance(sentence, Sentence):
        raise wrong_type(sentence, "a Sentence")
    heads = [_HEAD_TEXTS.get(head) or str(head) for head in sentence.heads]
    ids = _IDS[: len(heads)] if len(heads) <= MAX_WORDS else map(str, range(1, len(heads) + 1))
    *inputs, deprels, deps, misc = TEXT_COLUMNS(sentence)
    lines = list(map("\t".join, zip(ids, *inputs, heads, deprels, deps, misc, strict=True)))
    for before, line in reversed(sentence.extras):
        lines.insert(before, line)
    return "\n".join(lines) + "\n\n"


def format_conllu(sentences: Iterable[Sentence]) -> str:
    return "".join(map(format_sentence, sentences))


def encode_conllu(sentences: Iterable[Sentence]) -> bytes:
    """Return the sentences as CoNLL-U, encoded in UTF-8.

    They are encoded one by one, since a single `str` of them all could take four bytes per character.
    """
    buffer = BytesIO()
    buffer.writelines(format_sentence(sentence).encode() for sentence in sentences)
    return buffer.getvalue()


def write_conllu(path: Path | str, sentences: Iterable[Sentence]) -> None:
    """Write sentences as CoNLL-U, with their comments, multiword ranges and empty nodes.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "go.conllu")
    ...     write_conllu(path, [Sentence.of(["Go"], [0], ["root"])])
    ...     path.read_text().split()
    ['1', 'Go', '_', '_', '_', '_', '0', 'root', '_', '_']

    Args:
        path: The file to write. An existing file is replaced.
        sentences: The sentences to write.
    """
    try:
        with as_path(path).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(map(format_sentence, sentences))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise Unwritable(f"cannot be written ({error.strerror})", "Check the path.", path=path) from None
