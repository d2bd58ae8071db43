"""Reading the CoNLL-U that the harness wrote, and storing a scheme as only its arcs."""

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from sys import intern
from typing import NamedTuple, Self

from ...data.conllu import parse_conllu
from ...data.layout import COLUMNS
from ...data.sentence import BLANK, Sentence, blank_column
from .files import DamagedFile
from .record import StoredFile

_WIDTH = len(COLUMNS)

Known = dict[str, Sentence]
"""Sentences that were read before, by their text. A treebank's folds hold the same ones."""


def read_stored(path: Path, known: Known | None = None) -> Iterator[Sentence]:
    """Its checksum has been verified, so no line needs checking, and that is most of a reader's work."""
    line = 1
    for block in path.read_bytes().decode().split("\n\n")[:-1]:
        if not (known and (sentence := known.get(block))):
            sentence = _sentence(block, path, line)
            if known is not None:
                known[block] = sentence
        line += len(sentence) + len(sentence.extras) + 1
        yield sentence


def read_stored_arcs(path: Path) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    """Yield only the heads and labels of each sentence of a stored parse, which has nothing but words."""
    for block in path.read_bytes().decode().split("\n\n")[:-1]:
        while block[0] == "#":
            block = block.partition("\n")[2]
        cells = block.replace("\n", "\t").split("\t")
        yield tuple(map(int, cells[6::_WIDTH])), cells[7::_WIDTH]


def _sentence(block: str, path: Path, line: int) -> Sentence:
    comments, words = [], block
    while words[0] == "#":
        comment, _, words = words.partition("\n")
        comments.append((0, comment))
    cells = words.replace("\n", "\t").split("\t")
    size, heads = len(cells) // _WIDTH, cells[6::_WIDTH]
    if cells[-_WIDTH] != str(size) or not "".join(heads).isdigit():
        return next(parse_conllu(block.split("\n"), path))
    blank = blank_column(size)
    forms, lemmas, upos, xpos, feats, deprels, deps, misc = [
        blank if column.count(BLANK) == size else tuple(map(intern, column))
        for column in [cells[place::_WIDTH] for place in (1, 2, 3, 4, 5, 7, 8, 9)]
    ]
    arcs = tuple(map(int, heads)), deprels
    return Sentence(forms, lemmas, upos, xpos, feats, *arcs, deps, misc, tuple(comments), path, line)


class ArcsOnly(NamedTuple):
    """What stands for a file that differs from another only in HEAD and DEPREL."""

    sha256: str
    """Of the file that it stands for."""
    words: StoredFile
    heads: list[Sequence[int]]
    deprels: list[Sequence[str]]

    def packed(self) -> bytes:
        content = json.dumps(self._replace(words=dict(self.words)), separators=(",", ":"))
        return gzip.compress(content.encode(), compresslevel=3, mtime=0)

    @classmethod
    def read(cls, path: Path, sha256: str) -> Self:
        with suppress(OSError, EOFError, ValueError, TypeError, RecursionError, zlib.error):
            own, words, heads, deprels = json.loads(gzip.decompress(path.read_bytes()))
            if own == sha256:
                return cls(own, StoredFile(**words), heads, deprels)
        raise DamagedFile("the stored file is damaged", path=path)
