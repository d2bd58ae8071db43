"""Which of a treebank's sentences a model learns from, is chosen on, and is tested on."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain, pairwise
from random import Random
from typing import NamedTuple

from .errors import InputError
from .sentence import Sentence
from .treebanks import SPLITS, Splits

FEWEST = 2
"""Distinct sentences to a fold."""
PLENTIFUL = 3
"""Documents to a fold, from which they are kept whole."""
ADVISED_FOLDS = 5
"""With fewer, the test of a difference gives too many false alarms."""
DEV_FRACTION = 0.1

Group = list[int]


class Partition(NamedTuple):
    """Positions in the treebank, whose splits stand one after another."""

    train: Sequence[int]
    dev: Sequence[int]
    test: Sequence[int]

    def of(self, sentences: Sequence[Sentence]) -> Splits:
        return {split: [sentences[p] for p in positions] for split, positions in self._asdict().items()}


def released_partition(splits: Splits) -> Partition:
    ends = accumulate((len(splits[split]) for split in SPLITS), initial=0)
    return Partition(*(range(start, end) for start, end in pairwise(ends)))


def cross_validation(
    sentences: Sequence[Sentence],
    documents: Sequence[int],
    count: int,
    dev_fraction: float | None = None,
    alternatives: Iterable[Group] = (),
    purpose: str = "folds",
) -> list[Partition]:
    """Folds that test each sentence once. They go by words and documents, so every scheme gets the same.

    Another `purpose` gives other folds.
    """
    groups = _groups(_originals(sentences, alternatives), documents, count)
    if len(groups) < FEWEST * count:
        most = len(groups) // FEWEST
        raise InputError(
            f"{count} folds need {FEWEST * count} distinct sentences, and there are {len(groups)}",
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
        wanted = (dev_fraction or DEV_FRACTION) * sum(map(len, rest))
        cut = min(bisect_left(list(accumulate(map(len, rest))), wanted) + 1, len(rest) - 1)
        partitions.append(Partition(*(sorted(chain(*part)) for part in (rest[cut:], rest[:cut], test))))
    return partitions


def _originals(sentences: Sequence[Sentence], alternatives: Iterable[Group]) -> list[int]:
    """For each sentence, the position of the first that is a copy or another version of it."""
    groups = chain(_by_key(sentence.words for sentence in sentences), alternatives)
    return _firsts(len(sentences), ((group[0], position) for group in groups for position in group[1:]))


def _firsts(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """For each position, the first that links join it to. SciPy's routine is too slow to import."""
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
    """What stays together: the copies of a sentence, and its document where there are enough of those."""
    # A text with no `# newdoc` is one long document, and one that is longer than a fold cannot stay whole.
    whole = {document for document, size in Counter(documents).items() if size * count <= len(originals)}
    units: list[Hashable] = [(d,) if d in whole else position for position, d in enumerate(documents)]
    within = ((group[0], position) for group in _by_key(units) for position in group[1:])
    linked = _firsts(len(units), chain(within, enumerate(originals)))
    # Where a stock phrase links too many documents, only its copies leave theirs, to join the first.
    for keys in (linked, [units[original] for original in originals]):
        groups = _by_key(keys)
        if len(groups) >= PLENTIFUL * count and max(map(len, groups)) * count <= len(originals):
            return groups
    return _by_key(originals)


def _by_key(keys: Iterable[Hashable]) -> list[Group]:
    groups = defaultdict(list)
    for position, key in enumerate(keys):
        groups[key].append(position)
    return list(groups.values())
