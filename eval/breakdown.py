"""Where a difference arises. Every split divides it into parts that add up to the whole."""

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
FIXED_PARTS = {
    "error": ("attachment", "labelling"),
    "head": ("differs", "same"),
    "length": ("1", "2", "3–6", "7+", "root"),
    "crossing": ("neither", "first", "second", "both"),
}


@dataclass(frozen=True)
class Part:
    split: str
    part: str
    share: float
    """The percentage of all words that it concerns."""
    a: float
    """The first scheme's score on those words. For labelling, on those whose head it has right."""
    b: float
    contribution: float
    """Points of the whole difference."""


@dataclass(frozen=True, eq=False)
class WordClasses:
    """For each split, the names of its parts and each word's index into them."""

    splits: Mapping[str, tuple[Sequence[str], NDArray[np.intp]]]

    @classmethod
    def of(
        cls, first: Sequence[Sentence], second: Sequence[Sentence], policy: LabelPolicy = DEFAULT_POLICY
    ) -> Self:
        """From the gold trees of two schemes."""
        pairs = list(zip_same_words(first, second))
        ids = np.array([word for sentence, _ in pairs for word in range(1, len(sentence) + 1)])
        heads = np.array([[head for s in scheme for head in s.heads] for scheme in (first, second)])
        crossed = np.array(
            [[c for s in scheme for c in crossing_arcs(s.heads)] for scheme in (first, second)]
        )
        # Classing words by one scheme's arcs would show it as worse on long arcs, by selection alone.
        length = np.digitize(np.abs(heads - ids).max(axis=0), [2, 3, 7])
        indices = {
            "head": (heads[0] == heads[1]).astype(np.intp),
            "length": np.where((heads == 0).any(axis=0), 4, length),
            "crossing": crossed[0] + 2 * crossed[1],
        }
        return cls(
            {split: (FIXED_PARTS[split], index) for split, index in indices.items()}
            | {"upos": _indexed([tag for sentence in first for tag in sentence.upos])}
            | {"relation": _indexed([policy(label) for sentence in first for label in sentence.deprels])}
        )


def _indexed(values: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    numbers = {name: number for number, name in enumerate(sorted(set(values)))}
    return list(numbers), np.array([numbers[value] for value in values])


def breakdown(
    classes: WordClasses, a: Sequence[Evaluation], b: Sequence[Evaluation], metric: str = "las"
) -> list[Part]:
    """The parts of the mean difference between two sets of outputs, one a seed. Empty parts are left out."""
    ours, theirs = _points(a, metric), _points(b, metric)
    parts = _by_error(a, b) if metric == "las" else []
    for split, (names, index) in classes.splits.items():
        totals = (np.bincount(index, weights, len(names)).tolist() for weights in (None, ours, theirs))
        parts += [
            Part(
                split,
                name,
                100 * count / len(index),
                first / count,
                second / count,
                (first - second) / len(index),
            )
            for name, count, first, second in zip(names, *totals, strict=True)
            if count
        ]
    return parts


def _points(outputs: Sequence[Evaluation], metric: str) -> NDArray[np.float64]:
    """Each word's score, from 0 to 100, over the seeds."""
    return 100 * np.mean([output.correct(metric) for output in outputs], axis=0)


def _by_error(a: Sequence[Evaluation], b: Sequence[Evaluation]) -> list[Part]:
    """LAS is UAS less the words that have the right head and a wrong label."""
    uas_a, uas_b, las_a, las_b = (float(_points(side, m).mean()) for m in ("uas", "las") for side in (a, b))
    label_a, label_b = 100 * las_a / (uas_a or 1), 100 * las_b / (uas_b or 1)
    return [
        Part("error", "attachment", 100.0, uas_a, uas_b, uas_a - uas_b),
        Part("error", "labelling", 100.0, label_a, label_b, (las_a - las_b) - (uas_a - uas_b)),
    ]
