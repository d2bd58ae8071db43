"""Fast reading of the CoNLL-U that the harness wrote, and a compact format that stores only arcs."""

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

SentenceCache = dict[str, Sentence]
"""Sentences that were already parsed, by their CoNLL-U text. It saves time because folds share sentences."""


def read_stored(path: Path, cache: SentenceCache | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U file whose checksum has been verified.

    The lines are not validated, which saves most of a reader's time.
    """
    line = 1
    for block in path.read_bytes().decode().split("\n\n")[:-1]:
        sentence = cache.get(block) if cache else None
        if not sentence:
            sentence = _sentence(block, path, line)
            if cache is not None:
                cache[block] = sentence
        line += len(sentence) + len(sentence.extras) + 1
        yield sentence


def read_stored_arcs(path: Path) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    """Yield each sentence's heads and labels from a stored parse, which has no multiword or empty nodes."""
    for block in path.read_bytes().decode().split("\n\n")[:-1]:
        while block[0] == "#":
            block = block.partition("\n")[2]
        fields = block.replace("\n", "\t").split("\t")
        yield tuple(map(int, fields[6::_WIDTH])), fields[7::_WIDTH]


def _sentence(block: str, path: Path, line: int) -> Sentence:
    """Parse one sentence's CoNLL-U text, using the full reader unless every row is a word with a head."""
    comments, words = [], block
    while words[0] == "#":
        comment, _, words = words.partition("\n")
        comments.append((0, comment))
    fields = words.replace("\n", "\t").split("\t")
    size, heads = len(fields) // _WIDTH, fields[6::_WIDTH]
    if fields[-_WIDTH] != str(size) or not "".join(heads).isdigit():
        return next(parse_conllu(block.split("\n"), path))
    blank = blank_column(size)
    forms, lemmas, upos, xpos, feats, deprels, deps, misc = [
        blank if column.count(BLANK) == size else tuple(map(intern, column))
        for column in [fields[index::_WIDTH] for index in (1, 2, 3, 4, 5, 7, 8, 9)]
    ]
    arcs = tuple(map(int, heads)), deprels
    return Sentence(forms, lemmas, upos, xpos, feats, *arcs, deps, misc, tuple(comments), path, line)


class ArcsOnly(NamedTuple):
    """A CoNLL-U file stored as its HEAD and DEPREL columns, plus a reference to a file with the rest."""

    sha256: str
    """The checksum of the full CoNLL-U file that this represents."""
    words: StoredFile
    heads: list[Sequence[int]]
    deprels: list[Sequence[str]]

    def packed(self) -> bytes:
        """Return the content to store, as gzipped JSON."""
        content = json.dumps(self._replace(words=dict(self.words)), separators=(",", ":"))
        return gzip.compress(content.encode(), compresslevel=3, mtime=0)

    @classmethod
    def read(cls, path: Path, sha256: str) -> Self:
        """Read an `ArcsOnly` from the gzipped JSON at `path`.

        Raise `DamagedFile` if it is unreadable, or stands for a CoNLL-U file whose checksum is not `sha256`.
        """
        with suppress(OSError, EOFError, ValueError, TypeError, RecursionError, zlib.error):
            stored_sha256, words, heads, deprels = json.loads(gzip.decompress(path.read_bytes()))
            if stored_sha256 == sha256:
                return cls(stored_sha256, StoredFile(**words), heads, deprels)
        raise DamagedFile("the stored file is damaged", path=path)
