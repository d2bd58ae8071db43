"""Reading users' text files line by line, with readable errors and a limit on line length."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO

from .errors import InputError, wrong_type

MAX_LINE = 10_000_000
_BLOCK = 1 << 14
UNDECODED = re.compile("[\udc80-\udcff]")
"""Matches the surrogates that the error handler `surrogateescape` puts in place of undecodable bytes."""


def as_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise wrong_type(path, "a path")
    return Path(path)


def read_lines(path: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Stream a file's lines, with every kind of line ending turned into a newline."""
    return chain.from_iterable(_read_blocks(path, encoding))


def limited_lines(file: IO[str], path: Path | None) -> Iterator[str]:
    """Stream an open file's lines, raising an error at one over `MAX_LINE` before reading all of it."""
    return chain.from_iterable(_blocks(file, path))


def _read_blocks(path: Path, encoding: str) -> Iterator[list[str]]:
    try:
        with path.open(encoding=encoding) as file:
            yield from _blocks(file, path)
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        line = _first_undecodable_line(path, encoding)
        remedy = "Save the file as UTF-8, uncompressed."
        raise InputError(f"the text is not {name}", remedy, path=path, line=line) from None
    except IsADirectoryError:
        raise InputError("this is a folder", "Name a file inside it.", path=path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path=path) from None


def _blocks(file: IO[str], path: Path | None) -> Iterator[list[str]]:
    """Yield the file's lines in blocks. Only a block's last line can be too long, so only it is measured."""
    count = 0
    while block := file.read(_BLOCK):
        lines = StringIO(block + file.readline(MAX_LINE + 1)).readlines()
        count += len(lines)
        if len(lines[-1].removesuffix("\n")) > MAX_LINE:
            cause = f"the line is over the limit of {MAX_LINE:,} characters"
            raise InputError(
                cause, "Check that this is the right file, with line ends.", path=path, line=count
            )
        yield lines


def _first_undecodable_line(path: Path, encoding: str) -> int | None:
    # A streaming decoder reports offsets within its buffer, so finding the line takes a second pass.
    if not path.is_file():
        return None
    with suppress(UnicodeError), path.open(encoding=encoding, errors="surrogateescape") as file:
        return next(
            (number for number, line in enumerate(limited_lines(file, path), 1) if UNDECODED.search(line)),
            None,
        )
    return None
