"""Error analysis of output files: their scores and differences on slices of the gold file, and by relation.

An output is a CoNLL-U file of one parser's predictions. A key, such as `upos`, is one way of dividing the
gold words into slices. A score on a slice is the percentage of its gold words that are right. For output with
its own tokenisation that is recall, since the words that a parser adds belong to no slice.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...data.comments import comments_by_sentence
from ...data.errors import InputError
from ...data.prepare import select_words
from ...data.sentence import Sentence
from ...data.sources import stream
from ...eval.difference import mean_difference
from ...eval.gold import GoldSet
from ...eval.labels import LabelPolicy
from ...eval.relations import RelationTally
from ...eval.scores import METRICS, Evaluation
from ..analysis.base import adjusted
from ..analysis.contrasts import Measured
from ..analysis.effects import Effect, pooled_effect
from ..analysis.pooling import Pooling
from ..analysis.relations import RelationErrors, relation_errors, tally_labels
from ..analysis.slice_keys import KEYS, NO_VALUE, Positions, SlicedText, as_ud, key_error, ordered_values
from ..analysis.slice_rows import Slice, SliceScore
from ..study.slice_rules import SliceRule
from .outputs import ScoredOutputs

UNALIGNED = "(not aligned)"
"""The label that a gold word is said to be taken for if no word of the output is aligned with it."""


@dataclass
class FileText(SlicedText):
    """The scored words of a gold file."""

    sentence_comments: Sequence[Mapping[str, str]]
    train: Sequence[Path]
    """The files that the parsers were trained on, if the user names them."""

    @classmethod
    def of(
        cls,
        sentences: Sequence[Sentence],
        gold: GoldSet,
        policy: LabelPolicy,
        rules: Mapping[str, SliceRule],
        train: Sequence[Path],
    ) -> Self:
        """Keep the words of `sentences` that `gold`, which was read from them, scores."""
        trees, kept_comments = [], []
        is_scored = np.split(gold.is_scored, gold.table.bounds[1:-1])
        for sentence, comments, flags in zip(
            sentences, comments_by_sentence(sentences), is_scored, strict=True
        ):
            if kept := np.flatnonzero(flags).tolist():
                trees.append(select_words(sentence, kept))
                kept_comments.append(comments)
        return cls([trees], policy, rules, kept_comments, train)

    def ud_trees(self) -> Sequence[Sentence]:
        return as_ud(self.golds[0])

    def comments(self) -> Sequence[Mapping[str, str]]:
        return self.sentence_comments

    def frequencies(self) -> Sequence[int]:
        if not self.train:
            raise InputError("--by frequency counts words in the training set", "Name it with --train FILE.")
        counts = Counter(form for sentence in stream(self.train) for form in sentence.words)
        return [counts[form] for tree in self.golds[0] for form in tree.forms]


@dataclass(frozen=True, kw_only=True)
class OutputSlice(Slice):
    """The difference between two outputs on one slice."""

    outputs: tuple[int, int]
    """The two outputs' indices."""


@dataclass(frozen=True)
class ErrorAnalysis:
    """The results of some outputs on the slices of some keys."""

    outputs: ScoredOutputs
    text: FileText
    words: Mapping[tuple[str, str], Positions]
    """The words of each slice, by its key and value."""

    @classmethod
    def of(cls, outputs: ScoredOutputs, text: FileText, asked: Sequence[str]) -> Self:
        """Divide the text by the keys `asked` or, if there are none, by every key that applies to it."""
        optional = [] if asked else ["construction"]  # It needs UD's or SUD's labels.
        by_default = [*text.rules, *(key for key in KEYS if key != "frequency" or text.train)]
        words = {}
        for key in dict.fromkeys(asked or by_default):
            with suppress(InputError) if key in optional else nullcontext():
                by_value = text.slices(key)
                if list(by_value) == [NO_VALUE] and key not in KEYS:
                    raise key_error(key, text.rules, text.comments())
                words |= {(key, value): by_value[value] for value in ordered_values(key, [by_value])}
        return cls(outputs, text, words)

    @cached_property
    def on_gold_words(self) -> list[Evaluation]:
        """The outputs' evaluations, without the predicted words that make a score F1 and not recall."""
        return [replace(output, predicted_counts=None) for output in self.outputs.evaluations]

    def _slices(self) -> Iterator[tuple[dict[str, Any], list[Evaluation]]]:
        """Yield, for each slice and metric, the fields of `Sliced` and every output's evaluation there."""
        lengths = self.on_gold_words[0].lengths
        sentence_of_word = np.repeat(np.arange(len(lengths)), lengths)
        for (key, value), words in self.words.items():
            slice_lengths = np.bincount(sentence_of_word[words], minlength=len(lengths))
            size = {"words": len(words), "share": 100 * len(words) / len(sentence_of_word)}
            evaluations = [output.select(words, slice_lengths) for output in self.on_gold_words]
            for metric in METRICS:
                yield {"key": key, "value": value, "metric": metric, **size}, evaluations

    @cached_property
    def differences(self) -> list[OutputSlice]:
        """Every two outputs' difference on each slice, Holm-corrected as one family for each metric."""
        rows = []
        for fields, evaluations in self._slices():
            for first, second in combinations(range(len(evaluations)), 2):
                effect = output_effect(evaluations[first], evaluations[second], fields["metric"])
                rows.append(OutputSlice(**vars(effect), **fields, outputs=(first, second)))
        return adjusted(rows, lambda row: row.metric)

    @cached_property
    def scores(self) -> list[SliceScore]:
        """The score on each slice if there is one output, and otherwise nothing."""
        rows = []
        for fields, [output] in self._slices() if len(self.on_gold_words) == 1 else ():
            effect = output_effect(output, output.all_wrong(), fields["metric"])
            rows.append(SliceScore.of(effect, fields))
        return rows

    @cached_property
    def relations(self) -> list[list[RelationErrors]]:
        """Each output's scores by relation, if `relation` is among the keys."""
        is_asked = any(key == "relation" for key, _ in self.words)
        return [
            list(relation_errors(self._tally(output))) if is_asked else []
            for output in self.outputs.evaluations
        ]

    def _tally(self, output: Evaluation) -> RelationTally:
        assert output.parse
        tally, policy = RelationTally(), self.text.policy
        labels = output.parse.labels.filled(output.parse.output_words < 0, UNALIGNED)
        tally_labels(tally, self.text.golds[0], labels.strings().tolist(), output, policy)
        tally.add_unaligned(output.parse.unaligned_labels.map(policy).strings().tolist())
        return tally


def output_effect(first: Evaluation, second: Evaluation, metric: str) -> Effect:
    """Return the difference between two outputs on the same words, with its p-value not yet adjusted."""
    difference = mean_difference(first, second, metric)
    measured = Measured(difference, seed_noise_counted=False, caveat="", derived=False, imported=False)
    return pooled_effect(Pooling.of({"": ""}), {"": measured})


def against_first(
    evaluations: Sequence[Evaluation], order: Sequence[int], metric: str = "las"
) -> dict[int, Effect]:
    """Return the difference between the output `order[0]` and each other output, by that output's index.

    The p-values are Holm-corrected over all pairs of outputs, since the first may be chosen for its score.
    """
    pairs = list(combinations(order, 2))
    effects = [output_effect(evaluations[first], evaluations[second], metric) for first, second in pairs]
    tests = zip(pairs, adjusted(effects, lambda _: None), strict=True)
    return {second: effect for (first, second), effect in tests if first == order[0]}
