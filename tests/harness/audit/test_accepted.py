"""The list of suspects that a maintainer has checked."""

import json

import pytest

from learnability.data import InputError, Sentence
from learnability.harness.audit.accepted import Accepted
from learnability.harness.audit.text import TextWord

SENTENCE = Sentence.of(["Go", "-home"], [0, 1], ["root", "advmod"], sent_id="s1")
ROW = {"word": 2, "form": "-home", "head": 1, "deprel": "advmod", "sent_id": "s1"}


def accepted_words(file, content):
    file.write_text(content)
    return [Accepted(file)(TextWord(SENTENCE, position)) for position in (0, 1)]


@pytest.mark.parametrize(
    ("change", "matches"),
    [
        ({}, True),
        ({"sent_id": "s2", "sentence": "Go -home"}, True),
        ({"sentence": "Other words"}, True),
        ({"sent_id": "s2"}, False),
        ({"word": 1}, False),
        ({"form": "away"}, False),
        ({"head": 0}, False),
        ({"deprel": "obl"}, False),
    ],
)
def test_a_row_matches_on_the_whole_arc_and_on_the_sentences_id_or_words(tmp_path, change, matches):
    assert accepted_words(tmp_path / "ok.json", json.dumps([ROW | change])) == [False, matches]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("audit.JSON", json.dumps({"suspects": [ROW]})),
        ("table.json", json.dumps({"rows": [ROW]})),
        ("typed.csv", "Word , Form, Head, Deprel, Sentence\n  \n2.0, -home, 1.0, advmod, Go -home\n"),
        ("spreadsheet.csv", "word;form;head;deprel;sent_id;note\n;;;;;\n2;'-home;1;advmod;s1;\n"),
        ("tabs.tsv", "word\tform\thead\tdeprel\tsent_id\n2\t-home\t1\tadvmod\ts1\n"),
    ],
)
def test_every_format_is_read(tmp_path, name, content):
    assert accepted_words(tmp_path / name, content) == [False, True]


def test_an_empty_list_or_none_accepts_nothing(tmp_path):
    assert accepted_words(tmp_path / "ok.csv", "") == [False, False]
    assert not Accepted()(TextWord(SENTENCE, 1))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "ok.csv",
            "sent_id,word,form,head,deprel\ns1,1,a,2,det\ns2,1,a\n",
            r"ok\.csv:3: .* no head, deprel\.",
        ),
        ("ok.csv", "word,form,head,deprel\n1,a,2,det\n", r"ok\.csv:2: .* no sent_id"),
        ("ok.csv", "s1,1,a,2,det\n", r"ok\.csv:1: .* columns"),
        ("ok.json", "3", "expected a list of suspects"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        accepted_words(tmp_path / name, content)
