"""Tagging new text with a model's tagger, and finding the punctuation that its parser must not see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...data.cautions import UD_TAGS
from ...data.sentence import BLANK, Sentence
from ..prepare.tags import tagger_module
from ..prepare.tags_of_release_0_1 import is_tagger_of_release_0_1, tag_around_punctuation
from ..store.models import TAGGER, StoredModel


class TaggedSentence(NamedTuple):
    sentence: Sentence
    """The whole sentence, with the UPOS that the parser gets."""
    is_punctuation: list[bool]
    """For each word."""


def tag_text(model: StoredModel, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
    """Give the sentences the tagger's UPOS, if the model has a tagger, and find their punctuation.

    As in a study, the parser gets the tagger's tags, and the text's own tags say what is punctuation.
    The tagger says so instead where a tag is blank or foreign, and in a text with no PUNCT at all.
    """
    recipe, folder = model.manifest.recipe, model.folder / TAGGER
    if not recipe.tagger:
        return [_with_punctuation_by(sentence, sentence) for sentence in sentences]

    tagger = tagger_module().Tagger.load(folder)
    known_tags = UD_TAGS | set(tagger.model.labels)
    given = [_without_foreign_tags(sentence, known_tags) for sentence in sentences]
    if recipe.punct == "drop" and is_tagger_of_release_0_1(folder):
        tagged = tag_around_punctuation(tagger, folder, given)
        return [_with_punctuation_by(sentence, sentence) for sentence in tagged]

    predicted = tagger.tag([Sentence.of(sentence.words) for sentence in sentences])
    tagged = [replace(s, upos=prediction.upos) for s, prediction in zip(sentences, predicted, strict=True)]
    tags_punctuation = any("PUNCT" in sentence.upos for sentence in given)
    deciding = list(map(with_missing_tags, given, tagged)) if tags_punctuation else tagged
    return list(map(_with_punctuation_by, tagged, deciding))


def with_missing_tags(given: Sentence, tagged: Sentence) -> Sentence:
    """Return `given` with the UPOS of `tagged` wherever its own is blank."""
    pairs = zip(given.upos, tagged.upos, strict=True)
    return replace(given, upos=tuple(predicted if tag == BLANK else tag for tag, predicted in pairs))


def _without_foreign_tags(sentence: Sentence, known_tags: frozenset[str]) -> Sentence:
    return replace(sentence, upos=tuple(tag if tag in known_tags else BLANK for tag in sentence.upos))


def _with_punctuation_by(sentence: Sentence, deciding: Sentence) -> TaggedSentence:
    """Pair the sentence with the punctuation that the tags of `deciding` give it."""
    return TaggedSentence(sentence, [tag == "PUNCT" for tag in deciding.upos])
