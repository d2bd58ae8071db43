"""The run folder. docs/run-folder.md gives the format."""

import fcntl
import hashlib
import json
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import Self

from filelock import FileLock

from ...data.conllu import encode_conllu
from ...data.errors import InputError
from ...data.sentence import Sentence
from ...parsers.neural.adapter import EncoderOptions
from ..study.settings import Study
from .files import (
    EARLIER,
    FORMAT_VERSION,
    StorageError,
    check_format,
    content_key,
    file_digest,
    is_checksummed,
    keep_copies,
    not_ours,
    read_checksummed,
    require_folder,
    verified,
    write_atomically,
    writing,
)
from .record import Record, StoredFile
from .texts import ArcsOnly, Known, read_stored, read_stored_arcs

FORMAT_FILE = "run.json"
RECORD = "study.json"
PLAN = "plan.json"
REVISIONS = "revisions.json"
ALIGNMENT = "alignment.json"
ARCS = ".arcs"
KEY = "[0-9a-f]{32}"


@dataclass(frozen=True)
class RunFolder:
    """The folder that holds a study's data, trials and record. Get one with `open`."""

    root: Path

    @classmethod
    def open(cls, root: Path | str) -> Self:
        format_file = Path(root) / FORMAT_FILE
        if not format_file.is_file():
            raise InputError(
                f"this is not a run folder: it has no {FORMAT_FILE}", "Name a run's --out.", path=root
            )
        # Everything else has a checksum, so a damaged format file is no reason to lose the folder.
        if (version := _format(format_file)) is not None or not _holds_our_work(Path(root)):
            check_format(version, format_file)
        return cls(Path(root).absolute())

    @classmethod
    def create(cls, root: Path | str) -> Self:
        """Open the folder, making it a run folder first if it is not one."""
        root = Path(root)
        # In this order, since another run may be writing the format file just now.
        has_format_file = (root / FORMAT_FILE).exists() and (root / FORMAT_FILE).stat().st_size
        if (version := _format(root / FORMAT_FILE)) is not None:
            check_format(version, root / FORMAT_FILE)
        used = _holds_our_work(root)
        # A damaged record is kept when the next is published.
        names = [PLAN, REVISIONS] if used else [PLAN, REVISIONS, RECORD]
        strange = [name for name in names if (root / name).exists() and not is_checksummed(root / name)]
        if has_format_file and version is None:
            strange.append(FORMAT_FILE)
        if strange and not used:
            raise not_ours(root / strange[0])
        if strange:
            keep_copies(root, strange)
        if version is None:
            cls(root).write_format()
        return cls.open(root)

    def write_format(self) -> None:
        """Mark the folder as being of this release's format, so that no earlier release misreads it."""
        write_atomically(self.root / FORMAT_FILE, json.dumps({"format": FORMAT_VERSION}) + "\n")

    def put(self, content: str | bytes, suffix: str = ".conllu") -> StoredFile:
        """Store a file under its own hash."""
        content = content.encode() if isinstance(content, str) else content
        sha256 = hashlib.sha256(content).hexdigest()
        stored = StoredFile(path=f"data/{sha256[:32]}{suffix}", sha256=sha256)
        self._store(stored, content)
        return stored

    def _store(self, stored: StoredFile, content: bytes) -> None:
        if not self._holds(stored):
            write_atomically(self.root / stored.path, content)

    def _holds(self, stored: StoredFile) -> bool:
        return (path := self.root / stored.path).is_file() and file_digest(path) == stored.sha256

    def join(self, files: Sequence[StoredFile]) -> StoredFile:
        """One file with the text of each in turn."""
        if len(files) == 1:
            return files[0]
        return self.put(b"".join(self.path(file).read_bytes() for file in files))

    def put_trees(self, trees: Sequence[Sentence], words: StoredFile) -> StoredFile:
        """As `put`, for trees over the words of another file. Only their arcs are kept."""
        sha256 = hashlib.sha256(encode_conllu(trees)).hexdigest()
        stored = StoredFile(path=f"data/{sha256[:32]}.conllu", sha256=sha256)
        if not self._holds(stored):
            arcs = ArcsOnly(sha256, words, [s.heads for s in trees], [s.deprels for s in trees])
            write_atomically((self.root / stored.path).with_suffix(ARCS), arcs.packed())
        return stored

    def _place(self, name: str) -> Path:
        # An earlier study's files stay where it left them.
        if self.root.parent.name == EARLIER and not (self.root / name).exists():
            return self.root.parent.parent / name
        return self.root / name

    def arcs_only(self, stored: StoredFile) -> Path | None:
        """What stands for the file, if it is not there whole."""
        arcs = self._place(str(PurePosixPath(stored.path).with_suffix(ARCS)))
        return arcs if arcs.exists() and not self._place(stored.path).exists() else None

    def path(self, stored: StoredFile) -> Path:
        """Where the file is, once its checksum has been verified. One that is kept as arcs is written out."""
        if self.arcs_only(stored):
            write_atomically(self._place(stored.path), encode_conllu(self.stream(stored)))
        return verified(self._place(stored.path), stored.sha256)

    def verify(self, stored: StoredFile) -> None:
        arcs = self.arcs_only(stored)
        self.path(ArcsOnly.read(arcs, stored.sha256).words if arcs else stored)

    def sentences(self, stored: StoredFile) -> list[Sentence]:
        return list(self.stream(stored))

    def stream(self, stored: StoredFile, known: Known | None = None) -> Iterator[Sentence]:
        if path := self.arcs_only(stored):
            arcs = ArcsOnly.read(path, stored.sha256)
            yield from map(Sentence.with_arcs, self.stream(arcs.words, known), arcs.heads, arcs.deprels)
        else:
            yield from read_stored(self.path(stored), known)

    def with_parse(self, words: Iterable[Sentence], predictions: StoredFile) -> list[Sentence]:
        """Return the sentences with the arcs of a stored parse of them."""
        arcs = read_stored_arcs(self.path(predictions))
        return [
            sentence.with_arcs(heads, labels) for sentence, (heads, labels) in zip(words, arcs, strict=True)
        ]

    def record(self) -> Record:
        if not (self.root / RECORD).exists():
            raise InputError("no study has finished here", "See `harness status`.", path=self.root)
        return read_checksummed(self.root / RECORD, Record)

    def lock(self, key: str) -> FileLock:
        """The operating system frees it when its holder dies, so no lock is ever stale."""
        with writing(locks := self.root / "locks"):
            locks.mkdir(exist_ok=True)
        _require_locking(locks)
        # Taking a lock may empty its file, so none has a name that a user's file might have.
        return FileLock(locks / (key if re.fullmatch(KEY, key) else content_key(key)))

    def discard(self, folder: Path) -> None:
        """Remove a folder so that it is never seen half gone."""
        doomed = self.root / "work" / f"discarded-{uuid.uuid4().hex}"
        doomed.parent.mkdir(exist_ok=True)
        try:
            folder.rename(doomed)
        except FileNotFoundError:
            return
        shutil.rmtree(doomed, ignore_errors=True)


