"""The tally, the arc statistics and the ranking, on made-up votes with known answers."""

from collections import Counter
from math import log

import pytest

from learnability.data import Sentence
from learnability.eval.relations import Confusion, RelationScore
from learnability.harness.audit.arc_statistics import ArcFacts, ArcStatistics, arc_facts, scored_arcs
from learnability.harness.audit.ensemble import Attachment, Votes
from learnability.harness.audit.suspects import (
    Candidate,
    Tally,
    gold_and_proposed_facts,
    rank_suspects,
)
from learnability.harness.audit.text import AuditedText, TextWord


def tree(text):
    """Return the sentence whose words are written as form/UPOS/head/label."""
    forms, upos, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    return Sentence.of(forms, list(map(int, heads)), labels, upos=upos)


def ballot(held_out, in_sample=()):
    """Return the votes for these (head, label) pairs."""
    arcs = [[Attachment(*arc).as_scored for arc in group] for group in (held_out, in_sample)]
    return Votes(*map(Counter, arcs), {Attachment(*arc).as_scored: arc[1] for arc in held_out})


def candidate(sentence, position, head, label, votes=1, fit=0):
    return Candidate(TextWord(sentence, position), Attachment(head, label), votes, fit)


def evidence(sentences, flagged):
    return ArcStatistics(sentences).evidence(flagged.word, *gold_and_proposed_facts(flagged))


def ranked(candidates, top=10, is_accepted=lambda word: False):
    return rank_suspects(ArcStatistics([USUAL] * 3 + [ODD, LONG]), candidates, top, is_accepted)


USUAL = tree("the/DET/2/det dog/NOUN/0/root")
ODD = tree("The/DET/2/amod dog/NOUN/0/root")
LONG = tree("a/DET/3/det big/ADJ/3/amod cat/NOUN/4/nsubj sleeps/VERB/0/root here/ADV/4/advmod")


def test_a_word_is_flagged_only_if_another_arc_has_more_held_out_votes():
    det, amod, poss = (3, "det"), (3, "amod"), (4, "nmod:poss")
    ballots = [
        ballot([poss, poss, poss, det], in_sample=[det, det, det, poss]),
        ballot([det, det, amod, amod], in_sample=[det] * 4),
        ballot([(4, "nsubj:pass")] * 4),
        ballot([(0, "root")] * 4),
        ballot([(3, "advmod")] * 4, in_sample=[(3, "advmod")] * 3),
    ]
    assert Tally(AuditedText([], [LONG]), ballots).candidates == [
        candidate(LONG, 0, *poss, votes=2, fit=-2),
        candidate(LONG, 4, 3, "advmod", votes=4, fit=3),
    ]


def test_precision_recall_and_confusions_follow_the_commonest_vote():
    sentence = tree("a/X/6/det b/X/6/det c/X/6/det d/X/6/det:poss e/X/6/amod f/X/0/root")
    chosen = [(6, "det"), (6, "det"), (5, "det"), (6, "det"), (6, "det"), (0, "root")]
    tally = Tally(AuditedText([], [sentence]), [ballot([(1, "dep"), arc, arc]) for arc in chosen])
    assert tally.relations() == [
        RelationScore("det", 4, precision=60, recall=75),
        RelationScore("amod", 1, precision=None, recall=0),
        RelationScore("root", 1, precision=100, recall=100),
    ]
    assert tally.confusions() == [Confusion("amod", "det", 1)]


def test_punctuation_by_label_or_by_tag_is_neither_scored_nor_flagged():
    sentence = tree("go/VERB/0/root +/SYM/1/punct ,/PUNCT/1/cc")
    tally = Tally(AuditedText([], [sentence]), [ballot([(0, "root")])] * 3)
    assert (tally.candidates, [row.relation for row in tally.relations()]) == ([], ["root"])


@pytest.mark.parametrize(
    ("position", "head", "label", "facts"),
    [
        (0, 3, "det", ("a", "DET", "det", "NOUN", True, 2, False)),
        (1, 3, "det", ("big", "ADJ", "det", "NOUN", True, 1, True)),
        (4, 4, "advmod", ("here", "ADV", "advmod", "VERB", False, 1, False)),
        (4, 2, "advmod", ("here", "ADV", "advmod", "ADJ", False, 3, False)),
        (3, 0, "root", ("sleeps", "VERB", "root", "", False, 0, False)),
    ],
)
def test_the_facts_of_an_arc(position, head, label, facts):
    assert arc_facts(LONG, position, head, label, scored_arcs(LONG)) == ArcFacts(*facts)


def test_lengths_of_four_or_more_share_a_bucket():
    sentence = Sentence.of("abcdefg", [7] * 6 + [0], ["dep"] * 6 + ["root"])
    lengths = [arc_facts(sentence, word, 7, "dep", scored_arcs(sentence)).distance for word in range(6)]
    assert lengths == [4, 4, 4, 3, 2, 1]


def test_counts_leave_out_the_word_that_is_asked_about():
    statistics = ArcStatistics([USUAL] * 3 + [ODD])
    gold, proposed = gold_and_proposed_facts(candidate(ODD, 0, 2, "det"))
    assert [statistics.count("form label", facts, gold) for facts in (gold, proposed)] == [0, 3]
    assert statistics.count("form", proposed, gold) == 3


