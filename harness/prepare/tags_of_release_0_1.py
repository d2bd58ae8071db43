"""The tagger of release 0.1, which never saw dropped punctuation. Only what 0.1 stored uses it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unicodedata import category

from ...data.sentence import BLANK, Sentence
from ..store.folder import RunFolder
from .tags import TagFold, Tagged, tagger_module

WORDS_LIKE_PUNCTUATION = "words-like-marks.txt"
"""Beside such a tagger, and no other: the words of its training text that are spelled like punctuation."""


@dataclass(frozen=True)
class TagFoldWithoutPunctuation(TagFold):
    """Tag a fold with the key and the files of release 0.1. Give the fold as `whole_sentences` too."""

    def depends_on(self) -> Any:
        return [tagger_module().REVISION, self.fold.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> Tagged:
        words = {
            form
            for sentence in run.sentences(self.fold.train)
            for form, tag in zip(sentence.forms, sentence.upos, strict=True)
            if tag != "PUNCT" and _looks_like_punctuation(form)
        }
        (scratch / WORDS_LIKE_PUNCTUATION).write_text("\n".join(sorted(words)), encoding="utf-8")
        return super().compute(run, scratch)


def is_tagger_of_release_0_1(folder: Path) -> bool:
    return (folder / WORDS_LIKE_PUNCTUATION).exists()


def tag_around_punctuation(tagger: Any, folder: Path, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Tag the words alone. A mark is known by its UPOS or, if that is blank, by its spelling."""
    known_words = set((folder / WORDS_LIKE_PUNCTUATION).read_text(encoding="utf-8").split("\n"))

    def is_mark(form: str, tag: str) -> bool:
        if tag == BLANK:
            return _looks_like_punctuation(form) and form not in known_words
        return tag == "PUNCT"

    marks = [list(map(is_mark, sentence.forms, sentence.upos)) for sentence in sentences]
    texts = [
        [form for form, mark in zip(sentence.words, sentence_marks, strict=True) if not mark]
        for sentence, sentence_marks in zip(sentences, marks, strict=True)
    ]
    tagged = tagger.tag([Sentence.of(forms) for forms in texts if forms])
    tags = (tag for sentence in tagged for tag in sentence.upos)
    return [
        replace(sentence, upos=tuple("PUNCT" if mark else next(tags) for mark in sentence_marks))
        for sentence, sentence_marks in zip(sentences, marks, strict=True)
    ]


def _looks_like_punctuation(form: str) -> bool:
    return all(category(character).startswith("P") for character in form)
