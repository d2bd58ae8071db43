"""Two releases of a treebank, with made-up differences. No parser is trained."""

from dataclasses import replace
from pathlib import Path

import pytest

from learnability.data import Sentence
from learnability.harness import RunFolder
from learnability.harness.audit.releases import Change, Releases
from learnability.harness.audit.summary import describe_changes
from learnability.harness.audit.text import AuditedText


def tree(number, heads=(2, 0, 2), labels=("nsubj", "root", "obj")):
    return Sentence.of([f"{word}{number}" for word in ("a", "b", "c")], heads, labels, upos=["X"] * 3)


def releases(old, new, min_words=1):
    return Releases(AuditedText([Path("old.conllu")], old), AuditedText([Path("new.conllu")], new), min_words)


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
    both = releases(trees, [*trees, tree(99)], min_words)
    assert len(both.list_cells(RunFolder.create(tmp_path))) == cells
    assert both.comparisons([]) == []


def test_each_release_has_its_own_trees_in_the_same_disjoint_folds(tmp_path):
    labels = {"old": ("nsubj", "root", "obj"), "new": ("nsubj", "root", "obl")}
    old, new = ([tree(number, labels=labels[side]) for number in range(15)] for side in labels)
    run, tested = RunFolder.create(tmp_path), []
    for request in releases(old, new[::-1]).list_cells(run):
        tested.append([])
        for [fold] in request.folds:
            train, test = run.sentences(fold.training.train), run.sentences(fold.test)
            assert {s.deprels for s in [*train, *test]} == {labels[request.system.scheme]}
            assert sorted(s.forms for s in [*train, *test]) == sorted(s.forms for s in old)
            tested[-1] += [s.forms for s in test]
    assert tested == [tested[0]] * 4 and sorted(tested[0]) == sorted(s.forms for s in old)
