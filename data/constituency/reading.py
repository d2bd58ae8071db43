"""Reading both sides of an alignment from files or folders. A malformed tree is kept as its fault."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from sys import intern
from typing import Generic, TypeVar

from ..conllu import SUFFIXES, conllu_files, parse_conllu
from ..errors import InputError
from ..layout import COLUMNS, declared_columns
from ..sentence import Sentence
from ..text import as_path, read_lines
from ..trees import tree_fault
from .brackets import WRAPPERS, parse_brackets
from .parentheses import escape_bare
from .presets import Preset, find_preset
from .tree import NO_PARENT, PhraseTree
from .xml import parse_xml

Tree = TypeVar("Tree", PhraseTree, Sentence)

_NOT_SYNTAX = re.compile(r"(?:ID|CODE)(?:-|$)")
_NOT_TREES = re.compile(r"(?i)readme|licen[cs]e|copying|copyright|\.(md|pdf|dtd|zip|gz)$|~$|thumbs\.db")
_TREE_START = re.compile(rb"(?m)^\W*\([^()\s]*\s*\(|<sentence[\s>]|<alpino_ds")
_DECLARATION = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")


@dataclass(frozen=True)
class Reading(Generic[Tree]):
    trees: list[Tree]
    malformed: list[InputError]
    files: list[Path]


def read_constituency(
    path: Path | str, preset: str = "penn", encoding: str | None = None
) -> Reading[PhraseTree]:
    """The trees in a file, or in the files below a folder.

    The encoding is UTF-8 unless it is given here or an XML file declares another.

    Args:
        path: A file or folder.
        preset: The name of a treebank's conventions for labels and empty elements.
        encoding: Such as `latin-1`.
    """
    rules = find_preset(preset)
    files = _constituency_files(as_path(path), rules)
    if not files:
        raise InputError("there are no files of trees here", "Check the path and --preset.", path=path)
    return _gather((tree for file in files for tree in _phrase_trees(file, rules, encoding)), files, path)


def read_dependency(path: Path | str) -> Reading[Sentence]:
    """The trees in a CoNLL-U file, or in such files below a folder."""
    files = _conllu_files(Path(path))
    if not files:
        raise InputError("there are no .conllu files here", "Name a CoNLL-U file or its folder.", path=path)
    return _gather((tree for file in files for tree in _dependency_trees(file)), files, path)


def holds_conllu(path: Path) -> bool:
    """Whether this is a CoNLL-U file, or a folder in which nothing else looks like trees."""
    if not path.is_dir():
        return path.suffix.lower() in SUFFIXES
    return bool(_conllu_files(path)) and not any(map(_looks_like_trees, _below(path)))


def _may_hold_trees(path: Path) -> bool:
    return path.suffix.lower() not in SUFFIXES and not _NOT_TREES.search(path.name)


def _looks_like_trees(path: Path) -> bool:
    with path.open("rb") as file:
        return _may_hold_trees(path) and bool(_TREE_START.search(file.read(4096)))


def _constituency_files(path: Path, preset: Preset) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in _below(path) if _may_hold_trees(file)]
    return [file for file in files if file.suffix.lower() == ".xml"] if preset.xml else files


def _conllu_files(path: Path) -> list[Path]:
    return conllu_files(_below(path)) if path.is_dir() else [path]


def _below(folder: Path) -> list[Path]:
    """UD's repositories keep working copies of their sentences under not-to-release."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(part[0] == "." or part == "not-to-release" for part in file.relative_to(folder).parts)
    )


def _gather(found: Iterable[Tree | InputError], files: list[Path], path: Path | str) -> Reading[Tree]:
    reading = Reading[Tree]([], [], files)
    for item in found:
        if isinstance(item, InputError):
            reading.malformed.append(item)
        else:
            reading.trees.append(item)
    if reading.trees:
        return reading
    if reading.malformed:
        raise reading.malformed[0]
    raise InputError("there are no trees in it", "Check the path and --preset.", path=path)


