from dataclasses import replace
from random import Random

import pytest

from learnability.data import Sentence, find_treebanks
from learnability.data.conllu import MAX_WORDS
from learnability.data.steps import SUD_HEAD_STEPS, SUD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.trees import is_tree
from learnability.eval import evaluate
from transform_support import (
    ANY_LABELS,
    HEAD_SUBSETS,
    RULES_2_6,
    SUBSETS,
    UD_LABELS,
    arcs_of,
    random_trees,
    tree,
)


def test_head_steps_are_undone_exactly_on_any_tree():
    for steps in HEAD_SUBSETS:
        for sentence in random_trees(steps, 80, UD_LABELS):
            assert BackConversion(steps, rules=RULES_2_6)(take_steps(sentence, steps, RULES_2_6)) == sentence


def test_any_tree_with_any_labels_comes_back_as_a_tree():
    train = list(random_trees("train", 10, UD_LABELS))
    for steps in SUBSETS[1:]:
        back = BackConversion(steps, train)
        for sentence in random_trees(steps, 25, ANY_LABELS):
            found = back(sentence)
            assert is_tree(found.heads)
            assert [label == "root" for label in found.deprels] == [head == 0 for head in found.heads]
            assert all(found.deprels)
            assert replace(found, heads=sentence.heads, deprels=sentence.deprels) == sentence


def test_what_is_no_tree_is_converted_and_not_mended():
    def sound(heads):
        return 0 <= min(heads) <= max(heads) <= len(heads) and is_tree(heads)

    rng = Random(1)
    for steps in SUBSETS:
        for sentence in random_trees(steps, 10, ANY_LABELS):
            heads = [rng.randint(-1, len(sentence) + 1) if rng.random() < 0.3 else h for h in sentence.heads]
            broken = sentence.with_arcs(heads, sentence.deprels)
            assert (
                sound(take_steps(broken, steps).heads)
                == sound(BackConversion(steps)(broken).heads)
                == sound(heads)
            )


def test_the_sound_part_of_a_parse_with_two_roots_is_converted():
    parse = tree("a at night b", "0:root 1:obl 2:case 0:root")
    assert arcs_of(BackConversion(["case"])(parse)) == "0:root 3:case 1:obl 0:root"


@pytest.mark.parametrize("labels", ["case", "conj", "flat:name", "aux nsubj", "conj obj"])
@pytest.mark.parametrize("shape", ["deep", "wide"])
def test_the_longest_sentence_goes_there_and_back(labels, shape):
    heads = list(range(MAX_WORDS)) if shape == "deep" else [0] + [1] * (MAX_WORDS - 1)
    deprels = ["root", *labels.split() * MAX_WORDS][:MAX_WORDS]
    sentence = Sentence.of(["a"] * MAX_WORDS, heads, deprels)
    assert BackConversion(SUD_HEAD_STEPS)(take_steps(sentence, SUD_HEAD_STEPS)) == sentence
    assert is_tree(BackConversion(SUD_STEPS)(sentence).heads)


def test_of_two_turned_arcs_the_nearer_counts():
    parse = tree("at night noon", "0:root 1:case 1:case")
    assert arcs_of(BackConversion(["case"])(parse)) == "2:case 0:root 2:dep"


@pytest.mark.parametrize(
    ("words", "sud", "ud"),
    [
        (
            "if/SCONJ he/PRON has/AUX been/AUX in/ADP jail/NOUN",
            "0:root 3:subj 1:comp:obj 3:comp:aux@pass 4:comp:pred 5:comp:obj",
            "6:mark 6:nsubj 6:aux:pass 6:cop 6:case 0:root",
        ),
        (
            "two/NUM old/ADJ maps/NOUN of/ADP Rome/PROPN",
            "3:mod 3:mod 0:root 3:udep 4:comp:obj",
            "3:nummod 3:amod 0:root 5:case 3:nmod",
        ),
        ("try/VERB to/PART go/VERB", "0:root 1:comp:obj@x 2:comp:obj", "0:root 3:mark 1:xcomp"),
        ("a b c d", "0:root 1:conj 2:conj:emb 3:conj", "0:root 1:conj 2:conj 1:conj"),
        ("a b c d", "0:root 1:conj:coord 2:conj:coord 3:conj:appos", "0:root 1:conj 1:conj 3:appos"),
        ("a b c", "0:root 1:unk@fixed 2:unk@fixed", "0:root 1:fixed 1:fixed"),
    ],
)
def test_sud_comes_back_by_rule(words, sud, ud):
    assert arcs_of(BackConversion(SUD_STEPS)(tree(words, sud))) == ud


def test_counts_correct_the_rules():
    ud = tree("house/NOUN top/NOUN sit/VERB self/PRON", "3:obl 1:case 0:root 3:expl:pv")
    assert BackConversion(SUD_STEPS)(take_steps(ud, SUD_STEPS)).heads != ud.heads
    assert BackConversion(SUD_STEPS, [ud])(take_steps(ud, SUD_STEPS)) == ud


def test_a_subtype_is_not_taken_for_a_mark():
    ud = tree("I/PRON is/AUX dog/NOUN", "3:nsubj:own 3:cop:own 0:root")
    assert BackConversion(SUD_STEPS)(take_steps(ud, SUD_STEPS)) == ud


def test_real_sud_comes_back(treebanks):
    [bank] = (bank for bank in find_treebanks(treebanks / "v2.6") if bank.name == "Wolof-WTB")
    back = BackConversion(SUD_STEPS, bank.stream("ud", "train"), RULES_2_6)
    assert evaluate(bank.stream("ud", "dev"), map(back, bank.stream("sud", "dev"))).las > 99
