"""Writing reports, tables and figures into a folder that may also hold the user's files.

A manifest holds the checksum of each file that the harness wrote. Any other file, and any file that was
edited since, is the user's, and is never replaced or removed. The one exception is an edited file that the
caller explicitly reclaims, which is backed up first.

Each file in the manifest has an owner: the name of the kind of output that it is part of, such as `study` for
a study's report or `paper` for its paper.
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

OUTPUT_MANIFEST = "report-files.json"
STUDY, PAPER = "study", "paper"
"""The `owner` names under which a study's report and its paper are written."""
NAMES_SHOWN = 3

Contents = Mapping[str, str | bytes]
"""The content of each file to write, by its path relative to the output folder."""


class ManifestEntry(Stored):
    """The manifest's entry for one file: which command wrote it, and its checksum."""

    owner: str
    sha256: list[str]
    """The checksums at which the file counts as not edited by the user.

    While the file is being replaced, both the old and the new are listed. An empty list marks an edited file
    that may be replaced all the same (`Outputs.reclaim`).
    """


class OutputManifest(Stored):
    """The content of report-files.json: an entry for each file that the harness wrote, by path."""

    format: int = FORMAT_VERSION
    written: dict[str, ManifestEntry] = Field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    """The paths that a set of output files were written to, and any warnings for the user."""

    paths: dict[str, Path]
    """The path that each file was written to, by its requested name.

    If a file of the user's had that name, the path has `.new` before its suffix.
    """
    warnings: list[str]


class Outputs:
    """A writer for one owner's files in a folder, which never overwrites a file of the user's.

    Attributes:
        listed: The manifest's entries for the files that still exist.
        unedited: The entries in `listed` whose files the user has not changed.
    """

    def __init__(self, root: Path, owner: str) -> None:
        self.root, self.owner = root, owner
        written = _read_manifest(root).written
        self.listed = {name: entry for name, entry in written.items() if _is_file_within(root, name)}
        self.unedited = {
            name: entry
            for name, entry in self.listed.items()
            if not entry.sha256 or file_digest(root / name) in entry.sha256
        }

    def reclaim(self, names: Iterable[str]) -> None:
        """Allow the named files, which the harness wrote and the user then edited, to be replaced.

        `write` backs up such a file before it replaces or removes it. Any other name is ignored.
        """
        for name in (self.listed.keys() - self.unedited.keys()) & set(names):
            self.unedited[name] = ManifestEntry(owner=self.owner, sha256=[])

    def is_taken(self, name: str, content: str | bytes) -> bool:
        """Return whether writing `content` under this name would destroy a file of the user's."""
        path = self.root / name
        if name in self.unedited or not (path.exists() or path.is_symlink()):
            return False
        return path.is_symlink() or not path.is_file() or file_digest(path) != _digest(content)

    def write(self, files: Contents, prune: bool = True) -> Written:
        """Write the files, each under a name with `.new` if a file of the user's has its name.

        With `prune`, also remove the unedited files that this owner wrote before and does not write now.
        """
        targets = {name: self._free_name(name, content) for name, content in files.items()}
        new = {
            targets[name]: ManifestEntry(owner=self.owner, sha256=[_digest(files[name])]) for name in files
        }
        owned = {name for name, entry in self.unedited.items() if entry.owner == self.owner}
        stale = owned - new.keys() if prune else set()
        warnings = _renaming_warnings(self.root, targets) + self._back_up(new, stale)
        # Write the manifest first, so that an interrupted report leaves no file that is not listed.
        changing = {
            name: ManifestEntry(owner=self.owner, sha256=[*entry.sha256, file_digest(self.root / name)])
            for name, entry in new.items()
            if name in self.unedited
        }
        self._store(self.listed | new | changing)
        for name, content in files.items():
            write_atomically(self.root / targets[name], content)
        self.remove(stale, new)
        return Written({name: self.root / target for name, target in targets.items()}, warnings)

    def remove(self, names: Iterable[str], added: Mapping[str, ManifestEntry] | None = None) -> None:
        """Delete the unedited files among `names`, and store the manifest with the entries `added`."""
        for name in self.unedited.keys() & names:
            with writing(self.root / name):
                (self.root / name).unlink()
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    (self.root / folder).rmdir()
            del self.listed[name], self.unedited[name]
        self._store({**self.listed, **(added or {})})

    def _free_name(self, name: str, content: str | bytes) -> str:
        """Return `name`, with `.new` put before its suffix as often as it takes to avoid the user's files."""
        while self.is_taken(name, content):
            path = PurePosixPath(name)
            name = str(path.with_suffix(f".new{path.suffix}"))
        return name

    def _back_up(self, new: Mapping[str, ManifestEntry], stale: set[str]) -> list[str]:
        """Back up the files that a write would destroy, other than this owner's own unedited ones.

        These are the files about to be overwritten with other content (`new`) or deleted (`stale`) that
        either were written under another owner name than this writer's, or were edited by the user and then
        released by `reclaim`. The copies go to a new folder `earlier/N`. Return a list with one warning that
        names that folder, or an empty list if nothing needed a backup.
        """
        at_risk = []
        for name, entry in self.unedited.items():
            needs_backup = entry.owner != self.owner or not entry.sha256
            if needs_backup and (name in new or name in stale):
                is_unchanged = name in new and file_digest(self.root / name) in new[name].sha256
                if not is_unchanged:
                    at_risk.append(name)
        if not at_risk:
            return []
        kept = keep_copies(self.root, at_risk)
        return [f"this replaces {counted(len(at_risk), 'file')} of an earlier report; copies are in {kept}"]

    def _store(self, entries: Mapping[str, ManifestEntry]) -> None:
        manifest = OutputManifest(written=dict(sorted(entries.items())))
        write_atomically(self.root / OUTPUT_MANIFEST, manifest.model_dump_json(indent=1) + "\n")


def write_outputs(root: Path, files: Contents, owner: str) -> Written:
    """Write files under `root`, in place of the files that `owner` last wrote there.

    If the user has a file of the same name, the new file goes beside it: `table1.new.csv` for `table1.csv`.
    """
    return Outputs(root, owner).write(files)


def _read_manifest(root: Path) -> OutputManifest:
    """Read the folder's manifest, or return an empty one if it is missing. Back up a corrupt one first."""
    try:
        return OutputManifest.model_validate_json((root / OUTPUT_MANIFEST).read_bytes(), strict=True)
    except FileNotFoundError:
        return OutputManifest()
    except ValidationError:
        keep_copies(root, [OUTPUT_MANIFEST])
        return OutputManifest()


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


def _renaming_warnings(root: Path, targets: Mapping[str, str]) -> list[str]:
    """Return a warning if any file has to be written under another name than was requested."""
    moved = [f"{target} for {name}" for name, target in targets.items() if target != name]
    if not moved:
        return []
    more = f", and {len(moved) - NAMES_SHOWN:,} more" if len(moved) > NAMES_SHOWN else ""
    return [
        f"files in {root} that you wrote or edited were left as they are, and do not show these results. "
        f"The new ones are beside them: {', '.join(moved[:NAMES_SHOWN])}{more}"
    ]
