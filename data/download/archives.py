"""Taking treebanks out of release archives. Only plain files are written, and only below the destination.

A release archive is the .tgz file of one release of UD or SUD, which are the two (annotation) schemes. The
destination is the folder to unpack into.
"""

import re
import shutil
import tarfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory

from ..conllu import SUFFIXES, conllu_files
from ..errors import InputError
from ..treebanks import Treebank, choose_treebank
from .files import lock

_FOLDER = re.compile(r"(S?UD)_(.+)")


@dataclass(frozen=True)
class Packed:
    """One treebank in one scheme, as a folder inside a release archive."""

    archive: Path
    folder: PurePosixPath
    members: Sequence[tarfile.TarInfo]

    @property
    def scheme(self) -> str:
        return self.folder.name.partition("_")[0].lower()

    @property
    def name(self) -> str:
        return self.folder.name.partition("_")[2]

    @property
    def conllu(self) -> list[Path]:
        return conllu_files(Path(member.name) for member in self.members)


@dataclass(frozen=True)
class Unpacked:
    """One treebank in one scheme, as a folder on disk."""

    name: str
    scheme: str
    path: Path
    written: bool
    """Whether this unpacking wrote the folder. If not, it already existed and was left unchanged."""


def list_archive(archive: Path) -> list[Packed]:
    """List the treebanks in a .tgz archive, raising an error if a member could escape the destination."""
    try:
        with tarfile.open(archive, "r:gz", encoding="utf-8") as tar:
            members = tar.getmembers()
    except tarfile.TarError:
        raise InputError("this is not a tar archive", "Give a release's .tgz file.", path=archive) from None
    folders: dict[PurePosixPath, list[tarfile.TarInfo]] = defaultdict(list)
    for member in members:
        # Windows' rules are the stricter: they know drives, and both kinds of slash.
        strict, path = PureWindowsPath(member.name), PurePosixPath(member.name)
        if strict.anchor or ".." in strict.parts or (path.suffix.lower() in SUFFIXES and not member.isfile()):
            cause = f"its member {member.name!r} is a link or points outside the archive"
            raise InputError(cause, "Nothing was unpacked. Get the archive from its publisher.", path=archive)
        folder = next((parent for parent in reversed(path.parents) if _FOLDER.fullmatch(parent.name)), None)
        if folder and member.isfile():
            folders[folder].append(member)
    packed = [Packed(archive, folder, files) for folder, files in folders.items()]
    packed = [treebank for treebank in packed if treebank.conllu]
    if not packed:
        cause = "it holds no UD_* or SUD_* folder with CoNLL-U files"
        raise InputError(cause, "Give a release's .tgz file.", path=archive)
    return packed


def choose(packed: Sequence[Packed], names: Sequence[str]) -> list[Packed]:
    """Return the treebanks with these names (`English-GUM`) or codes (`en_gum`), in archive order.

    Raises an error unless each name is present in every scheme that `packed` has.
    """
    chosen = set()
    for scheme in dict.fromkeys(treebank.scheme for treebank in packed):
        in_scheme = [treebank for treebank in packed if treebank.scheme == scheme]
        known = {
            treebank.name: Treebank(treebank.name, {scheme: {"all": treebank.conllu}})
            for treebank in in_scheme
        }
        try:
            chosen |= {(scheme, choose_treebank(name, list(known.values())).name) for name in names}
        except InputError as error:
            error.path = in_scheme[0].archive
            raise
    return [treebank for treebank in packed if (treebank.scheme, treebank.name) in chosen]


def unpack(packed: Sequence[Packed], out: Path) -> list[Unpacked]:
    """Extract treebanks under `out`, at their paths in the archive, and return the folder of each.

    A treebank whose folder already exists is left unchanged. No new folder appears until all are extracted.
    """
    out.mkdir(parents=True, exist_ok=True)
    # The staging folder is hidden, so that the remains of a killed run are not found as a treebank.
    with lock(out), TemporaryDirectory(prefix=".unpacking-", dir=out) as staging:
        new = {treebank.folder: treebank for treebank in packed if not (out / treebank.folder).exists()}
        for archive in dict.fromkeys(treebank.archive for treebank in new.values()):
            members = [
                member
                for treebank in new.values()
                if treebank.archive == archive
                for member in treebank.members
            ]
            _extract(archive, members, Path(staging))
        for folder in new:
            (out / folder).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, folder).rename(out / folder)
    return [
        Unpacked(treebank.name, treebank.scheme, out / treebank.folder, treebank.folder in new)
        for treebank in packed
    ]


def _extract(archive: Path, members: Sequence[tarfile.TarInfo], root: Path) -> None:
    with tarfile.open(archive, "r:gz", encoding="utf-8") as tar:
        # Seeking backwards in gzip starts again from the top.
        for member in sorted(members, key=lambda member: member.offset):
            target = root / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            with tar.extractfile(member) as source, target.open("wb") as file:  # pyright: ignore[reportOptionalContextManager]
                shutil.copyfileobj(source, file)
