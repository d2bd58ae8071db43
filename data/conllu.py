"""Reading and writing CoNLL-U. The reader checks the format only: `trees` says what a tree is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from sys import intern
from typing import cast

from .errors import InputError, Unwritable, counted, wrong_type
from .layout import COLUMNS, CONLL_X, Layout, declared_columns
from .other_formats import SPREADSHEET, describe_other_format, is_spreadsheet_row
from .sentence import BLANK, NEGATIVE_HEAD, NO_HEAD, Sentence, blank_column
from .text import as_path, read_lines

MAX_WORDS = 2000
SUFFIXES = (".conllu", ".conll", ".conllx", ".conllup", ".cupt")
"""What files are looked for in a folder. Of two that differ in nothing else, the earlier one counts."""

_WIDTH = len(COLUMNS)
_IDS = [*map(str, range(1, MAX_WORDS + 1)), "\t"]
"""The id that is due after so many words. No column can equal the last."""
_HEADS = {str(number): number for number in range(MAX_WORDS + 1)} | {BLANK: NO_HEAD, "": NO_HEAD}
_HEAD_TEXTS = {number: text for text, number in _HEADS.items() if text} | {NEGATIVE_HEAD: "-1"}
_FAR_HEAD = re.compile(r"-?[1-9][0-9]{0,17}")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")


def conllu_files(paths: Iterable[Path]) -> list[Path]:
    """Those with one of the suffixes, in order."""
    given = [path for path in paths if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]
    given.sort(key=lambda path: SUFFIXES.index(path.suffix.lower()), reverse=True)
    return sorted({(path.parent, path.stem): path for path in given}.values())


def read_conllu(path: Path | str) -> list[Sentence]:
    """The sentences of a CoNLL-U file. They need not be trees.

    Args:
        path: The file, in UTF-8.
    """
    return list(stream_conllu(as_path(path)))


def stream_conllu(path: Path, compact: bool = True) -> Iterator[Sentence]:
    return parse_conllu(read_lines(path), path, compact)


def parse_conllu(lines: Iterable[str], path: Path | None = None, compact: bool = True) -> Iterator[Sentence]:
    """The sentences in some lines of CoNLL-U or CoNLL-U Plus; `path` is for messages.

    `compact` ones share equal strings, which takes longer but a fifth of the memory if they are kept.
    """
    rows: list[list[str]] = []
    extras: list[tuple[int, str]] = []
    number = count = 0
    layout, usual = None, False

    def fail(cause: str, remedy: str) -> InputError:
        sent_id = replace(Sentence.of([]), extras=tuple(extras)).sent_id
        return InputError(cause, remedy, path=path, line=number, sentence=sent_id)

    for number, raw in enumerate(lines, 1):
        # Files joined with `cat` carry their byte-order marks into the middle.
        line = raw.strip("\n\ufeff \t")
        row = line.split("\t")
        if usual and row[0] == _IDS[len(rows)] and len(row) == _WIDTH:
            rows.append(row)
        elif not line.strip():
            if raw.count("\t") == _WIDTH - 1:
                raise fail(*SPREADSHEET)
            if rows:
                yield _sentence(rows, extras, path, number, compact)
                rows, extras, count = [], [], count + 1
            elif any(not text.startswith("#") for _, text in extras):
                raise fail("the sentence has no words", "Remove it, or the blank line that splits it.")
        elif line[0] == "#" and (layout is None or layout.is_comment(line)):
            if (names := declared_columns(line)) is not None:
                try:
                    layout, usual = Layout(names), names == COLUMNS
                except InputError as error:
                    raise fail(error.cause, error.remedy) from None
            # Sentences are written in the usual columns, of which any other header would be false.
            if names is None or usual:
                extras.append((len(rows), line))
        else:
            layout = layout or Layout.of_first_word(raw)
            usual, row = layout.names == COLUMNS, layout.row(raw, _IDS[len(rows)])
            if row and _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
                extras.append((len(rows), "\t".join(cell or BLANK for cell in row)))
            elif row and row[0] == _IDS[len(rows)] and len(rows) < MAX_WORDS:
                rows.append(row)
            else:
                raise fail(*_diagnose(line, row, layout, len(rows), is_first=not (count or rows)))
    if rows:
        yield _sentence(rows, extras, path, number + 1, compact)
    elif not count:
        raise InputError("there are no sentences in it", "Give a CoNLL-U file with words.", path=path)


def _sentence(
    rows: list[list[str]], extras: list[tuple[int, str]], path: Path | None, end: int, compact: bool
) -> Sentence:
    _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = zip(*rows, strict=True)
    columns = lemmas, upos, xpos, feats, deprels, deps, misc
    if not all(map(all, columns)):
        columns = [tuple(cell or BLANK for cell in column) for column in columns]
    if compact:
        blank = blank_column(len(rows))
        forms, *columns = [blank if c == blank else tuple(map(intern, c)) for c in (forms, *columns)]
    lemmas, upos, xpos, feats, deprels, deps, misc = columns
    numbers = cast(tuple[int, ...], tuple(map(_HEADS.get, heads)))  # None is refused below.
    if None in numbers:
        numbers = cast(tuple[int, ...], tuple(map(_far_head, heads)))
    start = end - len(rows) - len(extras)
    sentence = Sentence(
        forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc, tuple(extras), path, start
    )
    if not all(forms):
        raise sentence.error("FORM is empty", "Write the word, or _ if it is missing.", forms.index(""))
    if None in numbers:
        word = numbers.index(None)
        raise sentence.error(f"HEAD {heads[word]!r} is not the id of a word", "Correct the HEAD.", word)
    for name, column in (("UPOS", upos), ("DEPREL", deprels)):
        if (joined := "".join(column)).split() != [joined]:
            word = next(i for i, value in enumerate(column) if value.split() != [value])
            raise sentence.error(f"{name} {column[word]!r} holds a space", "Remove the space.", word)
    _check_ranges(sentence)
    return sentence


def _far_head(text: str) -> int | None:
    """A parser may name any number. It is for `trees` to say where that is a fault."""
    if not _FAR_HEAD.fullmatch(text):
        return _HEADS.get(text)
    return NEGATIVE_HEAD if text[0] == "-" else int(text)


def _check_ranges(sentence: Sentence) -> None:
    for token in sentence.multiword_tokens:
        before = sentence.extras[token.extra][0]
        if token.words.stop > len(sentence):
            fault = f"runs past the end of a sentence of {counted(len(sentence), 'word')}"
        elif not token.words:
            fault = "runs backwards"
        elif token.words.start != before:
            fault = f"stands before word {before + 1}"
        else:
            continue
        cause = f"the range {token.words.start + 1}-{token.words.stop} {fault}"
        error = sentence.error(cause, "Restore any words that were cut out, or correct the range.")
        error.line = sentence.line + before + token.extra
        raise error


def _diagnose(
    line: str, row: list[str] | None, layout: Layout, words: int, is_first: bool
) -> tuple[str, str]:
    """Return the cause and remedy for a line that cannot follow so many words of its sentence.

    `is_first` says that the file has had no word yet, so that it may be of another format altogether.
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
    return f"ID is {row[0]!r} where {words + 1} is due", "Number the words of each sentence from 1."


