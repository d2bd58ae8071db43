"""POS tagging as version 0.1 of this package did it.

The tagger never saw the punctuation that is dropped before parsing. This is used only for the studies and
models that version 0.1 stored, so that their results stay the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unicodedata import category

from ...data.sentence import BLANK, Sentence
from ..store.folder import RunFolder
from .tags import TagFold, Tagged, tagger_module

WORDS_LIKE_PUNCTUATION = "words-like-marks.txt"
"""The name of a file that lists the training words that look like punctuation but are not tagged PUNCT.

Only a tagger of version 0.1 has this file, which is how such a tagger is recognised.
"""


@dataclass(frozen=True)
class TagFoldWithoutPunctuation(TagFold):
    """The cached task that trains a tagger on a fold without its punctuation, and tags the fold.

    A fold is one train, dev and test split. Pass it as both `fold` and `whole_sentences`. The cache key and
    the tagger's files are those of version 0.1, so that stored results are reused.
    """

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
    """Tag the sentences with their punctuation hidden from the tagger, and tag the punctuation PUNCT.

    Punctuation is recognised by its UPOS or, where that is blank, by its spelling. `folder` holds the
    tagger's files.
    """
    known_words = set((folder / WORDS_LIKE_PUNCTUATION).read_text(encoding="utf-8").split("\n"))

    def is_punctuation(form: str, tag: str) -> bool:
        if tag == BLANK:
            return _looks_like_punctuation(form) and form not in known_words
        return tag == "PUNCT"

    masks = [list(map(is_punctuation, sentence.forms, sentence.upos)) for sentence in sentences]
    texts = []
    for sentence, mask in zip(sentences, masks, strict=True):
        forms = [form for form, is_hidden in zip(sentence.words, mask, strict=True) if not is_hidden]
        if forms:
            texts.append(Sentence.of(forms))
    tags = (tag for sentence in tagger.tag(texts) for tag in sentence.upos)
    return [
        replace(sentence, upos=tuple("PUNCT" if is_hidden else next(tags) for is_hidden in mask))
        for sentence, mask in zip(sentences, masks, strict=True)
    ]


def _looks_like_punctuation(form: str) -> bool:
    return all(category(character).startswith("P") for character in form)
