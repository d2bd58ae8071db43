"""What a parser predicted for each gold word, whatever the parser's own tokens and sentences were."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self
from unicodedata import normalize

import numpy as np

from ..data.sentence import BLANK, NO_HEAD, Sentence
from ..data.trees import in_range
from ..data.word_table import NO_WORD, ROOT, Column, Indices
from .arcs import AlignedArcs


@dataclass(frozen=True, eq=False)
class AlignedParse:
    """An output's words, heads and labels, with one entry for each scored gold word.

    A word's index counts from 0 through its whole file, without multiword ranges and empty nodes.
    """

    gold_words: Indices
    """Each scored word's index in the gold file."""
    output_words: Indices
    """The index of the output word that is aligned with it, or a negative number if there is none."""
    heads: Indices
    """The predicted head, as an ID among the scored words of the gold sentence, with 0 for the root.

    It is `NO_HEAD` if the word is not aligned, or if its head is not aligned with a word of that sentence.
    """
    labels: Column
    """The predicted label with its subtypes, or `_` if the word is not aligned."""
    unaligned_labels: Column
    """The labels of the output's scored words that are aligned with no gold word."""
    unaligned_owners: Indices
    """For each of those words, the position among the scored gold words of the word that it is counted on."""

    @classmethod
    def of(cls, arcs: AlignedArcs) -> Self:
        gold = arcs.gold
        scored = np.flatnonzero(gold.is_scored)
        output_words = arcs.alignment.output_words[scored]
        positions = np.cumsum(gold.is_scored) - 1
        first_words = np.repeat(np.cumsum(gold.lengths) - gold.lengths, gold.lengths)
        predicted = arcs.predicted_heads.take(output_words, mode="clip")
        heads = np.where(predicted == ROOT, 0, positions.take(predicted, mode="clip") - first_words + 1)
        sentences = gold.table.sentence_of_word
        is_outside = (predicted >= 0) & (sentences.take(predicted, mode="clip") != sentences[scored])
        heads[(output_words == NO_WORD) | (predicted == NO_WORD) | is_outside] = NO_HEAD
        output_labels = arcs.predicted_labels.map(partial(normalize, "NFC"))
        labels = output_labels[output_words.clip(min=0)].filled(output_words == NO_WORD, BLANK)
        is_unaligned = arcs.is_output_scored.copy()
        is_unaligned[arcs.output_words] = False
        return cls(
            scored,
            output_words,
            heads,
            labels,
            output_labels[is_unaligned],
            positions[arcs.owners[is_unaligned]],
        )

    @property
    def has_gold_words(self) -> bool:
        """Whether the output's scored words are exactly gold's."""
        return bool((self.output_words != NO_WORD).all()) and not len(self.unaligned_labels)

    def trees(self, gold: Iterable[Sentence], order: Indices | slice = slice(None)) -> Iterator[Sentence]:
        """Yield the gold sentences, which hold only the scored words, with the predicted heads and labels.

        A word with `NO_HEAD` becomes its own head, which is wrong too. `order` lists the entries in the
        order of `gold`, if its sentences are not in the order of the gold file.
        """
        heads, labels = self.heads[order].tolist(), self.labels[order].strings().tolist()
        start = 0
        for sentence in gold:
            words = slice(start, start + len(sentence))
            yield sentence.with_arcs(in_range(heads[words]), labels[words])
            start = words.stop
