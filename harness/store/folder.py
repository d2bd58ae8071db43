"""Access to a run folder. docs/run-folder.md describes its format.

The run folder is the folder (`--out`) that stores a study's data, models and results. Its record (study.json)
has the settings and results of the last study that finished. A job trains a parser, parses a test set, or
both. To save space, a CoNLL-U file may be stored as arcs: only its HEAD and DEPREL columns, with a reference
to a file that has the same words.
"""

import fcntl
import hashlib
import json
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from .texts import ArcsOnly, SentenceCache, read_stored, read_stored_arcs

FORMAT_FILE = "run.json"
RECORD = "study.json"
PLAN = "plan.json"
REVISIONS = "revisions.json"
ALIGNMENT = "alignment.json"
ARCS = ".arcs"
KEY = "[0-9a-f]{32}"
"""A regular expression for the key of a job or a cached task."""


@dataclass(frozen=True)
class RunFolder:
    """The folder that holds a study's data, trials and record. Get one with `RunFolder.open`."""

    root: Path

    @classmethod
    def open(cls, root: Path | str) -> Self:
        """Open an existing run folder. Raise an error if it is not one, or if its format is too new."""
        format_file = Path(root) / FORMAT_FILE
        if not format_file.is_file():
            raise InputError(
                f"this is not a run folder: it has no {FORMAT_FILE}", "Name a run's --out.", path=root
            )
        # Every other file has a checksum, so a folder with results opens even if its format file is damaged.
        version = _format(format_file)
        if version is not None or not _holds_our_work(Path(root)):
            check_format(version, format_file)
        return cls(Path(root).absolute())

    @classmethod
    def create(cls, root: Path | str) -> Self:
        """Open the folder, making it a run folder first if it is not one.

        A file that has the name of one of the harness's JSON files, but that the harness does not recognise,
        is backed up if the folder holds results, and is an error otherwise.
        """
        root = Path(root)
        # Check for the file before reading it, since another run may be writing it just now.
        has_format_file = (root / FORMAT_FILE).exists() and (root / FORMAT_FILE).stat().st_size
        version = _format(root / FORMAT_FILE)
        if version is not None:
            check_format(version, root / FORMAT_FILE)
        has_results = _holds_our_work(root)
        # In a folder with results, skip study.json: `publish_record` backs up a corrupt one before replacing
        # it.
        names = [PLAN, REVISIONS] if has_results else [PLAN, REVISIONS, RECORD]
        unrecognised = [name for name in names if (root / name).exists() and not is_checksummed(root / name)]
        if has_format_file and version is None:
            unrecognised.append(FORMAT_FILE)
        if unrecognised and not has_results:
            raise not_ours(root / unrecognised[0])
        if unrecognised:
            keep_copies(root, unrecognised)
        if version is None:
            cls(root).write_format()
        return cls.open(root)

    def write_format(self) -> None:
        """Write the current format number to run.json, so that older code does not misread the folder."""
        write_atomically(self.root / FORMAT_FILE, json.dumps({"format": FORMAT_VERSION}) + "\n")

    def put(self, content: str | bytes, suffix: str = ".conllu") -> StoredFile:
        """Store content under `data/`, in a file named after its hash, and return a reference to the file."""
        content = content.encode() if isinstance(content, str) else content
        sha256 = hashlib.sha256(content).hexdigest()
        stored = StoredFile(path=f"data/{sha256[:32]}{suffix}", sha256=sha256)
        self._store(stored, content)
        return stored

    def _store(self, stored: StoredFile, content: bytes) -> None:
        if not self._holds(stored):
            write_atomically(self.root / stored.path, content)

    def _holds(self, stored: StoredFile) -> bool:
        path = self.root / stored.path
        return path.is_file() and file_digest(path) == stored.sha256

    def join(self, files: Sequence[StoredFile]) -> StoredFile:
        """Store the concatenation of some stored files, and return a reference to it."""
        if len(files) == 1:
            return files[0]
        return self.put(b"".join(self.path(file).read_bytes() for file in files))

    def put_trees(self, trees: Sequence[Sentence], words: StoredFile) -> StoredFile:
        """Store trees compactly, as their arcs plus a reference to `words`, a file with the same words."""
        sha256 = hashlib.sha256(encode_conllu(trees)).hexdigest()
        stored = StoredFile(path=f"data/{sha256[:32]}.conllu", sha256=sha256)
        if not self._holds(stored):
            arcs = ArcsOnly(sha256, words, [tree.heads for tree in trees], [tree.deprels for tree in trees])
            write_atomically((self.root / stored.path).with_suffix(ARCS), arcs.packed())
        return stored

    def put_schemes(self, trees: Mapping[str, Sequence[Sentence]]) -> dict[str, StoredFile]:
        """Store the same sentences in several schemes: the first in full, and the others as arcs."""
        words = self.put(encode_conllu(next(iter(trees.values()))))
        return {scheme: self.put_trees(sentences, words) for scheme, sentences in trees.items()}

    def _locate(self, name: str) -> Path:
        # A backup under `earlier/N` shares the data files of the run folder above it.
        if self.root.parent.name == EARLIER and not (self.root / name).exists():
            return self.root.parent.parent / name
        return self.root / name

    def arcs_only(self, stored: StoredFile) -> Path | None:
        """Return the path of the file's compact, arcs-only form, or None if it has none or exists in full."""
        arcs = self._locate(str(PurePosixPath(stored.path).with_suffix(ARCS)))
        return arcs if arcs.exists() and not self._locate(stored.path).exists() else None

    def path(self, stored: StoredFile) -> Path:
        """Return a stored file's path after verifying its checksum, first expanding a file stored as arcs."""
        if self.arcs_only(stored):
            write_atomically(self._locate(stored.path), encode_conllu(self.stream(stored)))
        return verified(self._locate(stored.path), stored.sha256)

    def verify(self, stored: StoredFile) -> None:
        """Raise `DamagedFile` unless the stored file is intact. A file stored as arcs is not written out."""
        arcs = self.arcs_only(stored)
        self.path(ArcsOnly.read(arcs, stored.sha256).words if arcs else stored)

    def sentences(self, stored: StoredFile) -> list[Sentence]:
        """Read the sentences of a stored CoNLL-U file."""
        return list(self.stream(stored))

    def stream(self, stored: StoredFile, cache: SentenceCache | None = None) -> Iterator[Sentence]:
        """Yield the sentences of a stored CoNLL-U file. Those already in `cache` are not parsed again."""
        if path := self.arcs_only(stored):
            arcs = ArcsOnly.read(path, stored.sha256)
            yield from map(Sentence.with_arcs, self.stream(arcs.words, cache), arcs.heads, arcs.deprels)
        else:
            yield from read_stored(self.path(stored), cache)

    def with_parse(self, words: Iterable[Sentence], predictions: StoredFile) -> list[Sentence]:
        """Return the sentences `words` with the heads and labels of `predictions`, a stored parse of them."""
        arcs = read_stored_arcs(self.path(predictions))
        return [
            sentence.with_arcs(heads, labels) for sentence, (heads, labels) in zip(words, arcs, strict=True)
        ]

    def record(self) -> Record:
        """Read the record of the last study that finished in this folder. Raise an error if none has."""
        if not (self.root / RECORD).exists():
            raise InputError("no study has finished here", "See `harness status`.", path=self.root)
        return read_checksummed(self.root / RECORD, Record)

    def lock(self, key: str) -> FileLock:
        """Return the lock, not yet acquired, for a job's key or for any other name.

        The operating system frees a lock when its holder dies, so no lock is ever stale.
        """
        locks = self.root / "locks"
        with writing(locks):
            locks.mkdir(exist_ok=True)
        _require_locking(locks)
        # Acquiring a lock may empty its file, so name the file by a hash, which no user's file has as its
        # name.
        return FileLock(locks / (key if re.fullmatch(KEY, key) else content_key(key)))

    def discard(self, folder: Path) -> None:
        """Remove a folder, renaming it first so that no other process sees it half deleted."""
        doomed = self.root / "work" / f"discarded-{uuid.uuid4().hex}"
        doomed.parent.mkdir(exist_ok=True)
        try:
            folder.rename(doomed)
        except FileNotFoundError:
            return
        shutil.rmtree(doomed, ignore_errors=True)


