"""`harness check` from end to end."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from learnability.data import InputError, read_conllu, write_conllu
from learnability.eval import evaluate
from learnability.harness import RunFolder
from learnability.harness.gate.baseline import Baseline
from toy_study import command, command_json, write_treebank

BASELINE = Path("baseline.json")
UPDATE = "check", BASELINE, "--update", "--study", "study.toml"


@pytest.fixture
def toy(toy, monkeypatch):
    monkeypatch.chdir(toy.folder)
    toy.file.write_text(toy.file.read_text().replace("trials = 2", 'trials = 1\nschemes = ["ud"]'))
    return toy


def outcomes(result):
    return {(cell["status"], *cell["changed"]) for cell in result["cells"]}


def test_the_gate_passes_after_a_move_and_a_reseeding_and_fails_a_real_drop(toy, tmp_path, monkeypatch):
    assert "trains 5 seeds" in command(*UPDATE, "--set", "noise=0.2").stderr
    moved = toy.folder.rename(tmp_path / "moved")
    monkeypatch.chdir(tmp_path)
    script = moved / "toy_parser.py"
    script.write_text(script.read_text().replace("Random(seed)", 'Random(seed + "x")'))
    reseeded = command_json("check", moved / BASELINE)
    assert (reseeded["tolerance"], outcomes(reseeded)) == ("auto", {("same", "parser")})
    assert all(cell["delta"] for cell in reseeded["cells"])

    worse = command("check", moved / BASELINE, "--set", "noise=0.8", "--json", expect=1)
    assert outcomes(json.loads(worse.stdout)) == {("dropped", "parser", "options")}
    assert "Toy-One ud toy LAS: dropped" in worse.stderr
    assert "the most points were lost on det" in worse.stderr
    assert "FAILED" in (tmp_path / "runs/check/check.md").read_text()
    assert ElementTree.parse(tmp_path / "runs/check/check.xml").find("testsuite").get("failures") == "3"


@pytest.mark.parametrize("flags", [[], ["--tolerance", 0.5]])
def test_imported_output_that_loses_its_subtypes_fails(toy, flags):
    def relabel(path, sentences, det):
        labelled = (replace(s, deprels=tuple(det if x == "det" else x for x in s.deprels)) for s in sentences)
        write_conllu(path, list(labelled))

    gold = read_conllu(toy.split("ud", "test"))
    tagged = [pair for s in gold for pair in zip(s.upos, s.deprels, strict=True)]
    labels = [label for tag, label in tagged if tag != "PUNCT"]
    det_share = 100 * labels.count("det") / len(labels)
    relabel(toy.split("ud", "test"), gold, "det:art")
    relabel(Path("output.conllu"), gold, "det:art")
    toy.file.write_text('data = "treebanks"\nschemes = ["ud"]\nparser.mine.predictions = "output.conllu"')
    assert outcomes(command_json(*UPDATE, *flags)) == {("same",)}
    assert ("spread" in BASELINE.read_text()) == (not flags)

    relabel(Path("output.conllu"), gold, "det")
    cells = command_json("check", BASELINE, expect=1)["cells"]
    assert [(cell["metric"], cell["status"], cell["delta"]) for cell in cells] == [
        ("uas", "same", 0),
        ("las", "same", 0),
        ("las_full", "dropped", pytest.approx(-det_share)),
    ]


def test_full_las_and_the_errors_by_relation_cover_all_folds(toy):
    toy.file.write_text("folds = 2\n" + toy.file.read_text())
    record, run = toy.run(seeds=2), RunFolder.open(toy.out)
    command(*UPDATE, "--seeds", 2, "--out", toy.out)
    [cell] = Baseline.read(BASELINE).cells
    assert len(cell.spread.las) == 2
    assert sum(cell.spread.errors.values()) == pytest.approx(100 - cell.las, abs=0.02)
    gold = run.sentences(record.treebanks[0].schemes["ud"].test)
    parses = [run.sentences(output.predictions) for output in record.cells[0].outputs]
    assert cell.spread.las_full == [evaluate(gold, parse, "full").las for parse in parses]
    assert cell.las_full < cell.las


def test_a_baseline_keeps_a_built_in_parsers_revision_until_it_is_updated(toy):
    toy.file.write_text('data = "treebanks"\ntrials = 1\nseeds = 1\nparser.fast-graph.revision = 2\n')
    command(*UPDATE, "--tolerance", 0)
    stored = json.loads(BASELINE.read_text())
    stored["study"]["parser"] = {}  # As the release wrote it whose latest revision was 2.
    BASELINE.write_text(json.dumps(stored))

    result = command_json("check", BASELINE)
    assert outcomes(result) == {("same",)}
    assert "stays at the baseline's revision 2" in result["warnings"][0]
    command("check", BASELINE, "--update")
    assert {cell.parser_version for cell in Baseline.read(BASELINE).cells} == {"3"}


def test_changed_data_a_vanished_treebank_and_failed_trials_fail(toy):
    write_treebank(toy.folder / "treebanks", "Toy-Two", start=30)
    command(*UPDATE, "--tolerance", 0.5, "--treebank", "Toy-One", "--treebank", "Toy-Two")
    stored = BASELINE.read_text()
    for folder in toy.folder.glob("treebanks/*Toy-Two"):
        shutil.rmtree(folder)
    test_file = toy.split("ud", "test")
    test_file.write_text(test_file.read_text().replace("\tdet\t", "\tamod\t"))
    cells = command_json("check", BASELINE, expect=1)["cells"]
    assert [(c["treebank"], c["status"], c["changed"]) for c in cells if c["metric"] == "las"] == [
        ("Toy-One", "dropped", ["data"]),
        ("Toy-Two", "missing", []),
    ]
    with pytest.raises(InputError, match="Toy-Three"):
        command("check", BASELINE, "--treebank", "Toy-One", "--treebank", "Toy-Three")

    toy.steer("fault", "crash")
    assert outcomes(command_json("check", BASELINE, expect=1)) == {("missing",)}
    assert "was not written" in command(*UPDATE, expect=1).stderr
    assert BASELINE.read_text() == stored


@pytest.mark.parametrize(("setting", "folder"), [('out = "run"', "run"), ("", "runs/study")])
def test_a_run_folder_gives_its_study_unless_it_is_a_copy(toy, tmp_path, setting, folder):
    toy.file.write_text(toy.file.read_text().replace('out = "run"', setting))
    toy.run(defaults="0.1")
    command("check", BASELINE, "--update", "--study", folder, "--tolerance", 1, "--out", folder)
    study = Baseline.read(BASELINE).study
    assert (study["parsers"], study["defaults"], study["keep_overlap"]) == (["toy"], "0.2", False)
    copy = shutil.copytree(toy.folder, tmp_path / "copy")
    with pytest.raises(InputError, match="Give --study the study file"):
        command("check", BASELINE, "--update", "--study", copy / folder)
