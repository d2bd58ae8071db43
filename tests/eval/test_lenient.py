"""Faulty output, as language models write it: its usable words earn what they would, and the rest nothing."""

import io
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from learnability.data import InputError, Sentence, read_conllu
from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.eval import evaluate
from tokenised import conllu, conllu_text

FIRST = "The/2/det cat/3/nsubj sat/0/root down/3/advmod ./3/punct"
SECOND = "The/2/det dog/3/nsubj ran/0/root home/3/obl ./3/punct"
THIRD = "Go/0/root"
GOLD = f"{FIRST} | {SECOND} | {THIRD}"
TEXT = conllu_text(GOLD)
DOG = "2\tdog\t_\tX\t_\t_\t3\tnsubj\t_\t_\n"


def lenient(output, gold=GOLD, **options):
    return evaluate(conllu(gold), io.StringIO(output), lenient=True, **options)


# The output; the marks of its 11 gold words; its unusable words; its added words.
FAULTS = {
    "prose and fences": (
        f"Sure! Here it is:\n\n```conllu\n{TEXT}```\n\n3 of the words in it are hard to tag.\n",
        "22222 22222 2",
        0,
        0,
    ),
    "spaces for tabs": (TEXT.replace("\t", "  "), "22222 22222 2", 0, 0),
    "no blank lines": (TEXT.replace("\n\n", "\n"), "22222 22222 2", 0, 0),
    "a blank line after each": (TEXT.replace("\n", "\n\n"), "22222 22222 2", 0, 0),
    "the last column lost": (TEXT.replace(DOG, DOG[:-3] + "\n"), "22222 22222 2", 0, 0),
    "a middle column lost": (TEXT.replace("dog\t_", "dog"), "22222 20222 2", 1, 0),
    "a column too many": (TEXT.replace("dog\t_", "dog\t_\t_"), "22222 20222 2", 1, 0),
    "a line cut short": (TEXT.replace(DOG, "2\tdog\n"), "22222 20222 2", 1, 0),
    "HEAD _": (TEXT.replace(DOG, DOG.replace("3", "_")), "22222 20222 2", 1, 0),
    "HEAD a word": (TEXT.replace(DOG, DOG.replace("3", "ran")), "22222 20222 2", 1, 0),
    "a word dropped, IDs kept": (TEXT.replace(DOG, ""), "22222 00222 2", 1, 0),
    "a word dropped": (
        conllu_text(GOLD.replace(SECOND, "dog/2/nsubj ran/0/root home/2/obl ./2/punct")),
        "22222 02222 2",
        1,
        0,
    ),
    "a word altered": (TEXT.replace("dog", "dogs"), "22222 20222 2", 1, 0),
    "a word in lower case": (TEXT.replace("Go", "go"), "22222 22222 0", 1, 0),
    "a word added": (
        conllu_text(GOLD.replace("./3/punct | Go", "./3/punct !/3/punct | Go")),
        "22222 22222 2",
        0,
        1,
    ),
    "two words for one": (
        conllu_text(GOLD.replace(SECOND, "The/3/det pup/3/dep py/4/nsubj ran/0/root home/4/obl ./4/punct")),
        "22222 00222 2",
        1,
        1,
    ),
    "a line twice": (TEXT.replace(DOG, DOG * 2), "22222 02222 2", 0, 1),
    "a sentence dropped": (conllu_text(f"{SECOND} | {THIRD}"), "00000 22222 2", 5, 0),
    "dropped beside altered": (
        conllu_text(f"{SECOND} | {THIRD}").replace("dog", "dgo"),
        "00000 20222 2",
        6,
        0,
    ),
    "added beside altered": (
        conllu_text(f"{FIRST} | The/2/det end/0/root | {SECOND} | {THIRD}").replace("dog", "dgo"),
        "22222 20222 2",
        1,
        2,
    ),
    "a sentence twice": (conllu_text(f"{FIRST} | {GOLD}"), "22222 22222 2", 0, 5),
    "cut off": (TEXT[: TEXT.index("4\thome")], "22222 22200 0", 3, 0),
    "another text": (conllu_text("Quite/2/advmod different/0/root"), "00000 00000 0", 11, 0),
}


