"""Nucleus attachment: a score on which gold UD and gold SUD agree.

A nucleus is a content word with its function words, as the gold UD tree has them. A content word is attached
if the arc that leaves its nucleus ends in the right one, whichever words of the two it joins. So a wrong
parse can score higher in one scheme than in another: see `harness/analysis/yardsticks.py`.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..data.errors import InputError
from ..data.same_words import zip_same_words
from ..data.sentence import Sentence
from ..data.sources import Source, stream
from ..data.transforms.draft import relation
from ..data.trees import is_tree, require_trees
from .scores import Evaluation

FUNCTION_WORDS = ("case", "mark", "aux", "cop", "det", "clf", "cc", "fixed", "goeswith")
"""Words with these relations join their head's nucleus, and so do their conjuncts."""

# Words are numbered through the whole text, after these two.
_ROOT, _NOWHERE = range(2)

Places = NDArray[np.int64]


class Nuclei:
    """The nuclei of gold UD trees, ready to score any scheme's output on the same words."""

    def __init__(self, gold: Source) -> None:
        self._gold = list(require_trees(stream(gold)))
        if not self._gold:
            raise InputError("there are no sentences to score")
        self._sizes = np.array([len(sentence) for sentence in self._gold])
        heads = self._heads(self._gold)
        words = np.arange(len(heads))
        labels = chain.from_iterable(sentence.deprels for sentence in self._gold)
        relations, has_head = np.array(["", "", *map(relation, labels)]), heads > _NOWHERE
        conj, flat = (relations == "conj") & has_head, (relations == "flat") & has_head

        joins = (np.isin(relations, FUNCTION_WORDS) & has_head)[_ends(np.where(conj, heads, words))]
        self._nucleus = nucleus = _ends(np.where(joins, heads, words))
        self._content = content = np.flatnonzero(~joins & (relations != "punct") & (words > _NOWHERE))
        sentence_of = np.repeat(np.arange(len(self._gold)), self._sizes)
        self._lengths = np.bincount(sentence_of[content - 2], minlength=len(self._gold))

        # Schemes differ on which member of a coordination or name a word hangs on, so any member will do.
        first_conjunct = np.full(len(heads), len(heads))
        np.minimum.at(first_conjunct, heads[conj], words[conj])
        self._to_first = [
            (flat[content], _ends(np.where(flat, nucleus[heads], words))),
            ((conj | (first_conjunct[heads] < words))[content], _ends(np.where(conj, nucleus[heads], words))),
        ]
        self._right = self._governors(heads)

    def evaluate(self, predicted: Source) -> Evaluation:
        """Over the content words. No label is read, so `labelled` is the same as `attached`."""
        sentences = [guess for _, guess in zip_same_words(self._gold, stream(predicted))]
        return replace(self.score(sentences), non_trees=sum(not is_tree(s.heads) for s in sentences))

    def score(self, parses: Iterable[Sentence]) -> Evaluation:
        """The same for parses that are known to have the gold's words."""
        attached = self._governors(self._heads(parses)) == self._right
        return Evaluation(attached, attached, self._lengths)

    def _heads(self, sentences: Iterable[Sentence]) -> Places:
        heads = np.fromiter(chain.from_iterable(sentence.heads for sentence in sentences), np.int64)
        before = np.repeat(np.cumsum(self._sizes) - self._sizes + _NOWHERE, self._sizes)
        inside = (heads > 0) & (heads <= np.repeat(self._sizes, self._sizes))
        return np.r_[_ROOT, _NOWHERE, np.select([inside, heads == 0], [before + heads, _ROOT], _NOWHERE)]

    def _governors(self, heads: Places) -> Places:
        """For each content word, the nucleus that its own hangs on. In a cycle within one, that is itself."""
        nucleus = self._nucleus
        exits = _ends(np.where(nucleus[heads] == nucleus, heads, np.arange(len(heads))))
        found = nucleus[heads[exits[self._content]]]
        looped = found == self._content
        for applies, first in self._to_first:
            found = np.where(applies, first[found], found)
        return np.where(looped, _NOWHERE, found)


def _ends(pointers: Places) -> Places:
    """Where following pointers comes to rest, or some place on the cycle that it runs into."""
    for _ in range(len(pointers).bit_length()):
        further = pointers[pointers]
        if np.array_equal(further, pointers):
            break
        pointers = further
    return pointers
