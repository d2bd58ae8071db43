"""Tagging new text with a model's tagger, and finding the punctuation that its parser must not see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...data.caveats import UD_TAGS
from ...data.sentence import BLANK, Sentence
from ..prepare.tags import tagger_module
from ..prepare.tags_of_release_0_1 import is_tagger_of_release_0_1, tag_around_punctuation
from ..store.models import TAGGER, StoredModel


class TaggedSentence(NamedTuple):
    """A sentence that is ready for the parser, except that its punctuation has not been removed."""

    sentence: Sentence
    """The whole sentence, with the UPOS that the parser gets."""
    is_punctuation: list[bool]
    """Whether each word counts as punctuation."""


def tag_text(model: StoredModel, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
    """Tag the sentences with the model's POS tagger, if it has one, and find their punctuation.

    As in a study, the parser gets the predicted tags, while the text's own tags say what is punctuation. The
    predicted tag decides where the text's tag is blank or unknown, and in a text with no PUNCT at all.
    """
    config = model.manifest.recipe
    folder = model.folder / TAGGER
    if not config.tagger:
        return [_with_punctuation_by(sentence, sentence) for sentence in sentences]

    tagger = tagger_module().Tagger.load(folder)
    known_tags = UD_TAGS | set(tagger.model.labels)
    original = [_without_foreign_tags(sentence, known_tags) for sentence in sentences]
    if config.punct == "drop" and is_tagger_of_release_0_1(folder):
        tagged = tag_around_punctuation(tagger, folder, original)
        return [_with_punctuation_by(sentence, sentence) for sentence in tagged]

    predicted = tagger.tag([Sentence.of(sentence.words) for sentence in sentences])
    tagged = [
        replace(sentence, upos=prediction.upos)
        for sentence, prediction in zip(sentences, predicted, strict=True)
    ]
    tags_punctuation = any("PUNCT" in sentence.upos for sentence in original)
    deciding = list(map(with_missing_tags, original, tagged)) if tags_punctuation else tagged
    return list(map(_with_punctuation_by, tagged, deciding))


def with_missing_tags(original: Sentence, tagged: Sentence) -> Sentence:
    """Return `original` with the UPOS of `tagged` wherever its UPOS is blank."""
    pairs = zip(original.upos, tagged.upos, strict=True)
    return replace(original, upos=tuple(predicted if tag == BLANK else tag for tag, predicted in pairs))


def _without_foreign_tags(sentence: Sentence, known_tags: frozenset[str]) -> Sentence:
    """Return the sentence with every UPOS that is not in `known_tags` made blank."""
    return replace(sentence, upos=tuple(tag if tag in known_tags else BLANK for tag in sentence.upos))


def _with_punctuation_by(sentence: Sentence, deciding: Sentence) -> TaggedSentence:
    """Return the sentence, marking as punctuation the words that are tagged PUNCT in `deciding`."""
    return TaggedSentence(sentence, [tag == "PUNCT" for tag in deciding.upos])