@pytest.mark.parametrize(("output", "marks", "unusable", "added"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_its_own_words(output, marks, unusable, added):
    with pytest.raises(InputError):
        evaluate(conllu(GOLD), io.StringIO(output))
    scored = lenient(output, all_metrics=True)
    assert (scored.marks, scored.unusable_words) == (marks.replace(" ", ""), unusable)
    assert scored.las == 200 * marks.count("2") / (22 + added) == scored.metrics["LAS"].f1
    assert all(metric.precision <= metric.recall for metric in scored.metrics.values())
    assert any("added words" in warning for warning in scored.warnings) == bool(added)
    assert not any("tokenisation" in warning for warning in scored.warnings)


@pytest.mark.parametrize("head", ["9", "-1", "1", "2", "9" * 30])
def test_a_head_out_of_range_or_in_a_cycle_is_wrong_but_usable(head):
    scored = lenient("Here:\n" + TEXT.replace(DOG, DOG.replace("3", head)))
    assert (scored.marks, scored.unusable_words, scored.non_trees) == ("22222202222", 0, 1)


def test_the_warning_counts_each_kind_and_gives_the_first():
    output = conllu_text(f"{FIRST} | {SECOND}").replace("cat", "cot").replace("3\tobl", "_\tobl")
    scored = lenient(output)
    assert "3 (1 missing, 1 altered, 1 unparsed), the first for 2" in scored.warnings[0]
    assert scored.signature.endswith("|lenient") and "splits" not in str(scored.warnings)
    assert (scored.parse.heads[1], scored.parse.labels.strings()[1]) == (-1, "_")


def test_missing_punctuation_costs_nothing_if_it_is_dropped():
    output = conllu_text(GOLD.replace(" ./3/punct", ""))
    scored = lenient(output, punct="drop")
    assert (scored.las, scored.unusable_words, scored.warnings) == (100, 0, ())
    assert lenient(output).unusable_words == 2


def test_a_word_added_among_dropped_punctuation_still_counts():
    scored = lenient(conllu_text("a/0/root ./1/punct x/1/obj ./1/punct"), "a/0/root ../1/punct", punct="drop")
    assert scored.marks == "2"
    scored = lenient(conllu_text("a/0/root x/1/obj ./1/punct"), "a/0/root ./1/punct", punct="drop")
    assert (scored.marks, scored.predicted_words) == ("2", 2)


def test_output_with_no_word_is_refused():
    with pytest.raises(InputError, match="no line of it is a word"):
        lenient("I cannot help with that.\n")


@pytest.mark.parametrize(
    ("first", "marks", "predicted"),
    [
        ("de/3/case el/3/det mar/0/root azull/3/amod", "2220", 5),
        ("Del=2 De/3/case el/3/det mar/0/root azull/3/amod", "2220", 5),
        ("Del/2/case mar/0/root azull/2/amod", "0020", 5),
    ],
)
def test_faulty_output_may_have_or_lack_multiword_tokens(first, marks, predicted):
    gold = "Del=2 De/3/case el/3/det mar/0/root azul/3/amod | Ya/0/root"
    scored = lenient(conllu_text(f"{first} | Ya/0/root"), gold)
    assert (scored.marks[:4], scored.predicted_words) == (marks, predicted)


def test_a_fault_among_identical_sentences_stays_in_its_place():
    gold = " | ".join([FIRST] * 6)
    altered = lenient(conllu_text(gold).replace("cat", "cot", 2), gold)
    assert (altered.marks, altered.predicted_words) == ("20222" * 2 + "22222" * 4, 30)
    added = lenient(conllu_text(f"{THIRD} | {gold}"), gold)
    assert (added.marks, added.predicted_words) == ("2" * 30, 31)


def with_faults(sentences, rng, rate):
    """Sentences with some dropped and some words altered or unparsed, and which words are still usable."""
    output, usable = [], []
    for sentence in sentences:
        faults = rng.choices(["none", "altered", "unparsed"], [1, rate, rate], k=len(sentence))
        if rng.random() < 3 * rate:
            usable += [False] * len(sentence)
            continue
        forms = [
            form + "§" * (fault == "altered") for form, fault in zip(sentence.forms, faults, strict=True)
        ]
        heads = [
            -1 if fault == "unparsed" else head for head, fault in zip(sentence.heads, faults, strict=True)
        ]
        output.append(replace(sentence, forms=tuple(forms), heads=tuple(heads)))
        usable += [fault == "none" for fault in faults]
    return io.StringIO(format_conllu(output)), np.array(usable)


def assert_earns_what_its_usable_words_do(gold, parses, rate):
    output, usable = with_faults(parses, Random(1), rate)
    earned = 100 * (evaluate(gold, parses).labelled & usable).mean()
    scored = evaluate(gold, output, lenient=True)
    assert earned - 0.3 < scored.las <= earned + 1e-9
    assert 0 <= scored.unusable_words - (~usable).sum() < 0.003 * len(usable)


@pytest.mark.parametrize("rate", [0.01, 0.05])
def test_random_faults_leave_what_the_usable_words_earn(rate):
    gold = generate_sample()["ud"]["test"]
    assert_earns_what_its_usable_words_do(gold, gold, rate)


@pytest.mark.parametrize("rate", [0.01, 0.1])
def test_random_faults_in_real_output_leave_what_the_usable_words_earn(treebanks, rate):
    gold, parses = (
        read_conllu(treebanks / f"predictions/gum-ud-{name}.conllu") for name in ("gold", "udpipe")
    )
    assert_earns_what_its_usable_words_do(gold, parses, rate)


def test_a_fault_in_retokenised_output_leaves_the_rest_aligned():
    gold = "A/3/det well-fed/3/amod seal/4/nsubj slept/0/root | It/2/nsubj woke/0/root"
    output = "A/5/det well/4/dep -/4/punct fed/5/amod seal/6/nsubj slept/0/root It/8/nsubj wake/6/conj"
    scored = lenient(conllu_text(output), gold)
    assert (scored.marks, scored.unusable_words, scored.predicted_words) == ("202220", 1, 8)


def test_shuffled_forms_over_gold_heads_earn_no_more_than_their_matches():
    """Gold's trees under other words are not gold's trees."""
    gold = generate_sample()["ud"]["test"]
    output = [Sentence.of([f"x{form}" for form in tree.forms], tree.heads, tree.deprels) for tree in gold]
    scored = evaluate(gold, output, lenient=True)
    assert (scored.uas, scored.unusable_words, scored.predicted_words) == (0, scored.words, scored.words)


def test_an_altered_head_beside_a_missing_or_added_sentence_keeps_its_dependents():
    short, both = "Stop/0/root it/1/obj now/1/advmod", f"{FIRST} | Stop/0/root it/1/obj now/1/advmod"
    assert lenient(conllu_text(short).replace("Stop", "Stpo"), both).marks == "00000022"
    assert lenient(conllu_text(both).replace("Stop", "Stpo"), short).marks == "022"


def test_joined_words_beside_a_fault_are_not_unusable():
    gold = "ice/2/compound cream/3/nsubj melts/0/root"
    scored = lenient(conllu_text("icecream/2/nsubj melt/0/root"), gold)
    assert (scored.unusable_words, scored.predicted_words) == (1, 2)


def test_a_short_sentence_that_recurs_does_not_lead_the_matching_astray():
    long = " ".join(["Words/0/root", *(f"word{number}/1/dep" for number in range(12))])
    output = conllu_text(f"{SECOND} | {THIRD} | {long}").replace("dog", "dgo")
    scored = lenient(output, f"{THIRD} | {SECOND} | {THIRD} | {long}")
    assert (scored.marks, scored.predicted_words) == ("0" + "20222" + "2" * 14, 20)
