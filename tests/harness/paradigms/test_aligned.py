import csv
import json

import pytest

from learnability.data import (
    InputError,
    LearnabilityError,
    Sentence,
    read_conllu,
    read_constituency,
    write_conllu,
)
from learnability.harness import align_treebanks, measure_folders
from learnability.harness.paradigms.aligned import AlignedFolder
from parallel_support import flat, saved, write_chains


@pytest.fixture
def chains(tmp_path):
    return write_chains(tmp_path / "in", 20)


def test_the_folder_holds_the_pairs_and_the_rest_with_reasons(tmp_path):
    trees = saved(tmp_path / "a.ptb", "(S (X b) (NP (-NONE- *)))\n(S (X lone))\n(S (X a)\n(S (X -LRB-))\n")
    write_conllu(tmp_path / "a.conllu", [flat("("), flat("b"), flat("a", "=1+1")])
    out = tmp_path / "out"
    record, malformed = align_treebanks(trees, tmp_path / "a.conllu", out)
    assert (record.pairs, record.unmatched, [error.line for error in malformed]) == (2, 3, [3])
    assert [tree for _, tree in AlignedFolder.open(out).pairs()] == read_constituency(trees).trees[::-2]
    assert read_constituency(out / "constituency.ptb").trees == read_constituency(trees).trees[::-2]
    rows = list(csv.DictReader((out / "unmatched.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["side"], row["reason"], row["line"]) for row in rows] == [
        ("dependency", "no-partner", "5"),
        ("constituency", "malformed", "3"),
        ("constituency", "no-partner", "2"),
    ]
    assert not rows[0]["sent_id"].startswith("=")
    assert (
        read_conllu(out / "unmatched-dependency.conllu")[0]
        .extras[0][1]
        .startswith("# unmatched = no-partner")
    )
    assert read_constituency(out / "unmatched-constituency.ptb").trees[0].words == ("lone",)


@pytest.mark.parametrize("name", ["dependency.conllu", "constituency.jsonl", "alignment.json"])
def test_a_changed_file_is_never_measured(chains, tmp_path, name):
    align_treebanks(*chains, tmp_path / "out")
    path = tmp_path / "out" / name
    path.write_text(path.read_text().replace("2", "3", 1))
    with pytest.raises(LearnabilityError, match=r"damaged\. Run `harness align`"):
        measure_folders([tmp_path / "out"])
    align_treebanks(*chains, tmp_path / "out")
    assert len(measure_folders([tmp_path / "out"])[0].texts) == 20


def test_a_later_format_is_refused(chains, tmp_path):
    align_treebanks(*chains, tmp_path / "out")
    saved(tmp_path / "out/run.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        AlignedFolder.open(tmp_path / "out")


def test_the_users_files_are_never_overwritten(chains, tmp_path):
    precious = saved(tmp_path / "mine/dependency.conllu", "precious")
    with pytest.raises(InputError, match="would be overwritten"):
        align_treebanks(*chains, precious.parent)
    assert [path.read_text() for path in precious.parent.iterdir()] == ["precious"]
    align_treebanks(*chains, tmp_path / "out")
    with pytest.raises(InputError, match="would be overwritten"):
        align_treebanks(chains[0], tmp_path / "out/dependency.conllu", tmp_path / "out")
    with pytest.raises(InputError, match="inside the input"):
        align_treebanks(tmp_path / "in", tmp_path / "in", tmp_path / "in/out")


@pytest.fixture
def schemes(tmp_path):
    words = flat("Kim is glad").forms
    tags = {"upos": ["PROPN", "AUX", "ADJ"]}
    write_conllu(tmp_path / "u.conllu", [Sentence.of(words, [3, 3, 0], ["nsubj", "cop", "root"], **tags)])
    write_conllu(
        tmp_path / "s.conllu", [Sentence.of(words, [2, 0, 2], ["subj@x", "root", "comp:pred"], **tags)]
    )
    return tmp_path / "u.conllu", tmp_path / "s.conllu"


@pytest.mark.parametrize("order", [1, -1])
def test_ud_and_sud_are_told_apart_in_either_order(schemes, tmp_path, order):
    align_treebanks(*schemes[::order], tmp_path / "out")
    (corpus,) = measure_folders([tmp_path / "out"])
    assert corpus.sides == ("ud", "sud")
    assert corpus.measures.values.tolist() == [[[1, 1.5, 2, 3], [1, 1, 1, 3]]]


def test_other_schemes_are_named(schemes, chains, tmp_path):
    assert align_treebanks(*schemes, tmp_path / "a", schemes=["x", "y"]).record.names == ("x", "y")
    for names in ["x"], ["x", "X"], ["x", "../y"], ["x", "r"]:
        with pytest.raises(InputError, match="--scheme"):
            align_treebanks(*schemes, tmp_path / "a", schemes=names)
    align_treebanks(*chains, tmp_path / "b")
    with pytest.raises(InputError, match="one kind"):
        measure_folders([tmp_path / "a", tmp_path / "b"])


def test_clause_labels_that_fit_no_node_draw_a_warning(chains, tmp_path):
    for name in "a/out", "b/out":
        align_treebanks(*chains, tmp_path / name)
    first, second = measure_folders([tmp_path / "a/out", tmp_path / "b/out"], clauses=["IP"])
    assert first.name != second.name
    assert "no node has a clause label (IP)" in first.warnings[0]
    assert "clauses:IP" in first.signature
