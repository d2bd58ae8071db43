import json
import shutil

import pytest
from typer.testing import CliRunner

from learnability.harness.cli.commands import app


@pytest.fixture
def check(toy, monkeypatch):
    monkeypatch.chdir(toy.folder)
    toy.file.write_text(toy.file.read_text().replace("trials = 2", 'trials = 1\nschemes = ["ud"]'))
    return lambda *flags: CliRunner().invoke(app, ["check", "baseline.json", "--out", "run", *flags])


def test_a_changed_study_file_is_named(toy, check):
    assert check("--update", "--study", "study.toml", "--timeout", "500").exit_code == 0
    toy.file.write_text("# A comment changes nothing.\njobs = 1\n" + toy.file.read_text())
    assert "study.toml" not in check().stderr

    toy.file.write_text('punct = "keep"\n' + toy.file.read_text())
    for done in (check("--json"), check("--json", "--update"), check("--json")):
        assert done.exit_code == 0
        assert "study.toml has changed" in done.stderr
        assert "(punct)" in json.loads(done.stdout)["warnings"][0]


def test_check_replaces_only_its_own_unedited_files(toy, check):
    assert check("--update", "--study", "study.toml").exit_code == check().exit_code == 0
    for file in (toy.out / "check.md", toy.out / "check.xml"):
        ours = file.read_text()
        for text in ("mine", ours + "My remark.", ours.replace("Toy", "My toy")):
            file.write_text(text)
            assert f"{file.name}: the harness did not write this" in str(check().exception)
            assert file.read_text() == text
        file.write_text(ours.rpartition("<!--")[0])
    assert check().exit_code == 0


def test_a_copied_run_folder_does_not_pass_for_a_study_of_the_copys_files(toy, check, tmp_path):
    toy.run()
    assert check("--update", "--study", "run").exit_code == 0
    copy = shutil.copytree(toy.folder, tmp_path / "copy")
    assert "Give --study the study file" in str(check("--update", "--study", str(copy / "run")).exception)


def test_auto_passes_another_random_stream_and_fails_a_real_drop(toy, check):
    done = check("--update", "--study", "study.toml", "--tolerance", "auto", "--set", "noise=0.2")
    assert done.exit_code == 0 and "trains 5" in done.stderr
    script = toy.folder / "toy_parser.py"
    script.write_text(script.read_text().replace("Random(seed)", 'Random(seed + "x")'))
    same = json.loads(check("--json").stdout)
    assert same["passed"] and same["tolerance"] == "auto" and all(cell["delta"] for cell in same["cells"])
    worse = check("--set", "noise=0.8", "--json")
    [cell] = (cell for cell in json.loads(worse.stdout)["cells"] if cell["metric"] == "las")
    assert worse.exit_code == 1 and cell["status"] == "dropped" and 0 < cell["detectable"] < -cell["delta"]
    assert next(iter(cell["fell_most"])) == "det" and "the most points were lost on det" in worse.stderr


def test_a_baseline_with_a_tolerance_in_points_keeps_no_seeds(toy, check):
    assert check("--update", "--study", "study.toml").exit_code == 0
    assert "spread" not in (toy.folder / "baseline.json").read_text()
    assert "keeps no scores by seed" in str(check("--tolerance", "auto").exception)
    assert "cannot be 'much'" in str(check("--tolerance", "much").exception)