def require_folders(root: Path, further: Iterable[str] = ()) -> None:
    """Raise an error if a file is in the way of a subfolder that jobs or reports are written to.

    `further` names more subfolders to check.
    """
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
    """Raise an error if a file is in the way of a subfolder that this study will write to."""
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
    """Return the format version in run.json, or None if the file is missing or unreadable."""
    absent = FileNotFoundError, NotADirectoryError, IsADirectoryError
    with suppress(*absent, ValueError, KeyError, TypeError, RecursionError):
        version = json.loads(format_file.read_bytes())["format"]
        if isinstance(version, int):
            return version
    return None


def _holds_our_work(root: Path) -> bool:
    """Return whether the folder holds any intact record, plan or result that the harness wrote."""
    results = (
        root.glob(pattern) for pattern in (RECORD, PLAN, ALIGNMENT, "prepared/*.json", "t*/*/result.json")
    )
    return any(map(is_checksummed, chain.from_iterable(results)))


@cache
def _require_locking(folder: Path) -> None:
    """Raise an error if the folder's file system does not support flock.

    Without flock, filelock waits for ever, or falls back on locks that a killed run never releases.
    """
    with TemporaryFile(dir=folder) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            raise StorageError(
                f"this file system has no locks ({error.strerror}), which keep two runs from doing one job",
                "Put --out on another, or have it mounted with flock support (on Lustre, -o flock).",
                path=folder.parent,
            ) from None
