"""Attachment scores as in the CoNLL 2018 shared task, keeping each word's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..data.errors import BadKey, InputError
from ..data.prepare import Punct
from ..data.sentence import Sentence
from ..data.sources import Source
from ..data.table_reader import read_table
from ..data.word_table import Indices, Mask, WordTable
from .aligned_parse import AlignedParse
from .alignment.words import align
from .arcs import AlignedArcs
from .gold import TAG_COLUMNS, GoldSet
from .labels import DEFAULT_POLICY, LabelPolicy, as_policy
from .metrics import CONTENT_METRICS, Metric, shared_task_metrics
from .output_checks import describe_output, label_scheme, never_parsed, unparsed_word, wrong_scheme

METRICS = ("uas", "las")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The correctness of each gold word in one parser output, from which UAS and LAS are computed.

    The scores are F1. If the output has gold's words, that is the percentage of words that are correct.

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
    predicted_counts: Indices | None = None
    """For each word, the number of the output's words that are counted on it. None means one for each.

    A gold word that the parser cut in three has 3. Of two that it joined, the first has 1 and the second 0.
    """
    unusable_words: int = 0
    """The number of words that are missing, altered or unparsed in the output. It is 0 unless lenient."""
    parse: AlignedParse | None = None
    """For each word, the output's word, head and label. None unless `evaluate` made the evaluation."""
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    """The metrics of the CoNLL 2018 shared task by name, such as `MLAS`, if `all_metrics` was given."""

    @property
    def words(self) -> int:
        return len(self.attached)

    @property
    def predicted_words(self) -> int:
        """The number of the output's scored words. Under lenient scoring, missing words are among them."""
        return self.words if self.predicted_counts is None else int(self.predicted_counts.sum())

    @property
    def uas(self) -> float:
        return 200 * int(self.attached.sum()) / (self.words + self.predicted_words)

    @property
    def las(self) -> float:
        return 200 * int(self.labelled.sum()) / (self.words + self.predicted_words)

    def correct(self, metric: str) -> NDArray[np.bool_]:
        """Return, for each word, whether it is correct under `metric`, which is `uas` or `las`."""
        name = str(metric).lower()
        if name not in METRICS:
            raise BadKey(f"unknown metric {metric!r}", f"Choose from: {', '.join(METRICS)}.")
        return self.attached if name == "uas" else self.labelled

    def lost_points(self, metric: str) -> NDArray[np.float64]:
        """Return the points of `metric` that are lost on each word. They add up to 100 minus the score."""
        predicted = 1 if self.predicted_counts is None else self.predicted_counts
        return 100 * (1 + predicted - 2 * self.correct(metric)) / (self.words + self.predicted_words)

    @property
    def marks(self) -> str:
        """The results to store, one digit per word: 0 wrong head, 1 right head only, 2 both right."""
        return (self.attached.astype(np.uint8) + self.labelled + ord("0")).tobytes().decode()

    @property
    def uneven_counts(self) -> dict[int, int]:
        """The entries of `predicted_counts` that are not 1, by the word's index, to store beside `marks`."""
        if self.predicted_counts is None:
            return {}
        words = np.flatnonzero(self.predicted_counts != 1)
        return dict(zip(words.tolist(), self.predicted_counts[words].tolist(), strict=True))

    @classmethod
    def from_marks(
        cls, marks: str, lengths: NDArray[np.int64], uneven_counts: Mapping[int, int] | None = None
    ) -> Self:
        """Rebuild an evaluation from its `marks` string and the number of words in each sentence.

        `marks` has one digit per word: 0 wrong head, 1 right head only, 2 right head and label. Output with
        its own tokenisation also needs its `uneven_counts`.
        """
        digits = np.frombuffer(marks.encode(), np.uint8) - ord("0")
        counts = None
        if uneven_counts:
            counts = np.ones(len(marks), np.int64)
            counts[list(uneven_counts)] = list(uneven_counts.values())
        return cls(digits >= 1, digits == 2, lengths, predicted_counts=counts)

    def select(self, words: Indices | Mask | slice, lengths: NDArray[np.int64]) -> Self:
        """Return the correctness of some of the words, of which each sentence has the number in `lengths`."""
        counts = None if self.predicted_counts is None else self.predicted_counts[words]
        correct = self.attached[words], self.labelled[words]
        return type(self)(*correct, lengths, documents=self.documents, predicted_counts=counts)

    def all_wrong(self) -> Self:
        """Return a copy with no correct word. A score's interval is that of its difference from this."""
        no_words = np.zeros_like(self.attached)
        return replace(self, attached=no_words, labelled=no_words)


