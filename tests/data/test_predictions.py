import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import Sentence
from learnability.data.predictions import Predictions, drop_punctuation
from learnability.data.prepare import prepare
from learnability.data.trees import is_tree
from learnability.eval import compare, evaluate
from support import heads, sentences

GOLD = Sentence.of(
    ["Go", ",", "(", "now"], [0, 1, 1, 1], ["ROOT", "p", "p", "mod"], upos=["VERB", "PUNCT", "PUNCT", "ADV"]
)


@pytest.mark.parametrize(
    ("given_heads", "kept_heads"),
    [
        ([0, 1, 2, 3], (0, 1)),  # up through two marks
        ([2, 0, 2, 3], (0, 0)),  # a mark was the root
        ([0, 3, 2, 3], (0, 2)),  # the marks form a cycle, so the word stays wrong
        ([0, 1, 9, 3], (0, 2)),  # the mark's head is out of range
    ],
)
def test_a_dropped_marks_dependents_go_to_the_nearest_word_above(given_heads, kept_heads):
    [(gold, predicted)] = drop_punctuation([[GOLD]], Predictions([GOLD.with_arcs(given_heads, GOLD.deprels)]))
    assert (gold.forms, gold.heads, predicted.heads) == (("Go", "now"), (0, 1), kept_heads)


def test_a_wrong_label_on_the_root_stays_wrong():
    mislabelled = GOLD.with_arcs(GOLD.heads, ["mod", "p", "p", "mod"])
    assert [evaluate([GOLD], [parse], punct="drop").las for parse in (GOLD, mislabelled)] == [100, 50]


@given(sentences(min_size=2), st.data())
def test_the_gold_is_a_studys_and_a_predicted_tree_has_no_cycle(first, data):
    second, parse = (first.with_arcs(data.draw(heads(len(first), len(first))), first.deprels) for _ in "ab")
    [(gold, predicted)] = drop_punctuation([[first], [second]], Predictions([parse]))
    assert [gold] == prepare({"a": {"test": [first]}, "b": {"test": [second]}}).versions["a"]["test"]
    assert predicted.forms == gold.forms
    assert is_tree(predicted.heads) or parse.forms[parse.heads.index(0)] not in gold.forms


def test_compare_keeps_a_mark_that_either_gold_hangs_a_word_from():
    other = GOLD.with_arcs([0, 1, 1, 3], GOLD.deprels)
    found = compare([GOLD], [GOLD], [other], [GOLD], punct="drop")
    assert (found.words, found.las.a, found.las.b) == (3, 100, pytest.approx(200 / 3))
    assert "punct:drop" in found.signature
    assert found.words_digest != evaluate([GOLD], [GOLD], punct="drop").words_digest
