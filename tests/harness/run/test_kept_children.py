"""Children that take call after call, as those of the built-in parsers do."""

import os
from contextlib import closing
from functools import partial

import psutil
import pytest

from learnability.harness.run.child import KILLED, KeepingChildren, Launcher, no_warm_up
from toy_study import alive, wait_until


@pytest.fixture
def launcher():
    with closing(Launcher()) as launcher:
        yield launcher


@pytest.fixture
def run(launcher, tmp_path):
    def run_call(call, log="log", **options):
        return launcher.run(call, tmp_path / log, KeepingChildren(no_warm_up), **options)

    return run_call


def code(text):
    return partial(eval, text, {})


def test_one_child_takes_each_call_with_its_own_log_folder_and_cpu_time(run, launcher, tmp_path):
    first = run(os.getpid).value
    busy = run(code("print('one') or __import__('os').chdir('/') or sum(range(3_000_000))"), "one")
    idle = run(code("print('two') or __import__('os').getcwd()"), "two")
    assert run(os.getpid).value == first != os.getpid()
    assert [(tmp_path / name).read_text() for name in ("one", "two")] == ["one\n", "two\n"]
    assert idle.value == os.getcwd() and idle.cpu_seconds < busy.cpu_seconds  # noqa: PTH109
    child = psutil.Process(first)
    launcher.close()
    wait_until(lambda: not alive(child))


@pytest.mark.parametrize(
    ("text", "timeout", "failure"),
    [
        ("1 / 0", None, "it exited with status 1"),
        ("__import__('signal').raise_signal(9)", None, KILLED),
        ("__import__('time').sleep(600)", 0.2, "it ran past the timeout of 0.2 s"),
    ],
)
def test_a_call_that_fails_or_hangs_costs_only_its_child(run, text, timeout, failure):
    child = psutil.Process(run(os.getpid).value)
    assert run(code(text), timeout=timeout).failure == failure
    wait_until(lambda: not alive(child))
    assert run(os.getpid).value not in (None, child.pid)


def test_a_child_that_died_while_idle_fails_no_call(run):
    child = psutil.Process(run(os.getpid).value)
    supervisor = child.parent()
    child.kill()
    wait_until(lambda: not alive(supervisor))
    assert run(os.getpid).value not in (None, child.pid)
