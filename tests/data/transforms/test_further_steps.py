import pytest

from learnability.data import convert
from learnability.data.relabelling import Relabelling
from learnability.data.scheme import Scheme
from learnability.data.steps import SUD_HEAD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.trees import is_tree
from transform_support import (
    ANY_LABELS,
    HEAD_SUBSETS,
    RULES_2_6,
    TODAY,
    UD_LABELS,
    arcs_of,
    random_trees,
    tree,
)


@pytest.mark.parametrize(
    ("steps", "words", "ud", "after"),
    [
        ("dp", "in the old town", "4:case 4:det 4:amod 0:root", "2:case 0:root 4:amod 2:det@noun"),
        ("case dp", "in the town", "3:case 3:det 0:root", "0:root 1:case 2:det@noun"),
        (
            "dp",
            "almost all the men",
            "2:advmod 4:det:predet 4:det 0:root",
            "2:advmod 3:det:predet 0:root 3:det@noun",
        ),
        ("dp", "almost all men", "2:advmod 3:det 0:root", "2:advmod@det 0:root 2:det@noun"),
        ("prague", "a b and c", "0:root 1:conj 4:cc 1:conj", "3:conj 3:conj 0:root 3:conj"),
        ("prague", "a b que", "0:root 1:conj 2:cc", "3:conj 3:conj 0:root"),
        ("prague", "a b", "0:root 1:conj", "0:root 1:conj"),
        ("prague", "a or b and c", "0:root 3:cc 1:conj 5:cc 3:conj", "2:conj 0:root 4:conj 2:conj 4:conj"),
    ],
)
def test_trees_worked_out_on_paper(steps, words, ud, after):
    made = take_steps(tree(words, ud), steps.split())
    assert arcs_of(made) == after and arcs_of(BackConversion(steps.split())(made)) == ud


@pytest.mark.parametrize("further", [("dp",), ("prague",), ("dp", "prague")])
def test_dp_and_prague_are_undone_exactly_on_any_tree_and_with_any_head_steps(further):
    for steps in [(*further, *others) for others in HEAD_SUBSETS]:
        for sentence in random_trees(
            steps, 1000 if steps == further else 30, f"{UD_LABELS} {'det det:poss cc cc conj ' * 6}"
        ):
            assert BackConversion(steps, rules=RULES_2_6)(take_steps(sentence, steps, RULES_2_6)) == sentence
            assert BackConversion(steps)(take_steps(sentence, steps, TODAY)) == sentence


def test_any_parse_comes_back_as_a_tree():
    labels = f"{ANY_LABELS} {'det@noun amod@det conj conj@left conj@joined cc ' * 8}"
    assert all(is_tree(BackConversion(["dp", "prague"])(s).heads) for s in random_trees(1, 1000, labels))


def test_heads_names_the_six_and_a_step_of_the_users_wins_over_ours():
    assert Scheme.parse("ud+heads") == Scheme("ud", SUD_HEAD_STEPS)
    assert Scheme.parse("ud+heads", ["heads"]).steps == ("heads",)
    assert Scheme.parse("ud+dp+case").steps == ("case", "dp")
    assert Scheme.parse("ud+dp+case", ["dp"]).steps == ("dp", "case")
    [made] = convert([tree("a b", "2:nmod:poss 0:root")], "ud+heads+plain")
    assert made.deprels == ("nmod", "root")


def test_a_relabelling_keeps_subtypes_and_has_a_way_back_unless_it_merges():
    sentence = tree("a b c d e", "0:root 1:obl 1:obl:tmod@shared 1:obl:arg 1:oblx")
    renaming = Relabelling({"obl": "adjunct", "obl:arg": "argument"})
    assert renaming(sentence).deprels == ("root", "adjunct", "adjunct:tmod@shared", "argument", "oblx")
    assert renaming.inverse(renaming(sentence)) == sentence
    assert Relabelling({"obl": "nmod", "nmod": "obl"}).inverse
    assert not Relabelling({"obl": "nmod"}).inverse and not Relabelling({"obl": "x", "nmod": "x"}).inverse
