"""The user's files, as an audit reads them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from ...data.caveats import UD_RELATIONS
from ...data.conllu import conllu_files, stream_conllu
from ...data.errors import InputError
from ...data.sentence import Sentence
from ...data.text import as_path
from ...data.trees import require_trees
from ...eval.labels import DEFAULT_POLICY

Paths = Path | str | Sequence[Path | str]
MOST_FOREIGN = 0.01
"""The share of words with a label that UD lacks, up to which a treebank is taken to be UD."""


class TextWord(NamedTuple):
    sentence: Sentence
    position: int
    """In the sentence, from 0."""

    @property
    def form(self) -> str:
        return self.sentence.forms[self.position]

    @property
    def head(self) -> int:
        return self.sentence.heads[self.position]

    @property
    def deprel(self) -> str:
        return self.sentence.deprels[self.position]

    @property
    def line(self) -> int:
        return self.sentence.line_of(self.position)


@dataclass(frozen=True)
class AuditedText:
    files: list[Path]
    sentences: list[Sentence]

    @classmethod
    def read(cls, paths: Paths) -> Self:
        """A folder stands for the CoNLL-U files directly in it. A file that is named twice counts once."""
        files: dict[Path, Path] = {}
        for path in map(as_path, [paths] if isinstance(paths, Path | str) else paths):
            if not (found := conllu_files(path.iterdir()) if path.is_dir() else [path]):
                remedy = "Name one treebank's own folder, or its files."
                raise InputError("there is no CoNLL-U file directly in this folder", remedy, path=path)
            files |= {file.resolve(): file for file in found if file.resolve() not in files}
        if not files:
            raise InputError("there is nothing to audit", "Name a treebank's folder, or its files.")
        sentences = [s for file in files.values() for s in require_trees(stream_conllu(file))]
        return cls(list(files.values()), sentences)

    @cached_property
    def folder(self) -> Path:
        """The innermost that holds all the files."""
        return Path(
            os.path.commonpath([Path(os.path.normpath(file.absolute())).parent for file in self.files])
        )

    @property
    def name(self) -> str:
        return (
            self.files[0].stem if len(self.files) == 1 else self.folder.name.removeprefix("UD_") or "treebank"
        )

    def short_name(self, file: Path | None) -> str:
        """It tells the files apart, and gives away no folder above them."""
        return os.path.relpath(file or "", self.folder)

    @property
    def words(self) -> int:
        return sum(map(len, self.sentences))

    @cached_property
    def is_ud(self) -> bool:
        labels = (label for sentence in self.sentences for label in sentence.deprels)
        return sum(DEFAULT_POLICY(label) not in UD_RELATIONS for label in labels) <= MOST_FOREIGN * self.words

    @property
    def synthetic(self) -> bool:
        return self.sentences[0].synthetic
