"""Writing files atomically, and detecting damaged ones by their checksums."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, RootModel

from ...data.errors import InputError, LearnabilityError

FORMAT_VERSION = 2
EARLIER = "earlier"
"""The subfolder that holds backups of files that a later study replaced."""
Model = TypeVar("Model", bound=BaseModel)


class DamagedFile(LearnabilityError):
    """A stored file is missing, or does not match its checksum."""

    def __init__(self, cause: str, remedy: str = "Run the study again to remake it.", **place: Any) -> None:
        super().__init__(cause, remedy, **place)

    def recovery_warning(self) -> str:
        """Return the warning to show when the harness recomputes the file by itself."""
        return f"{self.path}: {self.cause}, so it is made again"


class StorageError(LearnabilityError):
    """The run folder could not be written, as when the disk is full."""


def not_ours(path: Path, flag: str = "--out") -> InputError:
    """Return the error for a user's file that is in the way. `flag` is the option that chose its folder."""
    cause = "the harness did not write this, or it was edited since, and it would be overwritten"
    return InputError(cause, f"Move it, or choose another {flag}.", path=path)


def content_key(value: Any) -> str:
    """Return a hash of JSON data, as 32 hexadecimal digits. The order of dictionary keys does not matter."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_folder(folder: Path) -> None:
    """Raise an error if `folder`, or any of its parents, exists as a file or as a broken link."""
    for path in (folder, *folder.parents):
        if os.path.lexists(path) and not path.is_dir():
            cause = "this is a file, and the harness needs a folder of that name"
            raise InputError(cause, "Move or rename it, or choose another --out.", path=path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into an error that names `path`, which the original often does not."""
    try:
        yield
    except OSError as error:
        if isinstance(error, FileExistsError | NotADirectoryError):
            require_folder(Path(error.filename or path))
        hint = "Make room or choose another --out, then run the same command again."
        raise StorageError(f"cannot be written ({error.strerror})", hint, path=path) from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file so that readers see either its old content or all of the new."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def keep_copies(root: Path, names: Iterable[str]) -> Path:
    """Back up the named files of `root`, if they exist, in a new folder `earlier/N`. Return that folder."""
    with writing(root / EARLIER):
        (root / EARLIER).mkdir(exist_ok=True)
        number = 1
        while True:
            kept = root / EARLIER / str(number)
            with suppress(FileExistsError):
                kept.mkdir()
                break
            number += 1
        for name in names:
            if (root / name).exists():
                (kept / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(root / name, kept / name)
    return kept


def write_checksummed(path: Path, value: BaseModel) -> None:
    """Write a Pydantic model as JSON with a checksum, so that a corrupted file is never read as a result."""
    fields = value.model_dump(mode="json")
    write_atomically(path, json.dumps(fields | {"checksum": content_key(fields)}, indent=1) + "\n")


def is_checksummed(path: Path) -> bool:
    """Return whether `write_checksummed` wrote this file, and it is unchanged since."""
    with suppress(DamagedFile, IsADirectoryError):
        read_checksummed(path, RootModel[Any])
        return True
    return False


def read_checksummed(path: Path, kind: type[Model]) -> Model:
    """Read what `write_checksummed` wrote, as a `kind`. Raise `DamagedFile` if it is gone or changed."""
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("checksum") == content_key(fields):
            return kind.model_validate(fields)
    except (FileNotFoundError, NotADirectoryError):
        raise DamagedFile("the stored file is missing", path=path) from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise DamagedFile("the stored file is damaged", path=path)


def verified(path: Path, sha256: str) -> Path:
    """Return `path` if the file has this checksum, and raise `DamagedFile` otherwise."""
    if not path.is_file():
        raise DamagedFile("the stored file is missing", path=path)
    if file_digest(path) != sha256:
        raise DamagedFile("the stored file is damaged", path=path)
    return path


def check_format(version: object, path: Path) -> None:
    """Raise an error unless `version`, the format number read from `path`, is one this package can read."""
    if not isinstance(version, int):
        raise DamagedFile("the format version is unreadable", "Restore the file from a copy.", path=path)
    if version > FORMAT_VERSION:
        cause = f"this has format version {version}, and this release reads up to {FORMAT_VERSION}"
        raise InputError(cause, "Upgrade learnability to open it.", path=path)
