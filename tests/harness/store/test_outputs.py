import json
from pathlib import Path

import pytest

from learnability.data import InputError
from learnability.harness import align_treebanks
from learnability.harness.paradigms.report import ParadigmReport
from learnability.harness.store import outputs
from parallel_support import write_chains
from toy_study import Warnings, command, command_json


def texts(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != "report-files.json")
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def test_our_own_files_are_replaced_or_removed_without_a_word(tmp_path):
    outputs.write_outputs(tmp_path, {"t/a.csv": "1", "t/b.csv": "1"}, "study")
    outputs.write_outputs(tmp_path, {"paper/c.tex": "1"}, "paper")
    assert outputs.write_outputs(tmp_path, {"t/a.csv": "2"}, "study").warnings == []
    assert texts(tmp_path) == {"t/a.csv": "2", "paper/c.tex": "1"}


def test_the_users_files_and_edits_stay_and_ours_go_beside_them(tmp_path):
    outputs.write_outputs(tmp_path, {"a.csv": "1", "gone.csv": "1"}, "study")
    mine = dict.fromkeys(("a.csv", "gone.csv", "b.csv", "b.new.csv"), "mine")
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    for value in "23":
        written = outputs.write_outputs(tmp_path, {"a.csv": value, "b.csv": value}, "study")
        assert texts(tmp_path) == mine | {"a.new.csv": value, "b.new.new.csv": value}
        assert written.paths["a.csv"] == tmp_path / "a.new.csv"
        assert all("a.new.csv" in w or "b.new.new.csv" in w for w in written.warnings) and written.warnings

    (tmp_path / "a.csv").unlink()
    outputs.write_outputs(tmp_path, {"a.csv": "4"}, "study")
    assert {name: text for name, text in texts(tmp_path).items() if text != "mine"} == {"a.csv": "4"}


def test_an_interrupted_report_still_knows_its_files(tmp_path, monkeypatch):
    outputs.write_outputs(tmp_path, {"a": "1", "b": "1"}, "study")
    write = outputs.write_atomically

    def interrupted(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(outputs, "write_atomically", interrupted)
        outputs.write_outputs(tmp_path, {"a": "2", "b": "2"}, "study")
    outputs.write_outputs(tmp_path, {"a": "3", "b": "3"}, "study")
    assert texts(tmp_path) == {"a": "3", "b": "3"}


def test_a_profile_keeps_the_users_page_and_replaces_its_own(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    for summary in ("first", "second"):
        page = ParadigmReport("Profile", [summary], [], [], []).write(tmp_path)
        assert summary in page.read_text()
    assert texts(tmp_path).keys() == {"report.html", "report.new.html"}
    assert texts(tmp_path)["report.html"] == "mine"


def test_aligning_again_loses_no_edit(tmp_path):
    write_chains(tmp_path, 5)
    places = tmp_path / "chains.ptb", tmp_path / "chains.conllu", tmp_path / "out"
    align_treebanks(*places)
    write_chains(tmp_path, 6)
    assert align_treebanks(*places).record.pairs == 6
    names = "unmatched.csv", "dependency.conllu", "alignment.json"
    for name in names:
        (tmp_path / "out" / name).write_text("mine")
    with pytest.raises(InputError, match=r"unmatched\.csv: the harness did not write this"):
        align_treebanks(*places)
    (tmp_path / "out" / "unmatched.csv").unlink()
    align_treebanks(*places)
    kept = [Path(name).name for name, text in texts(tmp_path / "out").items() if text == "mine"]
    assert set(kept) == set(names[1:])


def test_a_second_study_keeps_the_first_ones_record_and_report(toy):
    (toy.out / "tables").mkdir(parents=True)
    (toy.out / "tables" / "table1.csv").write_text("mine")
    toy.run(schemes="ud", trials=1)
    toy.run(schemes="ud", trials=1)
    first = command("run", toy.file, "--jobs", 1, "--json")
    assert "table1.new.csv" in first.stderr
    assert not (toy.out / "earlier").exists()

    page, told = (toy.out / "report.html").read_bytes(), Warnings()
    toy.run(told, schemes="ud", trials=1, set={"noise": "0"})
    kept = toy.out / "earlier" / "1"
    assert any(str(kept) in message for message in told)
    assert (kept / "report.html").read_bytes() == page
    assert not (toy.out / "report.html").exists()
    assert command_json("report", kept)["comparisons"] == json.loads(first.stdout)["comparisons"]
    assert (toy.out / "tables" / "table1.csv").read_text() == "mine"
