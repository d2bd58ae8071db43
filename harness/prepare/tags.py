"""Predicted UPOS: made once for a fold, and given alike to every scheme and parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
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

WORDS_LIKE_PUNCTUATION = "words-like-marks.txt"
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
        tagged = {split: tagger.tag(gold[split]) for split in ("dev", "test")}
        tagged["train"] = _tagger().jackknife(gold["train"])
        tagger.save(scratch)
        train = (pair for s in gold["train"] for pair in zip(s.forms, s.upos, strict=True))
        alike = {form for form, tag in set(train) if tag != "PUNCT" and _looks_like_punctuation(form)}
        (scratch / WORDS_LIKE_PUNCTUATION).write_text("\n".join(sorted(alike)), encoding="utf-8")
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
    whole: bool
    """Otherwise only the arcs are stored."""

    folder, makes = "tags", Fold

    def depends_on(self) -> Any:
        return [self.trees.model_dump(), self.tags.model_dump()]

    def make(self, run: RunFolder, scratch: Path) -> Fold:
        def retagged(split: str) -> StoredFile:
            trees, tags = (run.sentences(getattr(fold, split)) for fold in (self.trees, self.tags))
            pairs = zip(trees, tags, strict=True)
            made = [tagged.with_arcs(tree.heads, tree.deprels) for tree, tagged in pairs]
            return (
                run.put(encode_conllu(made)) if self.whole else run.put_trees(made, getattr(self.tags, split))
            )

        return Fold(**{split: retagged(split) for split in SPLITS})


def tag_text(folder: Path, sentences: Sequence[Sentence], drops_punctuation: bool) -> list[Sentence]:
    """New text as a stored tagger tags it. One that never saw punctuation leaves that to UPOS or spelling."""
    words = set((folder / WORDS_LIKE_PUNCTUATION).read_text(encoding="utf-8").split("\n"))

    def is_word(form: str, tag: str) -> bool:
        untagged = tag == BLANK and _looks_like_punctuation(form) and form not in words
        return not (drops_punctuation and (tag == "PUNCT" or untagged))

    kept = [list(compress(range(len(s)), map(is_word, s.forms, s.upos))) for s in sentences]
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


def _looks_like_punctuation(form: str) -> bool:
    return all(category(character).startswith("P") for character in form)


def _tagger() -> ModuleType:
    """Numba is slow to import, and most studies predict no tags."""
    from ...parsers.fast import tagger

    return tagger
