"""Finding treebanks: folders such as UD_English-GUM and SUD_English-GUM anywhere below a given one."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .conllu import stream_conllu
from .errors import InputError, unknown
from .sentence import Sentence

SCHEMES = ("ud", "sud")
SPLITS = ("train", "dev", "test")

Splits = Mapping[str, Sequence[Sentence]]
Versions = Mapping[str, Splits]
"""One text by scheme, then by split. The first scheme supplies the parsers' input columns."""

# Large splits come in parts: -train-a, -train_A, -train-a-1. Longer endings (-test-parsed) are other files.
_SPLIT_FILE = re.compile(r"(?!\.)(?:.*[-_])?(train|dev|test)((?:[-_][a-z0-9]{1,2})*)\.conllu", re.IGNORECASE)


@dataclass(frozen=True)
class Treebank:
    name: str
    files: Mapping[str, Mapping[str, Sequence[Path]]]
    """By scheme, then by split."""
    ambiguity: str | None = None
    """Why it is unclear which files are meant, if it is."""

    @property
    def code(self) -> str | None:
        """Such as en_gum, from the names of the files."""
        names = (path.name for splits in self.files.values() for paths in splits.values() for path in paths)
        return next((name.partition("-")[0] for name in names if "-" in name), None)

    def missing(self, schemes: Iterable[str] = SCHEMES, splits: Iterable[str] = SPLITS) -> list[str]:
        """What it lacks, as `sud` for a whole scheme or `ud dev` for one split."""
        gaps = []
        for scheme in schemes:
            if scheme in self.files:
                gaps += [f"{scheme} {split}" for split in splits if not self.files[scheme].get(split)]
            else:
                gaps.append(scheme)
        return gaps

    def stream(self, scheme: str, split: str) -> Iterator[Sentence]:
        for path in self.files[scheme].get(split, ()):
            yield from stream_conllu(path)

    def read(self, schemes: Iterable[str] = SCHEMES) -> Versions:
        return {
            scheme: {
                split: list(self.stream(scheme, split)) for split in SPLITS if self.files[scheme].get(split)
            }
            for scheme in schemes
        }


def find_treebanks(*roots: Path | str, schemes: Iterable[str] = SCHEMES) -> list[Treebank]:
    """Every treebank below the roots, complete or not, by name. Scheme `xy` is in folders named XY_*."""
    prefixes = {scheme.casefold(): scheme for scheme in (*SCHEMES, *schemes)}
    folders: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for folder in _walk(map(Path, roots)):
        prefix, _, name = folder.name.partition("_")
        if name and prefix.casefold() in prefixes and _split_files(folder):
            folders[name][prefixes[prefix.casefold()]].append(folder)
    return [
        _treebank(name, {scheme: found[scheme] for scheme in prefixes.values() if scheme in found})
        for name, found in sorted(folders.items())
    ]


def treebank_key(name: str) -> str:
    """Under which `UD_English-GUM` and `english-gum` are one."""
    return re.sub("^s?ud_", "", name.strip().casefold())


def choose_treebank(name: str, treebanks: Sequence[Treebank]) -> Treebank:
    """By name or code, in any letter case, with or without the folder's prefix."""
    wanted = treebank_key(name)
    by_name = [bank for bank in treebanks if treebank_key(bank.name) == wanted]
    matches = by_name or [bank for bank in treebanks if (bank.code or "").casefold() == wanted]
    if len(matches) > 1:
        raise InputError(
            f"{name!r} fits {' and '.join(bank.name for bank in matches)}", "Give the full name."
        )
    if not matches:
        raise unknown(
            "treebank", name, [known for bank in treebanks for known in (bank.name, bank.code) if known]
        )
    return matches[0]


def _walk(roots: Iterable[Path]) -> Iterator[Path]:
    seen: set[Path] = set()
    for root in roots:
        if not root.is_dir():
            remedy = "Name a folder that holds UD_* and SUD_* folders; `harness fetch` gets them."
            raise InputError("there is no such folder", remedy, path=root)
        for folder, children, _ in os.walk(root.resolve(), followlinks=True):
            if (real := Path(folder).resolve()) in seen:
                children.clear()
                continue
            seen.add(real)
            children[:] = sorted(child for child in children if not child.startswith("."))
            yield Path(folder)


def _split_files(folder: Path) -> dict[str, list[tuple[str, Path]]]:
    """Each split's files, in order of their part's name, which is empty for a whole split."""
    found = defaultdict(list)
    for path in folder.iterdir():
        if match := _SPLIT_FILE.fullmatch(path.name):
            found[match[1].lower()].append((match[2].lower().replace("_", "-"), path))
    return {split: sorted(parts) for split, parts in found.items()}


def _treebank(name: str, folders: Mapping[str, Sequence[Path]]) -> Treebank:
    files, ambiguity = {}, None
    for scheme, places in folders.items():
        if len(places) > 1:
            ambiguity = f"{name} is in both {places[0]} and {places[1]}"
        splits = _split_files(places[0])
        files[scheme] = {split: [path for _, path in parts] for split, parts in splits.items()}
        for split, parts in splits.items():
            # A whole split beside its parts, or beside a copy, would count the same sentences twice.
            names = [part for part, _ in parts]
            if len(parts) > 1 and ("" in names or len(set(names)) < len(names)):
                ambiguity = f"{parts[0][1]} and {parts[1][1].name} both claim to be the {split} split"
    return Treebank(name, files, ambiguity)
