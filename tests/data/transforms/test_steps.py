from dataclasses import replace
from pathlib import Path

import pytest

from learnability.data import InputError, convert, find_treebanks
from learnability.data.steps import STEPS, SUD_HEAD_STEPS, SUD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.transforms.step import Step
from learnability.data.trees import is_tree
from learnability.eval import LabelPolicy, evaluate
from learnability.harness import Study
from transform_support import ANY_LABELS, RULES_2_6, SUBSETS, arcs_of, random_trees, tree

STACKED = "if/SCONJ he/PRON has/AUX been/AUX in/ADP jail/NOUN", "6:mark 6:nsubj 6:aux 6:cop 6:case 0:root"


@pytest.mark.parametrize(
    ("steps", "words", "ud", "after"),
    [
        ("case", "hunt at night", "0:root 3:case 1:obl", "0:root 1:obl 2:case"),
        ("mark", "stay until it rains", "0:root 4:mark 4:nsubj 1:advcl", "0:root 1:advcl 4:nsubj 2:mark"),
        (
            "aux",
            "we will not bake it",
            "4:nsubj 4:aux 4:advmod 0:root 4:obj",
            "2:nsubj 0:root 2:advmod 2:aux 4:obj",
        ),
        (
            "cop",
            "it is a shop now",
            "4:nsubj 4:cop 4:det 0:root 4:advmod",
            "2:nsubj 0:root 4:det 2:cop 2:advmod",
        ),
        ("case mark aux cop", *STACKED, "0:root 3:nsubj 1:mark 3:aux 4:cop 5:case"),
        # Function words whose step is off hang on the stack at their place in it.
        ("aux", *STACKED, "3:mark 3:nsubj 0:root 6:cop 6:case 3:aux"),
        # Of two of a rank, the one on the right is the inner.
        ("case", "from here on", "2:case 0:root 2:case", "0:root 3:case 1:case"),
        (
            "case",
            "right in front of us",
            "2:advmod 5:case 2:fixed 2:fixed 0:root",
            "2:advmod@own 0:root 2:fixed 2:fixed 2:case",
        ),
        ("case", "from under it", "2:case 3:case 0:root", "0:root 1:case@own 2:case"),
        # An argument stays below the auxiliary, and keeps what precedes it from rising.
        ("aux", "has gone today there", "2:aux 0:root 2:obl 2:obl:arg", "0:root 1:aux 2:obl 2:obl:arg"),
        ("aux", "made sing him", "2:aux:caus 0:root 2:obj:agent", "0:root 1:aux:caus 1:obj:agent"),
        # Like conjuncts stay together, and an unlike one is coordinated with the function word.
        ("case", "in/ADP May/PROPN and June/NOUN", "2:case 0:root 4:cc 2:conj", "0:root 1:case 4:cc 2:conj"),
        ("case", "in/ADP May/PROPN or later/ADV", "2:case 0:root 4:cc 2:conj", "0:root 1:case 4:cc 1:conj"),
        (
            "conj",
            "cut salt and fry it",
            "0:root 1:conj 4:cc 1:conj 1:obj",
            "0:root 1:conj 4:cc 2:conj 4:obj@shared",
        ),
        ("conj", "a b c d", "0:root 1:conj 2:conj 1:conj", "0:root 1:conj 2:conj@emb 3:conj"),
        ("flat", "a b c", "0:root 1:flat:name 1:flat:name", "0:root 1:flat:name 2:flat:name"),
        ("flat", "a b c", "0:root 1:flat 1:flat", "0:root 1:flat 1:flat"),
        ("flat", "a b c", "0:root 1:fixed 1:flat:name", "0:root 1:fixed 1:flat:name"),
    ],
)
def test_head_steps_on_trees_worked_out_on_paper(steps, words, ud, after):
    flipped = take_steps(tree(words, ud), steps.split(), RULES_2_6)
    assert arcs_of(flipped) == after
    assert arcs_of(BackConversion(steps.split(), rules=RULES_2_6)(flipped)) == ud


def test_brackets_stay_together_and_a_full_stop_rises():
    forms = ["in", "(", "May", ")", "."]
    sentence = tree(" ".join(forms), "3:case 3:punct 0:root 3:punct 3:punct", lemmas=forms)
    assert take_steps(sentence, ["case"]).heads == (0, 3, 1, 3, 1)


