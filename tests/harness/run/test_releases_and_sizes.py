"""Whose rules a study's steps follow, and `limit`."""

import shutil

import pytest

from learnability.data import InputError, convert, read_conllu, write_conllu
from learnability.harness import RunFolder, Study
from learnability.harness.report.build import report_on
from learnability.harness.report.details import describe_rules
from toy_study import Warnings, write_treebank

EXACT = {"trials": 1, "set": {"noise": "0"}}


def make_sud_by(toy, release):
    for split in ("train", "dev", "test"):
        write_conllu(toy.split("sud", split), convert(toy.split("ud", split), "sud", sud=release))


def test_each_treebank_gets_the_rules_that_fit_its_sud_files(toy):
    make_sud_by(toy, "2.17")
    write_treebank(toy.folder / "treebanks", "Toy-Two")
    record = toy.run(schemes=["ud", "sud", "ud+labels"], **EXACT)
    found = report_on(run := RunFolder.open(toy.out)).to_json()
    assert found["sud_rules"] == {"Toy-One": "2.17", "Toy-Two": "2.6"}
    assert found["sud_agreement"]["Toy-One"] == 100
    assert "2.17 on Toy-One, and those of 2.6 on Toy-Two" in describe_rules(record)
    labels = [
        {label for s in run.sentences(each.schemes["ud+labels"].train) for label in s.deprels}
        for each in record.treebanks
    ]
    assert ["conj:coord" in own for own in labels] == [True, False]
    assert record.treebanks[0].schemes["ud"].converted["sud"].las == 100


def test_named_rules_win_with_a_warning_if_the_others_fit_better(toy):
    make_sud_by(toy, "2.17")
    record = toy.run(told := Warnings(), sud=2.6, **EXACT)
    assert record.sud_rules == {"Toy-One": "2.6"} and record.treebanks[0].sud_agreement < 100
    assert any("those of 2.17 on 100.0%" in line for line in told)
    with pytest.raises(InputError, match=r"2\.17"):
        Study(sud="2.18")


def test_derived_sud_follows_2_17_unless_the_study_names_2_6_or_has_the_defaults_of_0_1(toy):
    shutil.rmtree(toy.split("sud", "dev").parent)
    train = toy.split("ud", "train")
    train.write_text(train.read_text().replace("\tobl\t", "\tobl:unmarked\t"))
    for settings, release in (({}, "2.17"), ({"defaults": "0.1"}, "2.6"), ({"sud": "2.6"}, "2.6")):
        record = toy.run(told := Warnings(), derive=True, **settings, **EXACT)
        made = RunFolder.open(toy.out).sentences(record.treebanks[0].schemes["sud"].train)
        assert record.sud_rules == {"Toy-One": release}
        assert any("conj:coord" in s.deprels for s in made) == (release == "2.17")
        assert not any("--sud" in line for line in told)


def test_limit_samples_the_training_set_alike_in_every_scheme(toy):
    whole, small, smaller = (toy.run(limit=limit, **EXACT).treebanks[0] for limit in (None, 150, 80))
    run, longest = RunFolder.open(toy.out), max(map(len, read_conllu(toy.split("ud", "train"))))

    def texts(data, scheme="ud"):
        return [s.sent_id for s in run.sentences(data.schemes[scheme].train)]

    assert 150 - longest < small.sizes["train"].words <= 150
    assert small.sizes["test"] == whole.sizes["test"]
    assert texts(small) == texts(small, "sud") != texts(whole)[: len(texts(small))]
    assert set(texts(smaller)) < set(texts(small)) < set(texts(whole))


def test_with_folds_limit_samples_the_whole_treebank_and_a_smaller_one_is_named(toy):
    assert 270 < toy.run(limit=300, folds=2, **EXACT).treebanks[0].sizes["test"].words <= 300
    [whole] = toy.run(told := Warnings(), limit=10_000, **EXACT).treebanks
    assert any("below the limit of 10,000" in line for line in told)
    verdict = report_on(RunFolder.open(toy.out)).verdict
    assert f"trained on {whole.sizes['train'].words:,} words" in str(verdict)
