"""Word vectors in word2vec's text format: streaming them, and cutting them down to a treebank's words."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from unicodedata import category, normalize

from .errors import InputError, counted
from .packed import packed_lines
from .text import UNDECODED

LIMIT = 300_000
"""The number of vectors that Tuora et al. (2021) take from the top of each file."""

_NO_BREAK_SPACE = "\u00a0"
_HEADER = re.compile(r"[0-9]+[ \t]+([0-9]+)")
_FORMAT = "Give vectors as UTF-8 text (plain or compressed): on each line a word, then its numbers."
_MISSING = "Check the path; `harness fetch --vectors` downloads fastText's."
_NOT_UTF_8 = "this is not UTF-8 text"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")

# Before any look-up, UDPipe drops Arabic vowel signs, merges some letters and masks spaces.
_UDPIPE_SPELLING = {
    **dict.fromkeys([0x640, *range(0x64B, 0x658), 0x670]),
    **dict.fromkeys([0x622, 0x623, 0x625, 0x671], 0x627),
    **dict.fromkeys([0x626, 0x6CC], 0x64A),
    **dict.fromkeys([0x6A9, 0x6AA], 0x643),
    0x624: 0x648,
    ord(" "): ord(_NO_BREAK_SPACE),
}


@dataclass(frozen=True)
class Coverage:
    """How many of a treebank's word forms have a vector."""

    forms: int
    """The number of distinct forms."""
    found: int
    """The number of distinct forms with a vector under any spelling that parsers try, such as lower case."""
    dimension: int


class _Row(NamedTuple):
    """One line of a vectors file: a word and its vector."""

    line: int
    word: str
    numbers: str
    """The vector as text. Most rows are skipped unparsed, and kept rows are copied digit for digit."""
    dimension: int


def lookups(form: str) -> tuple[str, ...]:
    """Return every spelling under which a parser may look up this form's vector, starting with the form."""
    masked = form.replace(" ", _NO_BREAK_SPACE)
    # SuPar and UUParser lower-case a form, but UUParser takes any that starts with a digit for a number.
    keys = [form, masked, masked.lower(), *_udpipe_lookups(form)]
    if re.match("[0-9]", form):
        keys.append("NUM")
    return tuple(dict.fromkeys(keys))


def _udpipe_lookups(form: str) -> Iterator[str]:
    """Yield the spellings that UDPipe tries when it looks up a form's vector."""
    word = form.translate(_UDPIPE_SPELLING) or form[:1]
    # UDPipe lower-cases character by character: unlike `str.lower`, no final sigma and no extra dot for İ.
    lower = "".join(character.lower()[0] for character in word)
    yield from (word, word[:1] + lower[1:], lower)
    kinds = [category(character)[0] for character in word]
    if kinds[:1] == ["N"] and "L" not in kinds:
        yield word[0]


def cut_vectors(
    source: Path, targets: Mapping[Path, Iterable[str]], limit: int = LIMIT
) -> dict[Path, Coverage]:
    """Write small vector files that hold only the vectors of given word forms, and return their coverage.

    The source is read once, and no vector is held in memory. If the source is malformed, no target is
    written.

    Args:
        source: Vectors in word2vec's text format, possibly compressed.
        targets: For each file to write, the forms whose vectors it should hold. Each file gets a header.
        limit: The number of vectors to consider, from the top of the source.
    """
    forms = {target: set(words) for target, words in targets.items()}
    keys = {form: lookups(form) for form in set().union(*forms.values())}
    wanted = {key for alternatives in keys.values() for key in alternatives}
    available: set[str] = set()
    dimension, coverage = 0, {}
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as kept:
        for row in _wanted_rows(source, wanted, limit):
            dimension = row.dimension
            if row.word in wanted and row.word not in available:
                available.add(row.word)
                kept.write(f"{row.word} {row.numbers}\n")
        for target, target_forms in forms.items():
            words = {key for form in target_forms for key in keys[form] if key in available}
            kept.seek(0)
            with target.open("w", encoding="utf-8", newline="\n") as file:
                file.write(f"{len(words)} {dimension}\n")
                file.writelines(line for line in kept if line.partition(" ")[0] in words)
            covered = sum(not words.isdisjoint(keys[form]) for form in target_forms)
            coverage[target] = Coverage(len(target_forms), covered, dimension)
    return coverage


