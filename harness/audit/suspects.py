"""Turning a parser ensemble's votes into ranked error candidates ("suspects") and scores by relation.

Each parser votes for a head and label for every word. Held-out votes come from parsers that were not trained
on the word's sentence, and in-sample votes from parsers that were. The proposal is the head and label with
the most held-out votes.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...eval.labels import DEFAULT_POLICY
from ...eval.relations import RelationTally
from .arc_statistics import ArcFacts, ArcStatistics, Evidence, arc_facts, scored_arcs
from .ensemble import Attachment, Votes
from .text import AuditedText, TextWord

# Weights in a suspect's score. They were tuned on errors planted in three treebanks, and on the corrections
# that the maintainers of Swedish-LinES made.
HELD_OUT_WEIGHT = 2
IN_SAMPLE_WEIGHT = 2
SAME_HEAD_WEIGHT = -6


class Candidate(NamedTuple):
    """An error candidate: a word for which some other arc got more held-out votes than the gold arc."""

    word: TextWord
    proposal: Attachment
    """The head and label with the most held-out votes."""
    votes: int
    """The held-out votes for the proposal, minus those for the gold arc."""
    fit: int
    """The in-sample votes for the proposal, minus those for the gold arc.

    In-sample votes come from parsers whose training data included this word.
    """


@dataclass(frozen=True)
class Suspect:
    """A ranked error candidate: a word whose head or label in the treebank may be wrong.

    Attributes:
        rank: The position in the ranking, from 1.
        word: The word, with its gold arc.
        proposal: The head and label that the parsers prefer.
        score: What the ranking sorts by. Higher means more likely to be an error.
        votes: The held-out votes for the proposal, minus those for the gold arc.
        fit: The same margin among the in-sample parsers, which were trained on this word.
        evidence: How often the treebank annotates similar words in each of the two ways.
    """

    rank: int
    word: TextWord
    proposal: Attachment
    score: float
    votes: int
    fit: int
    evidence: Evidence

    @property
    def kind(self) -> str:
        """The proposed change, such as "obl → nmod" or "obl, with another head".

        The page groups suspects by kind, since one annotation decision often settles a whole group.
        """
        old, new = DEFAULT_POLICY(self.word.deprel), DEFAULT_POLICY(self.proposal.label)
        if old == new:
            return f"{old}, with another head"
        return f"{old} → {new}" + (", with another head" if self.proposal.head != self.word.head else "")


class Tally(RelationTally):
    """A comparison of the ensemble's held-out plurality vote with the gold trees, ignoring punctuation.

    It collects the error candidates in `candidates`, and the counts behind the scores by relation.
    """

    def __init__(self, text: AuditedText, votes: Iterable[Votes]) -> None:
        super().__init__()
        self.candidates: list[Candidate] = []
        words = (
            TextWord(sentence, position) for sentence in text.sentences for position in range(len(sentence))
        )
        for word, word_votes in zip(words, votes, strict=True):
            gold = Attachment(word.head, word.deprel).as_scored
            if gold.label == "punct" or word.sentence.upos[word.position] == "PUNCT":
                continue
            held_out = word_votes.held_out
            chosen = max(held_out, key=held_out.__getitem__)
            self.add(gold.label, chosen.label, chosen == gold)
            margin = held_out[chosen] - held_out[gold]
            if margin > 0:
                in_sample_margin = word_votes.in_sample[chosen] - word_votes.in_sample[gold]
                proposal = Attachment(chosen.head, word_votes.full_labels[chosen])
                self.candidates.append(Candidate(word, proposal, margin, in_sample_margin))


def rank_suspects(
    statistics: ArcStatistics,
    candidates: Iterable[Candidate],
    top: int,
    is_accepted: Callable[[TextWord], bool],
) -> list[Suspect]:
    """Return the `top` highest-scoring error candidates, skipping words for which `is_accepted` is true.

    A score adds the weighted vote margins, a penalty if the proposal changes only the label, and how much
    more typical of the treebank the proposed arc is than the gold arc.
    """

    def scored() -> Iterator[tuple[float, Candidate]]:
        for candidate in candidates:
            if is_accepted(candidate.word):
                continue
            same_head = candidate.proposal.head == candidate.word.head
            vote_score = (
                HELD_OUT_WEIGHT * candidate.votes
                + IN_SAMPLE_WEIGHT * candidate.fit
                + SAME_HEAD_WEIGHT * same_head
            )
            yield vote_score + statistics.rarity(*gold_and_proposed_facts(candidate)), candidate

    suspects = []
    for rank, (score, candidate) in enumerate(heapq.nlargest(top, scored(), key=lambda pair: pair[0]), 1):
        word, proposal, votes, fit = candidate
        evidence = statistics.evidence(word, *gold_and_proposed_facts(candidate))
        suspects.append(Suspect(rank, word, proposal, score, votes, fit, evidence))
    return suspects


def gold_and_proposed_facts(candidate: Candidate) -> tuple[ArcFacts, ArcFacts]:
    """Return the properties of an error candidate's gold arc, and those of its proposed arc."""
    word = candidate.word
    arcs = scored_arcs(word.sentence)
    gold = Attachment(word.head, word.deprel)
    return arc_facts(*word, *gold.as_scored, arcs), arc_facts(*word, *candidate.proposal.as_scored, arcs)
