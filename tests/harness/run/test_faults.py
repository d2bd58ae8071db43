import errno
import json
import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

import pytest

from learnability.data import InputError
from learnability.harness import RunFolder, study_status
from learnability.harness.store.files import DamagedFile, StorageError
from toy_study import Toy, Warnings, alive, command, command_json, results, tables, wait_until


@pytest.mark.processes
def test_a_crash_fails_alone_is_shown_and_is_retried(toy):
    toy.steer("fault", "crash sud 2")
    done = command("run", toy.file, "--json", expect=1)
    [failure] = json.loads(done.stdout)["failed"]
    assert (failure["scheme"], failure["job"]) == ("sud", "trial 2")
    assert "the toy parser gives up" in done.stderr
    assert "the toy parser gives up" in Path(failure["log"]).read_text()
    assert "unequal" in (toy.out / "tables" / "table1.md").read_text().lower()
    status = command_json("status", toy.out)
    assert [status[state] for state in ("done", "running", "failed", "left")] == [5, 0, 1, 0]

    toy.trained()
    (toy.folder / "fault").unlink()
    assert toy.run().failed == []
    assert toy.trained() == ["sud 2 30 0.2"]
    assert study_status(toy.out).failed == []


@pytest.mark.slow
@pytest.mark.processes
def test_a_killed_trial_is_put_down_to_memory(toy):
    toy.steer("fault", "kill ud")
    record = toy.run(trials=1)
    assert [(f.scheme, "memory" in f.reason) for f in record.failed] == [("ud", True)]
    assert [cell.test is not None for cell in record.cells] == [False, True]


@pytest.mark.slow
@pytest.mark.processes
def test_a_hung_trial_is_killed_with_all_it_started(toy):
    toy.steer("fault", "hang")
    [failure] = toy.run(trials=1, schemes="ud", timeout=3).failed
    assert "timeout of 3 s" in failure.reason
    [pids] = toy.notes("hanging")
    wait_until(lambda: not any(Path("/proc", pid, "cwd").exists() for pid in pids.split()), 5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_no_process_outlives_the_harness(toy, number):
    toy.steer("fault", "hang")
    with toy.start("--jobs", 2) as running:
        processes = toy.hanging(2)
        status = study_status(toy.out)
        assert (status.done, len(status.running), status.left) == (0, 2, 4)
        running.send_signal(number)
        _, errors = running.communicate(timeout=10)
    wait_until(lambda: not any(map(alive, processes)), 5)
    if number != signal.SIGKILL:
        assert running.returncode == 130
        assert "To resume" in errors
        assert "harness run" in errors
        assert "Traceback" not in errors
    status = study_status(toy.out)
    assert (status.running, status.failed, status.left) == ([], [], 6)


@pytest.mark.slow
def test_killed_at_random_moments_a_study_ends_with_the_same_tables(toy, tmp_path):
    """benchmarks/resilience.py does this 20 times with real parsers."""
    unbroken = Toy(tmp_path / "unbroken")
    unbroken.run(seeds=2)
    rng, finished = random.Random(1), {}
    for _ in range(4):
        with toy.start("--seeds", 2) as running:
            while "to do" not in running.stderr.readline() and running.poll() is None:
                pass
            time.sleep(rng.uniform(0, 1))
            running.kill()
        finished = {path: path.read_bytes() for path in toy.out.glob("t*/*/result.json")} | finished
    toy.run(seeds=2)
    assert tables(toy.out) == tables(unbroken.out)
    # A result holds its CPU time, so training it again would change the file.
    assert finished == {path: path.read_bytes() for path in finished}
    assert list(toy.out.glob("work/*")) == []


@pytest.mark.slow
@pytest.mark.processes
def test_two_runs_on_one_folder_share_the_work_in_any_locale(toy, monkeypatch):
    toy.steer("pause", "0.5")
    with monkeypatch.context() as ascii_locale:
        for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
            ascii_locale.setenv(name, value)
        other = toy.start("--json", "--trials", 3, "--jobs", 1)
    with other:
        wait_until(lambda: toy.notes("trained") or other.poll() is not None)
        second = command_json("run", toy.file, "--trials", 3)
        output, errors = other.communicate()
    assert other.returncode == 0, errors
    first = json.loads(output)
    assert first["comparisons"] == second["comparisons"]
    assert sorted(Counter(toy.trained()).values()) == [1] * 6


def test_damaged_files_are_named_and_remade(toy):
    clean = toy.run(schemes="ud", trials=1)

    def change_a_digit(text):
        return text.replace("1", "2", 1)

    for pattern, damage, retrains in [
        ("trials/*/result.json", lambda text: text.replace('"las": ', '"las": 1'), True),
        ("trials/*/model/files/arcs.json", change_a_digit, True),
        ("tests/*/result.json", lambda text: text[:100], False),
        ("tests/*/predictions.conllu", change_a_digit, False),
        ("prepared/*.json", lambda text: "", False),
        ("data/*.conllu", change_a_digit, False),
    ]:
        toy.trained()
        file = next(toy.out.glob(pattern))
        file.write_text(damage(file.read_text()))
        warnings = Warnings()
        assert results(toy.run(warnings, schemes="ud", trials=1)) == results(clean)
        assert any(str(file) in warning for warning in warnings), (pattern, warnings)
        assert bool(toy.trained()) == retrains

    record = toy.out / "study.json"
    record.write_text(record.read_text().replace('"las": ', '"las": 1'))
    with pytest.raises(DamagedFile, match=r"study\.json"):
        RunFolder.open(toy.out).record()


def test_a_full_disk_is_named_and_leaves_no_result(toy, monkeypatch):
    write_bytes = Path.write_bytes

    def short_write(path, content):
        if "result.json" not in path.name:
            return write_bytes(path, content)
        write_bytes(path, content[:50])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"result\.json.*No space left"):
        patch.setattr(Path, "write_bytes", short_write)
        toy.run(schemes="ud", trials=1)
    assert list(toy.out.glob("trials/*")) == list(toy.out.glob("work/*")) == []


def test_a_newer_format_is_refused_and_left_alone(toy):
    toy.out.mkdir()
    (toy.out / "run.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        toy.run()
    assert [path.name for path in toy.out.iterdir()] == ["run.json"]
