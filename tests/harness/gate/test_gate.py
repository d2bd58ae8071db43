import json
import shutil
from xml.etree import ElementTree

import pytest

from learnability.data import InputError
from learnability.harness.gate.baseline import Baseline, write_baseline
from learnability.harness.gate.check import check_scores
from learnability.harness.study.file import load_study
from toy_study import command, command_json, write_treebank


@pytest.fixture
def toy(toy, monkeypatch):
    monkeypatch.chdir(toy.folder)
    return toy


def test_the_gate_passes_after_a_move_and_fails_for_a_weakened_parser(toy, tmp_path, monkeypatch):
    command("check", "baseline.json", "--update", "--study", "study.toml", "--trials", 1)
    moved = toy.folder.rename(tmp_path / "moved")
    monkeypatch.chdir(tmp_path)
    assert command_json("check", moved / "baseline.json")["passed"]

    script = moved / "toy_parser.py"
    script.write_text(script.read_text().replace("most_common(1)[0]", "most_common()[-1]"))
    done = command("check", moved / "baseline.json", "--json", expect=1)
    assert {(cell["status"], *cell["changed"]) for cell in json.loads(done.stdout)["cells"]} == {
        ("dropped", "parser")
    }
    assert "Toy-One sud toy LAS: dropped" in done.stderr
    assert "FAILED" in (tmp_path / "runs/check/check.md").read_text()
    suite = ElementTree.parse(tmp_path / "runs/check/check.xml").find("testsuite")
    assert suite.get("failures") == str(len(suite.findall("testcase/failure"))) == "4"


def test_a_baseline_keeps_a_built_in_parsers_revision_until_it_is_updated(toy):
    (toy.folder / "old.toml").write_text('data = "treebanks"\ntrials = 1\nparser.fast-graph.revision = 2\n')
    command("check", "baseline.json", "--update", "--study", "old.toml")
    stored = json.loads((file := toy.folder / "baseline.json").read_text())
    stored["study"]["parser"] = {}  # As the release wrote it whose latest revision was 2.
    file.write_text(json.dumps(stored))

    done = command("check", file, "--tolerance", 0, "--json")
    assert {(cell["status"], *cell["changed"]) for cell in json.loads(done.stdout)["cells"]} == {("same",)}
    assert "stays at the baseline's revision 2" in done.stderr
    command("check", file, "--update")
    assert {cell.parser_version for cell in Baseline.read(file).cells} == {"3"}


def test_the_gate_fails_for_a_weakened_real_parser(toy):
    arguments = "--data", "treebanks", "--parser", "udpipe", "--trials", 1, "--set", "epochs=2"
    command("check", "baseline.json", "--update", *arguments, "--set", "hidden_layer=20")
    found = command_json(
        "check",
        "baseline.json",
        "--set",
        "learning_rate=1e-7",
        "--set",
        "learning_rate_final=1e-7",
        expect=1,
    )
    assert {(cell["status"], *cell["changed"]) for cell in found["cells"]} == {("dropped", "options")}


def test_a_vanished_treebank_is_a_missing_cell(toy):
    write_treebank(toy.folder / "treebanks", "Toy-Two", start=30)
    study = load_study(toy.file).overridden(treebanks=["Toy-One", "Toy-Two"], schemes="ud", trials=1)
    write_baseline(toy.folder / "baseline.json", study, toy.run(schemes="ud", trials=1), 0.5)
    for folder in toy.folder.glob("treebanks/*Toy-Two"):
        shutil.rmtree(folder)
    found = command_json("check", "baseline.json", "--out", toy.out, expect=1)
    assert {(c["treebank"], c["status"]) for c in found["cells"]} == {
        ("Toy-One", "same"),
        ("Toy-Two", "missing"),
    }


def test_tolerance_changed_data_and_failed_trials(toy):
    flags = {"schemes": "ud", "trials": 1}
    record = toy.run(**flags)
    baseline = write_baseline(toy.folder / "baseline.json", load_study(toy.file), record, 0.5)

    def las_status(shift):
        cells = [cell.model_copy(update={"las": cell.las + shift}) for cell in baseline.cells]
        return check_scores(baseline.model_copy(update={"cells": cells}), record).cells[1].status

    assert [las_status(shift) for shift in (-0.51, 0, 0.5, 0.51)] == ["improved", "same", "same", "dropped"]

    test = toy.split("ud", "test")
    test.write_text(test.read_text().replace("\tdet\t", "\tamod\t"))
    las = check_scores(baseline, toy.run(**flags)).cells[1]
    assert (las.status, las.changed) == ("dropped", ["data"])

    toy.steer("fault", "crash")
    check = check_scores(baseline, toy.run(**flags, seed=2))
    assert not check.passed
    assert {cell.status for cell in check.cells} == {"missing"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2}', "Upgrade"),
        ('{\n"format": 1,,}', r":2: this is not JSON"),
        ('{"format": 1}', "required"),
    ],
)
def test_a_bad_baseline_is_refused(tmp_path, text, message):
    (tmp_path / "baseline.json").write_text(text)
    with pytest.raises(InputError, match=message):
        Baseline.read(tmp_path / "baseline.json")
