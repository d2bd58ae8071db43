import hashlib
import subprocess
import sys

import pytest

from learnability.data import write_conllu
from learnability.data.conllu import format_conllu
from learnability.data.sample import generate_sample
from learnability.data.sample.phrases import coordinate, to_sentence, word
from learnability.data.trees import crossing_arcs, is_tree

SAMPLE = generate_sample()


def whole(sample, scheme):
    return [sentence for split in sample[scheme].values() for sentence in split]


def test_the_sample_never_changes():
    """Users' baselines are pinned to it."""
    text = format_conllu(whole(SAMPLE, "ud") + whole(SAMPLE, "sud"))
    digest = "a1c9cd23b0211b953460352185fbf461d3f4079d3a29853e0a45341f31ca8ed8"
    assert hashlib.sha256(text.encode()).hexdigest() == digest


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_schemes_differ_in_their_trees_alone(seed):
    sample = generate_sample(seed)
    assert (sample == SAMPLE) == (seed == 1)
    for ud, sud in zip(whole(sample, "ud"), whole(sample, "sud"), strict=True):
        assert ud.blinded() == sud.blinded()
        assert is_tree(ud.heads) and is_tree(sud.heads)
        assert any("synthetic =" in line for _, line in ud.extras)
        for number, label in enumerate(ud.deprels, 1):
            if label in ("aux", "aux:pass", "case", "cop", "mark"):
                assert number not in ud.heads and number in sud.heads


def test_no_sentence_leaks_between_splits():
    sentences = whole(SAMPLE, "ud")
    assert len({sentence.forms for sentence in sentences}) == len(sentences)


def test_arcs_cross_in_both_schemes_and_more_often_in_sud():
    ud, sud = (sum(any(crossing_arcs(s.heads)) for s in SAMPLE[scheme]["train"]) for scheme in SAMPLE)
    assert 0 < ud < sud


def test_the_official_validator_accepts_the_ud_side(tmp_path):
    write_conllu(tmp_path / "sample.conllu", SAMPLE["ud"]["dev"])
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "3", "sample.conllu"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr.strip() == "*** PASSED ***"


def test_a_sentence_with_an_auxiliary_a_preposition_and_three_conjuncts():
    places = coordinate([word(name, "PROPN") for name in ("Rome", "Oslo", "Lima")], word("and", "CCONJ"))
    verb = word("live", "VERB").right("obl", places.under("case", word("in", "ADP")))
    clause = verb.under("aux", word("will", "AUX")).left("nsubj", word("we", "PRON"))
    ud, sud = (to_sentence(clause, scheme, []) for scheme in ("ud", "sud"))
    assert ud.extras == ((0, "# text = We will live in Rome, Oslo and Lima"),)
    assert ud.heads == (3, 3, 0, 5, 3, 7, 5, 9, 5)
    assert " ".join(ud.deprels) == "nsubj aux root case obl punct conj cc conj"
    assert sud.heads == (2, 0, 2, 3, 4, 7, 5, 9, 7)
    assert " ".join(sud.deprels) == "subj root comp:aux udep comp:obj punct conj cc conj"
