"""The five treebank properties of Tuora et al. (2021). Logarithms are natural.

They are average dependency length (ADL), average token depth (ATD), arc direction entropy, label entropy, and
the share of non-projective sentences. The paper's code, which `as_published` follows, averages ADL and ATD by
sentence rather than by word, and takes ⌈log₂(depth + 1)⌉ for a depth.
"""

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
"""The number of sentences that are measured at once."""


@dataclass(frozen=True)
class Properties:
    """The numbers of sentences, words and distinct labels in a set of trees, and their five properties.

    >>> from learnability.data import Sentence
    >>> properties = treebank_properties([Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])])
    >>> properties.words, properties.nproj
    (2, 0.0)
    """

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
    """Measure the trees of some files or sentences together, by default after dropping punctuation.

    >>> from learnability.data import Sentence
    >>> tree = Sentence.of(["The", "old", "dog"], [3, 3, 0], ["det", "amod", "root"])
    >>> treebank_properties([tree]).adl
    1.5

    Args:
        sources: Gold trees.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep`.
        as_published: Compute ADL and ATD as the code of Tuora et al. (2021) does.
        warn: Called with each warning.
    """
    punctuation = PunctuationCount()
    trees = punctuation.watch(require_trees(stream(sources)))
    cleaned = (tree for [tree] in clean_jointly(([tree] for tree in trees), punct))
    properties = measure(cleaned, as_policy(policy), as_published)
    for note in punctuation.notes() if punct == "drop" else ():
        warn(note)
    return properties


def measure(sentences: Iterable[Sentence], policy: LabelPolicy, as_published: bool = False) -> Properties:
    """Return the properties of the trees, with no preprocessing."""
    return _Tally().add(sentences).properties(policy, as_published)


def measure_splits(splits: Splits, policy: LabelPolicy) -> tuple[Properties, Properties]:
    """Return the properties of a treebank's splits together, by this package's definitions and as published.

    The second result follows the code of Tuora et al. (2021), which also takes the share of non-projective
    sentences from the training set alone, if there is one.
    """
    tally = _Tally().add(splits.get("train", ()))
    # The paper's code counts crossing arcs in the training set alone.
    in_train = {"nproj": tally.crossed / tally.sentences} if tally.sentences else {}
    tally.add(sentence for split in splits if split != "train" for sentence in splits[split])
    return tally.properties(policy, False), replace(tally.properties(policy, True), **in_train)


class _Tally:
    """Running counts over trees, from which their `Properties` are computed."""

    def __init__(self) -> None:
        self.sentences = self.crossed = 0
        self.arcs: Counter[tuple[str, str, str, bool]] = Counter()
        """Arc counts by (label, head's UPOS, dependent's UPOS, whether the arc points right)."""
        self.sums: list[NDArray[np.intp]] = [np.empty((4, 0), np.intp)]
        """One column for each sentence: its number of arcs, and sums of lengths, depths and log depths."""

    def add(self, sentences: Iterable[Sentence]) -> Self:
        rest = iter(sentences)
        while batch := list(islice(rest, _BATCH)):
            self._add_batch(batch)
        return self

    def _add_batch(self, batch: Sequence[Sentence]) -> None:
        """Add some sentences to the counts. Their words form one array, in which a root is its own head."""
        sizes = np.array([len(sentence) for sentence in batch])
        starts, words = sizes.cumsum() - sizes, np.arange(sizes.sum())
        head_ids = np.fromiter(chain.from_iterable(sentence.heads for sentence in batch), np.intp)
        heads = np.where(head_ids == 0, words, head_ids - 1 + starts.repeat(sizes))
        depths, gapped = _depths_and_gaps(heads, int(sizes.max()))
        values = head_ids != 0, np.abs(heads - words), depths, np.frexp(depths)[1]
        self.sums.append(np.add.reduceat(np.array(values, np.intp), starts, axis=1))
        self.sentences += len(batch)
        self.crossed += int(np.logical_or.reduceat(gapped, starts).sum())
        tags = [tag for sentence in batch for tag in sentence.upos]
        head_tags = np.where(head_ids == 0, "", np.array(tags, object)[heads]).tolist()
        labels = chain.from_iterable(sentence.deprels for sentence in batch)
        self.arcs.update(zip(labels, head_tags, tags, (heads <= words).tolist(), strict=True))

    def properties(self, policy: LabelPolicy, as_published: bool) -> Properties:
        """Return the properties of the trees added so far.

        With `as_published`, follow the code of Tuora et al. (2021), which averages ADL and ATD by sentence,
        and takes ⌈log₂(depth + 1)⌉ for a depth.
        """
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
            relation = policy(label)
            labels[relation] += frequency
            if head_tag:
                contexts[relation, head_tag, tag] += frequency
                between_words[relation, head_tag, tag, rightward] += frequency
        surprisal = fsum(count * log(contexts[arc[:3]] / count) for arc, count in between_words.items())
        return Properties(
            sentences=self.sentences,
            words=labels.total(),
            labels=len(labels),
            adl=fsum((share * lengths).tolist()) / weight,
            atd=fsum((share * (logarithms if as_published else depths)).tolist()) / weight,
            ade=surprisal / between_words.total(),
            le=entropy(labels.values()),
            nproj=self.crossed / self.sentences,
        )


def _depths_and_gaps(heads: NDArray[np.intp], longest: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Return each word's depth, and whether its subtree has a gap, which makes the tree non-projective.

    This uses pointer jumping: each round doubles how far up a word's known ancestor is, and how far down its
    subtree is known.

    Args:
        heads: The index of each word's head. A root is its own head.
        longest: The number of words in the longest sentence.
    """
    words = np.arange(len(heads))
    above, depths = heads, (heads != words).astype(np.intp)
    first, last, sizes = words.copy(), words.copy(), np.ones(len(heads), np.intp)
    for reach in (2**doublings for doublings in range(longest.bit_length())):
        below = np.flatnonzero(depths == reach)
        if not len(below):
            break
        for combine, values in ((np.minimum, first), (np.maximum, last), (np.add, sizes)):
            combine.at(values, above[below], values[below])
        above, depths = above[above], depths + depths[above]
    return depths, last - first + 1 != sizes


def entropy(frequencies: Iterable[int]) -> float:
    """Return the entropy, in nats, of the distribution that has these counts."""
    counts = list(frequencies)
    total = sum(counts)
    return fsum(count / total * log(total / count) for count in counts)
