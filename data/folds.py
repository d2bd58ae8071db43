"""Partitioning a treebank into train, dev and test: as released, or for cross-validation.

A scheme is an annotation scheme, such as UD or SUD. A position is a sentence's index in the whole treebank. A
sentence's duplicates have the same words, and its alternatives are marked as other versions of it, such as
other translations.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain, pairwise
from random import Random
from typing import NamedTuple

from .errors import InputError
from .sentence import Sentence
from .treebanks import SPLITS, Splits

MIN_SENTENCES_PER_FOLD = 2
"""The minimum number of distinct sentences per fold."""
MIN_DOCUMENTS_PER_FOLD = 3
"""The number of documents per fold that a treebank needs for cross-validation to keep documents whole."""
ADVISED_FOLDS = 5
"""The recommended minimum number of folds. With fewer, significance tests give too many false positives."""
DEV_FRACTION = 0.1
"""The default share of a fold's non-test sentences that is held out as dev."""

Group = list[int]
"""The positions of sentences that must stay in the same split."""


class Partition(NamedTuple):
    """One fold's train, dev and test sentences, as positions in the concatenation of a treebank's splits."""

    train: Sequence[int]
    dev: Sequence[int]
    test: Sequence[int]

    def of(self, sentences: Sequence[Sentence]) -> Splits:
        """Return the sentences at this partition's positions, by split."""
        return {
            split: [sentences[position] for position in positions]
            for split, positions in self._asdict().items()
        }


def released_partition(splits: Splits) -> Partition:
    """Return the partition that reproduces the treebank's released splits. An absent one is empty."""
    ends = accumulate((len(splits.get(split, ())) for split in SPLITS), initial=0)
    return Partition(*(range(start, end) for start, end in pairwise(ends)))


def cross_validation(
    sentences: Sequence[Sentence],
    documents: Sequence[int],
    count: int,
    dev_fraction: float | None = None,
    alternatives: Iterable[Group] = (),
    purpose: str = "folds",
) -> list[Partition]:
    """Partition the sentences into `count` folds, so that each sentence is tested exactly once.

    The folds depend only on words and documents, not on trees, so every scheme gets the same folds.

    Args:
        sentences: All the sentences of the treebank.
        documents: The document number of each sentence.
        count: The number of folds.
        dev_fraction: The share of each fold's non-test sentences to hold out as dev.
        alternatives: Groups of sentences that are versions of one sentence, and so must stay together.
        purpose: The random seed. Another string gives other folds.
    """
    groups = _groups(_originals(sentences, alternatives), documents, count)
    needed = MIN_SENTENCES_PER_FOLD * count
    if len(groups) < needed:
        most = len(groups) // MIN_SENTENCES_PER_FOLD
        raise InputError(
            f"{count} folds need {needed} distinct sentences, and there are {len(groups)}",
            f"Give --folds {most} or fewer, or more data." if most > 1 else "Give more data.",
        )
    rng = Random(purpose)
    # Of Random's methods only random() promises the same values in every Python version.
    groups.sort(key=lambda _: rng.random())
    tests: list[list[Group]] = [[] for _ in range(count)]
    sizes = [0] * count
    for group in groups:
        smallest = sizes.index(min(sizes))
        tests[smallest].append(group)
        sizes[smallest] += sum(len(sentences[position]) for position in group)

    partitions = []
    for number, test in enumerate(tests):
        rest = [group for other in tests[number + 1 :] + tests[:number] for group in other]
        dev_size = (dev_fraction or DEV_FRACTION) * sum(map(len, rest))
        cumulative_sizes = list(accumulate(map(len, rest)))
        dev_groups = min(bisect_left(cumulative_sizes, dev_size) + 1, len(rest) - 1)
        train, dev = rest[dev_groups:], rest[:dev_groups]
        partitions.append(Partition(*(sorted(chain(*part)) for part in (train, dev, test))))
    return partitions


def _originals(sentences: Sequence[Sentence], alternatives: Iterable[Group]) -> list[int]:
    """Return, for each sentence, the lowest position among itself, its duplicates and its alternatives."""
    groups = chain(_by_key(sentence.words for sentence in sentences), alternatives)
    return _components(len(sentences), ((group[0], position) for group in groups for position in group[1:]))


def _components(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """Find the connected components of `count` positions, labelling each component by its lowest position.

    This is union-find over the edges `links`. SciPy's routine is too slow to import.
    """
    earlier = list(range(count))

    def first(position: int) -> int:
        while earlier[position] != position:
            earlier[position] = earlier[earlier[position]]
            position = earlier[position]
        return position

    for link in links:
        low, high = sorted(map(first, link))
        earlier[high] = low
    return list(map(first, range(count)))


def _groups(originals: Sequence[int], documents: Sequence[int], count: int) -> list[Group]:
    """Group the sentences that must share a fold: duplicates, and whole documents if there are enough.

    `originals` gives the position of each sentence's earliest duplicate, and `count` is the number of folds.
    """
    # A text with no `# newdoc` is one long document, and one that is longer than a fold cannot stay whole.
    whole = {document for document, size in Counter(documents).items() if size * count <= len(originals)}
    units: list[Hashable] = [
        (document,) if document in whole else position for position, document in enumerate(documents)
    ]
    within = ((group[0], position) for group in _by_key(units) for position in group[1:])
    linked = _components(len(units), chain(within, enumerate(originals)))
    # If a stock phrase links too many documents, move only its duplicates, to the first one's document.
    for keys in (linked, [units[original] for original in originals]):
        groups = _by_key(keys)
        if len(groups) >= MIN_DOCUMENTS_PER_FOLD * count and max(map(len, groups)) * count <= len(originals):
            return groups
    return _by_key(originals)


def _by_key(keys: Iterable[Hashable]) -> list[Group]:
    """Group the positions that have equal keys, in order of first occurrence."""
    groups = defaultdict(list)
    for position, key in enumerate(keys):
        groups[key].append(position)
    return list(groups.values())
