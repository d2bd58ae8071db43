"""The audited treebank: its finished sentences, each counted once, and the sentences that were skipped."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from ...data.caveats import UD_RELATIONS
from ...data.drafts import Skipped, parse_draft
from ...data.sentence import BLANK, NO_HEAD, Sentence
from ...data.text import read_lines
from ...data.trees import tree_error
from ...eval.labels import DEFAULT_POLICY
from .conventions import Conventions
from .files import Paths, absolute, as_paths, find_files, read_revision, repository_of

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


def annotation_key(sentence: Sentence) -> tuple[object, ...]:
    """Return a value that is equal for copies of a sentence: those with the same words, tags and tree."""
    return sentence.words, sentence.upos, sentence.heads, sentence.deprels


@dataclass(frozen=True)
class AuditedText:
    """A treebank's CoNLL-U files and their sentences, in order, with no split into train, dev and test."""

    files: list[Path]
    sentences: list[Sentence]
    """The finished sentences. Of several copies of a sentence, only the first is here."""
    repeats: dict[tuple[object, ...], list[Sentence]] = field(default_factory=dict)
    """The further copies of each repeated sentence, by its `annotation_key`."""
    skipped: list[Skipped] = field(default_factory=list)
    """The unfinished and the ill-formed sentences."""
    conventions: Conventions = field(default_factory=Conventions)
    named: list[Path] = field(default_factory=list)
    """The files and folders that the user named."""

    @classmethod
    def read(cls, paths: Paths) -> Self:
        """Read CoNLL-U files, or all the CoNLL-U files below a folder. A file named twice is read once."""
        named = as_paths(paths)
        files = find_files(named)
        text = cls.of(files, (entry for file in files for entry in parse_draft(read_lines(file), file)))
        return replace(text, named=named)

    def read_older(self, against: Paths) -> Self:
        """Read an older release of this treebank. A single name that is not a path is a git revision."""
        named = as_paths(against)
        if len(named) == 1 and not named[0].exists():
            return self.of([], read_revision(named[0].as_posix(), self.named, self.folder))
        return self.read(named)

    @classmethod
    def of(cls, files: list[Path], entries: Iterable[Sentence | Skipped]) -> Self:
        """Sort the content of `files` into finished sentences, further copies, and skipped sentences."""
        entries = list(entries)
        conventions = Conventions.of([entry for entry in entries if isinstance(entry, Sentence)])
        first_copies, repeats, skipped = {}, {}, []
        for entry in entries:
            checked = _checked(entry, conventions) if isinstance(entry, Sentence) else entry
            if isinstance(checked, Skipped):
                skipped.append(checked)
                continue
            key = annotation_key(checked)
            if first_copies.setdefault(key, checked) is not checked:
                repeats.setdefault(key, []).append(checked)
        return cls(files, list(first_copies.values()), repeats, skipped, conventions)

    @cached_property
    def _first_copies(self) -> dict[tuple[object, ...], Sentence]:
        keys = map(annotation_key, self.sentences)
        return {
            key: sentence for key, sentence in zip(keys, self.sentences, strict=True) if key in self.repeats
        }

    def copies(self, sentence: Sentence) -> list[Sentence]:
        """Return every copy of a sentence in the files, the sentence itself included."""
        key = annotation_key(sentence)
        return [self._first_copies[key], *self.repeats[key]] if key in self.repeats else [sentence]

    @property
    def repeated(self) -> int:
        """How many sentences were left out as further copies."""
        return sum(map(len, self.repeats.values()))

    @cached_property
    def folder(self) -> Path:
        """The deepest folder that contains all the named files and folders."""
        paths = map(absolute, self.named or self.files)
        return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))

    @cached_property
    def repository(self) -> Path | None:
        """The top folder of the git repository that holds the treebank, if any does."""
        return repository_of(self.folder)

    def git_path(self, file: Path) -> str:
        """Return `file` as git names it: relative to the repository, or else to the treebank's folder."""
        top = self.repository or self.folder.resolve()
        target = file.resolve()
        return (
            target.relative_to(top) if target.is_relative_to(top) else Path(self.short_name(file))
        ).as_posix()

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
        return any(sentence.synthetic for sentence in self.sentences[:1])


def _checked(sentence: Sentence, conventions: Conventions) -> Sentence | Skipped:
    """Return the sentence as the audit uses it if it is finished, and otherwise the reason to skip it."""
    sentence = conventions.completed(sentence)
    tree = conventions.training_tree(sentence)
    error = tree_error(tree)
    if NO_HEAD not in tree.heads and conventions.lacks_heads(sentence):
        line, cause, unfinished = sentence.line_of(0), "every word has HEAD 0", True
    elif NO_HEAD in tree.heads:
        line, cause, unfinished = sentence.line_of(tree.heads.index(NO_HEAD)), "HEAD is _", True
    elif BLANK in tree.deprels:
        line, cause, unfinished = sentence.line_of(tree.deprels.index(BLANK)), "DEPREL is _", True
    elif error:
        line, cause, unfinished = error.line or sentence.line, error.cause, False
    else:
        return sentence
    path = sentence.path or Path()
    return Skipped(
        path, line, sentence.sent_id, cause, unfinished, sentence.words, (cause, tree.heads, sentence.words)
    )
