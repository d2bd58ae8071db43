import pytest

from learnability.eval.counting import CountingBaseline
from transform_support import UD_LABELS, arcs_of, random_trees, tree

TRAIN, TEST = (list(random_trees(split, 200, UD_LABELS)) for split in ("train", "test"))


@pytest.mark.parametrize("heads_of", [lambda n: range(n), lambda n: [*range(2, n + 1), 0]])
def test_a_chain_in_either_direction_needs_no_learning(heads_of):
    train, test = ([s.with_arcs(heads_of(len(s)), s.deprels) for s in split] for split in (TRAIN, TEST))
    parsed = CountingBaseline(train).parse([sentence.blinded() for sentence in test])
    assert [sentence.heads for sentence in parsed] == [sentence.heads for sentence in test]


def test_heads_go_by_tags_and_distance_and_labels_by_tags_and_side():
    usual = tree("a/DET b/NOUN c/VERB d/DET e/NOUN", "2:det 3:nsubj 0:root 5:det 3:obj")
    rare = tree("a/DET b/NOUN c/VERB d/DET e/NOUN", "2:det 3:obl 0:root 5:det 3:obl")
    [parsed] = CountingBaseline([rare, usual, usual]).parse([usual.blinded()])
    assert parsed == usual


def test_an_unseen_tag_goes_by_distance_alone():
    train = [tree("a/ADJ b/NOUN c/VERB", "2:amod 3:nsubj 0:root")]
    [parsed] = CountingBaseline(train).parse([tree("a/SYM b/ADJ c/VERB", "0:_ 0:_ 0:_")])
    assert arcs_of(parsed) == "2:dep 3:amod 0:root"


def test_the_test_trees_are_not_read_and_heads_stay_in_their_sentence():
    parsed = CountingBaseline(TRAIN).parse(TEST)
    assert parsed == CountingBaseline(TRAIN).parse([sentence.blinded() for sentence in TEST])
    assert all(0 <= head <= len(s) and head != word for s in parsed for word, head in enumerate(s.heads, 1))
