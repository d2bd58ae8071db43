"""A baseline parser that only counts, to show how much two schemes' scores differ before any learning.

For each (dependent UPOS, head UPOS, signed distance), it counts the share of such word pairs in the training
set that are arcs. Each test word then takes the head with the highest share. Words choose independently, so
the output need not be a tree: requiring a tree, or a projective tree, would suit some schemes better than
others.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ..data.errors import InputError
from ..data.sentence import Sentence

MAX_DISTANCE = 10
"""Distances of this many words or more share one bucket in each direction."""

Numbers = NDArray[np.int64]


class _Text:
    """The words of some sentences, concatenated into flat arrays of tag numbers and word IDs.

    Every tag that has no number in `tags` gets the next free one.
    """

    def __init__(self, sentences: Sequence[Sentence], tags: dict[str, int]) -> None:
        sizes = np.array([len(sentence) for sentence in sentences], np.int64)
        self.bounds = np.r_[0, np.cumsum(sizes)]
        self.tags = np.array(
            [tags.get(tag, len(tags)) for sentence in sentences for tag in sentence.upos], np.int64
        )
        self.ids = np.arange(len(self.tags)) - np.repeat(self.bounds[:-1], sizes) + 1

    def pairs(self) -> Iterator[tuple[Numbers, int]]:
        """Yield (word indices, signed distance) for every distance, from the shortest up.

        The indices are of the words whose sentence has another word at that distance from them.
        """
        later = np.flatnonzero(self.ids > 1)
        distance = 1
        while len(later):
            yield later, -distance
            yield later - distance, distance
            distance += 1
            later = later[self.ids[later] > distance]


class CountingBaseline:
    """A parser that chooses heads and labels by their frequency in the training trees."""

    def __init__(self, train: Sequence[Sentence]) -> None:
        """Count the arcs of the training trees. Raise `InputError` if there are none."""
        if not train:
            raise InputError("there are no training sentences to count in")
        tag_set = {tag for sentence in train for tag in sentence.upos}
        self._tags = {tag: number for number, tag in enumerate(sorted(tag_set))}
        self._arc_rates, self._root_rates = _arc_rates(train, self._tags)
        self._labels = _commonest_labels(train)

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Return the sentences with the likeliest head and label of each word, given only their UPOS."""
        text = _Text(sentences, self._tags)
        heads = np.zeros_like(text.ids)
        best_rates = self._root_rates[text.tags]
        for words, distance in text.pairs():
            rates = self._arc_rates[_distance_bucket(distance), text.tags[words], text.tags[words + distance]]
            better = rates > best_rates[words]
            words = words[better]
            heads[words], best_rates[words] = text.ids[words] + distance, rates[better]

        parsed = []
        for sentence, (start, end) in zip(sentences, pairwise(text.bounds), strict=True):
            sentence_heads = heads[start:end].tolist()
            arcs = _arc_types(sentence.upos, sentence_heads)
            deprels = [self._labels.get(arc) or self._labels.get(arc[:1], "dep") for arc in arcs]
            parsed.append(sentence.with_arcs(sentence_heads, deprels))
        return parsed


def _distance_bucket(distance: int) -> int:
    return MAX_DISTANCE + max(-MAX_DISTANCE, min(distance, MAX_DISTANCE))


def _arc_rates(
    train: Sequence[Sentence], tags: dict[str, int]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the smoothed rates at which word pairs are arcs, and at which words are roots.

    The first array is indexed by [distance bucket, dependent's tag, head's tag], and the second by tag.
    """
    text = _Text(train, tags)
    tag_count = len(tags) + 1  # The last is for tags that training lacks.
    heads = np.fromiter(chain.from_iterable(sentence.heads for sentence in train), np.int64)
    pair_counts, arc_counts = np.zeros((2, 2 * MAX_DISTANCE + 1, tag_count**2))
    for words, distance in text.pairs():
        pairs = text.tags[words] * tag_count + text.tags[words + distance]
        np.add.at(pair_counts[_distance_bucket(distance)], pairs, 1.0)
        is_arc = heads[words] == text.ids[words] + distance
        np.add.at(arc_counts[_distance_bucket(distance)], pairs[is_arc], 1.0)
    root_counts = np.bincount(text.tags[heads == 0], minlength=tag_count)
    tag_counts = np.bincount(text.tags, minlength=tag_count)
    arc_rates = _smoothed(arc_counts, pair_counts).reshape(-1, tag_count, tag_count)
    return arc_rates, _smoothed(root_counts, tag_counts)


def _smoothed(hits: NDArray[np.number], chances: NDArray[np.number]) -> NDArray[np.float64]:
    """Return hits / chances, smoothed by one extra observation at the overall rate of the last axis.

    An unseen tag therefore gets the rate of all tags together.
    """
    overall = hits.sum(-1, keepdims=True) / np.maximum(chances.sum(-1, keepdims=True), 1)
    return (hits + overall) / (chances + 1)


def _arc_types(upos: Sequence[str], heads: Iterable[int]) -> list[tuple[object, ...]]:
    """Return each word's arc type: (UPOS, head's UPOS, whether the head is to the left), or () if root."""
    return [(upos[word], upos[head - 1], head <= word) if head else () for word, head in enumerate(heads)]


def _commonest_labels(train: Sequence[Sentence]) -> dict[tuple[object, ...], str]:
    """Return the most frequent label of each arc type. A tie goes to the label seen first.

    An arc type is (dependent's UPOS, head's UPOS, whether the head is to the left), or () for a root. As a
    back-off for unseen arc types, the result also has a key (UPOS,) for each dependent's tag.
    """
    counts: Counter[tuple[tuple[object, ...], str]] = Counter()
    for sentence in train:
        counts.update(zip(_arc_types(sentence.upos, sentence.heads), sentence.deprels, strict=True))
    for (arc, label), count in list(counts.items()):
        if arc:
            counts[arc[:1], label] += count
    return {arc: label for (arc, label), _ in reversed(counts.most_common())}
