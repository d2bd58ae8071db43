"""Which treebanks a study trains on and tests on."""

from pathlib import Path

import pytest

from learnability.data import InputError
from learnability.data.languages import language_of
from learnability.harness import Study, load_study
from learnability.harness.study.foreign_files import foreign_training_file, sharing_a_test_file
from learnability.harness.study.search import plan_searches
from learnability.harness.study.treebanks import select_treebanks
from toy_study import write_treebank


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    for name in ("A-x", "B-x", "C-x"):
        write_treebank(folder, name, size=2)
    return folder


def pairs(data, targets, *sources, **settings):
    study = Study(data=data, treebanks=[f"{name}-x" for name in targets], train_on=list(sources), **settings)
    return [
        (pair.train_on.replace("-x", ""), "".join(name[0] for name in pair.sources), pair.treebank[0])
        for pair in select_treebanks(study, print).pairs
    ]


@pytest.mark.parametrize(
    ("targets", "sources", "expected"),
    [
        ("AB", ["self"], [("self", "A", "A"), ("self", "B", "B")]),
        ("A", ["b_x", "UD_B-X"], [("B", "B", "A")]),
        ("AB", ["each"], [("A", "A", "A"), ("B", "B", "A"), ("A", "A", "B"), ("B", "B", "B")]),
        ("A", ["each"], [("A", "A", "A"), ("B", "B", "A"), ("C", "C", "A")]),
        ("A", ["each", "self"], [("self", "A", "A"), ("B", "B", "A"), ("C", "C", "A")]),
        ("A", ["B-x", "self + each"], [("B", "B", "A"), ("self", "A", "A"), ("self+B", "AB", "A")]),
        ("", ["others"], [("others", "BC", "A"), ("others", "AC", "B"), ("others", "AB", "C")]),
        ("A", ["Self+others"], [("self+others", "ABC", "A")]),
        ("AC", ["B-x+A-x"], [("B+A", "AB", "A"), ("B+A", "AB", "C")]),
    ],
)
def test_sources(data, targets, sources, expected):
    assert pairs(data, targets, *sources) == expected


@pytest.mark.parametrize(
    ("sources", "settings", "message"),
    [
        (["D-x"], {}, "--train-on also takes self, each, others"),
        (["B-x+"], {}, "--train-on also takes"),
        (["B-x"], {"curve": 0.5}, "Add --train-on self"),
        (["B-x"], {"parser": {"mine": {"predictions": "out.conllu"}}}, "mine is imported output"),
    ],
)
def test_refusals(data, sources, settings, message):
    with pytest.raises(InputError, match=message):
        pairs(data, "A", *sources, **settings)


def test_others_needs_another_treebank():
    with pytest.raises(InputError, match="no other treebank to train on"):
        select_treebanks(Study(train_on="others"), print)


@pytest.mark.parametrize(
    ("train", "test", "is_foreign"),
    [
        ("UD_A/a_x-ud-train.conllu", "UD_B/b_x-ud-test.conllu", True),
        ("a_x-ud-train.conllu", "a_y-ud-test.conllu", True),
        ("indonesian_train.conllu", "javanese_test.conllu", True),
        ("a/train.conllu", "b/test.conllu", True),
        ("a_x-ud-train-1.conllu", "fixed/a_x-ud-test.conllu", False),
        ("old.conllu", "test.conllu", False),
        ("train/letters.conllu", "test/diary.conllu", False),
        ("training-set.conllu", "contest.conllu", False),
    ],
)
def test_files_of_another_treebank_are_recognised(train, test, is_foreign):
    study = Study(treebank={"T": {"files": {"ud": {"train": train, "test": test}}}})
    assert foreign_training_file(study, "T") == (
        (Path(train).absolute(), Path(test).absolute()) if is_foreign else None
    )


def test_treebanks_that_list_one_test_file():
    tests = {"A": "one.conllu", "B": "two.conllu", "C": "one.conllu"}
    study = Study(treebank={name: {"files": {"ud": {"test": test}}} for name, test in tests.items()})
    assert sharing_a_test_file(study, ["A", "B", "C", "D"]) == ["A", "C"]
    assert sharing_a_test_file(study, ["A", "B"]) == []


def test_delexicalised_parsers_need_tags_and_no_vectors():
    [search] = plan_searches(Study(parsers="udpipe", inputs="upos"))
    assert search.inputs == ["upos"] and not search.uses_vectors
    with pytest.raises(InputError, match="combo can read none of the inputs"):
        plan_searches(Study(parsers="combo", inputs="upos"))
    with pytest.raises(InputError, match="vectors need the input `form`"):
        plan_searches(Study(parsers="udpipe", inputs="upos", vectors="words.vec"))


def test_the_built_in_study_has_one_treebank_of_world_for_each_language():
    study = load_study("transfer")
    assert set(study.treebanks) < set(load_study("world").treebanks)
    assert len(set(map(language_of, study.treebanks))) == len(study.treebanks) == 44
    assert study.train_on == ["each"] and study.limit
