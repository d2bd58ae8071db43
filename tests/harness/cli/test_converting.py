import pytest

from learnability.data import InputError, convert, read_conllu, to_token_lists, write_conllu
from support import harness, in_process
from toy_study import command_json
from transform_support import arcs_of, tree

TEMPLATE = """# sent_id = s1
# text = Vamos al mar
1	Vamos	ir	VERB	v	Mood=Ind	0	root	0:root	_
2-3	al	_	_	_	_	_	_	_	_
2	a	a	ADP	p	_	{}	4:case	_
3	el	el	DET	d	_	4	det	4:det	_
3.1	gran	_	_	_	_	_	_	4:amod	_
4	mar	mar	NOUN	n	_	{}	1:obl	SpaceAfter=No

"""
UD, SUD = TEMPLATE.format("4\tcase", "1\tobl"), TEMPLATE.format("1\tudep", "2\tcomp:obj")


@pytest.fixture
def files(tmp_path):
    for name, text in (("ud", UD), ("sud", SUD)):
        (tmp_path / name).write_text(text * 2)
    return tmp_path / "ud", tmp_path / "sud"


def test_only_head_and_deprel_change(files):
    ud, sud = files
    done = harness("convert", ud, "--to", "sud")
    assert (done.stdout, done.stderr) == (SUD * 2, "")
    found = command_json("convert", sud, "--from", "sud", "--to", "ud", "--train", ud)
    assert found == {"from": "sud", "to": "ud", "conllu": UD * 2, "warnings": []}


def test_a_file_in_another_scheme_than_said_is_noticed_once(files):
    ud, sud = files
    [warning] = command_json("convert", sud, "--to", "ud+case")["warnings"]
    assert warning == f"{sud}:5 (sentence s1): ud has no label 'udep'. Is --from right?"
    assert "sud has no label 'obl'" in in_process("convert", ud, "--from", "sud", "--to", "ud").stderr


def test_a_sentence_that_is_no_tree_is_refused_with_its_place(tmp_path):
    write_conllu(file := tmp_path / "bad.conllu", [tree("a b c", "0:root 3:obj 2:case")])
    assert f"{file}:2: the heads form a cycle" in in_process("convert", file, "--to", "sud", expect=2).stderr


def test_any_scheme_goes_to_any_other_from_any_source(files):
    for source in (files[1], read_conllu(files[1]), to_token_lists(read_conllu(files[1]))):
        assert arcs_of(next(convert(source, "ud+aux+case", from_="sud"))) == "0:root 1:obl 4:det 2:case"


def test_a_scheme_to_itself_loses_nothing():
    sentence = tree("a b", "0:root 1:comp:aux@tense")
    assert list(convert([sentence], "ud+labels+flat+conj+cop+aux+mark+case", from_="sud")) == [sentence]


def test_sentences_are_converted_as_they_come():
    def source():
        yield tree("at night", "2:case 0:root")
        raise AssertionError

    assert next(convert(source(), "sud")).heads == (0, 1)


@pytest.mark.parametrize("name", ["prague", "ud+cases", "sud+case", "ud-merged", "ud+", ""])
def test_a_scheme_with_no_known_conversion_is_refused_before_reading(name):
    for schemes in ({"to": name}, {"to": "ud", "from_": name}):
        with pytest.raises(InputError, match="no conversion is known"):
            convert("missing.conllu", **schemes)


@pytest.mark.parametrize("label", ["pobj", "dobj", "nsubjpass"])
def test_labels_that_ud_2_lacks_are_named_in_the_text_and_in_train(label):
    good, bad, warnings = tree("a b", "0:root 1:obj"), tree("a b", f"0:root 1:{label}"), []
    list(convert([good, bad, bad], "sud", warn=warnings.append))
    list(convert(convert([good], "sud"), "ud", from_="sud", train=[bad], warn=warnings.append))
    assert [f"UD 2 has no label {label!r}" in warning for warning in warnings] == [True, True]


@pytest.mark.parametrize(("defaults", "label"), [("0.1", "conj"), ("0.2", "conj:coord")])
def test_a_study_file_converts_by_the_rules_of_its_defaults(tmp_path, defaults, label):
    write_conllu(file := tmp_path / "ud.conllu", [tree("a b", "0:root 1:conj")])
    (study := tmp_path / "study.toml").write_text(f"defaults = '{defaults}'")
    assert f"\t1\t{label}\t" in in_process("convert", file, "--to", "sud", "--study", study).stdout
