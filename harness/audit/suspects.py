"""Turning a parser ensemble's votes into ranked error candidates ("suspects") and scores by relation.

Each parser votes for a head and label for every word. Held-out votes come from parsers that were not trained
on the word's sentence, and in-sample votes from parsers that were. The proposal is the head and label with
the most held-out votes.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import NamedTuple

from ...eval.labels import DEFAULT_POLICY
from ...eval.relations import RelationTally
from .arc_statistics import ArcFacts, ArcStatistics, Evidence, arc_facts, scored_arcs
from .ensemble import Attachment, Votes
from .fixes import ArcChange, other_changes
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
    other_changes: tuple[ArcChange, ...] = ()
    """The arcs that must change together with this word's, for the sentence to remain a tree."""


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
        other_changes: The arcs that must change together with this word's, for the sentence to remain a tree.
    """

    rank: int
    word: TextWord
    proposal: Attachment
    score: float
    votes: int
    fit: int
    evidence: Evidence
    other_changes: tuple[ArcChange, ...] = ()

    @property
    def fix(self) -> list[ArcChange]:
        """All the proposed changes, this word's first. Together they leave a tree."""
        return [ArcChange(self.word, self.proposal), *self.other_changes]

    @property
    def relation(self) -> str:
        """The word's label in the treebank, without its subtype."""
        return DEFAULT_POLICY(self.word.deprel)

    @property
    def kind(self) -> str:
        """The proposed change, such as "obl → nmod" or "obl, with another head".

        The page can filter suspects by kind, since one annotation decision often settles a whole group.
        """
        old, new = self.relation, DEFAULT_POLICY(self.proposal.label)
        if old == new:
            return f"{old}, with another head"
        return f"{old} → {new}" + (", with another head" if self.proposal.head != self.word.head else "")


class Tally(RelationTally):
    """A comparison of the ensemble's held-out plurality vote with the gold trees, ignoring punctuation.

    Attributes:
        candidates: The error candidates.
        errors: The words that the vote gets wrong, with the arc that it gives them, by gold and predicted
            label.
    """

    def __init__(self, text: AuditedText, votes: Iterable[Votes]) -> None:
        super().__init__()
        self.candidates: list[Candidate] = []
        self.errors: dict[tuple[str, str], list[ArcChange]] = defaultdict(list)
        remaining_votes = iter(votes)
        for sentence in text.sentences:
            sentence_votes = list(islice(remaining_votes, len(sentence)))
            for position in range(len(sentence)):
                if not text.conventions.is_punctuation(sentence, position):
                    self._count(TextWord(sentence, position), sentence_votes, text.conventions.several_roots)

    def _count(self, word: TextWord, sentence_votes: list[Votes], several_roots: bool) -> None:
        held_out, in_sample, full_labels = sentence_votes[word.position]
        gold = Attachment(word.head, word.deprel).as_scored
        chosen = max(held_out, key=held_out.__getitem__)
        self.add(gold.label, chosen.label, chosen == gold)
        if chosen == gold:
            return
        change = ArcChange(word, Attachment(chosen.head, full_labels[chosen]))
        self.errors[gold.label, chosen.label].append(change)
        margin = held_out[chosen] - held_out[gold]
        if margin > 0:
            others = other_changes(change, sentence_votes, several_roots)
            self.candidates.append(Candidate(*change, margin, in_sample[chosen] - in_sample[gold], others))


def rank_suspects(
    statistics: ArcStatistics,
    candidates: Iterable[Candidate],
    top: int,
    is_accepted: Callable[[TextWord], bool],
    min_score: float = -inf,
) -> list[Suspect]:
    """Return the `top` highest-scoring error candidates, skipping words for which `is_accepted` is true.

    Candidates that score less than `min_score` are left out.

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
            score = vote_score + statistics.rarity(*gold_and_proposed_facts(candidate))
            if score >= min_score:
                yield score, candidate

    suspects = []
    for rank, (score, candidate) in enumerate(heapq.nlargest(top, scored(), key=lambda pair: pair[0]), 1):
        word, proposal, votes, fit, others = candidate
        evidence = statistics.evidence(word, *gold_and_proposed_facts(candidate))
        suspects.append(Suspect(rank, word, proposal, score, votes, fit, evidence, others))
    return suspects


def gold_and_proposed_facts(candidate: Candidate) -> tuple[ArcFacts, ArcFacts]:
    """Return the properties of an error candidate's gold arc, and those of its proposed arc."""
    word = candidate.word
    arcs = scored_arcs(word.sentence)
    gold = Attachment(word.head, word.deprel)
    return arc_facts(*word, *gold.as_scored, arcs), arc_facts(*word, *candidate.proposal.as_scored, arcs)
