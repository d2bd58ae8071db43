"""Opening users' text files."""

from collections.abc import Iterator
from pathlib import Path

from .errors import InputError


def read_lines(path: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    """The file's lines, streamed, each ending in a plain newline where it had any line end."""
    try:
        with path.open(encoding=encoding) as file:
            yield from file
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        line = _first_undecodable_line(path, encoding)
        remedy = "Save the file as UTF-8, uncompressed."
        raise InputError(f"the text is not {name}", remedy, path=path, line=line) from None
    except IsADirectoryError:
        raise InputError("this is a folder", "Name a file inside it.", path=path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path=path) from None


def _first_undecodable_line(path: Path, encoding: str) -> int | None:
    # A streaming decoder reports offsets within its buffer, so the place takes a second reading.
    try:
        path.read_bytes().decode(encoding)
    except UnicodeDecodeError as error:
        return error.object.count(b"\n", 0, error.start) + 1
    return None
