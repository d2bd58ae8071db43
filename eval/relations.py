"""The precision and recall of each dependency relation, and the labels that it is confused with."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class RelationScore:
    """The labelled precision and recall for one relation, which has `words` gold words."""

    relation: str
    words: int
    precision: float | None
    """The percentage of words predicted to have this label whose head and label are right.

    None if the label was never predicted.
    """
    recall: float
    """The percentage of the relation's gold words that get the right head and label."""


@dataclass(frozen=True)
class Confusion:
    """How many words with the gold label `relation` were labelled `taken_for`, whatever their head."""

    relation: str
    taken_for: str
    words: int


class RelationTally:
    """Counts of gold labels, predicted labels and correct words, from which relations are scored."""

    def __init__(self) -> None:
        self._labels: Counter[tuple[str, str]] = Counter()
        self._right: Counter[str] = Counter()
        self._unaligned: Counter[str] = Counter()

    def add(self, gold_label: str, predicted_label: str, is_right: bool, words: int = 1) -> None:
        """Count gold words. `is_right` says whether both their head and their label were predicted."""
        self._labels[gold_label, predicted_label] += words
        self._right[gold_label] += words * is_right

    def add_unaligned(self, predicted_labels: Iterable[str]) -> None:
        """Count predicted words that are no gold words. They lower their labels' precision."""
        self._unaligned.update(predicted_labels)

    def relations(self) -> list[RelationScore]:
        """Return the precision and recall of each gold relation, most frequent relation first."""
        gold, predicted = Counter(), self._unaligned.copy()
        for (relation, label), count in self._labels.items():
            gold[relation] += count
            predicted[label] += count
        scores = []
        for relation, words in gold.most_common():
            right = self._right[relation]
            precision = 100 * right / predicted[relation] if predicted[relation] else None
            scores.append(RelationScore(relation, words, precision, 100 * right / words))
        return scores

    def confusions(self) -> list[Confusion]:
        """Return each pair of a gold label and a different predicted label, most frequent first."""
        return [
            Confusion(*labels, words) for labels, words in self._labels.most_common() if len(set(labels)) > 1
        ]