def _has_spaces_for_tabs(line: str, width: int, is_first: bool) -> bool:
    """Tell whether a line is a word's columns. Running text can start with a number too, but has no HEAD."""
    fields = line.split()
    if not re.match(r"[0-9]", fields[0]):
        return False
    if is_first and "\t" not in line:
        return len(fields) >= len(CONLL_X) and any(
            field in _HEADS for field in fields[COLUMNS.index("HEAD") :]
        )
    return len(fields) >= width


def format_sentence(s: Sentence) -> str:
    if not isinstance(s, Sentence):
        raise wrong_type(s, "a Sentence")
    heads = [_HEAD_TEXTS.get(head) or str(head) for head in s.heads]
    ids = _IDS[: len(heads)] if len(heads) <= MAX_WORDS else map(str, range(1, len(heads) + 1))
    columns = (s.forms, s.lemmas, s.upos, s.xpos, s.feats, heads, s.deprels, s.deps, s.misc)
    lines = list(map("\t".join, zip(ids, *columns, strict=True)))
    for before, line in reversed(s.extras):
        lines.insert(before, line)
    return "\n".join(lines) + "\n\n"


def format_conllu(sentences: Iterable[Sentence]) -> str:
    return "".join(map(format_sentence, sentences))


def encode_conllu(sentences: Iterable[Sentence]) -> bytes:
    """As a file holds them. The same as one string could take four bytes a letter."""
    buffer = BytesIO()
    buffer.writelines(format_sentence(sentence).encode() for sentence in sentences)
    return buffer.getvalue()


def write_conllu(path: Path | str, sentences: Iterable[Sentence]) -> None:
    """Write sentences as CoNLL-U, with their comments, multiword ranges and empty nodes.

    Args:
        path: The file, which is replaced.
        sentences: What to write.
    """
    try:
        with as_path(path).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(map(format_sentence, sentences))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise Unwritable(f"cannot be written ({error.strerror})", "Check the path.", path=path) from None
