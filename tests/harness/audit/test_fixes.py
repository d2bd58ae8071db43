"""Completing a proposal so that it leaves a tree."""

from collections import Counter

import networkx
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import Sentence
from learnability.harness.audit.ensemble import Attachment, Votes
from learnability.harness.audit.fixes import ArcChange, other_changes
from learnability.harness.audit.text import TextWord
from support import heads

CHAIN = Sentence.of("abcd", [0, 1, 2, 3], ["root", "obj", "nmod", "amod"])


def ballot(*arcs):
    arcs = [Attachment(*arc) for arc in arcs]
    return Votes(
        Counter(arc.as_scored for arc in arcs), Counter(), {arc.as_scored: arc.label for arc in arcs}
    )


def completed(sentence, word, head, votes=None, several_roots=False):
    change = ArcChange(TextWord(sentence, word - 1), Attachment(head, "x"))
    others = other_changes(change, votes or [ballot()] * len(sentence), several_roots)
    return [(other.position + 1, *proposal) for other, proposal in others]


def test_a_proposal_that_leaves_a_tree_stands_alone():
    assert completed(CHAIN, 4, 1) == completed(CHAIN, 3, 0, several_roots=True) == []


def test_without_votes_the_two_words_exchange_their_roles():
    assert completed(CHAIN, 2, 4) == [(4, 1, "obj")]
    assert completed(CHAIN, 1, 2) == [(2, 0, "root")]
    assert completed(CHAIN, 3, 0) == [(1, 3, "nmod")]


def test_the_valid_arc_with_the_largest_margin_over_gold_breaks_the_cycle():
    third = ballot((1, "obl:with"), (1, "obl:with"), *[(4, "nmod")] * 5)
    fourth = ballot(*[(1, "obj")] * 3, *[(3, "amod")] * 2)
    assert completed(CHAIN, 2, 4, [ballot(), ballot(), third, fourth]) == [(3, 1, "obl:with")]


@given(heads(min_size=2), st.data())
def test_any_proposal_leaves_a_tree_and_changes_another_arc_only_if_it_must(gold, data):
    def is_arborescence(heads):
        graph = networkx.DiGraph((head, word) for word, head in enumerate(heads, 1))
        return heads.count(0) == 1 and networkx.is_arborescence(graph)

    ids = st.integers(0, len(gold))
    word = data.draw(st.integers(1, len(gold)))
    head = data.draw(ids.filter(lambda head: head != word))
    votes = [ballot(*((vote, "x") for vote in data.draw(st.lists(ids, max_size=4)))) for _ in gold]
    others = completed(Sentence.of("x" * len(gold), gold, ["dep"] * len(gold)), word, head, votes)
    fixed = [*gold[: word - 1], head, *gold[word:]]
    assert len(others) == (not is_arborescence(fixed))
    for other, other_head, _ in others:
        fixed[other - 1] = other_head
    assert is_arborescence(fixed) and fixed[word - 1] == head
