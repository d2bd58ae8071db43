"""Parsing Penn-style bracketed trees, without interpreting their labels or leaves.

A file is cut into trees by its layout before any bracket is matched, so that a tree with unbalanced brackets
does not swallow its neighbours.

A piece is a candidate tree: the lines from one that starts at the left margin up to the next such line. A
block is a run of pieces that no tree can extend beyond. A wrapper is a node, such as `(ROOT ...)`, that some
treebanks put around each tree.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from sys import intern

from ..errors import InputError
from .tree import MAX_DEPTH, NO_PARENT, TOO_DEEP, PhraseTree

WRAPPERS = ("", "ROOT", "TOP", "VROOT", "S1")
"""Labels of the node that some treebanks put around each tree."""
COMMENT = re.compile(r"(?:#|%%|;;|\*x\*|\*\*\*|//|</?[A-Za-z][^()]*>\s*$)")

_WRAPPER = re.compile(rf"\(\s*(?:{'|'.join(WRAPPERS)})\s*(?:\(|$)")
_WRAPPER_IN_LINE = re.compile(rf"(?<=\))\s*(?={_WRAPPER.pattern})")
_ONLY_OPENS = re.compile(r"(?:\([^\s()]*\s*)+")
_NODE = re.compile(r"\(\s*([^\s()]*)([^()]*)([^(]*)")
_BALANCE = "Balance its brackets; a bracket in a word is written -LRB- or -RRB-."


@dataclass
class _Piece:
    """A candidate tree: the lines from one that starts at the left margin up to the next such line."""

    line: int
    lines: list[str]
    sent_id: str | None

    @property
    def unclosed(self) -> int:
        """The number of opening brackets minus the number of closing brackets."""
        return sum(line.count("(") - line.count(")") for line in self.lines)


def parse_brackets(
    lines: Iterable[str], path: Path | None = None, header: re.Pattern[str] | None = None
) -> Iterator[PhraseTree | InputError]:
    """Yield each bracketed tree, or an `InputError` in place of a malformed tree.

    `header` matches a comment line whose first group is the id of the next tree.
    """
    for block in _blocks(lines, header):
        for piece in [_joined(block)] if _is_flush_left(block) else block:
            yield from _parse(piece, path)


def _blocks(lines: Iterable[str], header: re.Pattern[str] | None) -> Iterator[list[_Piece]]:
    """Group the lines into pieces, and yield the pieces in blocks that no tree can extend beyond.

    A block ends where a new tree certainly begins: after a blank line or a comment, or at a wrapper node such
    as `(ROOT`.
    """
    block: list[_Piece] = []
    margin, after_blank, sent_id = 0, False, None
    for number, line in enumerate(lines, 1):
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        # A word such as # can begin a line when the file has been wrapped, but then a bracket follows it.
        if not text or (not indent and COMMENT.match(text) and not re.match(r"\S+\)(\s*[()]|$)", text)):
            if header and (match := header.match(text)):
                sent_id = match[1]
            after_blank = True
            if block:
                block[-1].lines.append("")
            continue
        for position, part in enumerate(_WRAPPER_IN_LINE.split(text)):
            closes = part[0] == ")" and not (after_blank and block and block[-1].unclosed == 0)
            outdented = indent <= margin and not closes
            if (
                not block
                or position
                or sent_id
                or (outdented and (after_blank or _is_next_wrapper(part, block)))
            ):
                if block:
                    yield block
                block, margin = [_Piece(number, [part], sent_id)], indent
            elif outdented and part[0] == "(":
                block.append(_Piece(number, [part], None))
            else:
                block[-1].lines.append(part)
            after_blank, sent_id = False, None
    if block:
        yield block


def _is_next_wrapper(text: str, block: list[_Piece]) -> bool:
    """Return whether `text` opens the wrapper node of a new tree."""
    # Wrappers may be doubled, as in `( (ROOT`, each on its own line.
    return bool(_WRAPPER.match(text)) and block[-1].lines[-1].split("(")[-1].strip() not in WRAPPERS


def _is_flush_left(block: list[_Piece]) -> bool:
    """Return whether the block's trees seem to span several pieces, as in a file with no indentation.

    If so, the pieces must be joined before they are parsed.
    """
    if len(block) == 1:
        return False
    if _ONLY_OPENS.fullmatch(" ".join(block[0].lines)):
        return True
    depths = list(accumulate(piece.unclosed for piece in block))
    whole = sum(before == after == 0 for before, after in pairwise([0, *depths]))
    if _WRAPPER.match(block[0].lines[0]) and not whole:
        return True
    return min(depths) == depths[-1] == 0 and 2 * whole <= depths.count(0)


def _joined(block: list[_Piece]) -> _Piece:
    return _Piece(block[0].line, [line for piece in block for line in piece.lines], block[0].sent_id)


def _parse(piece: _Piece, path: Path | None) -> list[PhraseTree] | list[InputError]:
    """Return the trees in a piece, or a single error if any part of the piece is malformed.

    Earlier trees in the piece are discarded too, since what precedes a stray bracket is only a fragment.
    """
    text = "\n".join(piece.lines)
    trees: list[PhraseTree] = []
    labels: list[str] = []
    parents: list[int] = []
    forms: list[str] = []
    hosts: list[int] = []
    unclosed = [NO_PARENT]
    line, counted = piece.line, 0

    def failure(cause: str, remedy: str) -> list[InputError]:
        return [InputError(cause, remedy, path=path, line=piece.line, sentence=piece.sent_id)]

    def stray(words: str) -> list[InputError]:
        cause = f"{words.replace(')', ' ').split()[0][:40]!r} stands outside any leaf"
        return failure(cause, "Write each word as (TAG word), and check --preset.")

    if text[0] not in "()":
        return stray(text)
    if text[0] == ")":
        return failure("a closing bracket has no opening one", _BALANCE)
    for match in _NODE.finditer(text):
        label, form, tail = match.groups()
        if not labels:
            line += text.count("\n", counted, match.start())
            counted = match.start()
        parents.append(unclosed[-1])
        unclosed.append(len(labels))
        labels.append(intern(label))
        if len(unclosed) > MAX_DEPTH + 1:
            return failure(*TOO_DEEP)
        if form := form.strip():
            if not tail:
                return stray(form) if match.end() < len(text) else failure("the tree is cut short", _BALANCE)
            forms.append(form)
            hosts.append(unclosed[-1])
        if not tail:
            continue
        if tail.replace(")", "").strip():
            return stray(tail)
        if (closed := tail.count(")")) >= len(unclosed):
            return failure("a closing bracket has no opening one", _BALANCE)
        del unclosed[-closed:]
        if len(unclosed) == 1:
            sent_id = None if trees else piece.sent_id
            trees.append(
                PhraseTree(tuple(labels), tuple(parents), tuple(forms), tuple(hosts), (), sent_id, path, line)
            )
            labels, parents, forms, hosts = [], [], [], []
    return failure("an opening bracket is never closed", _BALANCE) if labels else trees
