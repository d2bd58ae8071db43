"""Reading the CoNLL-U files to be audited."""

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
MAX_NON_UD_SHARE = 0.01
"""A treebank counts as UD if at most this share of its words have a label that is not a UD relation."""


class TextWord(NamedTuple):
    """One word of the audited treebank, identified by its sentence and its position there."""

    sentence: Sentence
    position: int
    """The word's index in the sentence, from 0. Its CoNLL-U ID is one higher."""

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
        """The word's line number in its file, from 1."""
        return self.sentence.line_of(self.position)


@dataclass(frozen=True)
class AuditedText:
    """The audited CoNLL-U files and all their sentences, in order, with no split into train, dev and test."""

    files: list[Path]
    sentences: list[Sentence]

    @classmethod
    def read(cls, paths: Paths) -> Self:
        """Read CoNLL-U files, or the CoNLL-U files directly in a folder. A file named twice is read once."""
        files: dict[Path, Path] = {}
        for path in map(as_path, [paths] if isinstance(paths, Path | str) else paths):
            named_files = conllu_files(path.iterdir()) if path.is_dir() else [path]
            if not named_files:
                hint = "Name one treebank's own folder, or its files."
                raise InputError("there is no CoNLL-U file directly in this folder", hint, path=path)
            files |= {file.resolve(): file for file in named_files if file.resolve() not in files}
        if not files:
            raise InputError("there is nothing to audit", "Name a treebank's folder, or its files.")
        sentences = [tree for file in files.values() for tree in require_trees(stream_conllu(file))]
        return cls(list(files.values()), sentences)

    @cached_property
    def folder(self) -> Path:
        """The deepest folder that contains all the files."""
        return Path(
            os.path.commonpath([Path(os.path.normpath(file.absolute())).parent for file in self.files])
        )

    @property
    def name(self) -> str:
        """The treebank's name: the stem of its only file, or else its folder's name without "UD_"."""
        if len(self.files) == 1:
            return self.files[0].stem
        return self.folder.name.removeprefix("UD_") or "treebank"

    def short_name(self, file: Path | None) -> str:
        """Return `file` relative to the treebank's folder, so that a report reveals no folder above it."""
        return os.path.relpath(file or "", self.folder)

    @property
    def words(self) -> int:
        return sum(map(len, self.sentences))

    @cached_property
    def is_ud(self) -> bool:
        """Whether the treebank follows UD, judged by nearly all its labels being UD relations."""
        labels = (label for sentence in self.sentences for label in sentence.deprels)
        non_ud = sum(DEFAULT_POLICY(label) not in UD_RELATIONS for label in labels)
        return non_ud <= MAX_NON_UD_SHARE * self.words

    @property
    def synthetic(self) -> bool:
        return self.sentences[0].synthetic
