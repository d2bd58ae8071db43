"""Two releases of a treebank, with made-up differences. No parser is trained."""

from dataclasses import replace
from pathlib import Path

import pytest

from learnability.data import Sentence
from learnability.harness import RunFolder
from learnability.harness.audit.release_accuracy import ReleaseAccuracy
from learnability.harness.audit.releases import Change, Releases
from learnability.harness.audit.summary import describe_changes
from learnability.harness.audit.text import AuditedText


def tree(number, heads=(2, 0, 2), labels=("nsubj", "root", "obj")):
    return Sentence.of([f"{word}{number}" for word in ("a", "b", "c")], heads, labels, upos=["X"] * 3)


def releases(old, new):
    return Releases(AuditedText.of([Path("old.conllu")], old), AuditedText.of([Path("new.conllu")], new))


def written(text, sent_id=None):
    """Return the sentence whose words are written as form/head/label."""
    forms, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    heads = [-1 if head == "_" else int(head) for head in heads]
    return Sentence.of(forms, heads, labels, sent_id=sent_id, upos=["X"] * len(forms))


def judged(both):
    return [word.form for word in both.new_arcs()]


def test_changes_are_counted_by_label_in_the_shared_sentences():
    old = [tree(number) for number in range(6)]
    new = [
        tree(1, labels=("nsubj", "root", "obl")),
        tree(2, heads=(2, 0, 1), labels=("nsubj", "root", "obl")),
        tree(3, heads=(3, 0, 2)),
        replace(tree(4), upos=("NOUN", "VERB", "X")),
        tree(5),
        tree(6),
        tree(7),
    ]
    both = releases(old, new)
    assert (both.removed, len(both.shared), both.added, both.retagged) == (old[:1], 5, new[-2:], 2)
    assert both.changes() == [Change("obj", "obl", 2, 1), Change("nsubj", "nsubj", 1, 1)]
    for fact in (
        "2 sentences added, 1 removed and 5 shared",
        "2 words changed UPOS, and 3 changed head or label",
        "obj → obl (2), nsubj with another head (1).",
    ):
        assert fact in describe_changes(both)


@pytest.mark.parametrize(("shared", "min_words", "cells"), [(10, 30, 4), (10, 31, 0), (9, 1, 0)])
def test_parsers_are_compared_only_with_enough_shared_words_and_sentences(tmp_path, shared, min_words, cells):
    trees = [tree(number) for number in range(shared)]
    both = ReleaseAccuracy(releases(trees, [*trees, tree(99)]), min_words)
    assert len(both.list_cells(RunFolder.create(tmp_path))) == cells
    assert both.comparisons([]) == []


def test_each_release_has_its_own_trees_in_the_same_disjoint_folds(tmp_path):
    labels = {"old": ("nsubj", "root", "obj"), "new": ("nsubj", "root", "obl")}
    old, new = ([tree(number, labels=labels[side]) for number in range(15)] for side in labels)
    run, tested = RunFolder.create(tmp_path), []
    for request in ReleaseAccuracy(releases(old, new[::-1]), 1).list_cells(run):
        tested.append([])
        for [fold] in request.folds:
            train, test = run.sentences(fold.training.train), run.sentences(fold.test)
            assert {s.deprels for s in [*train, *test]} == {labels[request.system.scheme]}
            assert sorted(s.forms for s in [*train, *test]) == sorted(s.forms for s in old)
            tested[-1] += [s.forms for s in test]
    assert tested == [tested[0]] * 4 and sorted(tested[0]) == sorted(s.forms for s in old)


OLD = "we/2/nsubj saw/0/root newyork/2/obj today/2/obl here/3/advmod"


@pytest.mark.parametrize(
    ("new", "sent_id", "changed", "new_arcs"),
    [
        ("we/2/nsubj saw/0/root new/4/amod york/2/obj today/2/obl here/4/advmod", None, [], ["new", "york"]),
        (
            "we/2/nsubj saw/0/root new/4/amod york/2/obj today/4/nmod here/2/advmod",
            "s9",
            [(4, 5), (5, 6)],
            ["today", "here", "new", "york"],
        ),
        ("we/2/nsubj saw/0/root newark/2/obj today/2/obl here/3/advmod", None, [], []),
        ("we/3/nsubj all/1/det saw/0/root newyork/3/obj today/3/obl here/4/advmod", "s1", [], ["all"]),
        ("we/2/nsubj saw/0/root today/2/obl here/2/advmod", "s1", [(5, 4)], ["here"]),
    ],
)
def test_a_retokenised_or_respelled_sentence_is_paired_word_by_word(new, sent_id, changed, new_arcs):
    both = releases([written(OLD, "s1")], [written(new, sent_id)])
    assert (len(both.retokenised), both.shared, both.added, both.removed) == (1, [], [], [])
    assert [(word.old.position + 1, word.new.position + 1) for word in both.changed_words] == changed
    assert judged(both) == new_arcs and "1 retokenised" in describe_changes(both)


def test_a_token_that_became_a_multiword_token_is_paired_by_its_written_form():
    split = written("de/2/case el/0/root")
    split = replace(split, extras=((0, "1-2\tDel" + "\t_" * 8),))
    assert len(releases([written("del/0/root")], [split]).retokenised) == 1


def test_another_sentence_under_an_old_id_is_not_an_edit():
    both = releases([written(OLD, "s1")], [written("they/2/nsubj saw/0/root it/2/obj", "s1")])
    assert (len(both.added), len(both.removed), both.retokenised) == (1, 1, [])
    assert judged(both) == ["they", "saw", "it"]


def test_subtypes_punctuation_and_further_copies_are_not_judged():
    old = written("a/2/nsubj b/0/root ./2/punct c/2/obj")
    new = written("a/2/nsubj:pass b/0/root ./4/punct c/2/obl")
    both = releases([old, tree(1)], [new, tree(1), tree(1)])
    assert (len(both.changed_words), judged(both), len(both.shared), both.added) == (3, ["c"], 2, [])


def test_an_edit_to_one_of_two_copies_is_a_change_and_no_new_sentence():
    both = releases([tree(1), tree(1)], [tree(1), tree(1, labels=("nsubj", "root", "obl"))])
    assert (both.added, judged(both)) == ([], ["c1"])


def test_a_sentence_that_is_finished_in_one_release_neither_came_nor_went():
    draft, finished = written("a/_/_ b/0/root"), written("a/2/det b/0/root")
    ahead, back = releases([draft], [finished]), releases([finished], [draft])
    for both in (ahead, back):
        assert (both.added, both.removed, both.unfinished) == ([], [], [finished])
    assert (judged(ahead), ahead.newly_skipped(), judged(back), len(back.newly_skipped())) == (
        ["a", "b"],
        [],
        [],
        1,
    )
    assert releases([draft], [draft]).newly_skipped() == []
