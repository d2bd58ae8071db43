import re
from io import StringIO
from itertools import islice

import pytest

from learnability.data import convert, find_treebanks, write_conllu
from learnability.data.scheme import Scheme
from learnability.data.transforms.ud_constraints import violations
from learnability.harness.prepare.converter import Converter
from transform_support import arcs_of, tree


def to_ud(sentences, **options):
    warnings = []
    converted = list(convert(sentences, "ud", from_="sud", warn=warnings.append, **options))
    return arcs_of(converted[0]), warnings


@pytest.mark.parametrize("release", ["2.6", "2.17"])
@pytest.mark.parametrize(
    ("words", "sud", "ud"),
    [
        ("left/VERB winter/NOUN", "0:root 1:mod", "0:root 1:obl"),
        ("rooms/NOUN side/NOUN", "0:root 1:mod", "0:root 1:nmod"),
        ("years/NOUN old/ADJ", "2:mod 0:root", "2:obl 0:root"),
        ("oh/INTJ go/VERB", "2:mod 0:root", "2:discourse 0:root"),
        ("other/ADJ dogs/NOUN", "2:det 0:root", "2:amod 0:root"),
        ("two/NUM dogs/NOUN", "2:det:num 0:root", "2:nummod 0:root"),
        ("go/VERB !/PUNCT", "0:root 1:mod", "0:root 1:punct"),
        ("see/VERB dog/NOUN there/PRON", "0:root 1:comp:obj 2:udep", "0:root 1:obj 2:nmod"),
        ("go/VERB um/INTJ", "0:root 1:discourse@Filler", "0:root 1:discourse"),
    ],
)
def test_a_label_that_ud_forbids_is_replaced(release, words, sud, ud):
    assert to_ud([tree(words, sud)], sud=release) == (ud, [])


def test_an_unknown_label_becomes_dep_with_a_warning():
    arcs, [warning] = to_ud([tree("a b", "0:root 1:novel")])
    assert arcs == "0:root 1:dep" and "'novel'" in warning


def test_counts_from_another_kind_of_head_do_not_put_nmod_under_a_verb():
    train = [tree("rooms/NOUN side/NOUN", "0:root 1:nmod")]
    assert to_ud([tree("left/VERB winter/NOUN", "0:root 1:mod")], train=train) == ("0:root 1:obl", [])


def test_a_convention_of_the_training_trees_is_kept_and_reported():
    train = [tree("left/VERB winter/NOUN", "0:root 1:nmod")]
    arcs, [warning] = to_ud([tree("left/VERB winter/NOUN", "0:root 1:mod")], train=train)
    assert arcs == "0:root 1:nmod" and "1 word: nmod under a verb" in warning


def test_what_no_rule_can_fix_is_counted_and_located():
    sud = [tree("keep/VERB going/VERB", "0:root 1:comp:aux", sent_id=name) for name in ("s1", "s2")]
    expected = (
        "the output is not valid UD on 2 words: a relation on a UPOS that cannot have it. "
        "The first is aux on the VERB 'keep' at 2 (sentence s1)."
    )
    assert to_ud(sud) == ("2:aux 0:root", [expected])


def test_a_parse_is_reported_but_stays_as_its_study_scored_it():
    parse, warnings = tree("other/ADJ dogs/NOUN and/NOUN", "2:det 0:root 2:cc"), []
    [converted] = Converter({}, {}).between(Scheme("sud"), Scheme("ud"), [parse], warn=warnings.append)
    assert arcs_of(converted) == "2:det 0:root 2:cc"
    assert len(warnings) == 1 and "2 words" in warnings[0] and "det on the ADJ 'other'" in warnings[0]


@pytest.mark.parametrize("folder", ["v2.16", "partial"])
def test_every_label_that_the_validator_refuses_is_reported(treebanks, tmp_path, folder):
    validator = pytest.importorskip("udtools.validator")
    arguments = pytest.importorskip("udtools.argparser").parse_args_validator
    bank = min(find_treebanks(treebanks / folder), key=lambda bank: bank.name)
    converted = list(convert(islice(bank.stream("sud", "dev"), 150), "ud", from_="sud"))
    write_conllu(file := tmp_path / "ud.conllu", converted)
    flags, output = arguments(["--lang", "ud", "--level", "3", "--max-err", "0", str(file)]), StringIO()
    validator.Validator(args=flags, output=output).validate_files([str(file)])
    label_errors = r"Sent (\S+)[^]]*\]: \[L3 SYNTAX (?:rel-upos|upos-rel|leaf|too-many|obl-should|right-to)"
    refused = set(re.findall(label_errors, output.getvalue()))
    assert refused and refused == {sentence.sent_id for sentence in converted if any(violations(sentence))}
