"""Matching the sentences of two releases of a treebank, and the words within a retokenised sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from ...data.same_words import caseless, partners
from ...data.sentence import Sentence

MIN_SIMILARITY = 0.6
"""Two sentences with different characters are one edited sentence only if this share of their words match."""


@dataclass(frozen=True)
class SentencePair:
    """One sentence in the old release and in the new."""

    old: Sentence
    new: Sentence

    @cached_property
    def _spans(self) -> list[tuple[range, range]]:
        """The old and the new word IDs of each part of the sentence: a word, or a retokenised stretch."""
        old_forms, new_forms = (caseless(sentence).split("\t") for sentence in (self.old, self.new))
        if old_forms == new_forms:
            blocks = [("equal", 0, len(old_forms), 0, len(new_forms))]
        else:
            blocks = SequenceMatcher(None, old_forms, new_forms, autojunk=False).get_opcodes()
        spans = []
        for _, old_start, old_end, new_start, new_end in blocks:
            old_ids, new_ids = range(old_start + 1, old_end + 1), range(new_start + 1, new_end + 1)
            if len(old_ids) == len(new_ids):
                spans += [(range(a, a + 1), range(b, b + 1)) for a, b in zip(old_ids, new_ids, strict=True)]
            else:
                spans.append((old_ids, new_ids))
        return spans

    @cached_property
    def aligned(self) -> dict[int, int]:
        """For each new word that stands for exactly one old word, that word's index, by its own index."""
        return {new[0] - 1: old[0] - 1 for old, new in self._spans if len(old) == len(new) == 1}

    @cached_property
    def _new_ids(self) -> dict[int, range]:
        """The IDs that each old ID has become. The root keeps the ID 0."""
        return {0: range(1)} | {old_id: new for old, new in self._spans for old_id in old}

    def keeps_head(self, word: int) -> bool:
        """Return whether the aligned word at this new index has its old head, or a part of that head."""
        return self.new.heads[word] in self._new_ids[self.old.heads[self.aligned[word]]]


def pair_sentences(
    old: Sequence[Sentence], new: Sequence[Sentence]
) -> tuple[list[SentencePair], list[SentencePair]]:
    """Return the pairs of sentences with the same words, and the pairs whose words were cut anew or edited.

    Sentences with different words are paired if they have the same characters. Failing that, they are paired
    if most of their words match, and they have the same sent_id or the same tree.
    """
    same_words = [SentencePair(a, b) for a, b in zip(old, partners(old, new), strict=True) if b]
    edited: list[SentencePair] = []
    rules: list[tuple[Callable[[Sentence], object], bool]] = [
        (lambda sentence: (_characters(sentence), sentence.sent_id), False),
        (_characters, False),
        (lambda sentence: "".join(caseless(sentence).split()), False),
        (lambda sentence: sentence.sent_id, True),
        (lambda sentence: (sentence.heads, sentence.deprels), True),
    ]
    latest = same_words
    for key, needs_similar_words in rules:
        paired_old, paired_new = {id(pair.old) for pair in latest}, {id(pair.new) for pair in latest}
        old = [sentence for sentence in old if id(sentence) not in paired_old]
        new = [sentence for sentence in new if id(sentence) not in paired_new]
        latest = list(_pairs_by(key, old, new, needs_similar_words))
        edited += latest
    return same_words, edited


def _pairs_by(
    key: Callable[[Sentence], object], old: Sequence[Sentence], new: Sequence[Sentence], similar: bool
) -> Iterator[SentencePair]:
    """Pair sentences that have the same key, unless it is None. With `similar`, most words must match too."""
    free = defaultdict(list)
    for sentence in new:
        free[key(sentence)].append(sentence)
    free.pop(None, None)
    for sentence in old:
        candidates = free.get(key(sentence), [])
        for position, candidate in enumerate(candidates):
            if not similar or _are_similar(sentence, candidate):
                yield SentencePair(sentence, candidates.pop(position))
                break


def _are_similar(old: Sentence, new: Sentence) -> bool:
    return SequenceMatcher(None, old.forms, new.forms, autojunk=False).quick_ratio() >= MIN_SIMILARITY


def _characters(sentence: Sentence) -> str:
    """Return the sentence's case-folded text without spaces, with each multiword token as it is written."""
    forms = list(sentence.forms)
    for token in sentence.multiword_tokens:
        forms[token.words.start : token.words.stop] = [token.form] + [""] * (len(token.words) - 1)
    return "".join(caseless(Sentence.of(forms)).split())
