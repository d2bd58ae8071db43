"""Files for people to read, such as tables and reports, written among the user's own.

A ledger holds the checksum of each file that the harness wrote. Any other file, and any that was edited
since, is the user's, and is never replaced or removed.
"""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import Field, ValidationError

from ...data.errors import counted
from .files import FORMAT_VERSION, file_digest, keep_copies, write_atomically, writing
from .record import Stored

LEDGER = "report-files.json"
STUDY, PAPER = "study", "paper"
"""The owners of a study's report and of its paper."""
NAMES_SHOWN = 3

Contents = Mapping[str, str | bytes]


class LedgerEntry(Stored):
    owner: str
    sha256: list[str]
    """Two while the file is being replaced, and none once it has been reclaimed."""


class Ledger(Stored):
    format: int = FORMAT_VERSION
    written: dict[str, LedgerEntry] = Field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    paths: dict[str, Path]
    """Where each file went, by the name that it was to have."""
    warnings: list[str]


class Outputs:
    """The files in a folder that the harness wrote and nobody has changed."""

    def __init__(self, root: Path, owner: str) -> None:
        self.root, self.owner = root, owner
        written = _read_ledger(root).written
        self.listed = {name: entry for name, entry in written.items() if _is_file_within(root, name)}
        self.ours = {
            name: entry
            for name, entry in self.listed.items()
            if not entry.sha256 or file_digest(root / name) in entry.sha256
        }

    def reclaim(self, names: Iterable[str]) -> None:
        """Let these be made again though they have changed since we wrote them. Copies will be kept."""
        for name in (self.listed.keys() - self.ours.keys()) & set(names):
            self.ours[name] = LedgerEntry(owner=self.owner, sha256=[])

    def is_taken(self, name: str, content: str | bytes) -> bool:
        """Whether writing this would cost the user a file."""
        path = self.root / name
        if name in self.ours or not (path.exists() or path.is_symlink()):
            return False
        return path.is_symlink() or not path.is_file() or file_digest(path) != _digest(content)

    def write(self, files: Contents, prune: bool = True) -> Written:
        """With `prune`, what this owner wrote before and doesn't now is removed."""
        places = {name: self._free_name(name, content) for name, content in files.items()}
        new = {places[name]: LedgerEntry(owner=self.owner, sha256=[_digest(files[name])]) for name in files}
        stale = {n for n, entry in self.ours.items() if prune and entry.owner == self.owner and n not in new}
        warnings = _diversions(self.root, places) + self._copy_doubtful(new, stale)
        # The ledger goes first, so that an interrupted report leaves no file that the next doesn't know of.
        changing = {
            name: LedgerEntry(owner=self.owner, sha256=[*entry.sha256, file_digest(self.root / name)])
            for name, entry in new.items()
            if name in self.ours
        }
        self._store(self.listed | new | changing)
        for name, content in files.items():
            write_atomically(self.root / places[name], content)
        self.remove(stale, new)
        return Written({name: self.root / place for name, place in places.items()}, warnings)

    def remove(self, names: Iterable[str], added: Mapping[str, LedgerEntry] | None = None) -> None:
        for name in self.ours.keys() & names:
            with writing(self.root / name):
                (self.root / name).unlink()
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    (self.root / folder).rmdir()
            del self.listed[name], self.ours[name]
        self._store({**self.listed, **(added or {})})

    def _free_name(self, name: str, content: str | bytes) -> str:
        while self.is_taken(name, content):
            path = PurePosixPath(name)
            name = str(path.with_suffix(f".new{path.suffix}"))
        return name

    def _copy_doubtful(self, new: Mapping[str, LedgerEntry], stale: set[str]) -> list[str]:
        """Before they go: another command's files, and those that may have been edited for all we know."""
        doubtful = [
            name
            for name, entry in self.ours.items()
            if (name in new or name in stale)
            and (entry.owner != self.owner or not entry.sha256)
            and not (name in new and file_digest(self.root / name) in new[name].sha256)
        ]
        if not doubtful:
            return []
        kept = keep_copies(self.root, doubtful)
        return [f"this replaces {counted(len(doubtful), 'file')} of an earlier report; copies are in {kept}"]

    def _store(self, entries: Mapping[str, LedgerEntry]) -> None:
        ledger = Ledger(written=dict(sorted(entries.items())))
        write_atomically(self.root / LEDGER, ledger.model_dump_json(indent=1) + "\n")


def write_outputs(root: Path, files: Contents, owner: str) -> Written:
    """Write files, by their names under `root`, in place of those that `owner` last wrote there.

    Where the user has a file of that name, ours goes beside it: `table1.new.csv` for `table1.csv`.
    """
    return Outputs(root, owner).write(files)


def _read_ledger(root: Path) -> Ledger:
    try:
        return Ledger.model_validate_json((root / LEDGER).read_bytes(), strict=True)
    except FileNotFoundError:
        return Ledger()
    except ValidationError:
        keep_copies(root, [LEDGER])
        return Ledger()


def _is_file_within(root: Path, name: str) -> bool:
    path = root / name
    return (
        path.is_relative_to(root)
        and ".." not in Path(name).parts
        and path.is_file()
        and not path.is_symlink()
    )


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def _diversions(root: Path, places: Mapping[str, str]) -> list[str]:
    if not (moved := [f"{place} for {name}" for name, place in places.items() if place != name]):
        return []
    more = f", and {len(moved) - NAMES_SHOWN:,} more" if len(moved) > NAMES_SHOWN else ""
    return [
        f"files in {root} that you wrote or edited were left as they are, and do not show these results. "
        f"The new ones are beside them: {', '.join(moved[:NAMES_SHOWN])}{more}"
    ]
