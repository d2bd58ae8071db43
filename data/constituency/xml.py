"""Parsing constituency trees in the XML formats of AnCora and Alpino.

Each tree is parsed separately, without the file's prologue. So a malformed tree does not affect the others,
and no entity is ever declared, expanded or fetched.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from sys import intern
from typing import NamedTuple
from xml.parsers import expat

from ..errors import InputError
from .tree import MAX_DEPTH, NO_PARENT, TOO_DEEP, PhraseTree

TRACE = "*"


class Node(NamedTuple):
    """A tree node as read from one XML element. `empty` marks an empty element, such as a trace."""

    label: str
    form: str | None = None
    """The word for a leaf, `*` (`TRACE`) for an empty element, or None for a phrase."""
    position: int = 0
    """The leaf's position in the sentence. Leaves with equal positions keep their order in the file."""
    empty: bool = False


class Dialect(NamedTuple):
    """How one treebank's XML encodes trees."""

    tree: str
    """The name of the element that holds one tree."""
    node: Callable[[str, Mapping[str, str]], Node | None]
    """A function from an element's name and attributes to its node, or to None if it is not a node."""


def _ancora(element: str, attributes: Mapping[str, str]) -> Node:
    if attributes.get("elliptic") == "yes" or attributes.get("missing") == "yes":
        return Node(element, TRACE, empty=True)
    return Node(element, attributes.get("wd"))


def _alpino(element: str, attributes: Mapping[str, str]) -> Node | None:
    if element != "node":
        return None
    if "cat" in attributes:
        return Node(attributes["cat"])
    begin = attributes.get("begin", "")
    if "word" not in attributes:
        return Node("-NONE-", TRACE, int(begin) if begin.isdecimal() else 0, empty=True)
    if not begin.isdecimal():
        raise InputError(f"the word {attributes['word']!r} has no position", "Give it a number in `begin`.")
    return Node(attributes.get("pt") or attributes.get("pos") or "X", attributes["word"], int(begin))


ANCORA = Dialect("sentence", _ancora)
ALPINO = Dialect("alpino_ds", _alpino)


def parse_xml(text: str, dialect: Dialect, path: Path | None = None) -> Iterator[PhraseTree | InputError]:
    """Yield each tree in the XML text, or an `InputError` in place of a malformed tree."""
    tags = re.compile(rf"<!--.*?(?:-->|\Z)|<(?:{dialect.tree}[\s>/]|(/){dialect.tree}\s*>)", re.DOTALL)
    start: int | None = None
    line, counted = 1, 0
    for tag in tags.finditer(text):
        if tag[0].startswith("<!--"):
            continue
        closing = bool(tag[1])
        if start is not None:
            yield _parse(text[start : tag.end() if closing else tag.start()], dialect, path, line)
        line += text.count("\n", counted, tag.start())
        counted = tag.start()
        if closing and start is None:
            yield InputError(f"{tag[0]} has no start tag", "Correct the XML.", path=path, line=line)
        start = None if closing else tag.start()
    if start is not None:
        yield _parse(text[start:], dialect, path, line)


def _parse(text: str, dialect: Dialect, path: Path | None, line: int) -> PhraseTree | InputError:
    """Parse the XML of one tree, which starts at `line` of its file, and return the tree or an error."""
    nodes: list[Node] = []
    parents: list[int] = []
    unclosed = [NO_PARENT]
    ids: list[str] = []

    def enter(element: str, attributes: dict[str, str]) -> None:
        if len(unclosed) > MAX_DEPTH:
            raise InputError(*TOO_DEEP)
        if element == "sentence" and (sent_id := attributes.get("sentid") or attributes.get("id")):
            ids.append(sent_id)
        if node := dialect.node(element, attributes):
            parents.append(unclosed[-1])
            nodes.append(node)
        unclosed.append(len(nodes) - 1 if node else unclosed[-1])

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _: unclosed.pop()
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"the XML is malformed ({expat.ErrorString(error.code)})"
        undefined = expat.ErrorString(error.code) == expat.errors.XML_ERROR_UNDEFINED_ENTITY
        remedy = "Entities are never expanded: write the text itself." if undefined else "Correct the XML."
        return InputError(cause, remedy, path=path, line=line + error.lineno - 1)
    except InputError as error:
        return InputError(error.cause, error.remedy, path=path, line=line + parser.CurrentLineNumber - 1)
    if (roots := parents.count(NO_PARENT)) != 1:
        return InputError(f"the tree has {roots} top nodes", "Give it one.", path=path, line=line)
    phrases = set(parents)
    hosts = [index for index, node in enumerate(nodes) if node.form and index not in phrases]
    hosts.sort(key=lambda index: nodes[index].position)
    return PhraseTree(
        labels=tuple(intern(node.label) for node in nodes),
        parents=tuple(parents),
        forms=tuple(nodes[host].form or "" for host in hosts),
        hosts=tuple(hosts),
        traces=tuple(leaf for leaf, host in enumerate(hosts) if nodes[host].empty),
        sent_id=ids[0] if ids else None,
        path=path,
        line=line,
    )
