"""Finding a treebank's CoNLL-U files, in folders on disk or in a git revision."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from ...data.conllu import conllu_files
from ...data.drafts import Skipped, parse_draft
from ...data.errors import InputError
from ...data.sentence import Sentence
from ...data.text import as_path, read_lines
from ..store.files import EARLIER
from ..store.folder import PLAN
from ..store.outputs import OUTPUT_MANIFEST

Paths = Path | str | Sequence[Path | str]

_FOREIGN_FOLDER_SIGNS = {PLAN, OUTPUT_MANIFEST, "pyvenv.cfg"}
"""A subfolder with one of these files is a run folder or a virtual environment, and no part of a treebank."""
MARKED = "marked"
"""The subfolder of the run folder for copies of the input files with the suspects marked in MISC."""
_STORED_BY_HARNESS = re.compile(rf"({MARKED}|{EARLIER})/|\w+/[0-9a-f]{{32}}")
"""Matches the start of the relative path of each CoNLL-U file that the harness writes into a run folder."""
_TREEBANK_FOLDER = re.compile(r"m?S?UD_.+")


def as_paths(paths: Paths) -> list[Path]:
    return list(map(as_path, [paths] if isinstance(paths, Path | str) else paths))


def absolute(path: Path) -> Path:
    """Return the absolute path without `..`, but with symbolic links left as they are."""
    return Path(os.path.normpath(path.absolute()))


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Return the named files, and the CoNLL-U files at any depth in the named folders, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", "Check the path.", path=path)
        named_files = _treebank_files(path, _walk(path)) if path.is_dir() else [path]
        if not named_files:
            hint = "Name a treebank's folder, or its files."
            raise InputError("there is no CoNLL-U file in this folder", hint, path=path)
        for file in named_files:
            files.setdefault(file.resolve(), file)
    if not files:
        raise InputError("there is nothing to audit", "Name a treebank's folder, or its files.")
    return list(files.values())


def _walk(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names)


def _treebank_files(folder: Path, everything: Iterable[Path]) -> list[Path]:
    """Choose the treebank's CoNLL-U files among all the files below `folder`, shallowest first."""
    everything = list(everything)
    foreign = {file.parent for file in everything if file.name in _FOREIGN_FOLDER_SIGNS}
    files, treebanks = [], set()
    for file in conllu_files(everything):
        if folder in foreign and _STORED_BY_HARNESS.match(file.relative_to(folder).as_posix()):
            continue  # The treebank's folder is also a run folder, as with `--out .`.
        subfolders = file.parents[: len(file.parts) - len(folder.parts) - 1]
        if not any(subfolder in foreign or subfolder.name.startswith(".") for subfolder in subfolders):
            files.append(file)
            treebanks |= {place.name for place in subfolders if _TREEBANK_FOLDER.fullmatch(place.name)}
    if len(treebanks) > 1:
        cause = f"this folder holds several treebanks, such as {' and '.join(sorted(treebanks)[:2])}"
        raise InputError(cause, "Name one treebank's own folder, or its files.", path=folder)
    return sorted(files, key=lambda file: len(file.parts))


def repository_of(folder: Path) -> Path | None:
    """Return the top folder of the git repository that holds `folder`, or None if there is none."""
    folder = folder.resolve()
    return next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)


def read_revision(revision: str, paths: Sequence[Path], folder: Path) -> Iterator[Sentence | Skipped]:
    """Yield the sentences that the named files and folders held in a git revision, without checking it out.

    Each sentence's path is `REVISION:PATH`, which `git show` takes.

    Args:
        revision: A commit, branch or tag.
        paths: The treebank's files or folders in the working copy.
        folder: A folder that holds all of `paths`, in the repository.
    """
    repository = repository_of(folder)
    if repository is None:
        cause = "there is no such file or folder, and the treebank is not in a git repository"
        raise InputError(cause, "Name the older release's folder, or its files.", path=revision)
    tree = _git(repository, revision, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    objects: dict[Path, bytes] = {}
    for entry in _git(repository, revision, "ls-tree", "-rz", tree.decode().strip()).split(b"\0")[:-1]:
        details, name = entry.split(b"\t", 1)
        mode, _, object_id = details.split()
        if mode.startswith(b"100"):  # An ordinary file, and not a link or a submodule.
            objects[repository / os.fsdecode(name)] = object_id
    files = []
    for path in map(Path.resolve, paths):
        below = [file for file in objects if file.is_relative_to(path)]
        files += below if path in objects else _treebank_files(path, below)
    files = list(dict.fromkeys(files))
    request = b"".join(objects[file] + b"\n" for file in files)
    contents = BytesIO(_git(repository, revision, "cat-file", "--batch", request=request))
    with TemporaryDirectory() as temporary:
        copy = Path(temporary, "file")
        for file in files:
            size = int(contents.readline().split()[-1])
            copy.write_bytes(contents.read(size + 1)[:size])
            yield from parse_draft(read_lines(copy), Path(f"{revision}:{file.relative_to(repository)}"))


def _git(repository: Path, revision: str, *arguments: str, request: bytes = b"") -> bytes:
    """Run a git command that reads `revision`, and return its output."""
    try:
        done = subprocess.run(["git", "-C", repository, *arguments], input=request, capture_output=True)
    except FileNotFoundError:
        cause = "there is no such file or folder, and git is not installed"
        raise InputError(cause, "Install git, or name the older release's folder.", path=revision) from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        cause = f"this is not a file, a folder or a revision that git can read ({reason})"
        raise InputError(
            cause, "Check the name. In a shallow clone, fetch the revision first.", path=revision
        )
    return done.stdout
