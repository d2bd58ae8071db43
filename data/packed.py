"""Reading a text file that may be compressed or inside an archive, depending on its extension."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import Any

from .errors import InputError
from .text import limited_lines

_ARCHIVES = {
    ".zip": ("zip", {}),
    ".tar": ("tar", {}),
    ".tgz": ("tar", {"compression": "gzip"}),
    ".tar.gz": ("tar", {"compression": "gzip"}),
    ".tar.bz2": ("tar", {"compression": "bz2"}),
    ".tar.xz": ("tar", {"compression": "xz"}),
}
_PACKAGING = re.compile(r"(?i)^(\.|readme|licen[cs]e|copying)|\.(bin|npy|json|md|pdf|html)$")
_DAMAGE = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError)


def packed_lines(path: Path, remedy: str) -> Iterator[str]:
    """Yield the lines of a UTF-8 file that may be compressed, or be the only text file in an archive.

    Invalid bytes become surrogates, which the caller can find with `text.UNDECODED`. `remedy` is the fix to
    suggest if the file cannot be opened.
    """
    import fsspec

    try:
        with ExitStack() as stack:
            system: Any = fsspec.filesystem("file")
            name = str(path.absolute())
            for suffix, (kind, options) in _ARCHIVES.items():
                if path.name.lower().endswith(suffix):
                    archive = stack.enter_context(path.open("rb"))
                    system = fsspec.filesystem(kind, fo=archive, skip_instance_cache=True, **options)
                    name = _only_text(system.find(""), path)
            file = stack.enter_context(system.open(name, "rb", compression="infer"))
            yield from limited_lines(TextIOWrapper(file, "utf-8-sig", "surrogateescape"), path)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"cannot be read ({error.strerror})", remedy, path=path) from None
        cause = f"cannot be decompressed ({str(error).partition(':')[0]})"
        raise InputError(cause, "Download it again.", path=path) from None


def _only_text(members: Sequence[str], path: Path) -> str:
    """Return the archive's one member that is not a README, licence or binary, or raise an error."""
    texts = [name for name in members if not _PACKAGING.search(PurePosixPath(name).name)]
    if len(texts) != 1:
        cause = f"the archive holds {', '.join(sorted(texts or members)[:10]) or 'nothing'}"
        raise InputError(cause, "Unpack the text file that you mean, and name that.", path=path)
    return texts[0]
