import pytest

from learnability.data import InputError
from learnability.data.steps import STEPS, SUD_STEPS
from learnability.data.transforms.conversion import take_steps
from learnability.eval.nucleus import Nuclei
from transform_support import SUBSETS, UD_LABELS, random_trees, tree

GOLD = tree("we will sit in the sun .", "3:nsubj 3:aux 0:root 6:case 6:det 3:obl 3:punct")


def attached(gold, heads):
    return Nuclei([gold]).evaluate([gold.with_arcs(heads, gold.deprels)]).attached.tolist()


@pytest.mark.parametrize(
    ("heads", "expected"),
    [
        ((2, 0, 2, 3, 6, 4, 2), [True, True, True]),
        ((3, 1, 0, 1, 1, 3, 1), [True, True, True]),  # Function words and marks are not scored.
        ((2, 0, 2, 1, 6, 4, 2), [True, True, False]),
        ((4, 3, 0, 6, 6, 3, 3), [False, True, True]),
        ((0, 3, 0, 6, 6, 3, 3), [False, True, True]),
        ((3, 3, 2, 5, 6, 4, 3), [True, False, False]),  # Cycles within nuclei.
        ((-1, 3, 8, 6, 6, 6, 3), [False, False, False]),
    ],
)
def test_only_the_arc_between_nuclei_counts(heads, expected):
    assert attached(GOLD, heads) == expected


def test_any_member_of_a_coordination_will_do_for_what_follows_it():
    gold = tree("we cut salt fry it", "2:nsubj 0:root 2:conj 2:conj 2:obj")
    assert attached(gold, (2, 0, 2, 3, 4)) == [True] * 5
    assert attached(gold, (3, 0, 2, 3, 4)) == [False] + [True] * 4


def test_a_wrong_parse_can_gain_by_being_rewritten():
    """The parse takes "very" for the predicate. In SUD's form, "it" hangs on the copula all the same."""
    gold = tree("it is very warm", "4:nsubj 4:cop 4:advmod 0:root")
    parse = tree("it is very warm", "3:nsubj 3:cop 0:root 3:xcomp")
    assert attached(gold, parse.heads) == [False, False, False]
    assert attached(gold, take_steps(parse, ["cop"]).heads) == [True, True, False]


def test_every_sentence_has_a_length_and_faults_are_counted():
    mark = tree("!", "0:punct")
    gold = [GOLD, tree("oh !", "0:root 1:punct"), mark]
    found = Nuclei(gold).evaluate([GOLD.with_arcs([0] * 7, GOLD.deprels), *gold[1:]])
    assert (found.lengths.tolist(), found.non_trees, found.las) == ([3, 1, 0], 1, 50)


def test_gold_is_right_and_so_is_every_example_in_every_scheme():
    gold = list(random_trees(1, 300, UD_LABELS))
    assert Nuclei(gold).evaluate(gold).uas == 100
    examples = [step.example for step in STEPS.values()]
    nuclei = Nuclei(examples)
    assert {nuclei.evaluate(take_steps(s, steps) for s in examples).uas for steps in SUBSETS} == {100}


def test_other_words_are_refused():
    with pytest.raises(InputError, match="the words differ"):
        Nuclei([GOLD]).evaluate([take_steps(STEPS["case"].example, SUD_STEPS)])


def test_udpipe_on_english_gum(treebanks):
    folder = treebanks / "predictions"
    nuclei = Nuclei(folder / "gum-ud-gold.conllu")
    found = [
        nuclei.evaluate(folder / f"gum-{name}.conllu") for name in ("ud-udpipe", "sud-udpipe", "sud-gold")
    ]
    assert [(round(one.uas, 2), one.words) for one in found] == [(75.71, 9161), (77.70, 9161), (100, 9161)]
