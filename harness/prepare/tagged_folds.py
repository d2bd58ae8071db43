"""Giving predicted POS tags to every fold and scheme of a treebank, or of several joined treebanks.

A fold is one train, dev and test split. Without cross-validation there is a single fold. A scheme is an
annotation scheme. Parsers usually get the sentences without punctuation; whole sentences still have it.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ...data.treebanks import SPLITS
from ..store.cached_task import GetOrCompute
from ..store.record import Fold, StoredFile
from ..study.settings import Study
from .tags import Retag, TagFold, Tagged
from .tags_of_release_0_1 import TagFoldWithoutPunctuation


class GoldTagged(NamedTuple):
    """Folds with gold POS tags, and the text that a tagger learns from."""

    name: str
    gold: dict[str, list[Fold]]
    """The folds of each scheme. The first scheme's files are stored in full."""
    whole_sentences: list[Fold]
    """Each fold's sentences with their punctuation. Empty unless the study's tagger reads those."""

    @property
    def words(self) -> list[Fold]:
        """The folds of the first scheme. All schemes have the same words."""
        return next(iter(self.gold.values()))


class TaggedFolds(NamedTuple):
    """Folds with predicted POS tags, and the taggers that predicted them."""

    gold: dict[str, list[Fold]]
    taggers: list[dict[str, StoredFile]]
    """The files of each fold's tagger."""
    accuracy: dict[str, float]
    """The percentage of correct tags in each split that has any words."""


def tag_folds(study: Study, texts: Sequence[GoldTagged], get_or_compute: GetOrCompute) -> list[TaggedFolds]:
    """Train a POS tagger for every fold of each text, and give its tags to all the schemes."""
    tasks = [_tagging_tasks(study, text) for text in texts]
    results = iter(get_or_compute([task for folds in tasks for task in folds], "Tagging"))
    return [_retagged(text, list(islice(results, len(text.words))), get_or_compute) for text in texts]


def _tagging_tasks(study: Study, text: GoldTagged) -> list[TagFold]:
    if study.defaults == "0.1":
        return [TagFoldWithoutPunctuation(fold, fold) for fold in text.words]
    return list(map(TagFold, text.words, text.whole_sentences))


def _retagged(text: GoldTagged, tagged: Sequence[Tagged], get_or_compute: GetOrCompute) -> TaggedFolds:
    """Return the text with each fold's predicted tags in every scheme."""
    first_scheme = next(iter(text.gold))
    tasks = [
        Retag(trees, fold.tags, whole=name == first_scheme)
        for name, folds in text.gold.items()
        for trees, fold in zip(folds, tagged, strict=True)
    ]
    results = iter(get_or_compute(tasks, f"Giving {text.name} its tags"))
    words = {split: sum(fold.words[split] for fold in tagged) for split in SPLITS}
    right = {split: sum(fold.right[split] for fold in tagged) for split in SPLITS}
    return TaggedFolds(
        gold={name: list(islice(results, len(tagged))) for name in text.gold},
        taggers=[fold.tagger for fold in tagged],
        accuracy={split: 100 * right[split] / words[split] for split in SPLITS if words[split]},
    )
