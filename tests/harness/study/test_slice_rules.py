import pytest

from learnability.data import InputError, Sentence
from learnability.harness import Study, load_study

SENTENCE = Sentence.of(
    ["She", "was", "seen", "by", "whom", "café"],
    [3, 3, 0, 5, 3, 5],
    ["nsubj:pass", "aux:pass", "root", "case", "obl:agent", "nsubjx"],
    upos=["PRON", "AUX", "VERB", "ADP", "PRON", "NOUN"],
    lemmas=["she", "be", "see", "by", "who", "café"],
    xpos=["PRP", "VBD", "VBN", "IN", "WP", "NN"],
    feats=["Case=Nom|Number=Sing", "Number=Sing", "_", "_", "Case=Acc|PronType=Int,Rel", "_"],
)


def slices(**table):
    rule = Study(slice={"mine": table}).slice["mine"]
    values = [rule.slice_of("mine", SENTENCE, word) for word in range(len(SENTENCE))]
    return {form: value for form, value in zip(SENTENCE.forms, values, strict=True) if value}


@pytest.mark.parametrize(
    ("table", "forms"),
    [
        ({"upos": "PRON"}, "She whom"),
        ({"upos": ["AUX", "ADP"]}, "was by"),
        ({"form": "cafe\u0301"}, "café"),
        ({"form": "she"}, ""),
        ({"lemma": "she"}, "She"),
        ({"xpos": "WP"}, "whom"),
        ({"deprel": "nsubj"}, "She"),
        ({"deprel": "obl:tmod"}, ""),
        ({"upos": "PRON", "deprel": "obl"}, "whom"),
        ({"feats": "Number=Sing"}, "She was"),
        ({"feats": "Number=Sing|Case=Nom"}, "She"),
        ({"feats": ["Case=Nom", "PronType=Rel"]}, "She whom"),
        ({"head": {"upos": "VERB"}}, "She was whom"),
        ({"head": {"upos": "VERB", "position": "before"}}, "whom"),
        ({"head": {"position": "after"}}, "She was by"),
        ({"head": {"upos": "NOUN"}}, ""),
    ],
)
def test_a_slice_holds_the_words_that_meet_all_its_conditions(table, forms):
    assert slices(**table) == dict.fromkeys(forms.split(), "mine")


def test_by_makes_a_slice_of_each_value():
    assert slices(by="feats.Case") == {"She": "Nom", "whom": "Acc"}
    assert slices(by="head.lemma", upos=["ADP", "AUX", "VERB"]) == {"was": "see", "by": "who"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[slice.mine]\nlema = 'X'", "unknown key 'slice.mine.lema'.*lemma"),
        ("[slice.mine]\nhead.side = 'left'", "unknown key 'slice.mine.head.side'"),
        ("[slice.mine]", "Give it a condition"),
        ("[slice.mine]\nupos = []", "slice.mine.upos cannot be"),
        ("[slice.mine]\nfeats = 'Nom'", "as in Case=Nom"),
        ("[slice.mine]\nby = 'head'", "Name a column or a feature"),
        ("[slice.upos]\nupos = 'X'", "unlike the built-in keys"),
        ("[slice.'a b']\nupos = 'X'", "letters and digits"),
    ],
)
def test_a_faulty_table_is_refused_with_its_file(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=f"(?s)study.toml.*{message}"):
        load_study(tmp_path / "study.toml")
