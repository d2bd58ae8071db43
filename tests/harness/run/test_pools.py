import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import joblib
import pytest

from learnability.data import InputError
from learnability.data.version import VERSION
from learnability.harness import RunFolder
from learnability.harness.run import pools
from learnability.harness.run.attempt import Outcome, Request
from learnability.harness.run.pools import _inspect_worker
from learnability.harness.store.locks import holding
from toy_study import Toy, alive, command, command_json, tables, wait_until, write_treebank


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two worker processes, all on loopback."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": folder}
    common = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        file,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    dask = [sys.executable, "-m", "dask"]
    processes = [subprocess.Popen([*dask, "scheduler", "--port", "0", *common], **quiet)]
    processes += [
        subprocess.Popen([*dask, "worker", "--nthreads", "1", "--no-nanny", *common], **quiet)
        for _ in range(2)
    ]
    try:
        with Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield file, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_steps_and_folds_on_a_cluster_pass_the_gate_of_a_local_run(toy, cluster, monkeypatch):
    monkeypatch.chdir(toy.folder)
    shutil.rmtree(toy.split("sud", "test").parent)
    asked = "folds = 2\nderive = true\ntags = 'predicted'\ncurve = 0.5\n"
    toy.file.write_text(asked + toy.file.read_text().replace("trials = 2", "trials = 1"))
    command("check", "baseline.json", "--update", "--study", toy.file, "--tolerance", 0)
    found = command_json("check", "baseline.json", "--scheduler", cluster[0], "--out", "there")
    assert [(cell["delta"], cell["changed"]) for cell in found["cells"]] == [(0, [])] * 6
    assert found["derived"] == ["Toy-One"]


def test_transfer_on_a_cluster_gives_the_local_results(toy, cluster):
    write_treebank(toy.folder / "treebanks", "Toy-Two", start=30)
    flags = {"treebanks": "Toy-Two", "train_on": "self+Toy-One", "trials": 1, "seeds": 2}
    remote = toy.run(**flags, scheduler=str(cluster[0]))
    local = toy.run(**flags, out=toy.folder / "local")
    assert remote.transfers == local.transfers and len(remote.cells) == 2
    assert [cell.yardsticks for cell in remote.cells] == [cell.yardsticks for cell in local.cells]


def test_a_cluster_outlasts_a_killed_harness_and_worker_and_a_lost_scheduler_is_named(toy, cluster, tmp_path):
    """It destroys the cluster, so it is the last test to use it."""
    file, (scheduler, *workers) = cluster
    toy.steer("fault", "hang")
    with toy.start("--scheduler", json.loads(file.read_text())["address"]) as running:
        processes = toy.hanging(2)
        running.kill()
    wait_until(lambda: not any(map(alive, processes)), 5)

    (toy.folder / "hanging").unlink()
    toy.steer("fault", "hang sud 2")
    with ThreadPoolExecutor(1) as thread:
        study = thread.submit(toy.run, scheduler=str(file))
        processes = toy.hanging(1)
        (toy.folder / "fault").unlink()
        [victim] = (worker for worker in workers if worker.pid in [p.pid for p in processes[0].parents()])
        victim.kill()
        assert study.result(timeout=180).failed == []
    assert not any(map(alive, processes))

    local = Toy(tmp_path / "local")
    local.run()
    assert tables(toy.out) == tables(local.out)

    (toy.folder / "hanging").unlink()
    toy.steer("fault", "hang")
    with toy.start("--scheduler", file, "--trials", 3) as running:
        toy.hanging(1)
        scheduler.terminate()
        _, errors = running.communicate(timeout=180)
    assert running.returncode == 2
    assert "the Dask scheduler went away" in errors


def test_a_worker_must_share_the_folder_its_locks_and_the_release(tmp_path):
    run = RunFolder.create(tmp_path)
    probe = tmp_path / "probe"
    assert "run folder" in _inspect_worker(run, probe, "token", VERSION)
    probe.touch()
    assert "locks" in _inspect_worker(run, probe, "token", VERSION)
    with holding(run, "token"):
        assert _inspect_worker(run, probe, "token", VERSION) is None
        assert "not 0.0" in _inspect_worker(run, probe, "token", "0.0")


def test_a_missing_scheduler_file_is_refused_at_once(toy):
    with pytest.raises(InputError, match="no such scheduler file"):
        toy.run(scheduler="scheduler.json")


@pytest.mark.parametrize(("device", "jobs", "most"), [("cpu", None, 3), ("cuda", None, 1), ("cuda", 2, 2)])
@pytest.mark.processes
def test_a_gpu_takes_one_job_at_a_time_unless_told_more(monkeypatch, device, jobs, most):
    running, seen = set(), []

    def run_job(launcher, request, stopped):
        running.add(request.job.key)
        wait_until(lambda: len(running) >= most or seen)
        time.sleep(0.05)
        seen.append(len(running))
        running.remove(request.job.key)
        return Outcome(request.job.key)

    monkeypatch.setattr(pools, "run_job", run_job)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    recipe = SimpleNamespace(device=device, parser="own", setup={})
    requests = [Request(None, SimpleNamespace(key=key, recipe=recipe)) for key in "abcd"]
    with pools.open_pool(None, jobs, None) as pool:
        assert len(list(pool.run(requests))) == 4
        assert max(seen) == most
        assert pool.width([request.job for request in requests]) == most


def test_a_trial_that_outlasts_every_worker_has_a_log_that_says_so(tmp_path, monkeypatch):
    import distributed

    future = Mock(**{"result.side_effect": distributed.KilledWorker("task", None, 3)})
    monkeypatch.setattr(distributed, "as_completed", lambda futures, loop: futures)
    pool = pools.DaskPool(Mock(**{"submit.return_value": future}), check=Mock())
    [outcome] = pool.run([Request(RunFolder.create(tmp_path), Mock(key="key"))])
    assert outcome.error
    assert "wall time" in (tmp_path / "failures/key/log.txt").read_text()