def test_rarity_is_the_weighted_log_probability_of_the_proposal_less_that_of_the_gold_arc():
    # Under every feature, all three other determiners agree with the proposal.
    proposal = (1 + 2 + 2 + 1 + 1) * log(3.1 / 4)
    # Two features are conditioned on what those three share with the word, and three on its unique label.
    gold = 2 * log(0.1 / 4) + 3 * log(0.1 / 1)
    rarity = ArcStatistics([USUAL] * 3 + [ODD]).rarity(*gold_and_proposed_facts(candidate(ODD, 0, 2, "det")))
    assert rarity == pytest.approx(proposal - gold)


@pytest.mark.parametrize(
    ("head", "votes", "fit", "added"),
    [(4, 1, 0, 2), (4, 3, 0, 6), (4, 1, 4, 10), (4, 1, -3, -4), (3, 1, 0, -4)],
)
def test_the_score_adds_votes_and_fit_to_rarity_and_discounts_a_mere_change_of_label(head, votes, fit, added):
    statistics, flagged = ArcStatistics([LONG]), candidate(LONG, 0, head, "nmod", votes, fit)
    [suspect] = rank_suspects(statistics, [flagged], 10, lambda word: False)
    assert suspect.score == pytest.approx(statistics.rarity(*gold_and_proposed_facts(flagged)) + added)
    assert (suspect.votes, suspect.fit) == (votes, fit)


def test_suspects_come_best_first_and_accepted_words_take_no_place():
    weak, middling, strong = (
        candidate(LONG, 0, 4, "det"),
        candidate(LONG, 1, 4, "x", 50),
        candidate(ODD, 0, 2, "det", 100),
    )
    candidates = [middling, weak, strong]
    assert [(s.rank, s.word) for s in ranked(candidates, top=2)] == [(1, strong.word), (2, middling.word)]
    rest = ranked(candidates, top=2, is_accepted=lambda word: word == strong.word)
    assert [(s.rank, s.word) for s in rest] == [(1, middling.word), (2, weak.word)]


@pytest.mark.parametrize(
    ("head", "label", "kind"),
    [
        (3, "nmod:poss", "det → nmod"),
        (4, "det:poss", "det, with another head"),
        (4, "obj", "det → obj, with another head"),
    ],
)
def test_the_kind_names_what_would_change(head, label, kind):
    assert ranked([candidate(LONG, 0, head, label)])[0].kind == kind


def test_evidence_counts_both_ways_and_shows_the_shortest_usual_example():
    longer = tree("the/DET/2/det dog/NOUN/3/nsubj ran/VERB/0/root")
    sentences, example = evidence([longer, USUAL, USUAL, ODD], candidate(ODD, 0, 2, "det"))
    assert sentences == [
        "Elsewhere, “The” as DET is det 3 times, and never amod.",
        "In this treebank, a DET is det of a NOUN after it 3 times, and never amod of a NOUN after it.",
    ]
    assert example == TextWord(USUAL, 0)


def test_evidence_against_the_proposal_is_given_too_but_a_word_is_not_its_own_example():
    other = tree("the/DET/2/det cat/NOUN/0/root")
    flagged = candidate(USUAL, 0, 2, "amod")
    sentences, example = evidence([other, USUAL], flagged)
    assert "never amod, and det once" in sentences[0] and example == TextWord(other, 0)
    assert evidence([USUAL, other], flagged).example is None
    assert evidence([other, USUAL, ODD], flagged).example == TextWord(ODD, 0)


def test_evidence_gives_the_distance_where_nothing_else_differs():
    far = tree("old/ADJ/5/amod dog/NOUN/5/compound b/X/5/dep c/X/5/dep house/NOUN/0/root")
    near = tree("new/ADJ/2/amod dog/NOUN/0/root")
    [sentence] = evidence([far, near], candidate(far, 0, 2, "amod")).sentences
    assert "an ADJ is amod of a NOUN 1 word after it once" in sentence
    assert "never amod of a NOUN 4 words or more after it" in sentence


def test_evidence_names_the_root_and_a_head_without_a_tag():
    sentence = tree("go/_/0/root home/_/1/obj")
    [line] = evidence([sentence], candidate(sentence, 1, 0, "root")).sentences
    assert "a word is the root once, and never obj of a word before it" in line


@pytest.mark.parametrize(("others", "mentioned"), [(19, False), (20, True)])
def test_a_second_dependent_with_the_label_is_mentioned_only_if_under_one_in_twenty(others, mentioned):
    twice = tree("this/DET/3/det the/DET/3/det dog/NOUN/0/root")
    sentences = evidence([twice] + [USUAL] * others, candidate(twice, 0, 3, "nsubj")).sentences
    assert any("a second det, as have 1 of" in line for line in sentences) == mentioned


def test_evidence_says_so_if_there_are_no_counts():
    [sentence], example = evidence([ODD], candidate(ODD, 0, 2, "det"))
    assert "do not tell" in sentence and example is None
