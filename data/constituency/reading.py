"""Reading constituency and dependency trees from files or folders, collecting errors for malformed trees.

A preset holds one constituency treebank's conventions: its file format, escapes and empty elements. A wrapper
is a node, such as ROOT, that some treebanks put around each tree.
"""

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
from ..trees import tree_error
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
    """The valid trees read from some files, and an error for each malformed tree."""

    trees: list[Tree]
    malformed: list[InputError]
    files: list[Path]


def read_constituency(
    path: Path | str, preset: str = "penn", encoding: str | None = None
) -> Reading[PhraseTree]:
    """Read the constituency trees in a file, or in all files below a folder.

    The result has the valid trees in `trees`, and an error for each other tree in `malformed`.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "dogs.mrg").write_text("(S (NP (NNS Dogs)) (VP (VBP bark)))")
    ...     read_constituency(folder).trees[0].words
    ('Dogs', 'bark')

    Args:
        path: A file or folder.
        preset: The name of a treebank's conventions for labels and empty elements.
        encoding: The files' encoding, such as `latin-1`. The default is UTF-8, or what an XML file declares.
    """
    rules = find_preset(preset)
    files = _constituency_files(as_path(path), rules)
    if not files:
        raise InputError("there are no files of trees here", "Check the path and --preset.", path=path)
    return _gather((tree for file in files for tree in _phrase_trees(file, rules, encoding)), files, path)


def read_dependency(path: Path | str) -> Reading[Sentence]:
    """Read the dependency trees in a CoNLL-U file, or in all CoNLL-U files below a folder.

    The result has the valid trees in `trees`, and an error for each other sentence in `malformed`. If there
    is no valid tree at all, an error is raised.
    """
    files = _conllu_files(Path(path))
    if not files:
        raise InputError("there are no .conllu files here", "Name a CoNLL-U file or its folder.", path=path)
    return _gather((tree for file in files for tree in _dependency_trees(file)), files, path)


def holds_conllu(path: Path) -> bool:
    """Return whether the path is a CoNLL-U file, or a folder with such files and no constituency trees."""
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
    """List the files below a folder, except hidden files and UD's working copies in `not-to-release`."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(part[0] == "." or part == "not-to-release" for part in file.relative_to(folder).parts)
    )


def _gather(parsed: Iterable[Tree | InputError], files: list[Path], path: Path | str) -> Reading[Tree]:
    """Separate the trees from the errors, and raise an error if there is no valid tree at all."""
    reading = Reading[Tree]([], [], files)
    for item in parsed:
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
    """Yield each sentence of a CoNLL-U file, or an error in place of one that is not a valid tree.

    Each sentence is parsed separately, under the latest `# global.columns` header, so that an error does not
    affect the others.
    """
    header: list[str] = []
    for filled, group in groupby(enumerate(read_lines(path)), lambda item: bool(item[1].strip())):
        numbers, lines = zip(*group, strict=True)
        if filled and not all(line.startswith("#") for line in lines):
            offset = numbers[0] - len(header)
            try:
                (sentence,) = parse_conllu([*header, *lines], path)
            except InputError as error:
                line = offset + (error.line or 1)
                yield InputError(error.cause, error.remedy, path=path, line=line, sentence=error.sentence)
            else:
                sentence = replace(sentence, line=offset + sentence.line)
                yield tree_error(sentence) or sentence
        for line in lines:
            if "global.columns" in line and (names := declared_columns(line)):
                header = [] if names == COLUMNS else [line]


def _phrase_trees(path: Path, preset: Preset, encoding: str | None) -> Iterator[PhraseTree | InputError]:
    lines = _lines(path, encoding or (_declared_encoding(path) if preset.xml else "utf-8"))
    if preset.xml:
        parsed = list(parse_xml("".join(lines), preset.xml, path))
    else:
        parsed = parse_brackets(escape_bare(map(preset.line, lines)), path, preset.header)
    count = 0
    for count, tree in enumerate(parsed, 1):
        if isinstance(tree, InputError):
            yield tree
        else:
            file_id = preset.file_id.format(path.name) if preset.file_id and count == 1 else None
            yield _interpret(tree, preset, file_id)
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
    """Decode a raw tree's leaves, and remove its wrapper, its ID and CODE nodes, and nodes without leaves.

    `sent_id` is the id to use if the tree has none.

    An error is returned instead if the tree has no words.
    """
    sent_id = tree.sent_id or sent_id
    labels, parents = tree.labels, tree.parents
    metadata_nodes: set[int] = set()
    if any(map(_NOT_SYNTAX.match, set(labels))):
        for node, label in enumerate(labels):
            if parents[node] in metadata_nodes or _NOT_SYNTAX.match(label):
                metadata_nodes.add(node)
    empty = set(tree.traces)
    forms: list[str] = []
    hosts: list[int] = []
    traces: list[int] = []
    for leaf, (text, host) in enumerate(zip(tree.forms, tree.hosts, strict=True)):
        if host in metadata_nodes:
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
    new_index = {old: new for new, old in enumerate(kept)}
    return PhraseTree(
        labels=tuple([labels[node] for node in kept]),
        parents=tuple([new_index.get(parents[node], NO_PARENT) for node in kept]),
        forms=tuple(forms),
        hosts=tuple([new_index[host] for host in hosts]),
        traces=tuple(traces),
        sent_id=sent_id,
        path=tree.path,
        line=tree.line,
    )


def _kept_nodes(tree: PhraseTree, hosts: list[int]) -> list[int]:
    """Return the nodes that dominate a leaf, without wrappers such as ROOT that have a single child.

    `hosts` gives the part-of-speech node of each leaf that is kept.
    """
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
