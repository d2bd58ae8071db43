"""The run folder: checksummed files that appear whole or not at all. docs/run-folder.md gives the format."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock
from pydantic import BaseModel

from ..data.conllu import read_conllu
from ..data.errors import InputError, LearnabilityError
from ..data.sentence import Sentence
from .record import Record, StoredFile

FORMAT_VERSION = 1
MARKER = "run.json"
RECORD = "study.json"

Model = TypeVar("Model", bound=BaseModel)


class DamagedFile(LearnabilityError):
    def __init__(self, cause: str, remedy: str = "Run the study again to remake it.", **place: Any) -> None:
        super().__init__(cause, remedy, **place)

    def remade(self) -> str:
        """The message for when the harness mends it without help."""
        return f"{self.path}: {self.cause}, so it is made again"


class StorageError(LearnabilityError):
    """The run folder could not be written, as when the disk is full."""


def content_key(value: Any) -> str:
    """A name for JSON data that changes whenever the data does."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the file in a failed write, which the operating system's error often doesn't."""
    try:
        yield
    except OSError as error:
        remedy = "Make room or choose another --out, then run the same command again."
        raise StorageError(f"cannot be written ({error.strerror})", remedy, path=path) from None


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_sealed(path: Path, value: BaseModel) -> None:
    """JSON with a checksum of itself, so that a changed digit is never read as a result."""
    fields = value.model_dump(mode="json")
    write_atomically(path, json.dumps(fields | {"checksum": content_key(fields)}, indent=1) + "\n")


def read_sealed(path: Path, kind: type[Model]) -> Model:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("checksum") == content_key(fields):
            return kind.model_validate(fields)
    except FileNotFoundError:
        raise DamagedFile("the stored file is missing", path=path) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise DamagedFile("the stored file is damaged", path=path)


def verified(path: Path, sha256: str) -> Path:
    if not path.is_file():
        raise DamagedFile("the stored file is missing", path=path)
    if file_digest(path) != sha256:
        raise DamagedFile("the stored file is damaged", path=path)
    return path


def check_format(version: object, path: Path) -> None:
    if not isinstance(version, int):
        raise DamagedFile("the format version is unreadable", "Restore the file from a copy.", path=path)
    if version > FORMAT_VERSION:
        cause = f"this has format version {version}, and this release reads up to {FORMAT_VERSION}"
        raise InputError(cause, "Upgrade learnability to open it.", path=path)


@dataclass(frozen=True)
class RunFolder:
    root: Path

    @classmethod
    def open(cls, root: Path | str) -> Self:
        marker = Path(root) / MARKER
        if not marker.is_file():
            raise InputError(
                f"this is not a run folder: it has no {MARKER}", "Name a run's --out.", path=root
            )
        try:
            version = json.loads(marker.read_bytes())["format"]
        except (ValueError, KeyError, TypeError):
            version = None
        check_format(version, marker)
        return cls(Path(root).absolute())

    @classmethod
    def create(cls, root: Path | str) -> Self:
        """Open the folder, making it a run folder first if it is not one."""
        if not (marker := Path(root) / MARKER).exists():
            write_atomically(marker, json.dumps({"format": FORMAT_VERSION}) + "\n")
        return cls.open(root)

    def put(self, content: str, suffix: str = ".conllu") -> StoredFile:
        """Store text under its own hash."""
        sha256 = hashlib.sha256(content.encode()).hexdigest()
        stored = StoredFile(path=f"data/{sha256[:32]}{suffix}", sha256=sha256)
        write_atomically(self.root / stored.path, content)
        return stored

    def path(self, stored: StoredFile) -> Path:
        """Where the file is, once its checksum has been verified."""
        return verified(self.root / stored.path, stored.sha256)

    def sentences(self, stored: StoredFile) -> list[Sentence]:
        return read_conllu(self.path(stored))

    def record(self) -> Record:
        if not (self.root / RECORD).exists():
            raise InputError("no study has finished here", "See `harness status`.", path=self.root)
        return read_sealed(self.root / RECORD, Record)

    def lock(self, key: str) -> FileLock:
        """The operating system frees it when its holder dies, so no lock is ever stale."""
        return FileLock(self.root / "locks" / key)

    def discard(self, folder: Path) -> None:
        """Remove a folder so that it is never seen half gone."""
        doomed = self.root / "work" / f"discarded-{uuid.uuid4().hex}"
        doomed.parent.mkdir(exist_ok=True)
        try:
            folder.rename(doomed)
        except FileNotFoundError:
            return
        shutil.rmtree(doomed, ignore_errors=True)
