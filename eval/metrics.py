"""The 13 metrics of the CoNLL 2018 shared task (Zeman et al., 2018), as counts of words, tokens or sentences.

Under lenient scoring, whatever is missing from the output counts as predicted and wrong.
"""

from dataclasses import dataclass

import numpy as np

from ..data.caveats import UD_RELATIONS
from ..data.sentence import BLANK
from ..data.word_table import Column, Indices, Mask
from .alignment.spans import Spans
from .arcs import AlignedArcs

CONTENT_METRICS = ("CLAS", "MLAS", "BLEX")
"""The metrics that score only the words with one of UD's content relations."""

_FUNCTION_RELATIONS = frozenset(("aux", "case", "cc", "clf", "cop", "det", "mark"))
_CONTENT_RELATIONS = UD_RELATIONS - _FUNCTION_RELATIONS - {"punct"}
# fmt: off
_UNIVERSAL_FEATURES = frozenset((
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood",
    "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense", "VerbForm",
    "Voice",
))
# fmt: on


@dataclass(frozen=True)
class Metric:
    """One metric's counts, and the percentages that follow from them."""

    correct: int
    gold: int
    predicted: int
    aligned: int | None = None
    """The number of gold words that are aligned. None for `Tokens`, `Sentences` and `Words`."""

    @property
    def precision(self) -> float:
        return 100 * self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.gold + self.predicted or 1)

    @property
    def aligned_accuracy(self) -> float | None:
        return None if self.aligned is None else 100 * self.correct / (self.aligned or 1)


def shared_task_metrics(arcs: AlignedArcs) -> dict[str, Metric]:
    """Return all 13 metrics, in the shared task's order. Dropped words still count as tokens."""
    gold_words, output_words = arcs.gold_words, arcs.output_words

    def columns(name: str) -> tuple[Column, Column]:
        gold, output = arcs.gold.table.columns[name][gold_words], arcs.output.columns[name][output_words]
        return gold.map(arcs.alignment.spelling), output.map(arcs.alignment.spelling)

    upos, xpos = Column.equals(*columns("upos")), Column.equals(*columns("xpos"))
    features = Column.equals(*(column.map(_universal_features) for column in columns("feats")))
    gold_lemmas, output_lemmas = columns("lemmas")
    lemmas = gold_lemmas.equals(output_lemmas) | gold_lemmas.apply(BLANK.__eq__, bool)
    word_results = {
        "UPOS": upos,
        "XPOS": xpos,
        "UFeats": features,
        "AllTags": upos & xpos & features,
        "Lemmas": lemmas,
        "UAS": arcs.attached,
        "LAS": arcs.labelled,
    }
    with_morphology = arcs.labelled & upos & features
    content_results = {
        "CLAS": arcs.labelled,
        "MLAS": with_morphology & _has_right_function_words(arcs, with_morphology),
        "BLEX": arcs.labelled & lemmas,
    }
    is_scored = arcs.gold.is_scored
    totals = int(is_scored.sum()), int(arcs.predicted_counts[is_scored].sum())
    is_content = _has_relation(arcs, arcs.gold_labels, _CONTENT_RELATIONS) & is_scored
    is_aligned_content = is_content[gold_words]
    content_totals = (
        int(is_content.sum()),
        _predicted_content(arcs, is_content),
        int(is_aligned_content.sum()),
    )
    return {
        "Tokens": _segments(arcs, arcs.gold.table.tokens.bounds, arcs.output.tokens.bounds),
        "Sentences": _segments(arcs, arcs.gold.table.bounds, arcs.output.bounds),
        "Words": Metric(len(gold_words), *totals),
        **{name: Metric(int(right.sum()), *totals, len(gold_words)) for name, right in word_results.items()},
        **{
            name: Metric(int(right[is_aligned_content].sum()), *content_totals)
            for name, right in content_results.items()
        },
    }


def count_resegmented(arcs: AlignedArcs) -> int:
    """Count the gold sentences that the output splits or joins. Missing sentences are not among them."""
    gold_bounds = arcs.gold.table.bounds
    present, _ = _extents(arcs.alignment.gold_spans, gold_bounds)
    return len(present) - _segments(arcs, gold_bounds, arcs.output.bounds).correct


def _segments(arcs: AlignedArcs, gold_bounds: Indices, output_bounds: Indices) -> Metric:
    """Count the tokens or sentences with the same span in both files, given the first word of each."""
    alignment = arcs.alignment
    gold_starts, gold_ends = _extents(alignment.gold_spans, gold_bounds)
    output_starts, output_ends = _extents(alignment.output_spans, output_bounds)
    _, gold_twins, output_twins = np.intersect1d(gold_starts, output_starts, True, return_indices=True)
    is_missing = np.zeros(len(arcs.gold.table), bool)
    is_missing[alignment.faults.missing] = True
    missing = int(np.logical_and.reduceat(is_missing, gold_bounds[:-1]).sum())
    correct = int((gold_ends[gold_twins] == output_ends[output_twins]).sum())
    return Metric(correct, len(gold_bounds) - 1, len(output_bounds) - 1 + missing)


def _extents(spans: Spans, bounds: Indices) -> tuple[Indices, Indices]:
    """Return where the segments that `bounds` delimits start and end in the text, without the empty ones."""
    starts, ends = spans.starts[bounds[:-1]], spans.ends[bounds[1:] - 1]
    return starts[starts < ends], ends[starts < ends]


def _universal_features(features: str) -> str:
    """Return a FEATS value with only the features that the shared task scores, in sorted order."""
    pairs = features.split("|")
    return "|".join(sorted(pair for pair in pairs if pair.partition("=")[0] in _UNIVERSAL_FEATURES))


def _has_relation(arcs: AlignedArcs, labels: Column, relations: frozenset[str]) -> Mask:
    return labels.apply(lambda label: arcs.policy(label).partition(":")[0] in relations, bool)


def _predicted_content(arcs: AlignedArcs, is_gold_content: Mask) -> int:
    """Count the output's content words. An unusable content word of gold always counts as one."""
    is_content = _has_relation(arcs, arcs.predicted_labels, _CONTENT_RELATIONS) & arcs.is_output_scored
    is_uncounted = is_gold_content & arcs.is_unusable
    is_uncounted[arcs.owners[is_content]] = False
    return int(is_content.sum() + is_uncounted.sum())


def _has_right_function_words(arcs: AlignedArcs, is_right: Mask) -> Mask:
    """Return, for each aligned word, whether it has exactly gold's function words as dependents, all right.

    `is_right` says for each aligned word whether its head, label, UPOS and features are correct.
    """

    def dependents(heads: Indices) -> Indices:
        return np.bincount(heads[heads >= 0], minlength=len(arcs.gold.table))[arcs.gold_words]

    gold_heads = arcs.gold.table.heads
    in_gold = _has_relation(arcs, arcs.gold_labels, _FUNCTION_RELATIONS) & arcs.gold.is_scored
    in_output = _has_relation(arcs, arcs.predicted_labels, _FUNCTION_RELATIONS) & arcs.is_output_scored
    right_words = arcs.gold_words[is_right & in_gold[arcs.gold_words]]
    right = dependents(gold_heads[right_words])
    return (right == dependents(gold_heads[in_gold])) & (right == dependents(arcs.predicted_heads[in_output]))
