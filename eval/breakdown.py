"""Breaking down a score difference between two schemes by kind of error and by class of word.

A split is one way to divide the difference, such as by arc length. Its parts add up to the whole.

A scheme is an annotation scheme, such as UD or SUD. Both schemes annotate the same test words.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.same_words import zip_same_words
from ..data.sentence import Sentence
from ..data.trees import crossing_arcs
from .labels import DEFAULT_POLICY, LabelPolicy
from .scores import Evaluation

SPLITS = ("error", "head", "length", "crossing", "upos", "relation")
ARC_LENGTHS = ("1", "2", "3–6", "7+", "root")
FIXED_PARTS = {
    "error": ("attachment", "labelling"),
    "head": ("differs", "same"),
    "length": ARC_LENGTHS,
    "crossing": ("neither", "first", "second", "both"),
}
"""The names of the parts of each split, except `upos` and `relation`, whose parts depend on the data.

`head` is whether a word's gold head is the same in both schemes, `length` is that of the longer of its two
gold arcs (`root` if it is the root in either), and `crossing` says in which schemes its arc crosses another.
"""


@dataclass(frozen=True)
class Part:
    """One part of a score difference, such as the part `7+` of the split `length`."""

    split: str
    part: str
    share: float
    """The percentage of all words that are in this part."""
    a: float
    """The first scheme's score on the part's words. For `labelling`, on the correctly attached words."""
    b: float
    contribution: float
    """The points that this part adds to the whole difference, first scheme minus second."""


@dataclass(frozen=True, eq=False)
class WordClasses:
    """The class of each test word under each split, such as its arc length or its UPOS."""

    splits: Mapping[str, tuple[Sequence[str], NDArray[np.intp]]]
    """For each split, the names of its parts, and each word's index into those names."""

    @classmethod
    def of(
        cls, first: Sequence[Sentence], second: Sequence[Sentence], policy: LabelPolicy = DEFAULT_POLICY
    ) -> Self:
        """Classify the words by their gold trees in two schemes. UPOS and relation are the first's."""
        deque(zip_same_words(first, second), maxlen=0)  # This raises an error if the words differ.
        heads = np.array([_all_heads(first), _all_heads(second)])
        crossed = np.array([_all_crossings(first), _all_crossings(second)])
        indices = {
            "head": (heads[0] == heads[1]).astype(np.intp),
            "length": arc_length_classes([first, second]),
            "crossing": crossed[0] + 2 * crossed[1],
        }
        return cls(
            {split: (FIXED_PARTS[split], index) for split, index in indices.items()}
            | {"upos": _indexed([tag for sentence in first for tag in sentence.upos])}
            | {"relation": _indexed([policy(label) for sentence in first for label in sentence.deprels])}
        )


def arc_length_classes(golds: Sequence[Sequence[Sentence]]) -> NDArray[np.intp]:
    """Return each word's index into `ARC_LENGTHS`, given the same sentences in one or more schemes.

    A word is classed by the longest of its gold arcs, or as a root if it is the root in any scheme. Classing
    words by one scheme's arcs would show that scheme as worse on long arcs, by selection alone.
    """
    ids = np.array([word for sentence in golds[0] for word in range(1, len(sentence) + 1)])
    heads = np.array(list(map(_all_heads, golds)))
    lengths = np.digitize(np.abs(heads - ids).max(axis=0), [2, 3, 7])
    return np.where((heads == 0).any(axis=0), ARC_LENGTHS.index("root"), lengths)


def _all_heads(trees: Sequence[Sentence]) -> list[int]:
    return [head for tree in trees for head in tree.heads]


def _all_crossings(trees: Sequence[Sentence]) -> list[bool]:
    return [crosses for tree in trees for crosses in crossing_arcs(tree.heads)]


def _indexed(values: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    """Return the distinct values in sorted order, and each value's index among them."""
    numbers = {name: number for number, name in enumerate(sorted(set(values)))}
    return list(numbers), np.array([numbers[value] for value in values])


def breakdown(
    classes: WordClasses, a: Sequence[Evaluation], b: Sequence[Evaluation], metric: str = "las"
) -> list[Part]:
    """Return the parts of the mean score difference, `a` minus `b`. Parts with no word are left out.

    Args:
        classes: The classes of the test words.
        a: The first scheme's evaluations, one for each seed.
        b: The second scheme's evaluations.
        metric: `las` or `uas`. Only LAS is also split into attachment and labelling errors.
    """
    points_a, points_b = _points(a, metric), _points(b, metric)
    parts = _by_error(a, b) if metric == "las" else []
    for split, (names, index) in classes.splits.items():
        counts = np.bincount(index, minlength=len(names)).tolist()
        totals_a = np.bincount(index, points_a, len(names)).tolist()
        totals_b = np.bincount(index, points_b, len(names)).tolist()
        for name, count, total_a, total_b in zip(names, counts, totals_a, totals_b, strict=True):
            if count:
                share = 100 * count / len(index)
                contribution = (total_a - total_b) / len(index)
                parts.append(Part(split, name, share, total_a / count, total_b / count, contribution))
    return parts


def _points(outputs: Sequence[Evaluation], metric: str) -> NDArray[np.float64]:
    """Return each word's score from 0 to 100, averaged over the outputs."""
    return 100 * np.mean([output.correct(metric) for output in outputs], axis=0)


def _by_error(a: Sequence[Evaluation], b: Sequence[Evaluation]) -> list[Part]:
    """Split a difference in LAS into the difference in UAS, and the rest, which is due to labelling."""
    uas_a, uas_b = (float(_points(outputs, "uas").mean()) for outputs in (a, b))
    las_a, las_b = (float(_points(outputs, "las").mean()) for outputs in (a, b))
    label_a, label_b = 100 * las_a / (uas_a or 1), 100 * las_b / (uas_b or 1)
    return [
        Part("error", "attachment", 100.0, uas_a, uas_b, uas_a - uas_b),
        Part("error", "labelling", 100.0, label_a, label_b, (las_a - las_b) - (uas_a - uas_b)),
    ]