def _dependency_trees(path: Path) -> Iterator[Sentence | InputError]:
    """Each sentence is parsed by itself, under the header that is in force."""
    header: list[str] = []
    for filled, group in groupby(enumerate(read_lines(path)), lambda item: bool(item[1].strip())):
        numbers, lines = zip(*group, strict=True)
        if filled and not all(line.startswith("#") for line in lines):
            offset = numbers[0] - len(header)
            try:
                (sentence,) = parse_conllu([*header, *lines], path)
            except InputError as fault:
                line = offset + (fault.line or 1)
                yield InputError(fault.cause, fault.remedy, path=path, line=line, sentence=fault.sentence)
            else:
                sentence = replace(sentence, line=offset + sentence.line)
                yield tree_fault(sentence) or sentence
        for line in lines:
            if "global.columns" in line and (names := declared_columns(line)):
                header = [] if names == COLUMNS else [line]


def _phrase_trees(path: Path, preset: Preset, encoding: str | None) -> Iterator[PhraseTree | InputError]:
    lines = _lines(path, encoding or (_declared_encoding(path) if preset.xml else "utf-8"))
    if preset.xml:
        found = list(parse_xml("".join(lines), preset.xml, path))
    else:
        found = parse_brackets(escape_bare(map(preset.line, lines)), path, preset.header)
    count = 0
    for count, tree in enumerate(found, 1):
        if isinstance(tree, InputError):
            yield tree
        else:
            named = preset.file_id.format(path.name) if preset.file_id and count == 1 else None
            yield _interpret(tree, preset, named)
    if not count:
        yield InputError("there are no trees in it", "Check the file and --preset.", path=path)


def _declared_encoding(path: Path) -> str:
    if path.is_file():
        with path.open("rb") as file:
            if match := _DECLARATION.match(file.read(200)):
                return match[1].decode()
    return "utf-8"


def _lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        name = codecs.lookup(encoding).name
        yield from read_lines(path, "utf-8-sig" if name == "utf-8" else name)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}", "Try --encoding latin-1.", path=path) from None
    except InputError as error:
        if isinstance(error.__context__, UnicodeError):
            error.remedy = "Name its encoding, as in --encoding latin-1."
        raise


def _interpret(tree: PhraseTree, preset: Preset, sent_id: str | None) -> PhraseTree | InputError:
    """Decode the leaves, and remove the wrapper, ID and CODE nodes, and nodes with nothing below them."""
    sent_id = tree.sent_id or sent_id
    labels, parents = tree.labels, tree.parents
    aside: set[int] = set()
    if any(map(_NOT_SYNTAX.match, set(labels))):
        for node, label in enumerate(labels):
            if parents[node] in aside or _NOT_SYNTAX.match(label):
                aside.add(node)
    empty = set(tree.traces)
    forms: list[str] = []
    hosts: list[int] = []
    traces: list[int] = []
    for leaf, (text, host) in enumerate(zip(tree.forms, tree.hosts, strict=True)):
        if host in aside:
            sent_id = text if labels[host] == "ID" else sent_id
            continue
        words = [] if leaf in empty else preset.leaf(labels[host], text)
        if not words:
            traces.append(len(forms))
        for form in words or [text]:
            forms.append(intern(form))
            hosts.append(host)
    if len(forms) == len(traces):
        return replace(tree, sent_id=sent_id).error("the tree has no words", "Remove it, or check --preset.")
    kept = _kept_nodes(tree, hosts)
    number = {old: new for new, old in enumerate(kept)}
    return PhraseTree(
        labels=tuple([labels[node] for node in kept]),
        parents=tuple([number.get(parents[node], NO_PARENT) for node in kept]),
        forms=tuple(forms),
        hosts=tuple([number[host] for host in hosts]),
        traces=tuple(traces),
        sent_id=sent_id,
        path=tree.path,
        line=tree.line,
    )


def _kept_nodes(tree: PhraseTree, hosts: list[int]) -> list[int]:
    """The nodes above some leaf, less the wrappers. One with several children has to stay as the root."""
    children = [0] * len(tree.labels)
    above = {NO_PARENT}
    for node in hosts:
        while node not in above:
            above.add(node)
            if node:
                children[tree.parents[node]] += 1
            node = tree.parents[node]
    kept = sorted(above)[1:]
    root = next(i for i, node in enumerate(kept) if tree.labels[node] not in WRAPPERS or children[node] != 1)
    return kept[root:]
