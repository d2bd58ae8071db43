"""Output whose score would mislead is refused, unless scoring is lenient."""

import pytest

from learnability.data import InputError
from learnability.eval import evaluate
from tokenised import conllu

UD = "We/2/nsubj sat/0/root in/4/case Rome/2/obl"
SUD = "We/2/subj sat/0/root in/2/udep Rome/3/comp:obj@x"


@pytest.mark.parametrize(
    ("gold", "output", "cause", "las"),
    [
        (UD, SUD, "the output is in SUD, but the gold is in UD: 75% .* such as subj, udep, comp", 25),
        (SUD, UD, "the output is in UD, but the gold is in SUD: 75% .* such as nsubj, case, obl", 25),
        (UD, "We/_/_ sat/_/_ in/_/_ Rome/_/_", "never parsed: every HEAD is _", 0),
        (UD, "We/0/root sat/0/root in/0/root Rome/0/root", "never parsed: every HEAD is 0", 25),
        (UD, "We/0/_ sat/1/_ in/2/_ Rome/3/_", "never parsed: every HEAD is the word before", 0),
    ],
)
def test_it_is_refused_with_its_cause(gold, output, cause, las):
    with pytest.raises(InputError, match=f"{cause}.*--lenient") as refusal:
        evaluate(conllu(gold), conllu(output))
    scored = evaluate(conllu(gold), conllu(output), lenient=True)
    assert scored.las == las and refusal.value.cause in scored.warnings


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        (SUD, SUD),
        (UD, "We/2/subj sat/0/root in/4/subj Rome/2/dep"),
        (UD, "We/2/A0 sat/0/root in/4/X Rome/2/AM"),
        (UD, "We/0/root sat/1/dep in/2/dep Rome/3/dep"),
        ("a/0/root | b/0/root | c/0/root | d/0/root", "a/0/root | b/0/root | c/0/root | d/0/root"),
        ("a/0/root b/1/obj c/1/obj", "a/0/root b/0/root c/0/root"),
    ],
)
def test_a_bad_parse_or_a_baseline_is_scored(gold, output):
    assert evaluate(conllu(gold), conllu(output)).words


def test_a_few_labels_of_the_other_scheme_are_only_wrong():
    gold = conllu(" | ".join([UD] * 20))
    assert evaluate(gold, conllu(SUD) + gold[1:]).las == pytest.approx(100 * 77 / 80)
    plain = conllu(" | ".join([SUD] + ["We/2/dep sat/0/root in/4/dep Rome/2/dep"] * 19))
    assert evaluate(gold, plain).las == 25


def test_an_unlabelled_parse_has_its_uas_and_a_warning():
    scored = evaluate(conllu(UD), conllu("We/2/_ sat/0/_ in/4/_ Rome/2/_"))
    assert (scored.uas, scored.warnings) == (100, ("every DEPREL is _, so LAS is 0",))
