import errno
import fcntl
import json
import os

import pytest

from learnability.data import InputError, LearnabilityError
from learnability.harness import RunFolder, study_status
from learnability.harness.store.outputs import write_outputs

ONE = {"schemes": "ud", "trials": 1}


def test_a_study_leaves_the_users_files_in_its_folder_alone(toy):
    names = ["work/my-notes/a.txt", "work/to-do.txt", "data/mine.conllu", "locks/my", "trials/old/log.txt"]
    for name in names:
        (toy.out / name).parent.mkdir(parents=True, exist_ok=True)
        (toy.out / name).write_text("mine")
    toy.steer("fault", "crash")
    toy.run(**ONE)
    [failure] = toy.out.glob("failures/*")
    (failure / "why.txt").write_text("my guess")
    toy.steer("fault", "none")
    assert not toy.run(**ONE).failed
    assert [(toy.out / name).read_text() for name in names] == ["mine"] * len(names)
    assert [path.name for path in failure.iterdir()] == ["why.txt"]
    assert study_status(toy.out).done == 2


def test_a_lock_never_empties_a_file_of_the_users(tmp_path):
    (tmp_path / "locks").mkdir()
    (tmp_path / "locks" / "report").write_text("mine")
    with RunFolder.create(tmp_path).lock("report"):
        pass
    assert (tmp_path / "locks" / "report").read_text() == "mine"


@pytest.mark.parametrize("name", ["study.json", "plan.json", "run.json", "revisions.json"])
@pytest.mark.parametrize("text", ['{"mine": 1}', "notes"])
def test_a_file_of_the_users_under_one_of_our_names_is_refused_before_any_work(toy, name, text):
    toy.out.mkdir()
    (toy.out / name).write_text(text)
    with pytest.raises(InputError, match=rf"{name}: the harness did not write this.*--out"):
        toy.run(**ONE)
    assert [(path.name, path.read_text()) for path in toy.out.iterdir()] == [(name, text)]


@pytest.mark.parametrize(
    "name", ["", "data", "tags", "samples", "trials", "tests", "work", "locks", "failures", "tables"]
)
def test_a_file_of_the_users_under_the_name_of_one_of_our_folders_is_refused_before_any_work(toy, name):
    (file := toy.out / name).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    with pytest.raises(InputError, match=r"this is a file.*Move or rename it") as refusal:
        toy.run(tags="predicted", curve=0.5)
    assert refusal.value.path == file
    assert list(toy.out.glob("*")) in ([], [file])


def test_such_a_file_is_no_obstacle_until_its_name_is_needed(toy):
    toy.out.mkdir()
    for name in ("tags", "paper"):
        (toy.out / name).write_text("mine")
    assert not toy.run(**ONE).failed
    with pytest.raises(InputError, match="/paper: this is a file"):
        write_outputs(toy.out, {"paper/tables/a.tex": ""}, "paper")


def test_damage_to_the_marker_or_to_a_result_is_seen_and_mended(toy):
    toy.run(**ONE)
    toy.trained()
    for damage in ("", '{"form', "\0\0\0", '{"format": "x"}'):
        (toy.out / "run.json").write_text(damage)
        assert study_status(toy.out).done == 2
        toy.run(**ONE)
        assert json.loads((toy.out / "run.json").read_text()) == {"format": 2}
    assert toy.trained() == []

    next(toy.out.glob("tests/*/predictions.conllu")).write_text("")
    status = study_status(toy.out)
    assert (status.done, status.left, len(status.damaged)) == (1, 1, 1)
    next(toy.out.glob("trials/*/result.json")).write_text("{")
    assert (study_status(toy.out).done, study_status(toy.out).left) == (0, 2)


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_named(tmp_path, monkeypatch, number):
    def refuse(*arguments):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    with pytest.raises(LearnabilityError, match=r"file system has no locks.*--out"):
        RunFolder.create(tmp_path).lock("a" * 32).acquire(timeout=0)


def test_a_run_that_begins_at_the_same_moment_is_no_stranger(tmp_path, monkeypatch):
    def look_while_another_begins(root):
        (root / "run.json").write_text('{"format": 1}')
        return False

    monkeypatch.setattr("learnability.harness.store.folder._holds_our_work", look_while_another_begins)
    assert RunFolder.create(tmp_path).root == tmp_path
