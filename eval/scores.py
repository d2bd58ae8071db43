"""Attachment scores as in the CoNLL 2018 shared task, keeping each word's result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.caveats import PunctuationCount
from ..data.errors import BadKey, InputError
from ..data.predictions import Predictions, drop_punctuation
from ..data.prepare import Punct
from ..data.same_words import caseless
from ..data.sentence import Sentence
from ..data.sources import Source, stream
from ..data.trees import is_tree, require_trees
from .labels import DEFAULT_POLICY, LabelPolicy, as_policy

METRICS = ("uas", "las")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The per-word correctness of one parser output, from which UAS and LAS are computed.

    >>> from learnability.data import Sentence
    >>> gold = [Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])]
    >>> evaluate(gold, [gold[0].with_arcs([2, 0], ["obj", "root"])]).labelled.tolist()
    [False, True]
    """

    attached: NDArray[np.bool_]
    """For each word, whether its head is correct."""
    labelled: NDArray[np.bool_]
    """For each word, whether both its head and its label are correct."""
    lengths: NDArray[np.int64]
    """The number of scored words in each sentence."""
    non_trees: int = 0
    """The number of predicted sentences with a cycle, a head out of range, or not exactly one root."""
    signature: str = ""
    words_digest: str = ""
    """A hash of the scored words and sentence boundaries, to tell whether two scores share a test set."""
    warnings: tuple[str, ...] = ()
    documents: NDArray[np.int64] | None = None
    """Each sentence's document number, or None if the gold text has no `# newdoc` comments."""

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
        """Return, for each word, whether it is correct under `metric`, which is `uas` or `las`."""
        name = str(metric).lower()
        if name not in METRICS:
            raise BadKey(f"unknown metric {metric!r}", f"Choose from: {', '.join(METRICS)}.")
        return self.attached if name == "uas" else self.labelled

    @property
    def marks(self) -> str:
        """The results to store, one digit per word: 0 wrong head, 1 right head only, 2 both right."""
        return (self.attached.astype(np.uint8) + self.labelled + ord("0")).tobytes().decode()

    @classmethod
    def from_marks(cls, marks: str, lengths: NDArray[np.int64]) -> Self:
        """Rebuild an evaluation from its `marks` string and the number of words in each sentence.

        `marks` has one digit per word: 0 wrong head, 1 right head only, 2 right head and label.
        """
        digits = np.frombuffer(marks.encode(), np.uint8) - ord("0")
        return cls(digits >= 1, digits == 2, lengths)


def evaluate(
    gold: Source,
    predicted: Source,
    policy: LabelPolicy | str = DEFAULT_POLICY,
    *,
    punct: Punct | None = None,
    other_golds: Sequence[Source] = (),
) -> Evaluation:
    """Score a parser's output against gold trees.

    All sources must hold the same words, but the parser may have split or joined sentences.
    Files are streamed.

    >>> from learnability.data import Sentence
    >>> gold = [Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])]
    >>> scores = evaluate(gold, [Sentence.of(["Dogs", "bark"], [2, 0], ["obj", "root"])])
    >>> scores.uas, scores.las
    (100.0, 50.0)

    Args:
        gold: The gold trees.
        predicted: A parse of the same words.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep` punctuation, as when the harness prepares a treebank for training. None scores
            every word as given.
        other_golds: The same words in annotation schemes other than `gold`'s. Under `drop`, punctuation with
            a dependent in any scheme is kept.
    """
    policy = as_policy(policy)
    punctuation = PunctuationCount()
    parses = Predictions(stream(predicted))
    if punct is None:
        pairs = parses.beside(require_trees(stream(gold)))
    else:
        pairs = drop_punctuation([punctuation.watch(stream(gold)), *map(stream, other_golds)], parses, punct)
    evaluation = _score(pairs, policy, punct or "as-given")
    untagged = punctuation.notes() if punct == "drop" else []
    return replace(evaluation, warnings=(*evaluation.warnings, *untagged, *parses.notes()))


def _score(pairs: Iterable[tuple[Sentence, Sentence]], policy: LabelPolicy, punct: str) -> Evaluation:
    """Score (gold, predicted) pairs of sentences, and raise `InputError` if there are none.

    `punct` removes no word here. It is only named in the result's `signature`, the record of the scoring
    settings.
    """
    attached: list[bool] = []
    labelled: list[bool] = []
    lengths: list[int] = []
    starts_document: list[bool] = []
    labels: set[str] = set()
    non_trees = 0
    digest = sha256()
    for gold, predicted in pairs:
        labels.update(gold.deprels)
        digest.update(f"{caseless(gold)}\n".encode(errors="surrogatepass"))
        correct_heads = [a == b for a, b in zip(gold.heads, predicted.heads, strict=True)]
        attached += correct_heads
        labelled += [
            head_is_correct and (a == b or policy(a) == policy(b))
            for head_is_correct, a, b in zip(correct_heads, gold.deprels, predicted.deprels, strict=True)
        ]
        lengths.append(len(gold))
        starts_document.append(gold.starts_document)
        non_trees += not is_tree(predicted.heads)
    if not lengths:
        raise InputError("there are no sentences to score")
    arrays = np.array(attached), np.array(labelled), np.array(lengths, np.int64)
    documents = np.cumsum(starts_document) if any(starts_document) else None
    warnings = tuple(policy.review(labels))
    return Evaluation(
        *arrays, non_trees, policy.signature(punct), digest.hexdigest()[:16], warnings, documents
    )


class Scorer:
    """A fast scorer for repeated use on one gold set. It assumes that parses have the gold words.

    Unlike `evaluate`, it makes no checks and gives no warnings.
    """

    def __init__(self, gold: Sequence[Sentence], policy: LabelPolicy) -> None:
        self._lengths = np.fromiter(map(len, gold), np.int64)
        numbers: dict[str, int] = {}
        self._number = cache(lambda label: numbers.setdefault(policy(label), len(numbers)))
        self._heads, self._labels = self._arcs(gold)

    def __call__(self, parses: Sequence[Sentence]) -> Evaluation:
        heads, labels = self._arcs(parses)
        attached = heads == self._heads
        return Evaluation(attached, attached & (labels == self._labels), self._lengths)

    def _arcs(self, trees: Sequence[Sentence]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the heads and the label numbers of all words, as two flat arrays."""
        heads = chain.from_iterable(tree.heads for tree in trees)
        labels = map(self._number, chain.from_iterable(tree.deprels for tree in trees))
        return np.fromiter(heads, np.int64), np.fromiter(labels, np.int64)
