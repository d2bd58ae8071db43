"""Stand-ins that run a study's jobs and the toy parser in the test's own process.

A job goes through the same locks, folders and pickles as in a child process. It cannot be killed or
timed out, and jobs run one at a time, so tests of those things are marked `processes`.
"""

import os
import pickle
import runpy
import subprocess
import sys
import time
import traceback
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

from learnability.data.errors import LearnabilityError
from learnability.harness.run.attempt import compute_in_child, run_job
from learnability.harness.run.child import Exit
from learnability.harness.run.pools import LocalPool
from learnability.harness.store.locks import never_stopped
from learnability.parsers import commands

TOY_COMMAND = [sys.executable, "-IS", "toy_parser.py"]


class InProcessLauncher:
    """A `Launcher` that makes each call directly."""

    def run(self, call, log, *_, **__):
        began, value, failure = time.process_time(), None, "it exited with status 1"
        with output_to(log), chdir("."), patch.object(commands, "subprocess", ToyCommands()):
            try:
                value, failure = through_pickle(through_pickle(call)()), None
            except LearnabilityError as error:
                print(error)
            except Exception:
                traceback.print_exc()
        return Exit(time.process_time() - began, failure, value)

    def warm(self, warm_up):
        pass

    def close(self):
        pass


class InProcessPool(LocalPool):
    """A `LocalPool` without threads, which would share the working directory that a job changes."""

    def run(self, requests):
        for request in requests:
            yield run_job(self.launcher, request)

    def get_or_compute(self, run, work):
        if min(len(work), self.size) < 2:
            return [piece.get_or_compute(run) for piece in work]
        return [compute_in_child(self.launcher, run, piece, never_stopped) for piece in work]


class ToyCommands:
    """The `subprocess` module, except that the toy parser's script is run without a new interpreter."""

    def __getattr__(self, name):
        return getattr(subprocess, name)

    def run(self, command, *, cwd, **streams):
        if command[:3] != TOY_COMMAND:
            return subprocess.run(command, cwd=cwd, **streams)
        output = streams.get("stdout", sys.stdout)
        with chdir(cwd), patch.object(sys, "argv", command[2:]), redirect_stdout(output):
            try:
                runpy.run_path(command[2], run_name="__main__")
            except SystemExit as stop:
                print(stop.code, file=sys.stderr)
                return subprocess.CompletedProcess(command, 1)
        return subprocess.CompletedProcess(command, 0)


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@contextmanager
def output_to(log):
    """Send to the log whatever Python, a compiled library or a command prints."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with log.open("w", encoding="utf-8", buffering=1) as file, redirect_stdout(file), redirect_stderr(file):
        try:
            for descriptor in saved:
                os.dup2(file.fileno(), descriptor)
            yield
        finally:
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)
