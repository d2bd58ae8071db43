from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import InputError, Sentence, find_treebanks, read_conllu
from learnability.data.pairing import intersect
from learnability.data.prepare import clean_jointly, prepare
from learnability.data.sampling import sample_positions
from learnability.data.trees import is_tree
from support import heads, sentences


def test_marks_go_in_one_pass_and_only_where_they_are_leaves_in_every_scheme():
    forms, upos = ["a", "-", "b", "(", ")"], ["NOUN", "PUNCT", "NOUN", "PUNCT", "PUNCT"]
    first = Sentence.of(forms, [0, 3, 1, 1, 4], ["root@x", "punct", "conj", "punct", "punct"], upos=upos)
    second = first.with_arcs([0, 1, 2, 1, 4], first.deprels)
    [[alone]] = clean_jointly([[first]], "drop")
    assert (alone.forms, alone.heads, alone.deprels[0]) == (("a", "b", "("), (0, 1, 1), "root")
    [[one, other]] = clean_jointly([[first, second]], "drop")
    assert one.forms == other.forms == ("a", "-", "b", "(")
    assert list(clean_jointly([[Sentence.of(["."], [0], ["root"], upos=["PUNCT"])]], "drop")) == []


@given(sentences(min_size=2), st.data())
def test_cleaning_keeps_trees_and_every_remaining_arc(first, data):
    second = first.with_arcs(data.draw(heads(len(first), len(first))), first.deprels)

    def arcs(s):
        return {
            (form, s.forms[head - 1] if head else None) for form, head in zip(s.forms, s.heads, strict=True)
        }

    [cleaned] = clean_jointly([[first, second]], "drop")
    assert cleaned[0].forms == cleaned[1].forms
    for before, after in zip((first, second), cleaned, strict=True):
        assert is_tree(after.heads)
        assert arcs(after) <= arcs(before)


def test_repeated_sentences_are_paired_by_id():
    def yes(sent_id, label):
        return Sentence.of(["oh", "yes"], [2, 0], [label, "root"], sent_id=sent_id)

    kept, dropped = intersect({"a": {"test": [yes("1", "x"), yes("2", "y")]}, "b": {"test": [yes("2", "y")]}})
    assert kept["a"] == kept["b"] == {"test": [yes("2", "y")]}
    assert [(d.scheme, "sentence 1" in d.place) for d in dropped] == [("a", True)]


def test_samples_are_nested():
    samples = [set(sample_positions(200, fraction, "curve")) for fraction in (0.001, 0.1, 0.5, 1)]
    assert [len(sample) for sample in samples] == [1, 20, 100, 200]
    assert all(smaller < larger for smaller, larger in pairwise(samples))


def test_gum_is_prepared_as_in_the_paper(treebanks):
    [gum] = (bank for bank in find_treebanks(treebanks / "v2.6") if bank.name == "English-GUM")
    prepared = prepare({scheme: {"test": list(gum.stream(scheme, "test"))} for scheme in ("ud", "sud")})
    for scheme, splits in prepared.versions.items():
        reference = read_conllu(treebanks / "predictions" / f"gum-{scheme}-gold.conllu")
        assert [(s.forms, s.heads, s.deprels) for s in splits["test"]] == [
            (s.forms, s.heads, s.deprels) for s in reference
        ]


def said(text, *comments, tags=None):
    """A flat tree over some words, the first being the root."""
    forms = text.split()
    upos = tags.split() if tags else ["PUNCT" if form in ".!" else "X" for form in forms]
    flat = Sentence.of(forms, [0] + [1] * (len(forms) - 1), ["root"] + ["dep"] * (len(forms) - 1), upos=upos)
    return replace(flat, extras=tuple((0, comment) for comment in comments))


def test_documents_are_numbered_though_their_first_sentences_are_dropped():
    train = [
        said("a b", "# newdoc id = 1"),
        said("!", "# newdoc"),
        said("c"),
        said("d", "#newdoc"),
        said("e"),
    ]
    ours = {"train": train, "test": [said("f"), said("g")]}
    assert prepare({"ud": ours}).documents == {"train": [0, 1, 2, 2], "test": [3, 3]}
    theirs = ours | {"train": [said("a b"), said("c"), said("e")]}
    for versions in ({"ud": ours, "sud": theirs}, {"sud": theirs, "ud": ours}):
        assert prepare(versions, intersecting=True).documents == {"train": [0, 1, 2], "test": [3, 3]}


def test_any_of_the_splits_will_do():
    prepared = prepare({"ud": {"test": [said("a b .")]}}, dev_fraction=0.1)
    assert (list(prepared.versions["ud"]), prepared.notes) == (["test"], [])
    with pytest.raises(InputError, match="no split in common"):
        prepare({"ud": {"test": [said("a")]}, "sud": {"dev": [said("a")]}})


def test_a_treebank_without_words_is_named_as_such_and_not_as_repeating_itself():
    [note] = prepare({"ud": {"train": [said("_ _"), said("a _")], "test": [said("_ _")]}}).notes
    assert "2 of 3 sentences have no words" in note


@pytest.mark.parametrize("tags", ["NN VB .", "_ _ _", "noun verb punct"])
def test_marks_under_another_tag_are_pointed_out(tags):
    splits = {"train": [said("we go .")], "test": [said("you stay .", tags=tags)]}
    [note] = prepare({"ud": splits}).notes
    assert note.startswith("in test, punctuation is not tagged PUNCT") and " 1 mark " in note
    assert not prepare({"ud": splits}, punct="keep").notes


def test_a_stray_sign_in_a_text_without_marks_is_no_cause_for_warning():
    assert not prepare({"ud": {"test": [said("we go")] * 60 + [said("1 - 2")]}}).notes
