"""Comparing an output's arcs with gold's, once their words are aligned.

Dropped words are the gold words that are not scored, such as punctuation, and the output's words for them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.sentence import NO_HEAD
from ..data.word_table import NO_WORD, ROOT, Column, Indices, Mask, WordTable
from .alignment.words import Alignment
from .gold import GoldSet
from .labels import LabelPolicy


@dataclass(frozen=True, eq=False)
class AlignedArcs:
    """An output beside the gold trees. Words are given by their indices in their whole files."""

    gold: GoldSet
    output: WordTable
    alignment: Alignment
    policy: LabelPolicy

    @cached_property
    def gold_words(self) -> Indices:
        """The scored gold words that are aligned."""
        return np.flatnonzero(self.gold.is_scored & (self.alignment.output_words != NO_WORD))

    @cached_property
    def output_words(self) -> Indices:
        """The output word that is aligned with each of `gold_words`."""
        return self.alignment.output_words[self.gold_words].astype(np.intp)

    @cached_property
    def _counterparts(self) -> Indices:
        """For each output word, the gold word that it stands for as a head, or `NO_WORD`."""
        aligned, faults = self.alignment.output_words, self.alignment.faults
        counterparts = np.full(len(self.output), NO_WORD, np.int32)
        gold_words = np.flatnonzero(aligned != NO_WORD)
        counterparts[aligned.take(gold_words)] = gold_words
        counterparts[faults.substitutes[faults.keeps_dependents]] = faults.altered[faults.keeps_dependents]
        return counterparts

    @cached_property
    def owners(self) -> Indices:
        """For each output word, the gold word on which it is counted. If that is dropped, so is the word.

        The owner of an unaligned word is the first scored gold word that shares a character with it. An added
        word has no such gold word, and is counted on the next scored one.
        """
        owners = self._counterparts.copy()
        gold_spans, output_spans = self.alignment.gold_spans, self.alignment.output_spans
        faults = self.alignment.faults
        owners[faults.substitutes] = faults.altered
        unaligned = np.flatnonzero(owners == NO_WORD)
        if len(unaligned):
            scored = np.flatnonzero(self.gold.is_scored)
            first = np.searchsorted(gold_spans.ends, output_spans.starts[unaligned], "right")
            stop = np.searchsorted(gold_spans.starts, output_spans.ends[unaligned], "left")
            next_scored = scored[np.searchsorted(scored, first).clip(max=len(scored) - 1)]
            is_kept = (first <= next_scored) & (next_scored < stop) | (first >= stop)
            is_kept |= np.isin(unaligned, faults.added)
            owners[unaligned] = np.where(is_kept, next_scored, first)
        return owners

    @cached_property
    def is_output_scored(self) -> Mask:
        return self.gold.is_scored.take(self.owners)

    @cached_property
    def predicted_counts(self) -> Indices:
        """For each gold word, the number of output words counted on it. A missing word counts as one."""
        counts = np.bincount(self.owners, minlength=len(self.gold.table))
        counts[self.alignment.faults.missing] += 1
        return counts

    @cached_property
    def is_unusable(self) -> Mask:
        """For each gold word, whether it is scored, and is missing, altered or unparsed in the output."""
        is_unusable = np.zeros(len(self.gold.table), bool)
        is_unusable[self.alignment.faults.missing] = True
        is_unusable[self.alignment.faults.altered] = True
        is_unusable[self.gold_words] = self.output.head_ids[self.output_words] == NO_HEAD
        return is_unusable & self.gold.is_scored

    @cached_property
    def predicted_heads(self) -> Indices:
        """For each output word, its head as a gold word, or `ROOT`, or `NO_WORD` if gold lacks it.

        A dropped head in the same gold sentence is replaced by its nearest scored ancestor.
        """
        heads = self.output.heads
        if not self.is_output_scored.all():
            heads = _past_dropped(heads, self.is_output_scored, self.gold.table.sentence_of_word[self.owners])
        return np.where(heads >= 0, self._counterparts.take(heads, mode="clip"), heads)

    @cached_property
    def gold_labels(self) -> Column:
        """The gold labels. Under a punctuation rule the root is labelled `root`, as in a study."""
        table = self.gold.table
        return table.labels.filled(table.heads == ROOT, "root") if self.gold.punct else table.labels

    @cached_property
    def predicted_labels(self) -> Column:
        """The output's labels. Where `gold_labels` renames the root's label, it is renamed here too."""
        if not self.gold.punct:
            return self.output.labels
        gold = self.gold.table
        gold_roots = np.zeros(gold.sentence_count, np.int64)
        gold_roots[gold.sentence_of_word[gold.heads == ROOT]] = np.flatnonzero(gold.heads == ROOT)
        has_root_label = self.output.labels.equals(
            gold.labels[gold_roots[gold.sentence_of_word[self.owners]]]
        )
        return self.output.labels.filled(has_root_label & (self.output.heads == ROOT), "root")

    @cached_property
    def attached(self) -> Mask:
        """For each of `gold_words`, whether its head is correct."""
        return self.predicted_heads[self.output_words] == self.gold.table.heads[self.gold_words]

    @cached_property
    def labelled(self) -> Mask:
        """For each of `gold_words`, whether both its head and its label are correct."""
        gold, predicted = self.gold_labels[self.gold_words], self.predicted_labels[self.output_words]
        return self.attached & gold.map(self.policy).equals(predicted.map(self.policy))


def _past_dropped(heads: Indices, is_scored: Mask, sentences: Indices) -> Indices:
    """Return the heads, with each that is not scored replaced by its nearest scored ancestor.

    The result is `NO_WORD` if the dropped ancestors form a cycle, or one is in another of `sentences`.
    """
    heads = heads.copy()

    def with_dropped_head(words: Indices) -> Indices:
        words = words[heads[words] >= 0]
        return words[~is_scored[heads[words]]]

    climbing = with_dropped_head(np.arange(len(heads)))
    heads[climbing[sentences[heads[climbing]] != sentences[climbing]]] = NO_WORD
    climbing = with_dropped_head(climbing)
    # Each round doubles the number of ancestors that are passed, so only a cycle outlasts them all.
    for _ in range(len(heads).bit_length()):
        heads[climbing] = heads[heads[climbing]]
        climbing = with_dropped_head(climbing)
    heads[climbing] = NO_WORD
    return heads
