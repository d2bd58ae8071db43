"""Finding treebanks: folders such as UD_English-GUM and SUD_English-GUM anywhere below a given one.

A scheme is an annotation scheme, such as UD or SUD. Each folder holds one treebank in one scheme, and a split
is train, dev or test.
"""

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
"""A treebank's sentences in one scheme, by split."""
Versions = Mapping[str, Splits]
"""A treebank's sentences by scheme, then by split. The first scheme supplies the parsers' input columns."""


@dataclass(frozen=True)
class Treebank:
    """The files of one treebank, in each annotation scheme that it is available in."""

    name: str
    files: Mapping[str, Mapping[str, Sequence[Path]]]
    """The paths of the CoNLL-U files by scheme, then by split."""
    ambiguity: str | None = None
    """A description of the conflict if several folders or files could be the same data, and else None."""

    @property
    def code(self) -> str | None:
        """The prefix of the treebank's file names, such as `en_gum`, or None if they have none."""
        listed = (paths for splits in self.files.values() for paths in splits.values())
        names = (path.name for paths in listed if not isinstance(paths, Texts) for path in paths)
        matches = (re.match(r"(.*?)(-|\.s?ud\.)", name) for name in names)
        return next((match[1] for match in matches if match), None)

    def missing(self, schemes: Iterable[str] = SCHEMES, splits: Iterable[str] = SPLITS) -> list[str]:
        """List the schemes and splits that have no files, as `sud` for a scheme or `ud dev` for a split."""
        absent = []
        for scheme in _names(schemes):
            if scheme in self.files:
                absent += [
                    f"{scheme} {split}" for split in _names(splits) if not self.files[scheme].get(split)
                ]
            else:
                absent.append(scheme)
        return absent

    def stream(self, scheme: str, split: str) -> Iterator[Sentence]:
        """Yield the sentences of one split in one scheme."""
        if isinstance(paths := self._splits(scheme).get(split, ()), Texts):
            yield from paths.read()[split]
        else:
            for path in paths:
                yield from stream_conllu(path)

    def read(self, schemes: Iterable[str] = SCHEMES) -> Versions:
        """Read all sentences of these schemes, and return them by scheme and split."""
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


def _read(paths: Sequence[Path], other_scheme: Sequence[Sentence]) -> list[Sentence]:
    """Read the files, saving memory by sharing equal columns with the same sentences in another scheme."""
    sentences = (sentence for path in paths for sentence in stream_conllu(path, compact=not other_scheme))
    return [sentence.sharing(other) for other, sentence in zip(other_scheme, sentences, strict=False)] + [
        *sentences
    ]


def _names(names: Iterable[str]) -> Iterable[str]:
    """Wrap a single name in a list, so that it is not iterated letter by letter."""
    return [names] if isinstance(names, str) else names


def find_treebanks(
    *roots: Path | str, schemes: Iterable[str] = SCHEMES, warn: Callable[[str], None] = lambda _: None
) -> list[Treebank]:
    """Find every treebank below the given folders, complete or not, and return them sorted by name.

    The files of a scheme `xy` are looked for in folders named `XY_<treebank>`.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as root:
    ...     Path(root, "UD_English-GUM").mkdir()
    ...     Path(root, "UD_English-GUM", "en_gum-ud-test.conllu").touch()
    ...     (treebank,) = find_treebanks(root)
    >>> treebank.name, treebank.missing()
    ('English-GUM', ['ud train', 'ud dev', 'sud'])

    Args:
        roots: Folders to search, at any depth.
        schemes: The schemes to look for besides UD and SUD.
        warn: Called with a message for each treebank folder that has no CoNLL-U file.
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
    used = [folder for by_scheme in folders.values() for paths in by_scheme.values() for folder in paths]
    for folder in empty:
        if not any(folder in other.parents for other in used):
            warn(f"{folder.name} is skipped: there is no CoNLL-U file in it")
    return [
        _treebank(name, {scheme: by_scheme[scheme] for scheme in prefixes.values() if scheme in by_scheme})
        for name, by_scheme in sorted(folders.items())
    ]


def treebank_key(name: str) -> str:
    """Normalise a treebank's name for comparison: `UD_English-GUM` becomes `english-gum`."""
    return re.sub("^s?ud_", "", name.strip().casefold())


def choose_treebank(name: str, treebanks: Sequence[Treebank]) -> Treebank:
    """Return the treebank with this name or code (`en_gum`), ignoring case and any `UD_` or `SUD_` prefix.

    An error is raised if no treebank matches, or if several do.
    """
    wanted = treebank_key(name)
    by_name = [treebank for treebank in treebanks if treebank_key(treebank.name) == wanted]
    matches = by_name or [treebank for treebank in treebanks if (treebank.code or "").casefold() == wanted]
    if len(matches) > 1:
        raise InputError(
            f"{name!r} fits {' and '.join(treebank.name for treebank in matches)}", "Give the full name."
        )
    if not matches:
        raise unknown(
            "treebank",
            name,
            [known for treebank in treebanks for known in (treebank.name, treebank.code) if known],
        )
    return matches[0]


def _walk(roots: Iterable[Path]) -> Iterator[Path]:
    """Yield every folder below the roots once, following symbolic links and skipping hidden folders."""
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
    """Build a treebank from each scheme's candidate folders, noting any ambiguity.

    A scheme with one file per document takes its splits from the first scheme that has split files.

    The ambiguity is a description of several folders or files that could be the same data.
    """
    files: dict[str, Mapping[str, Sequence[Path]]] = {}
    ambiguity, unsplit = None, {}
    for scheme, candidates in folders.items():
        usable = [
            folder for folder in candidates if split_files(folder) and not holds_texts(folder)
        ] or candidates
        if len(usable) > 1:
            ambiguity = f"{name} is in both {usable[0]} and {usable[1]}"
        splits = split_files(usable[0])
        files[scheme] = {split: [file.path for file in splits[split]] for split in SPLITS if split in splits}
        if holds_texts(usable[0]):
            unsplit[scheme] = conllu_files(usable[0].iterdir())
            continue
        for split, parts in splits.items():
            # A whole split beside its parts, or beside a copy, would count the same sentences twice.
            names = [file.part for file in parts]
            if len(parts) > 1 and ("" in names or len(set(names)) < len(names)):
                ambiguity = f"{parts[0].path} and {parts[1].path.name} both claim to be the {split} split"
    reference = next((splits for scheme, splits in files.items() if scheme not in unsplit), None)
    for scheme, texts in unsplit.items():
        if reference:
            files[scheme] = dict.fromkeys(reference, Texts(texts, reference))
        elif any(len(paths) > 1 for paths in files[scheme].values()):
            ambiguity = f"several files in {texts[0].parent} claim to be one split"
    return Treebank(name, files, ambiguity)
