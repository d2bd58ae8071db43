"""Finding treebanks: folders such as UD_English-GUM and SUD_English-GUM anywhere below a given one."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .conllu import conllu_files, stream_conllu
from .errors import BadKey, InputError, unknown
from .sentence import Sentence
from .split_files import Texts, holds_texts, split_files
from .text import as_path

SCHEMES = ("ud", "sud")
SPLITS = ("train", "dev", "test")

Splits = Mapping[str, Sequence[Sentence]]
Versions = Mapping[str, Splits]
"""One text by scheme, then by split. The first scheme supplies the parsers' input columns."""


@dataclass(frozen=True)
class Treebank:
    """The files of one text, in each scheme that has them."""

    name: str
    files: Mapping[str, Mapping[str, Sequence[Path]]]
    """By scheme, then by split."""
    ambiguity: str | None = None
    """Why it is unclear which files are meant, if it is."""

    @property
    def code(self) -> str | None:
        """Such as en_gum, from the names of the files."""
        listed = (paths for splits in self.files.values() for paths in splits.values())
        names = (path.name for paths in listed if not isinstance(paths, Texts) for path in paths)
        return next((match[1] for name in names if (match := re.match(r"(.*?)(-|\.s?ud\.)", name))), None)

    def missing(self, schemes: Iterable[str] = SCHEMES, splits: Iterable[str] = SPLITS) -> list[str]:
        """What it lacks, as `sud` for a whole scheme or `ud dev` for one split."""
        gaps = []
        for scheme in _names(schemes):
            if scheme in self.files:
                gaps += [f"{scheme} {split}" for split in _names(splits) if not self.files[scheme].get(split)]
            else:
                gaps.append(scheme)
        return gaps

    def stream(self, scheme: str, split: str) -> Iterator[Sentence]:
        if isinstance(paths := self._splits(scheme).get(split, ()), Texts):
            yield from paths.read()[split]
        else:
            for path in paths:
                yield from stream_conllu(path)

    def read(self, schemes: Iterable[str] = SCHEMES) -> Versions:
        versions: dict[str, Splits] = {}
        for scheme in _names(schemes):
            files = self._splits(scheme)
            if isinstance(texts := next(iter(files.values()), None), Texts):
                versions[scheme] = texts.read()
            else:
                first = next(iter(versions.values()), {})
                versions[scheme] = {
                    split: _read(files[split], first.get(split, ())) for split in SPLITS if files.get(split)
                }
        return versions

    def _splits(self, scheme: str) -> Mapping[str, Sequence[Path]]:
        if scheme not in self.files:
            raise BadKey(f"{self.name} has no scheme {scheme!r}", f"It has: {', '.join(self.files)}.")
        return self.files[scheme]


def _read(paths: Sequence[Path], twins: Sequence[Sentence]) -> list[Sentence]:
    """Most columns are the same in every scheme, and need be held only once."""
    sentences = (sentence for path in paths for sentence in stream_conllu(path, compact=not twins))
    return [sentence.sharing(twin) for twin, sentence in zip(twins, sentences, strict=False)] + [*sentences]


def _names(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def find_treebanks(
    *roots: Path | str, schemes: Iterable[str] = SCHEMES, warn: Callable[[str], None] = lambda _: None
) -> list[Treebank]:
    """Every treebank below the roots, complete or not, by name. Scheme `xy` is in folders named XY_*.

    Args:
        roots: Folders to search, at any depth.
        schemes: Those to look for besides UD and SUD.
        warn: Called for each such folder that holds no trees.
    """
    prefixes = {scheme.casefold(): scheme for scheme in (*SCHEMES, *_names(schemes))}
    folders: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    empty = []
    for folder in _walk(map(as_path, roots)):
        prefix, _, name = folder.name.partition("_")
        if not name or prefix.casefold() not in prefixes:
            continue
        if conllu_files(folder.iterdir()):
            folders[name][prefixes[prefix.casefold()]].append(folder)
        else:
            empty.append(folder)
    used = [folder for schemes in folders.values() for found in schemes.values() for folder in found]
    for folder in empty:
        if not any(folder in other.parents for other in used):
            warn(f"{folder.name} is skipped: there is no CoNLL-U file in it")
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


def _treebank(name: str, folders: Mapping[str, Sequence[Path]]) -> Treebank:
    """A scheme with a file for each text takes the splits of the first that has them."""
    files: dict[str, Mapping[str, Sequence[Path]]] = {}
    ambiguity, unsplit = None, {}
    for scheme, found in folders.items():
        places = [folder for folder in found if split_files(folder) and not holds_texts(folder)] or found
        if len(places) > 1:
            ambiguity = f"{name} is in both {places[0]} and {places[1]}"
        splits = split_files(places[0])
        files[scheme] = {split: [file.path for file in splits[split]] for split in SPLITS if split in splits}
        if holds_texts(places[0]):
            unsplit[scheme] = conllu_files(places[0].iterdir())
            continue
        for split, parts in splits.items():
            # A whole split beside its parts, or beside a copy, would count the same sentences twice.
            names = [file.part for file in parts]
            if len(parts) > 1 and ("" in names or len(set(names)) < len(names)):
                ambiguity = f"{parts[0].path} and {parts[1].path.name} both claim to be the {split} split"
    twin = next((splits for scheme, splits in files.items() if scheme not in unsplit), None)
    for scheme, texts in unsplit.items():
        if twin:
            files[scheme] = dict.fromkeys(twin, Texts(texts, twin))
        elif any(len(paths) > 1 for paths in files[scheme].values()):
            ambiguity = f"several files in {texts[0].parent} claim to be one split"
    return Treebank(name, files, ambiguity)
