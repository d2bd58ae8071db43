"""The words whose annotation the committee doubts, and how well it parses each relation."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...eval.labels import DEFAULT_POLICY
from .committee import Attached, Votes
from .text import AuditedText, TextWord
from .usage import ArcFacts, Evidence, Usage, arc_facts, scored_arcs

# Set on errors planted in three treebanks, and on what the maintainers of Swedish-LinES changed.
VOTE, FIT, SAME_HEAD = 2, 2, -6


class DoubtedWord(NamedTuple):
    """A word on which more of the parsers that never saw it agree with each other than with the treebank."""

    word: TextWord
    proposal: Attached
    votes: int
    """For the proposal, less those for the treebank's arc."""
    fit: int
    """The same among the parsers that were trained on it."""


@dataclass(frozen=True)
class Suspect:
    rank: int
    word: TextWord
    proposal: Attached
    score: float
    votes: int
    fit: int
    evidence: Evidence

    @property
    def kind(self) -> str:
        """One decision often settles all suspects of a kind."""
        old, new = DEFAULT_POLICY(self.word.deprel), DEFAULT_POLICY(self.proposal.label)
        if old == new:
            return f"{old}, with another head"
        return f"{old} → {new}" + (", with another head" if self.proposal.head != self.word.head else "")


@dataclass(frozen=True)
class RelationScore:
    relation: str
    words: int
    precision: float | None
    """The percentage of words given this label that have the right head and label. None if none was."""
    recall: float


@dataclass(frozen=True)
class Confusion:
    relation: str
    taken_for: str
    words: int


class Tally:
    """What the committee's commonest vote gets right, and where it doubts. Punctuation is left out."""

    def __init__(self, text: AuditedText, votes: Iterable[Votes]) -> None:
        self.doubts: list[DoubtedWord] = []
        self._labels: Counter[tuple[str, str]] = Counter()
        self._right: Counter[str] = Counter()
        words = (
            TextWord(sentence, position) for sentence in text.sentences for position in range(len(sentence))
        )
        for word, cast in zip(words, votes, strict=True):
            gold = Attached(word.head, word.deprel).as_scored
            if gold.label == "punct" or word.sentence.upos[word.position] == "PUNCT":
                continue
            chosen = max(cast.held_out, key=cast.held_out.__getitem__)
            self._labels[gold.label, chosen.label] += 1
            self._right[gold.label] += chosen == gold
            if (lead := cast.held_out[chosen] - cast.held_out[gold]) > 0:
                proposal = Attached(chosen.head, cast.spelled[chosen])
                self.doubts.append(DoubtedWord(word, proposal, lead, cast.fitted[chosen] - cast.fitted[gold]))

    def relations(self) -> list[RelationScore]:
        """From the commonest down."""
        gold, given = Counter(), Counter()
        for (relation, label), count in self._labels.items():
            gold[relation] += count
            given[label] += count
        return [
            RelationScore(
                name, words, 100 * right / given[name] if given[name] else None, 100 * right / words
            )
            for name, words in gold.most_common()
            for right in [self._right[name]]
        ]

    def confusions(self) -> list[Confusion]:
        return [
            Confusion(*labels, words) for labels, words in self._labels.most_common() if len(set(labels)) > 1
        ]


def rank_suspects(
    usage: Usage, doubts: Iterable[DoubtedWord], top: int, hidden: Callable[[TextWord], bool]
) -> list[Suspect]:
    def scored() -> Iterator[tuple[float, DoubtedWord]]:
        for doubt in doubts:
            same_head = doubt.proposal.head == doubt.word.head
            votes = VOTE * doubt.votes + FIT * doubt.fit + SAME_HEAD * same_head
            if not hidden(doubt.word):
                yield votes + usage.rarity(*both_facts(doubt)), doubt

    return [
        Suspect(rank, d.word, d.proposal, score, d.votes, d.fit, usage.evidence(d.word, *both_facts(d)))
        for rank, (score, d) in enumerate(heapq.nlargest(top, scored(), key=lambda pair: pair[0]), 1)
    ]


def both_facts(doubt: DoubtedWord) -> tuple[ArcFacts, ArcFacts]:
    """Of the treebank's arc, and of the proposal."""
    word, arcs = doubt.word, scored_arcs(doubt.word.sentence)
    gold = Attached(word.head, word.deprel)
    return arc_facts(*word, *gold.as_scored, arcs), arc_facts(*word, *doubt.proposal.as_scored, arcs)
