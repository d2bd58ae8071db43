"""Sentences that occur more than once in a treebank, with different trees.

Unless such a sentence is ambiguous, at least one of its trees is wrong, whatever any parser predicts.
"""

from dataclasses import dataclass

from ...data.caveats import is_wordless
from ...data.sentence import Sentence
from ..analysis.base import grouped
from .ensemble import Attachment
from .fixes import ArcChange
from .text import AuditedText, TextWord


@dataclass(frozen=True)
class Twins:
    """Two occurrences of the same words, with different trees."""

    first: Sentence
    second: Sentence

    @property
    def differences(self) -> list[ArcChange]:
        """The words of the first sentence whose arcs differ, each with its arc in the second."""
        words = (TextWord(self.first, position) for position in range(len(self.first)))
        other_arcs = map(Attachment, self.second.heads, self.second.deprels)
        return [
            ArcChange(word, arc)
            for word, arc in zip(words, other_arcs, strict=True)
            if arc != (word.head, word.deprel)
        ]


def find_twins(text: AuditedText) -> list[Twins]:
    """Pair the first occurrence of each sentence with one occurrence of each other tree that it has."""
    twins = []
    with_words = (sentence for sentence in text.sentences if not is_wordless(sentence))
    for occurrences in grouped(with_words, lambda sentence: sentence.words).values():
        by_tree = grouped(occurrences, lambda sentence: (sentence.heads, sentence.deprels))
        first, *others = (sentences[0] for sentences in by_tree.values())
        twins += [Twins(first, other) for other in others]
    return twins
