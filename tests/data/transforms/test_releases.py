import pytest

from conversion import with_plain_comp
from learnability.data import InputError, convert, find_treebanks
from learnability.data.steps import SUD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.transforms.mutable_tree import Rules
from learnability.data.transforms.releases import rules_of
from learnability.data.trees import is_tree
from learnability.eval import evaluate
from transform_support import ANY_LABELS, HEAD_SUBSETS, SUBSETS, TODAY, UD_LABELS, arcs_of, random_trees, tree


def converted(sentence, to, **options):
    warnings = []
    [made] = convert([sentence], to, warn=warnings.append, **options)
    return arcs_of(made), warnings


@pytest.mark.parametrize(
    ("words", "ud", "by_2_6", "by_2_17"),
    [
        (
            "eaten/VERB is/AUX was/AUX",
            "0:root 1:aux 1:aux:pass",
            "3:comp:aux@pass 0:root 2:comp:aux",
            "2:comp:aux 3:comp:aux@pass 0:root",
        ),
        (
            "home/NOUN gone/VERB is/AUX",
            "2:obl 0:root 2:aux",
            "3:udep 3:comp:aux 0:root",
            "2:udep 3:comp:aux 0:root",
        ),
        ("a b c", "0:root 1:flat 1:flat", "0:root 1:flat 1:flat", "0:root 1:flat 2:flat"),
        (
            "a b c",
            "0:root 1:conj 1:appos",
            "0:root 1:conj 2:appos@shared",
            "0:root 1:conj:coord 2:conj:appos@shared",
        ),
        ("a b c", "0:root 1:fixed 1:fixed", "0:root 1:unk@fixed 2:unk@fixed", "0:root 1:unk 2:unk"),
        ("try/VERB go/VERB", "0:root 1:xcomp", "0:root 1:xcomp", "0:root 1:comp:obj"),
        (
            "two/NUM head/NOUN ox/NOUN",
            "3:nummod 1:clf 0:root",
            "3:mod 1:clf 0:root",
            "2:mod@counted 3:mod 0:root",
        ),
    ],
)
def test_where_the_releases_differ(words, ud, by_2_6, by_2_17):
    assert converted(tree(words, ud), "sud", sud="2.6")[0] == by_2_6
    assert converted(tree(words, ud), "sud", sud="2.17")[0] == by_2_17
    assert converted(tree(words, ud), "sud")[0] == by_2_17


@pytest.mark.parametrize("release", ["2.6", "2.17"])
def test_an_outer_copula_heads_the_whole_clause(release):
    ud = tree(
        "trouble/NOUN is/AUX that/SCONJ it/PRON has/AUX rained/VERB",
        "6:nsubj:outer 6:cop 6:mark 6:nsubj 6:aux 0:root",
    )
    assert take_steps(ud, SUD_STEPS, Rules(release)).heads == (2, 0, 2, 5, 3, 5)


def test_todays_head_steps_are_undone_exactly_with_or_without_naming_the_release():
    for steps in HEAD_SUBSETS:
        for sentence in random_trees(steps, 80, UD_LABELS):
            made = take_steps(sentence, steps, TODAY)
            assert (
                BackConversion(steps, rules=Rules("2.6"))(made)
                == BackConversion(steps, rules=TODAY)(made)
                == sentence
            )


def test_todays_rules_make_a_tree_of_any_tree_both_ways():
    train, rules = list(random_trees("train", 10, UD_LABELS)), Rules("2.17", plain_comp=True)
    for steps in SUBSETS[1:]:
        back = BackConversion(steps, train, rules)
        for sentence in random_trees(steps, 15, ANY_LABELS):
            assert is_tree(take_steps(sentence, steps, rules).heads) and is_tree(back(sentence).heads)


@pytest.mark.parametrize(
    ("words", "sud", "ud"),
    [
        ("as/ADV well/ADV as/ADP", "0:root 1:unk 2:unk", "0:root 1:fixed 1:fixed"),
        ("dog/NOUN um/X", "0:root 1:unk", "0:root 1:dep"),
        ("a b c", "0:root 1:flat 2:flat", "0:root 1:flat 1:flat"),
        ("go/VERB at/ADP noon/NOUN", "0:root 1:mod 2:comp:obj", "0:root 3:case 1:obl"),
        ("go/VERB at/ADP noon/NOUN", "0:root 1:udep 2:comp", "0:root 3:case 1:obl"),
        (
            "go/VERB the/DET a/DET dog/NOUN",
            "0:root 4:det 2:conj:dicto 1:comp:obj",
            "0:root 3:reparandum 4:det 1:obj",
        ),
        ("my/PRON dog/NOUN", "2:mod:poss 0:root", "2:nmod:poss 0:root"),
        ("two/NUM head/NOUN ox/NOUN", "2:mod 3:mod:clf 0:root", "3:nummod 1:clf 0:root"),
    ],
)
def test_the_way_back_reads_any_release_with_no_flag(words, sud, ud):
    assert converted(tree(words, sud), "ud", from_="sud") == (ud, [])


def test_an_idiom_is_known_by_its_marks():
    sud = tree("kind/NOUN of/ADP um/X", "0:root 1:unk 1:unk", misc=["Idiom=Yes", "InIdiom=Yes", "_"])
    assert converted(sud, "ud", from_="sud")[0] == "0:root 1:fixed 1:dep"


def test_each_unknown_label_gets_a_warning():
    _, warnings = converted(tree("a b c d", "0:root 1:comp:new 1:novel 1:novel"), "ud", from_="sud")
    assert len(warnings) == 2 and "'comp:new'" in warnings[0] and "'novel'" in warnings[1]


def test_head_steps_of_either_release_are_inverted_without_naming_it():
    ud = tree("a b c d", "0:root 1:flat 2:flat 1:flat")
    for release in ("2.6", "2.17"):
        assert list(convert(convert([ud], "ud+flat", sud=release), "ud", from_="ud+flat")) == [ud]


def test_newer_ud_gets_no_hint_and_an_unknown_release_is_refused():
    ud = tree("a b", "0:root 1:obl:unmarked")
    assert converted(ud, "sud") == ("0:root 1:udep@unmarked", [])
    with pytest.raises(InputError, match=r"2\.17"):
        converted(ud, "sud", sud="2.7")


@pytest.mark.parametrize("name", ["Amharic-ATT", "Basque-BDT", "Chinese-Beginner", "Japanese-GSD"])
def test_todays_rules_give_what_the_official_ones_gave(treebanks, name):
    [bank] = find_treebanks(treebanks / f"world/UD_{name}", treebanks / f"world-sud/SUD_{name}")
    ud, sud = (list(bank.stream(scheme, "test")) for scheme in ("ud", "sud"))
    assert evaluate(sud, convert(ud, "sud", sud="2.17")).las > 99.9
    assert rules_of(sud) == TODAY
    assert evaluate(ud, convert(sud, "ud", from_="sud")).uas > 96


def test_plain_comp_comes_back_as_comp_obj_does(treebanks):
    [bank] = (bank for bank in find_treebanks(treebanks / "v2.6") if bank.name == "English-GUM")
    sud = list(bank.stream("sud", "dev"))
    assert rules_of(sud) == Rules("2.6")
    later = list(map(with_plain_comp, sud))
    assert evaluate(convert(sud, "ud", from_="sud"), convert(later, "ud", from_="sud")).las > 99.9
