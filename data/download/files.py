"""Downloading and verifying gzipped files. A file appears at its path only once it is complete and valid."""

import gzip
import hashlib
import os
import shutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

import platformdirs
from filelock import FileLock

from ..errors import InputError, LearnabilityError

CACHE_VARIABLE = "LEARNABILITY_CACHE"

Progress = Callable[[str, int, int | None], None]
"""A callback that gets the URL, the bytes received so far, and the total size if the server gives it."""

_CHUNK = 1 << 18
_TIMEOUT_SECONDS = 60
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error)
_ELSEWHERE = "Try again, name a mirror with --url, or download it yourself (for treebanks, see --archive)."


class DownloadError(LearnabilityError):
    """A server did not deliver the file that was asked for."""


@dataclass(frozen=True)
class CheckedFile:
    """A downloaded or local file that passed the integrity checks. `source` is its URL or original path."""

    source: str
    path: Path
    sha256: str
    checksum: Literal["verified", "recorded", "computed"]
    """The status of `sha256`.

    It is "verified" if it matched a known checksum, "recorded" if it was saved at the first download, and
    "computed" for a local file with nothing to compare to.
    """
    downloaded: bool


def cache_folder() -> Path:
    """Return the download cache: `$LEARNABILITY_CACHE` if set, or else `learnability` in the user's cache."""
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("learnability")).expanduser()


def cache_path(url: str, name: str) -> Path:
    """Return where to cache a download. Each URL has its own folder, so mirrors' files are never confused."""
    return cache_folder() / _short_hash(url) / name


def lock(path: Path) -> FileLock:
    """Return the lock to hold while writing `path`. Lock files go in the cache, not in users' folders."""
    return FileLock(cache_folder() / "locks" / _short_hash(str(path.resolve())))


def check_local(path: Path, sha256: str | None = None) -> CheckedFile:
    """Check that a local file is intact gzip, and that it has the checksum `sha256` if one is given.

    Either failure raises an error. A file that matches `sha256` is trusted without the gzip check.
    """
    if not path.is_file():
        raise InputError("there is no such file", "Name a .tgz archive.", path=path)
    digest, problem = _inspect(path, sha256)
    if problem:
        raise InputError(problem, "Get another copy of it.", path=path)
    return CheckedFile(str(path), path, digest, "verified" if sha256 else "computed", downloaded=False)


def download(
    url: str, path: Path, sha256: str | None = None, progress: Progress | None = None
) -> CheckedFile:
    """Download `url` to `path` unless the file exists, and verify the file in either case.

    The checksum is saved beside the file. Later calls verify against the saved checksum, unless `sha256` is
    given.
    """
    record = path.with_name(f"{path.name}.sha256")
    with lock(path):
        recorded = record.read_text(encoding="utf-8", errors="replace")[:64] if record.exists() else None
        expected = sha256 or recorded
        missing = not path.exists()
        if missing:
            digest = _receive(url, path, expected, progress)
        else:
            digest, problem = _inspect(path, expected)
            if problem:
                raise InputError(problem, "Delete it to download it again.", path=path)
        if digest != recorded:
            record.write_text(f"{digest}  {path.name}\n", encoding="utf-8")
    return CheckedFile(url, path, digest, "verified" if sha256 else "recorded", downloaded=missing)


def _receive(url: str, path: Path, expected: str | None, progress: Progress | None) -> str:
    """Download to a temporary name, verify the file, move it to `path`, and return its SHA-256."""
    import requests
    from urllib3.exceptions import HTTPError as TransferError

    path.parent.mkdir(parents=True, exist_ok=True)
    # The name is fixed, so what a killed download leaves is overwritten by the next.
    partial = path.with_name(f".{path.name}.partial")
    try:
        _save_reply(url, partial, progress)
        digest, problem = _inspect(partial, expected)
        if not problem:
            partial.replace(path)
            return digest
    except requests.HTTPError as error:
        problem = f"the server answered {error.response.status_code} {error.response.reason}"  # pyright: ignore[reportOptionalMemberAccess]
    except (TransferError, *_GZIP_DAMAGE):
        problem = "the download was cut short"
    except requests.RequestException as error:
        problem = f"the server cannot be reached ({type(error).__name__})"
    finally:
        partial.unlink(missing_ok=True)
    raise DownloadError(problem, _ELSEWHERE, path=url)


def _save_reply(url: str, path: Path, progress: Progress | None) -> None:
    """Write the server's response to `path`, removing any extra layer of gzip.

    By `Content-Encoding: gzip`, some servers mean the file's own compression, and others a second layer.
    """
    import requests

    headers = {"Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
        reply.raise_for_status()
        total = reply.raw.length_remaining
        gzipped = "gzip" in reply.headers.get("Content-Encoding", "").lower()
        with path.open("wb") as file:
            for chunk in reply.raw.stream(_CHUNK, decode_content=not gzipped):
                file.write(chunk)
                if progress:
                    progress(url, file.tell(), total)
    if gzipped:
        with gzip.open(path) as inner, TemporaryFile(dir=path.parent) as unwrapped:
            start = inner.peek(512)[:512]
            if start.startswith(_GZIP_MAGIC) or _is_page(start):
                shutil.copyfileobj(inner, unwrapped)
                unwrapped.seek(0)
                with path.open("wb") as file:
                    shutil.copyfileobj(unwrapped, file)


def _is_page(start: bytes) -> bool:
    return b"<html" in start.lower() or b"<!doctype" in start.lower()


def _inspect(path: Path, expected: str | None) -> tuple[str, str | None]:
    """Return the file's SHA-256, and a description of what is wrong with the file, or None if it is valid."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest == expected:
        return digest, None
    with path.open("rb") as file:
        start = file.read(512)
    if not start.startswith(_GZIP_MAGIC):
        problem = "this is an HTML page, not an archive" if _is_page(start) else "this is not a gzip file"
        return digest, problem
    try:
        # gzip's own length and checksum come last, and a tar reader stops before them.
        with gzip.open(path) as file:
            while file.read(_CHUNK):
                pass
    except _GZIP_DAMAGE:
        return digest, "the file is cut short or damaged"
    if expected:
        return digest, f"its SHA-256 is {digest}, not {expected} (--sha256 sets the checksum to expect)"
    return digest, None


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
