"""Which slices an answer names, and which sentences illustrate them."""

import numpy as np
import pytest

from learnability.data import Sentence
from learnability.eval import LabelPolicy
from learnability.harness.analysis.effects import Effect
from learnability.harness.analysis.slice_rows import Slice, SliceScore
from learnability.harness.render.figure import SCREEN
from learnability.harness.report.slice_examples import Parses, find_examples
from learnability.harness.report.slice_findings import (
    SlicedPair,
    describe_slices,
    describe_weakest,
    slice_figure,
)
from simulated import effect_fields


def row(value, gain, share=10, key="upos", p=0.001, p_adjusted=None, words=500):
    fields = effect_fields(gain, p) | {"p_adjusted": p_adjusted or p}
    return Slice(**fields, key=key, value=value, metric="las", words=words, share=share)


def pair(whole, *rows):
    return SlicedPair(("old", "new"), Effect(**effect_fields(whole)), rows)


def test_the_named_slices_are_those_that_add_most_beyond_the_overall_difference():
    rows = [
        row("rare", 30, 0.5),
        row("even", 2.1, 60),
        row("large", 8),
        row("less", 1, 20),
        row("(none)", 9, 50),
    ]
    assert [found.value for found in pair(2, *rows).named] == ["large", "rare", "even"]
    assert describe_slices(pair(2, *rows)) == (
        "old is significantly behind new on 4 of 4 slices, most of all on the POS tag large (by 8.00 LAS), "
        "the POS tag rare (by 30.00 LAS) and the POS tag even (by 2.10 LAS). "
        "new is not significantly behind old on any slice."
    )


def test_one_key_does_not_crowd_out_the_others():
    rows = [
        row(str(gain), gain, key=key)
        for key, gains in {"upos": (9, 8, 7), "x": (6, 5), "y": (4,)}.items()
        for gain in gains
    ]
    assert [found.value for found in pair(1, *rows).named] == ["9", "8", "6", "5"]


def test_a_slice_that_goes_against_the_overall_result_is_named():
    assert describe_slices(pair(-3, row("A", -3), row("B", 1))) == (
        "new is significantly behind old on 1 of 2 slices, on none by more than on all words. "
        "old is significantly behind new on 1 of 2 slices: the POS tag B (by 1.00 LAS)."
    )


def test_a_slice_that_fails_holms_correction_is_not_called_significant():
    rows = [row("A", 4, p=0.03, p_adjusted=0.5), row("B", 2, p=0.01, p_adjusted=0.4), row("C", 9, p=0.2)]
    assert describe_slices(pair(1, *rows)) == (
        "old is not significantly behind new on any slice; its loss is closest to significance on the POS "
        "tag B (by 2.00 LAS) and the POS tag A (by 4.00 LAS). new is not significantly behind old on any "
        "slice."
    )


def test_a_single_systems_weak_slices_lie_below_its_score_with_their_whole_interval():
    def score(value, las, share, width):
        fields = {"key": "upos", "value": value, "metric": "las", "words": 9, "share": share}
        return SliceScore(**fields, score=las, ci=(las - width, las + width), treebank=None)

    rows = [score("A", 77, 30, 2), score("B", 50, 5, 2), score("C", 40, 9, 45), score("D", 90, 50, 1)]
    assert describe_weakest("it", rows, 80).endswith("in the POS tag B (50.00) and the POS tag A (77.00).")
    assert "no slice" in describe_weakest("it", rows[2:], 80)


def test_the_figure_leaves_out_small_slices_unless_they_are_named():
    many = [row(f"t{rank}", 1) for rank in range(11)]
    few = [row("a", 1, key="x"), row("b", 1, key="x", words=29), row("c", 1, 0.9, "x"), row("d", 1, 0.5, "x")]
    figure, _ = slice_figure({"": pair(1, *many, *few)}, [many[9], few[3]], "", "", SCREEN)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [
        *(f"upos t{rank} (10%)" for rank in (0, 1, 2, 3, 4, 9)), "x a (10%)", "x d (0.5%)", "All words"
    ]  # fmt: skip


def parses(*patterns, accuracy=None):
    """Each pattern is a sentence: `.` is a right word, `x` a wrong label, and `?` a word with no head."""
    gold = [Sentence.of(list(marks), range(len(marks)), ["dep"] * len(marks)) for marks in patterns]
    trees = [
        tree.with_arcs(
            [word + (mark == "?") for word, mark in enumerate(marks)],
            [{"x": "x"}.get(mark, "dep") for mark in marks],
        )
        for tree, marks in zip(gold, patterns, strict=True)
    ]
    is_right = np.array([mark == "." for marks in patterns for mark in marks], float)
    return Parses("", gold, trees, LabelPolicy(), is_right if accuracy is None else np.array(accuracy))


@pytest.mark.parametrize(
    ("worse", "better", "expected"),
    [
        (["x...", "x.......", "x" + "." * 30], ["....", "........", "." * 31], ["2", "1"]),
        (["x..xx...", "x....."], ["........", "......"], ["2", "1"]),
        (["x.......", "x..x.."], ["...x....", "......"], ["2", "1"]),
        (["x...", "x...", "...x", "x..?"], [".x..", "x...", "....", "...."], []),
    ],
    ids=["short", "few other errors", "the better parse is right", "unsuitable"],
)
def test_examples_show_the_difference_as_plainly_as_possible(worse, better, expected):
    starts = np.cumsum([0, *map(len, worse[:-1])])
    first_two_words = np.sort([*starts, *starts + 1])
    found = find_examples(first_two_words, parses(*worse), parses(*better))
    assert [example.sentence for example in found] == expected


def test_an_error_that_most_seeds_make_is_preferred():
    worse = parses("x.......", "x..", accuracy=[0.8, *[1] * 7, 0.2, 1, 1])
    assert [example.sentence for example in find_examples(np.array([0, 8]), worse)] == ["2", "1"]