def require_folders(root: Path, further: Iterable[str] = ()) -> None:
    """Refuse at once a user's file that has the name of a folder which jobs or reports are written to."""
    for name in (
        "data",
        "trials",
        "tests",
        "failures",
        "locks",
        "work",
        EARLIER,
        "measures",
        "tables",
        "figures",
        *further,
    ):
        require_folder(root / name)


def require_study_folders(study: Study) -> None:
    """Refuse at once a user's file that has the name of a folder which this study may write to."""
    trained = [study.load_parser(name) for name in study.parsers if not study.imports(name)]
    encodes = any(issubclass(parser.schema, EncoderOptions) for parser in trained)
    optional = {
        "tags": study.tags == "predicted",
        "samples": study.fractions,
        "vectors": study.vectors,
        "imported": len(trained) < len(study.parsers),
        "words": encodes,
        "encodings": encodes,
    }
    require_folders(
        study.run_folder, ["prepared", *(name for name, is_needed in optional.items() if is_needed)]
    )


def _format(format_file: Path) -> int | None:
    absent = FileNotFoundError, NotADirectoryError, IsADirectoryError
    with suppress(*absent, ValueError, KeyError, TypeError, RecursionError):
        if isinstance(version := json.loads(format_file.read_bytes())["format"], int):
            return version
    return None


def _holds_our_work(root: Path) -> bool:
    results = (
        root.glob(pattern) for pattern in (RECORD, PLAN, ALIGNMENT, "prepared/*.json", "t*/*/result.json")
    )
    return any(map(is_checksummed, chain.from_iterable(results)))


@cache
def _require_locking(folder: Path) -> None:
    """Without flock, filelock waits for ever, or falls back on locks that a killed run leaves taken."""
    with TemporaryFile(dir=folder) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            raise StorageError(
                f"this file system has no locks ({error.strerror}), which keep two runs from doing one job",
                "Put --out on another, or have it mounted with flock support (on Lustre, -o flock).",
                path=folder.parent,
            ) from None
