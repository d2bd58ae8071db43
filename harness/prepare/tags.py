"""Predicted UPOS: made once for a fold, and given alike to every scheme and parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import eq
from pathlib import Path
from types import ModuleType
from typing import Any
from unicodedata import category, normalize

from ...data.conllu import encode_conllu
from ...data.sentence import BLANK, Sentence
from ...data.treebanks import SPLITS
from ..store.folder import RunFolder
from ..store.record import Fold, Stored, StoredFile
from ..store.shared_work import SharedWork

UNMARKED = "words-like-marks.txt"
"""Beside a tagger: the words of its training text that are spelled like punctuation."""


class Tagged(Stored):
    tags: Fold
    """The fold's words, with the tagger's UPOS."""
    right: dict[str, int]
    words: dict[str, int]
    tagger: dict[str, StoredFile]
    """Its files, by name."""


@dataclass(frozen=True)
class TagFold(SharedWork[Tagged]):
    """Train is jackknifed, so that a parser learns from tags as faulty as those that it is tested on."""

    fold: Fold

    folder, makes = "tags", Tagged

    def depends_on(self) -> Any:
        return [_tagger().REVISION, self.fold.model_dump()]

    def make(self, run: RunFolder, scratch: Path) -> Tagged:
        gold = {split: run.sentences(file) for split, file in self.fold}
        tagger = _tagger().Tagger.train(gold["train"], gold["dev"])
        tagged = {"train": _tagger().jackknife(gold["train"])} | {
            s: tagger.tag(gold[s]) for s in ("dev", "test")
        }
        tagger.save(scratch)
        words = {
            form for s in gold["train"] for form, tag in zip(s.forms, s.upos, strict=True) if tag != "PUNCT"
        }
        (scratch / UNMARKED).write_text("\n".join(sorted(filter(_looks_like_mark, words))), encoding="utf-8")
        return Tagged(
            tags=Fold(
                **{split: run.put(encode_conllu(s.blinded() for s in tagged[split])) for split in SPLITS}
            ),
            right={
                s: sum(sum(map(eq, a.upos, b.upos)) for a, b in zip(gold[s], tagged[s], strict=True))
                for s in SPLITS
            },
            words={split: sum(map(len, gold[split])) for split in SPLITS},
            tagger={path.name: run.put(path.read_bytes(), path.suffix) for path in sorted(scratch.iterdir())},
        )


@dataclass(frozen=True)
class Retag(SharedWork[Fold]):
    """One scheme's trees over the tagged words."""

    trees: Fold
    tags: Fold

    folder, makes = "tags", Fold

    def depends_on(self) -> Any:
        return [self.trees.model_dump(), self.tags.model_dump()]

    def make(self, run: RunFolder, scratch: Path) -> Fold:
        def retagged(split: str) -> StoredFile:
            pairs = zip(
                *(run.sentences(getattr(fold, split)) for fold in (self.trees, self.tags)), strict=True
            )
            return run.put(encode_conllu(replace(tree, upos=tagged.upos) for tree, tagged in pairs))

        return Fold(**{split: retagged(split) for split in SPLITS})


def tag_text(folder: Path, sentences: Sequence[Sentence], without_marks: bool) -> list[Sentence]:
    """New text as a stored tagger tags it. One that never saw punctuation leaves that to UPOS or spelling."""
    words = set((folder / UNMARKED).read_text(encoding="utf-8").split("\n"))

    def is_mark(form: str, tag: str) -> bool:
        return without_marks and (
            tag == "PUNCT" or (tag == BLANK and _looks_like_mark(form) and form not in words)
        )

    kept = [[word for word, mark in enumerate(map(is_mark, s.forms, s.upos)) if not mark] for s in sentences]
    texts = [
        Sentence.of([normalize("NFC", s.forms[word]) for word in own])
        for s, own in zip(sentences, kept, strict=True)
        if own
    ]
    tags = (tag for sentence in _tagger().Tagger.load(folder).tag(texts) for tag in sentence.upos)
    return [
        replace(s, upos=tuple(next(tags) if word in own else "PUNCT" for word in range(len(s))))
        for s, own in zip(sentences, map(set, kept), strict=True)
    ]


def _looks_like_mark(form: str) -> bool:
    return all(category(character).startswith("P") for character in form)


def _tagger() -> ModuleType:
    """Numba is slow to import, and most studies predict no tags."""
    from ...parsers.fast import tagger

    return tagger
