import shutil

import pytest

from learnability.data import LearnabilityError
from learnability.harness import analyse, load_study, run_study, write_paper
from learnability.harness.cli import progress
from learnability.harness.store.outputs import write_outputs
from toy_study import Warnings, command

ONE = {"schemes": "ud", "trials": 1}


def write_up(folder):
    write_outputs(folder, {"paper/main.tex": "old", "paper/tables/a.tex": "old"}, "paper")
    write_outputs(folder, {"report.html": "old"}, "study")


@pytest.mark.parametrize(
    "change", [{"seeds": 2}, {"trials": 2}, {"set": {"noise": "0"}}, {"correlation": "pearson"}]
)
def test_a_paper_goes_with_its_study(toy, change):
    toy.run(**ONE)
    write_up(toy.out)
    record, kept = (toy.out / "study.json").read_bytes(), toy.out / "earlier/1"
    toy.run(warnings := Warnings(), **ONE | change)
    assert not (toy.out / "paper").exists() and not (toy.out / "report.html").exists()
    assert ((kept / "paper/tables/a.tex").read_text(), (kept / "study.json").read_bytes()) == ("old", record)
    assert any(f"paper/ are now in {kept}" in warning for warning in warnings)


def test_a_paper_stays_while_its_study_does_and_so_do_the_users_edits_for_good(toy, tmp_path):
    toy.run(**ONE)
    write_up(toy.out)
    moved = shutil.copytree(toy.folder, tmp_path / "moved")
    run_study(load_study(moved / "study.toml").overridden(**ONE, jobs=1, timeout=500))
    assert (moved / "run/paper/main.tex").exists() and not (moved / "run/earlier").exists()

    (toy.out / "paper/main.tex").write_text("mine")
    toy.run(warnings := Warnings(), **ONE, seeds=2)
    assert [path.read_text() for path in (toy.out / "paper").iterdir()] == ["mine"]
    assert any("is about the earlier study" in warning for warning in warnings)


def test_a_study_that_grows_leaves_no_report_of_its_smaller_self(toy):
    toy.run(**ONE)
    write_outputs(toy.out, {"report.html": "old"}, "study")
    toy.run(**ONE, seeds=2)
    assert not (toy.out / "report.html").exists() and not (toy.out / "earlier").exists()


def test_a_study_that_another_has_overtaken_says_so_and_writes_no_report_or_paper(toy, monkeypatch):
    overtaken = []

    def run_and_be_overtaken(study):
        overtaken.append(run_study(study))
        toy.run(**ONE, seed=2)
        return overtaken[0]

    monkeypatch.setattr(progress, "run_with_progress", run_and_be_overtaken)
    with pytest.raises(LearnabilityError, match="another study has since finished in this folder"):
        command("run", toy.file, "--scheme", "ud", "--trials", 1)
    with pytest.raises(LearnabilityError, match="this one's paper is not written"):
        write_paper(toy.out, analyse(toy.out, overtaken[0]))
    assert not any((toy.out / name).exists() for name in ("report.html", "tables", "paper"))

    command("report", toy.out, "--correlation", "pearson", "--as-published", "--paper")
    assert (toy.out / "report.html").exists() and (toy.out / "paper/main.tex").exists()