@pytest.mark.parametrize(
    ("label", "tag", "feats", "expected"),
    [
        ("nsubj:pass", "NOUN", "_", "subj@pass"),
        ("obl:arg", "NOUN", "_", "comp:obl"),
        ("obl:agent", "NOUN", "_", "comp:obl@agent"),
        ("nmod:poss", "NOUN", "_", "mod@poss"),
        ("nmod:poss", "ADP", "_", "udep@poss"),
        ("xcomp", "VERB", "Mood=Ind|VerbForm=Inf", "comp:obj@x"),
        ("xcomp", "AUX", "VerbForm=Part|Voice=Act", "comp:pred@x"),
        ("xcomp", "VERB", "_", "xcomp"),
        ("xcomp", "ADJ", "VerbForm=Part", "comp:pred"),
        ("expl:pv", "PRON", "_", "unk@expl"),
        ("compound:prt", "ADP", "_", "compound@prt"),
        ("aux:pass", "AUX", "_", "aux:pass"),
        ("nsubj:own", "NOUN", "_", "subj:own"),
    ],
)
def test_labels_alone(label, tag, feats, expected):
    sentence = tree(f"a/VERB b/{tag}", f"0:root 1:{label}", feats=["_", feats])
    assert arcs_of(take_steps(sentence, ["labels"], RULES_2_6)) == f"0:root 1:{expected}"


def test_labels_that_depend_on_a_sister():
    assert (
        arcs_of(take_steps(tree("a b c", "0:root 1:obj 1:ccomp"), SUD_STEPS, RULES_2_6))
        == "0:root 1:comp:obj 1:comp:obl"
    )
    assert (
        arcs_of(take_steps(tree("a b c", "0:root 1:ccomp 1:ccomp"), SUD_STEPS, RULES_2_6))
        == "0:root 1:comp:obl 1:comp:obj"
    )
    impersonal = tree("there came news", "2:expl:subj 0:root 2:nsubj")
    assert arcs_of(take_steps(impersonal, SUD_STEPS)) == "2:subj@expl 0:root 2:comp:obj@agent"


def test_steps_apply_in_one_order_and_are_checked():
    sentence = tree(*STACKED)
    assert (
        arcs_of(take_steps(sentence, SUD_STEPS[::-1]))
        == "0:root 3:subj 1:comp:obj 3:comp:aux 4:comp:pred 5:comp:obj"
    )
    assert take_steps(sentence, ()) is sentence
    with pytest.raises(InputError, match="Did you mean 'case'"):
        take_steps(sentence, ["cases"])


def test_any_steps_give_a_tree_over_the_same_words():
    for steps in SUBSETS:
        for sentence in random_trees(steps, 25, ANY_LABELS):
            flipped = take_steps(sentence, steps)
            assert is_tree(flipped.heads)
            assert replace(flipped, heads=sentence.heads, deprels=sentence.deprels) == sentence


@pytest.mark.parametrize("step", STEPS)
def test_each_example_shows_its_step_and_no_other_head_step_of_sud(step):
    example = STEPS[step].example
    acting = {
        other for other in (*SUD_HEAD_STEPS, step) if take_steps(example, [other]).heads != example.heads
    }
    assert acting == ({step} if STEPS[step].moves_heads else set())
    assert take_steps(example, [step]) != example
    assert (
        BackConversion([step], [example] if step not in SUD_STEPS else [])(take_steps(example, [step]))
        == example
    )
    assert STEPS[step].description


@pytest.mark.parametrize("step", STEPS)
def test_each_step_makes_a_tree_of_any_tree_both_ways(step):
    for steps in ([step], [step, *SUD_STEPS]):
        back = BackConversion(steps)
        for sentence in random_trees(step, 25, ANY_LABELS):
            assert is_tree(take_steps(sentence, steps).heads) and is_tree(back(sentence).heads)


def test_a_further_step_converts_and_changes_neither_sud_nor_attribution(monkeypatch):
    def renaming(old, new):
        def rewrite(tree):
            tree.labels = [new if label == old else label for label in tree.labels]

        return rewrite

    example = tree("the soup", "2:det 0:root")
    step = Step(
        "toy", "A determiner is a classifier", example, renaming("det", "clf"), renaming("clf", "det")
    )
    attributed = Study(attribute=True).all_schemes
    monkeypatch.setitem(STEPS, "toy", step)
    [made] = convert([example], "ud+toy+case")
    assert (arcs_of(made), list(convert([made], "ud", from_="ud+toy"))) == ("2:clf 0:root", [example])
    assert list(convert([example], "sud")) == [example]
    assert Study(attribute=True).all_schemes == attributed
    assert Study().scheme("ud+toy+case").steps == ("case", "toy")


@pytest.mark.parametrize("name", ["English-GUM", "Irish-IDT", "Wolof-WTB"])
def test_all_steps_give_what_the_official_rules_gave(treebanks, name):
    [bank] = (bank for bank in find_treebanks(treebanks / "v2.6") if bank.name == name)
    derived = [take_steps(sentence, SUD_STEPS, RULES_2_6) for sentence in bank.stream("ud", "dev")]
    assert evaluate(bank.stream("sud", "dev"), derived, LabelPolicy("sud")).las > 99.9


def test_the_manual_describes_and_draws_every_step():
    docs = Path(__file__).parents[3] / "docs"
    page, figure = ((docs / name).read_text(encoding="utf-8") for name in ("steps.md", "figures/steps.svg"))
    for name, step in STEPS.items():
        assert f"| `{name}` | {step.description}" in page
        assert all(f">{form}<" in figure for form in (name, *step.example.forms))
