"""The five treebank properties of Tuora et al. (2021). Logarithms are natural."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import fsum, log
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.caveats import PunctuationCount
from ..data.errors import InputError
from ..data.prepare import Punct, clean_jointly
from ..data.sentence import Sentence
from ..data.sources import Source, stream
from ..data.treebanks import Splits
from ..data.trees import require_trees
from .labels import DEFAULT_POLICY, LabelPolicy, as_policy

_BATCH = 500
"""Sentences that are measured at once."""


@dataclass(frozen=True)
class Properties:
    """What the trees of one scheme are like. docs/method.md defines each measure."""

    sentences: int
    words: int
    labels: int
    adl: float
    """Average dependency length."""
    atd: float
    """Average token depth."""
    ade: float
    """Arc direction entropy, given the label and the UPOS of head and dependent."""
    le: float
    """Label entropy."""
    nproj: float
    """Share of sentences with crossing arcs."""


def treebank_properties(
    *sources: Source,
    policy: LabelPolicy | str = DEFAULT_POLICY,
    punct: Punct = "drop",
    as_published: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> Properties:
    """The properties of some files or sentences taken together, after preprocessing.

    Args:
        sources: Gold trees.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep`.
        as_published: Compute ADL and ATD as the code of Tuora et al. (2021) does.
        warn: Called with each warning.
    """
    counts = PunctuationCount()
    trees = counts.watch(require_trees(stream(sources)))
    cleaned = (alone for [alone] in clean_jointly(([tree] for tree in trees), punct))
    found = measure(cleaned, as_policy(policy), as_published)
    for note in counts.notes() if punct == "drop" else ():
        warn(note)
    return found


def measure(sentences: Iterable[Sentence], policy: LabelPolicy, as_published: bool = False) -> Properties:
    """The properties of trees as they are."""
    return _Tally().add(sentences).properties(policy, as_published)


def measure_splits(splits: Splits, policy: LabelPolicy) -> tuple[Properties, Properties]:
    """In one pass, the properties of all the splits together: by our definitions, and as published."""
    tally = _Tally().add(splits.get("train", ()))
    # The paper's code counts crossing arcs in the training set alone.
    in_train = {"nproj": tally.crossed / tally.sentences} if tally.sentences else {}
    tally.add(sentence for split in splits if split != "train" for sentence in splits[split])
    return tally.properties(policy, False), replace(tally.properties(policy, True), **in_train)


class _Tally:
    def __init__(self) -> None:
        self.sentences = self.crossed = 0
        self.arcs: Counter[tuple[str, str, str, bool]] = Counter()
        """By label, the head's and the dependent's UPOS, and whether the arc points right."""
        self.sums: list[NDArray[np.intp]] = [np.empty((4, 0), np.intp)]
        """A column a sentence: its arcs, their lengths, its words' depths, and their logarithms."""

    def add(self, sentences: Iterable[Sentence]) -> Self:
        rest = iter(sentences)
        while batch := list(islice(rest, _BATCH)):
            self._add_batch(batch)
        return self

    def _add_batch(self, batch: Sequence[Sentence]) -> None:
        """All its words are in one array, in which a root is its own head."""
        sizes = np.array([len(sentence) for sentence in batch])
        starts, words = sizes.cumsum() - sizes, np.arange(sizes.sum())
        given = np.fromiter(chain.from_iterable(sentence.heads for sentence in batch), np.intp)
        heads = np.where(given == 0, words, given - 1 + starts.repeat(sizes))
        depths, gapped = _depths_and_gaps(heads, int(sizes.max()))
        values = given != 0, np.abs(heads - words), depths, np.frexp(depths)[1]
        self.sums.append(np.add.reduceat(np.array(values, np.intp), starts, axis=1))
        self.sentences += len(batch)
        self.crossed += int(np.logical_or.reduceat(gapped, starts).sum())
        tags = [tag for sentence in batch for tag in sentence.upos]
        head_tags = np.where(given == 0, "", np.array(tags, object)[heads]).tolist()
        labels = chain.from_iterable(sentence.deprels for sentence in batch)
        self.arcs.update(zip(labels, head_tags, tags, (heads <= words).tolist(), strict=True))

    def properties(self, policy: LabelPolicy, as_published: bool) -> Properties:
        """The paper's code averages ADL and ATD by sentence, and takes ⌈log₂(depth + 1)⌉ for a depth."""
        sums = np.hstack(self.sums)
        dependents, lengths, depths, logarithms = sums[:, sums[0] > 0]
        if not len(dependents):
            raise InputError("there are no arcs to measure", "Give sentences of two words or more.")
        share = 1 / dependents if as_published else 1
        weight = fsum((share * dependents).tolist())

        labels: Counter[str] = Counter()
        contexts: Counter[tuple[str, str, str]] = Counter()
        between_words: Counter[tuple[str, str, str, bool]] = Counter()
        for (label, head_tag, tag, rightward), frequency in self.arcs.items():
            labels[cut := policy(label)] += frequency
            if head_tag:
                contexts[cut, head_tag, tag] += frequency
                between_words[cut, head_tag, tag, rightward] += frequency
        surprise = fsum(count * log(contexts[arc[:3]] / count) for arc, count in between_words.items())
        return Properties(
            sentences=self.sentences,
            words=labels.total(),
            labels=len(labels),
            adl=fsum((share * lengths).tolist()) / weight,
            atd=fsum((share * (logarithms if as_published else depths)).tolist()) / weight,
            ade=surprise / between_words.total(),
            le=entropy(labels.values()),
            nproj=self.crossed / self.sentences,
        )


def _depths_and_gaps(heads: NDArray[np.intp], longest: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each word's depth, and whether its subtree has a gap. A tree has crossing arcs just if one does.

    Each round doubles how far up a word sees, and how far down its subtree is known.
    """
    words = np.arange(len(heads))
    above, depths = heads, (heads != words).astype(np.intp)
    first, last, sizes = words.copy(), words.copy(), np.ones(len(heads), np.intp)
    for reach in (2**doublings for doublings in range(longest.bit_length())):
        if not len(below := np.flatnonzero(depths == reach)):
            break
        for combine, values in ((np.minimum, first), (np.maximum, last), (np.add, sizes)):
            combine.at(values, above[below], values[below])
        above, depths = above[above], depths + depths[above]
    return depths, last - first + 1 != sizes


def entropy(frequencies: Iterable[int]) -> float:
    counts = list(frequencies)
    total = sum(counts)
    return fsum(count / total * log(total / count) for count in counts)
