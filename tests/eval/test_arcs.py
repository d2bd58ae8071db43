from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import InputError, Sentence
from learnability.data.prepare import prepare
from learnability.data.trees import is_tree
from learnability.eval import compare, evaluate
from learnability.eval.gold import GoldSet
from support import heads, sentences
from tokenised import conllu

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
    parse = evaluate(GOLD, GOLD.with_arcs(given_heads, GOLD.deprels), punct="drop").parse
    [predicted] = parse.trees([Sentence.of(["Go", "now"])])
    assert (parse.gold_words.tolist(), predicted.heads) == ([0, 3], kept_heads)


def test_a_wrong_label_on_the_root_stays_wrong():
    mislabelled = GOLD.with_arcs(GOLD.heads, ["mod", "p", "p", "mod"])
    assert [evaluate([GOLD], [parse], punct="drop").las for parse in (GOLD, mislabelled)] == [100, 50]


@given(sentences(min_size=2), st.data())
def test_the_gold_is_a_studys_and_a_predicted_tree_has_no_cycle(first, data):
    second, parse = (first.with_arcs(data.draw(heads(len(first), len(first))), first.deprels) for _ in "ab")
    [gold] = prepare({"a": {"test": [first]}, "b": {"test": [second]}}).versions["a"]["test"]
    scored = evaluate(first, parse, punct="drop", other_golds=[second])
    [predicted] = scored.parse.trees([gold])
    assert tuple(first.forms[word] for word in scored.parse.gold_words) == gold.forms
    assert scored.marks == evaluate(gold, predicted, lenient=True).marks
    assert is_tree(predicted.heads) or parse.forms[parse.heads.index(0)] not in gold.forms


def test_compare_keeps_a_mark_that_either_gold_hangs_a_word_from():
    other = GOLD.with_arcs([0, 1, 1, 3], GOLD.deprels)
    found = compare([GOLD], [GOLD], [other], [GOLD], punct="drop")
    assert (found.words, found.las.a, found.las.b) == (3, 100, pytest.approx(200 / 3))
    assert "punct:drop" in found.signature
    assert found.words_digest != evaluate([GOLD], [GOLD], punct="drop").words_digest


WELL_FED = (
    "A/3/det well-fed/3/amod seal/4/nsubj slept/0/root .../4/punct | Gulls/2/nsubj watched/0/root ./2/punct"
)


def test_each_gold_word_has_the_outputs_word_head_and_label():
    output = (
        "A/5/det well/4/advmod -/4/punct fed/5/amod seal/6/nsubj:pass slept/0/root .../4/punct "
        "Gulls/6/conj | watched./0/root"
    )
    scored = evaluate(conllu(WELL_FED), conllu(output))
    parse = scored.parse
    assert [max(word, -1) for word in parse.output_words] == [0, -1, 4, 5, 6, 7, -1, -1]
    assert parse.heads.tolist() == [3, -1, 4, 0, -1, -1, -1, -1]
    assert parse.labels.strings().tolist() == ["det", "_", "nsubj:pass", "root", "punct", "conj", "_", "_"]
    assert parse.unaligned_labels.strings().tolist() == ["advmod", "punct", "amod", "root"]
    assert (parse.unaligned_owners.tolist(), parse.has_gold_words) == ([1, 1, 1, 6], False)
    assert scored.predicted_counts.tolist() == [1, 3, 1, 1, 1, 1, 1, 0]
    assert (scored.marks, scored.las, scored.non_trees) == ("20220000", 600 / 17, 0)
    assert scored.lost_points("las").sum() == pytest.approx(100 - scored.las)
    assert scored.from_marks(scored.marks, scored.lengths, scored.uneven_counts).las == scored.las
    assert "5 of its 9 words are aligned with gold's 8" in scored.warnings[0]
    assert "splits or joins 2 gold sentences" in scored.warnings[1]


@pytest.mark.parametrize(
    ("first_sentence", "predicted_words", "correct"),
    [
        # The three dots lie in a dropped word, and pass their dependent on.
        ("A/3/det well-fed/3/amod seal/5/nsubj slept/0/root ./6/punct ./4/punct ./4/punct", 6, 6),
        # The hyphen lies in a scored word, whatever its tag.
        ("A/5/det well/4/dep -/4/punct fed/5/amod seal/6/nsubj slept/0/root .../6/punct", 8, 5),
        # A word that joins a scored word and a dropped one is scored, and is no head of anything.
        ("A/3/det well-fed/3/amod seal/4/nsubj slept.../0/root", 6, 4),
    ],
)
def test_gold_decides_which_of_the_outputs_words_are_dropped(first_sentence, predicted_words, correct):
    output = conllu(f"{first_sentence} | Gulls/2/nsubj watched/0/root ./1/punct")
    scored = evaluate(conllu(WELL_FED), output, punct="drop", all_metrics=True)
    assert (scored.words, scored.predicted_words, scored.labelled.sum()) == (6, predicted_words, correct)
    assert scored.metrics["LAS"].f1 == scored.las and scored.metrics["Tokens"].gold == 8


def test_a_word_that_starts_in_dropped_punctuation_is_counted_on_its_scored_word():
    gold, output = conllu("a/0/root | (/2/punct b/0/root"), conllu("a/0/root | (b/0/root")
    assert evaluate(gold, output, punct="drop").parse.unaligned_owners.tolist() == [1]


def test_a_head_does_not_climb_through_punctuation_of_another_sentence():
    gold = conllu("a/0/root b/1/obj | (/2/punct c/0/root")
    assert evaluate(gold, conllu("a/0/root b/3/obj (/1/punct c/1/conj"), punct="drop").marks == "200"


def test_a_document_may_start_with_a_sentence_that_is_dropped():
    texts = ["a/0/root", "./0/root", "b/0/root"]
    gold = [conllu(text)[0] for text in texts]
    gold[1] = replace(gold[1], extras=((0, "# newdoc"),))
    gold_set = GoldSet.of(zip(gold, [[0], [], [0]], strict=True), "drop")
    assert (gold_set.lengths.tolist(), gold_set.documents.tolist()) == ([1, 1], [0, 1])


def test_gold_that_is_no_tree_is_refused_at_its_first_such_sentence():
    gold = conllu("a/0/root | b/0/root | c/0/root | d/0/root e/3/obj f/2/obj | g/1/root")
    with pytest.raises(InputError, match=r"^8: the heads form a cycle"):
        evaluate(gold, gold)
