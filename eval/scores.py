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
    """One output against its gold, word by word."""

    attached: NDArray[np.bool_]
    """The word has the right head."""
    labelled: NDArray[np.bool_]
    """The word has the right head and label."""
    lengths: NDArray[np.int64]
    """Words in each sentence."""
    non_trees: int = 0
    """Predicted sentences with a cycle or a head out of range, or without exactly one root."""
    signature: str = ""
    words_digest: str = ""
    """Equal for scores of the same words in the same sentences, which a signature leaves open."""
    warnings: tuple[str, ...] = ()
    documents: NDArray[np.int64] | None = None
    """The number of each sentence's document, if the gold text has `# newdoc` comments."""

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
        if (name := str(metric).lower()) not in METRICS:
            raise BadKey(f"unknown metric {metric!r}", f"Choose from: {', '.join(METRICS)}.")
        return self.attached if name == "uas" else self.labelled

    @property
    def marks(self) -> str:
        """A digit a word, for storing: 0 wrong head, 1 right head only, 2 right head and label."""
        return (self.attached.astype(np.uint8) + self.labelled + ord("0")).tobytes().decode()

    @classmethod
    def from_marks(cls, marks: str, lengths: NDArray[np.int64]) -> Self:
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
    """Score every word as given, or with `punct` as a study would whose other schemes are `other_golds`.

    All must hold the same words, but the parser may have split or joined sentences. Files are streamed.

    Args:
        gold: The right trees.
        predicted: A parse of the same words.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep`. None scores the files as given.
        other_golds: The same words in other schemes. Punctuation with a dependent in any is kept.
    """
    policy, counts, parses = as_policy(policy), PunctuationCount(), Predictions(stream(predicted))
    if punct is None:
        pairs = parses.beside(require_trees(stream(gold)))
    else:
        pairs = drop_punctuation([counts.watch(stream(gold)), *map(stream, other_golds)], parses, punct)
    found = _score(pairs, policy, punct or "as-given")
    untagged = counts.notes() if punct == "drop" else []
    return replace(found, warnings=(*found.warnings, *untagged, *parses.notes()))


def _score(pairs: Iterable[tuple[Sentence, Sentence]], policy: LabelPolicy, punct: str) -> Evaluation:
    attached: list[bool] = []
    labelled: list[bool] = []
    lengths: list[int] = []
    starts_document: list[bool] = []
    labels: set[str] = set()
    non_trees, digest = 0, sha256()
    for truth, guess in pairs:
        labels.update(truth.deprels)
        digest.update(f"{caseless(truth)}\n".encode(errors="surrogatepass"))
        heads = [a == b for a, b in zip(truth.heads, guess.heads, strict=True)]
        attached += heads
        labelled += [
            head and (a == b or policy(a) == policy(b))
            for head, a, b in zip(heads, truth.deprels, guess.deprels, strict=True)
        ]
        lengths.append(len(truth))
        starts_document.append(truth.starts_document)
        non_trees += not is_tree(guess.heads)
    if not lengths:
        raise InputError("there are no sentences to score")
    arrays = np.array(attached), np.array(labelled), np.array(lengths, np.int64)
    documents = np.cumsum(starts_document) if any(starts_document) else None
    warnings = tuple(policy.review(labels))
    return Evaluation(
        *arrays, non_trees, policy.signature(punct), digest.hexdigest()[:16], warnings, documents
    )


class Scorer:
    """Scores parses that are known to have the gold's words, with no check and no warning, and so quickly."""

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
        heads = chain.from_iterable(tree.heads for tree in trees)
        labels = map(self._number, chain.from_iterable(tree.deprels for tree in trees))
        return np.fromiter(heads, np.int64), np.fromiter(labels, np.int64)
