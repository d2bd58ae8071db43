import os
import resource
import signal
import subprocess
import sys
import time
import warnings
from contextlib import ExitStack, closing
from functools import partial

import psutil
import pytest

from learnability.data import InputError
from learnability.harness import RunFolder
from learnability.harness.run.child import Launcher
from learnability.harness.run.pools import LocalPool
from learnability.harness.store.locks import Stopped
from toy_study import alive, wait_until


def code(text):
    return partial(exec, text, {})


@pytest.fixture(scope="module")
def launcher():
    with closing(Launcher()) as launcher:
        yield launcher


@pytest.fixture
def run(launcher, tmp_path):
    return lambda call, **options: launcher.run(call, tmp_path / "log", **options)


def test_children_share_what_was_loaded_once_and_nothing_else(run, tmp_path):
    warm_up = code(f"import sys; sys.seen = []; print(1, file=open({str(tmp_path / 'warmed')!r}, 'a'))")
    look = partial(eval, "__import__('sys').seen.append(1) or __import__('sys').seen", {})
    assert [run(look, warm_up=warm_up).value for _ in range(3)] == [[1]] * 3
    assert (tmp_path / "warmed").read_text() == "1\n"
    assert run(look).failure == "it exited with status 1"
    assert "AttributeError" in (tmp_path / "log").read_text()


def test_a_child_has_its_own_log_status_and_cpu_seconds(run, tmp_path):
    spin = "import time\nwhile time.process_time() < 0.2: pass"
    ended = run(
        partial(subprocess.run, [sys.executable, "-ISc", f"{spin}\nprint('spun')"]), warm_up=code(spin)
    )
    assert (ended.failure, (tmp_path / "log").read_text()) == (None, "spun\n")
    assert ended.cpu_seconds >= 0.2 > run(bool, warm_up=code(spin)).cpu_seconds

    assert run(partial(sys.exit, 3)).failure == "it exited with status 3"
    assert f"signal {signal.SIGABRT.value}" in run(os.abort).failure
    assert "killed" in run(partial(os.killpg, 0, signal.SIGKILL)).failure
    assert run(partial(bytes, 3_000_000)).value == bytes(3_000_000)


def test_a_child_has_the_present_environment_and_folder(run, tmp_path, monkeypatch):
    for name in ("first", "second"):
        monkeypatch.setenv("LEARNABILITY_TRIED", name)
        assert run(partial(os.getenv, "LEARNABILITY_TRIED")).value == name
    monkeypatch.chdir(tmp_path)
    assert run(os.getcwd).value == str(tmp_path)


def test_warming_up_is_not_timed_and_may_fail_or_be_stopped(launcher, run):
    assert run(partial(int, "7"), warm_up=partial(time.sleep, 1.7), timeout=1.5).value == 7
    for warm_up in (partial(int, "x"), os.abort):
        assert run(partial(int, "7"), warm_up=warm_up).value == 7
    launcher.warm(bool).process.kill()
    assert run(partial(int, "7")).value == 7
    with pytest.raises(Stopped):
        run(bool, warm_up=partial(time.sleep, 600), stopped=lambda: True)


def test_a_server_starts_when_over_1024_files_are_open(tmp_path):
    with ExitStack() as stack:
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1024):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        assert stack.enter_context(closing(Launcher())).run(partial(int, "7"), tmp_path / "log").value == 7


def test_a_server_dies_with_its_parent_even_while_it_warms_up():
    parent = """if True:
        import functools, time
        from learnability.harness.run.child import Launcher
        launcher = Launcher()
        print(launcher.warm(functools.partial(time.sleep, 600)).process.pid, flush=True)
        time.sleep(600)
    """
    with subprocess.Popen([sys.executable, "-P", "-c", parent], stdout=subprocess.PIPE) as process:
        server = psutil.Process(int(process.stdout.readline()))
        process.kill()
    wait_until(lambda: not alive(server), 60)


STEP = """
import os, warnings
from dataclasses import dataclass
from learnability.data import InputError
from learnability.harness.store.record import Size
from learnability.harness.store.cached_task import CachedTask

@dataclass(frozen=True)
class Counting(CachedTask):
    what: str
    folder, result_type = "counted", Size

    def depends_on(self):
        return self.what

    def compute(self, run, scratch):
        if self.what == "bad":
            raise InputError("it is bad", "Mend it.", path="a.conllu", line=3)
        if self.what == "crash":
            os.abort()
        warnings.warn(self.what)
        return Size(sentences=len(self.what), words=os.getpid())
"""


def test_steps_run_in_children_with_their_errors_and_warnings_intact(launcher, tmp_path, monkeypatch):
    (tmp_path / "counting_step.py").write_text(STEP)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.getenv("PYTHONPATH", ".")]))
    from counting_step import Counting

    def get_or_compute(*names):
        return LocalPool(2, launcher=launcher).get_or_compute(
            RunFolder.create(tmp_path), list(map(Counting, names))
        )

    with warnings.catch_warnings(record=True, action="always") as caught:
        made = get_or_compute("three", "one")
    assert [size.sentences for size in made] == [5, 3]
    assert len({os.getpid(), *(size.words for size in made)}) == 3
    assert {"three", "one"} <= {str(warning.message) for warning in caught}
    with pytest.raises(InputError, match=r"^a\.conllu:3: it is bad\. Mend it\.$"):
        get_or_compute("one", "bad")
    with pytest.raises(Exception, match="counted/ failed: it ended on signal"):
        get_or_compute("crash", "one")
