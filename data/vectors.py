"""Word vectors in word2vec's text format: streaming them, and cutting them down to a treebank's words."""

import gzip
import lzma
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from unicodedata import category, normalize

from .errors import InputError, counted

LIMIT = 300_000
"""How many vectors the paper takes from the top of each file."""

_NO_BREAK_SPACE = "\u00a0"
_OPENERS = {".gz": gzip.open, ".xz": lzma.open}
_HEADER = re.compile(r"[0-9]+[ \t]+([0-9]+)")
_FORMAT = "Give vectors as UTF-8 text (.vec, .gz or .xz): on each line a word, then its numbers."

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
    forms: int
    """Distinct forms asked for."""
    found: int
    """Those with a vector under at least one of their `lookups`."""
    dimension: int


class _Row(NamedTuple):
    line: int
    word: str
    numbers: str
    """Still as text: most rows are skipped, and the kept ones keep their digits."""
    dimension: int


def lookups(form: str) -> tuple[str, ...]:
    """Every word under which some back end may look for this form's vector, the form itself first."""
    masked = form.replace(" ", _NO_BREAK_SPACE)
    # SuPar and UUParser lower-case a form, but UUParser takes any that starts with a digit for a number.
    keys = [form, masked, masked.lower(), *_udpipe_lookups(form)]
    if re.match("[0-9]", form):
        keys.append("NUM")
    return tuple(dict.fromkeys(keys))


def _udpipe_lookups(form: str) -> Iterator[str]:
    word = form.translate(_UDPIPE_SPELLING) or form[:1]
    # It maps one character to one, so unlike `str.lower` it knows no final sigma or dot left over from İ.
    lower = "".join(character.lower()[0] for character in word)
    yield from (word, word[:1] + lower[1:], lower)
    kinds = [category(character)[0] for character in word]
    if kinds[:1] == ["N"] and "L" not in kinds:
        yield word[0]


def cut_vectors(
    source: Path, targets: Mapping[Path, Iterable[str]], limit: int = LIMIT
) -> dict[Path, Coverage]:
    """Write to each target, with a header, those of the first `limit` vectors that its forms can look up.

    The source is read once and no vector is held in memory. No target is touched if the source is faulty.
    """
    forms = {target: set(words) for target, words in targets.items()}
    keys = {form: lookups(form) for form in set().union(*forms.values())}
    wanted = {key for alternatives in keys.values() for key in alternatives}
    found: set[str] = set()
    dimension, coverage = 0, {}
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as kept:
        for row in islice(_rows(source), limit):
            word, dimension = row.word if row.word in wanted else normalize("NFC", row.word), row.dimension
            if word in wanted and word not in found:
                _values(row, source)
                found.add(word)
                kept.write(f"{word} {row.numbers}\n")
        for target, own in forms.items():
            words = {key for form in own for key in keys[form] if key in found}
            kept.seek(0)
            with target.open("w", encoding="utf-8", newline="\n") as file:
                file.write(f"{len(words)} {dimension}\n")
                file.writelines(line for line in kept if line.partition(" ")[0] in words)
            covered = sum(not words.isdisjoint(keys[form]) for form in own)
            coverage[target] = Coverage(len(own), covered, dimension)
    return coverage


def _rows(path: Path) -> Iterator[_Row]:
    dimension, empty = None, True
    for number, raw in enumerate(_lines(path), 1):
        # Only ASCII spaces separate: fastText's words hold no-break spaces and others of Unicode's.
        if not (line := raw.strip(" \t\n")):
            continue
        if dimension is None and (header := _HEADER.fullmatch(line)):
            dimension = int(header[1])
            continue
        word, _, numbers = line.partition(" ")
        if numbers.count(" ") + 1 != dimension or not numbers or "\t" in line or "  " in line:
            fields = re.split("[ \t]+", line)
            dimension = dimension or len(fields) - 1
            if not 0 < dimension < len(fields) or any(map(_is_number, fields[1:-dimension])):
                values = counted(len(fields) - 1, "value")
                cause = f"the word is followed by {values}, not {dimension or 'a vector'}"
                raise InputError(cause, _FORMAT, path=path, line=number)
            # GloVe has a few words with plain spaces, which no back end could read back.
            word, numbers = _NO_BREAK_SPACE.join(fields[:-dimension]), " ".join(fields[-dimension:])
        row = _Row(number, word, numbers, dimension or 0)
        if empty:
            # Other rows are checked only if they are kept. This one shows whether these are vectors at all.
            _values(row, path)
        empty = False
        yield row
    if empty:
        raise InputError("there are no vectors in it", _FORMAT, path=path)


def _lines(path: Path) -> Iterator[str]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeError:
        raise InputError("this is not UTF-8 text", _FORMAT, path=path) from None
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot be decompressed ({error})", "Download it again.", path=path) from None
    except OSError as error:
        remedy = "Check the path; `harness fetch --vectors` downloads fastText's."
        raise InputError(f"cannot be read ({error.strerror})", remedy, path=path) from None


def _values(row: _Row, path: Path) -> list[float]:
    fields = row.numbers.split(" ")
    try:
        if math.isfinite(sum(values := list(map(float, fields)))):
            return values
    except ValueError:
        pass
    culprit = next((field for field in fields if not _is_number(field)), fields[0])
    raise InputError(f"{culprit!r} is not a finite number", _FORMAT, path=path, line=row.line)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