def _wanted_rows(path: Path, wanted: set[str], limit: int) -> Iterator[_Row]:
    """Yield the first valid row, which gives the dimension, and then the valid rows of `wanted` words.

    Large files have a few malformed rows. Such a row is an error only if it leaves a wanted word without a
    vector.
    """
    ascii_skeletons = {_NOT_ASCII.sub("?", word) for word in wanted}
    errors: dict[str, InputError] = {}
    valid_words: set[str] = set()
    first_error = misencoded = None
    decoded = undecoded = 0
    for row in islice(_rows(path), limit):
        if not row.word.isascii():
            row = row if row.word in wanted else row._replace(word=normalize("NFC", row.word))
            if not UNDECODED.search(row.word):
                decoded += 1
            else:
                undecoded += 1
                if not misencoded and _NOT_ASCII.sub("?", row.word) in ascii_skeletons:
                    misencoded = InputError(_NOT_UTF_8, _FORMAT, path=path, line=row.line)
        if valid_words and (row.word not in wanted or row.word in valid_words):
            continue
        if error := _row_error(row, path):
            first_error = first_error or error
            if row.word in wanted:
                errors.setdefault(row.word, error)
        else:
            valid_words.add(row.word)
            yield row
    if not valid_words:
        raise first_error or InputError("there are no vectors in it", _FORMAT, path=path)
    # word2vec cuts a few long words in mid-letter. Where most such words are broken, the encoding is another.
    if misencoded and undecoded > decoded:
        raise misencoded
    if error := next((error for word, error in errors.items() if word not in valid_words), None):
        raise error


def _rows(path: Path) -> Iterator[_Row]:
    """Yield each line of a vectors file as a word and its numbers, which are not yet validated."""
    dimension = 0
    for number, raw in enumerate(packed_lines(path, _MISSING), 1):
        # Only ASCII spaces separate: fastText's words hold no-break spaces and others of Unicode's.
        if not (line := raw.strip(" \t\n")):
            continue
        if not dimension and (header := _HEADER.fullmatch(line)):
            dimension = int(header[1])
            continue
        word, _, numbers = line.partition(" ")
        if numbers.count(" ") + 1 != dimension or not numbers or "\t" in line or "  " in line:
            word, *fields = re.split("[ \t]+", line)
            dimension = dimension or len(list(takewhile(_is_number, reversed(fields)))) or len(fields)
            # GloVe has a few words with plain spaces, which no back end could read back.
            if 0 < dimension < len(fields) and not all(map(_is_number, fields[:-dimension])):
                word, fields = _NO_BREAK_SPACE.join([word, *fields[:-dimension]]), fields[-dimension:]
            elif raw[0] in " \t" and len(fields) + 1 == dimension:  # The word is itself a space.
                word, fields = "", [word, *fields]
            numbers = " ".join(fields)
        yield _Row(number, word, numbers, dimension)


def _row_error(row: _Row, path: Path) -> InputError | None:
    """Return an error unless the row is valid UTF-8 with the right number of finite values."""
    fields = row.numbers.split(" ") if row.numbers else []
    if UNDECODED.search(row.word + row.numbers):
        cause = _NOT_UTF_8
    elif not fields or len(fields) != row.dimension:
        cause = f"the word is followed by {counted(len(fields), 'value')}, not {row.dimension or 'a vector'}"
    else:
        with suppress(ValueError):
            if math.isfinite(sum(map(float, fields))):
                return None
        invalid = next((field for field in fields if not _is_number(field)), fields[0])
        cause = f"{invalid[:40]!r} is not a finite number"
    return InputError(cause, _FORMAT, path=path, line=row.line)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
