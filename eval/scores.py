"""Attachment scores as in the CoNLL 2018 shared task, keeping each word's result."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.errors import InputError
from ..data.same_words import zip_same_words
from ..data.sources import Source, stream
from ..data.trees import head_fault, is_tree, require_trees
from .labels import DEFAULT_POLICY, LabelPolicy

METRICS = ("uas", "las")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One output against its gold, word by word."""

    attached: NDArray[np.bool_]
    """The word has the right head."""
    labelled: NDArray[np.bool_]
    """The word has the right head and label."""
    lengths: NDArray[np.int64]
    """Words in each sentence."""
    non_trees: int = 0
    """Predicted sentences with a cycle, or without exactly one root."""
    signature: str = ""

    @property
    def words(self) -> int:
        return len(self.attached)

    @property
    def uas(self) -> float:
        return 100 * int(self.attached.sum()) / self.words

    @property
    def las(self) -> float:
        return 100 * int(self.labelled.sum()) / self.words

    def correct(self, metric: str) -> NDArray[np.bool_]:
        return {"uas": self.attached, "las": self.labelled}[metric]

    @property
    def marks(self) -> str:
        """A digit a word, for storing: 0 wrong head, 1 right head only, 2 right head and label."""
        return (self.attached.astype(np.uint8) + self.labelled + ord("0")).tobytes().decode()

    @classmethod
    def from_marks(cls, marks: str, lengths: NDArray[np.int64]) -> Self:
        digits = np.frombuffer(marks.encode(), np.uint8) - ord("0")
        return cls(digits >= 1, digits == 2, lengths)


def evaluate(gold: Source, predicted: Source, policy: LabelPolicy = DEFAULT_POLICY) -> Evaluation:
    """Score every word as given. Both sides must hold the same words; files are streamed."""
    attached: list[bool] = []
    labelled: list[bool] = []
    lengths: list[int] = []
    non_trees = 0
    for truth, guess in zip_same_words(require_trees(stream(gold)), stream(predicted)):
        if fault := head_fault(guess):
            raise fault
        heads = [a == b for a, b in zip(truth.heads, guess.heads, strict=True)]
        attached += heads
        labelled += [
            head and (a == b or policy(a) == policy(b))
            for head, a, b in zip(heads, truth.deprels, guess.deprels, strict=True)
        ]
        lengths.append(len(truth))
        non_trees += not is_tree(guess.heads)
    if not lengths:
        raise InputError("there are no sentences to score")
    arrays = np.array(attached), np.array(labelled), np.array(lengths, np.int64)
    return Evaluation(*arrays, non_trees, policy.signature("as-given"))