def evaluate(
    gold: Source,
    predicted: Source,
    policy: LabelPolicy | str = DEFAULT_POLICY,
    *,
    punct: Punct | None = None,
    other_golds: Sequence[Source] = (),
    lenient: bool = False,
    all_metrics: bool = False,
) -> Evaluation:
    """Score a parser's output against gold trees.

    The output may have its own tokens and sentences, which are aligned with gold's as in the CoNLL 2018
    shared task. It is refused if it has other characters, was never parsed, or is in SUD and gold in UD or
    the reverse.

    >>> from learnability.data import Sentence
    >>> gold = [Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"])]
    >>> scores = evaluate(gold, [Sentence.of(["Dogs", "bark"], [2, 0], ["obj", "root"])])
    >>> scores.uas, scores.las
    (100.0, 50.0)

    Args:
        gold: The gold trees.
        predicted: A parse of the same text.
        policy: A label policy, or its name: `sud`, `conll18` or `full`.
        punct: `drop` or `keep` punctuation, as when the harness prepares a treebank for training. None scores
            every word as given.
        other_golds: The same words in annotation schemes other than `gold`'s. Under `drop`, punctuation with
            a dependent in any scheme is kept.
        lenient: Score faulty output too. Words that are missing, altered or unparsed count as wrong.
        all_metrics: Also compute the shared task's 13 metrics, as the result's `metrics`.
    """
    policy = as_policy(policy)
    return score_output(GoldSet.read(gold, punct, other_golds, all_metrics), predicted, policy, lenient)


def score_output(
    gold: GoldSet,
    predicted: Source,
    policy: LabelPolicy,
    lenient: bool = False,
    *,
    check_scheme: bool = True,
    with_parse: bool = True,
) -> Evaluation:
    """Score one output against gold trees that have been read. `evaluate` explains the arguments.

    Without `check_scheme`, output in the wrong annotation scheme is scored, for the caller to check.
    Without `with_parse`, the result has no `parse`, which saves time and memory.
    """
    output = read_table(predicted, TAG_COLUMNS if gold.all_metrics else (), lenient)
    if not len(output):
        raise InputError("sentences are missing: the output has none")
    doubt = never_parsed(output) or (wrong_scheme(gold.table, output) if check_scheme else None)
    error = None if lenient else doubt or unparsed_word(output)
    if error:
        raise error
    arcs = AlignedArcs(gold, output, align(gold.table, output, lenient), policy)

    is_scored = gold.is_scored
    attached, labelled = np.zeros((2, len(is_scored)), bool)
    attached[arcs.gold_words], labelled[arcs.gold_words] = arcs.attached, arcs.labelled
    predicted_counts = arcs.predicted_counts[is_scored]
    non_trees = int(output.non_trees().sum())
    gold_notes = [*policy.review(arcs.gold_labels[is_scored].counts()), *gold.warnings]
    output_notes = [*([doubt.cause] if doubt else []), *describe_output(arcs, non_trees)]
    metrics = shared_task_metrics(arcs) if gold.all_metrics else {}
    gold_scheme = label_scheme(gold.table) if metrics else None
    if gold_scheme and gold_scheme[0] == "SUD":
        metrics = {name: metric for name, metric in metrics.items() if name not in CONTENT_METRICS}
        gold_notes.append(
            "CLAS, MLAS and BLEX are left out: they score the words with UD's content relations, "
            "and these trees have SUD's labels"
        )
    return Evaluation(
        attached[is_scored],
        labelled[is_scored],
        gold.lengths,
        non_trees,
        policy.signature(gold.punct or "as-given") + ("|lenient" if lenient else ""),
        gold.words_digest,
        (*_with_path(gold.table, gold_notes), *_with_path(output, output_notes)),
        gold.documents,
        None if (predicted_counts == 1).all() else predicted_counts,
        int(arcs.is_unusable.sum()),
        AlignedParse.of(arcs) if with_parse else None,
        metrics,
    )


def _with_path(table: WordTable, notes: Sequence[str]) -> list[str]:
    return [f"{table.path}: {note}" if table.path else note for note in notes]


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
