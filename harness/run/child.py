"""Child processes that start warm, and cannot outlive their parent. `fork_server` is the other side."""

import math
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from ..store.locks import StopCheck, Stopped, never_stopped

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
ENVIRONMENT = dict.fromkeys(THREAD_VARIABLES, "1") | {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
}
POLL_SECONDS = 0.05
"""How soon a stop or a timeout is noticed. A child's end is noticed at once."""
EXIT_SECONDS = 2
TAIL_LINES, TAIL_BYTES = 15, 3000
KILLED = "it was killed (SIGKILL), most likely for want of memory"

Call = Callable[[], Any]
"""It travels as a pickle, so it is a module's function or a `partial` of one."""


def no_warm_up() -> None:
    """For a server that loads nothing."""


@dataclass(frozen=True)
class KeepingChildren:
    """A warm-up whose children each take call after call, for code that leaves no state behind.

    A child that fails, hangs or is stopped is still killed, and the next call gets a new one.
    """

    warm_up: Call

    def __call__(self) -> None:
        self.warm_up()


@dataclass(frozen=True)
class Exit:
    cpu_seconds: float
    failure: str | None
    value: Any = None


class _Order(NamedTuple):
    """What a child is sent, as a plain tuple."""

    log: Path
    pickled_call: bytes
    """The child unpickles it only once its output goes to `log`, since that can import code and fail."""
    is_last: bool
    """Whether the child then exits, or waits for another order."""


@dataclass(frozen=True)
class _Child:
    line: Connection
    """To its supervisor, which reports how the child ended."""
    talk: Connection
    """To the child, which takes calls and returns their values."""
    group: int

    def close(self) -> None:
        _kill_group(self.group)
        self.line.close()
        self.talk.close()

    def retire(self) -> None:
        """Let an idle child exit by itself, which passes its CPU time up to whatever measures the harness."""
        self.talk.close()
        self.line.poll(EXIT_SECONDS)
        self.close()


class _Server:
    def __init__(self, warm_up: bytes) -> None:
        self.control, theirs = socket.socketpair()
        self.is_warm = False
        self.idle_children: list[_Child] = []
        self.output = TemporaryFile()  # noqa: SIM115
        with theirs:
            module = f"{__package__}.fork_server"
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), warm_up.hex()],
                stdin=subprocess.PIPE,
                stdout=self.output,
                stderr=self.output,
                env=os.environ | ENVIRONMENT,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def take_idle_child(self) -> _Child | None:
        """Return a child that waits for a call. Any number of threads may ask at once."""
        with suppress(IndexError):
            while (child := self.idle_children.pop()).line.poll():
                child.close()  # It has ended.
            return child
        return None

    def close(self) -> None:
        while self.idle_children:
            self.idle_children.pop().retire()
        self.control.close()
        with self.output, self.process:
            try:
                self.process.wait(EXIT_SECONDS if self.is_warm else 0)
            except subprocess.TimeoutExpired:
                _kill_group(self.process.pid)


class Launcher:
    """Runs calls in child processes, for any number of threads.

    Calls with the same `warm_up` are forked from one server, which has made that call first. A server also
    stands for one environment and working directory, so a child has what a new process would have.
    """

    def __init__(self) -> None:
        self._servers: dict[tuple[object, ...], _Server] = {}
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _close_all, self._servers)

    def warm(self, warm_up: Call) -> _Server:
        """Start its server, unless that runs already, and don't wait for it."""
        pickled = pickle.dumps(warm_up)
        key = pickled, frozenset(os.environ.items()), Path().stat().st_ino
        with self._lock:
            for ended in [key for key, server in self._servers.items() if server.process.poll() is not None]:
                self._servers.pop(ended).close()
            if key not in self._servers:
                self._servers[key] = _Server(pickled)
            return self._servers[key]

    def run(
        self,
        call: Call,
        log: Path,
        warm_up: Call = no_warm_up,
        timeout: float | None = None,
        stopped: StopCheck = never_stopped,
    ) -> Exit:
        """Run it to its end, its output going to `log`. The time limit leaves out the warming up."""
        log.write_bytes(b"")
        # A server may have been killed, or have just retired. If warming up kills it, do without.
        for attempt in (warm_up, warm_up, no_warm_up):
            server = self.warm(attempt)
            order = _Order(
                log.absolute(), pickle.dumps(call), is_last=not isinstance(attempt, KeepingChildren)
            )
            if ended := _run_on(server, order, timeout, stopped):
                return ended
            with suppress(subprocess.TimeoutExpired):
                server.process.wait(EXIT_SECONDS)
        # Another thread may have closed the server.
        with suppress(ValueError, OSError):
            log.write_bytes(os.pread(server.output.fileno(), TAIL_BYTES, 0))
        return Exit(0, "its process could not be started")


def _close_all(servers: dict[Any, _Server]) -> None:
    while servers:
        servers.popitem()[1].close()


def _run_on(server: _Server, order: _Order, timeout: float | None, stopped: StopCheck) -> Exit | None:
    """Run a call in an idle child of the server, or else a new one. Return None if the server has ended."""
    while child := server.take_idle_child():
        ended = _run_in(server, child, order, timeout, stopped)
        has_just_retired = ended.failure is None and ended.value is None
        if not has_just_retired:
            return ended
    child = _fork(server, stopped)
    return child and _run_in(server, child, order, timeout, stopped)


def _fork(server: _Server, stopped: StopCheck) -> _Child | None:
    """Return a new child, or None if the server ended without starting one."""
    (line, their_line), (talk, their_talk) = Pipe(), Pipe()
    with ExitStack() as on_failure:
        on_failure.enter_context(line)
        on_failure.enter_context(talk)
        try:
            with their_line, their_talk:
                socket.send_fds(server.control, [b"!"], [their_line.fileno(), their_talk.fileno()])
            _wait([line], stopped)
            child = _Child(line, talk, group=line.recv())
        except (ConnectionError, EOFError):
            return None
        except OSError:
            if server.process.poll() is None:
                raise
            return None
        on_failure.pop_all()
    server.is_warm = True
    return child


def _run_in(server: _Server, child: _Child, order: _Order, timeout: float | None, stopped: StopCheck) -> Exit:
    """Run a call in the child, and then either kill the child or leave it with the server's idle ones."""
    deadline, value = time.monotonic() + (timeout or math.inf), None
    with ExitStack() as afterwards:
        afterwards.callback(child.close)
        try:
            # A child that dies hangs up, and its supervisor says why.
            with suppress(ConnectionError):
                child.talk.send(tuple(order))
            if child.talk in _wait([child.talk, child.line], stopped, deadline):
                with suppress(EOFError, OSError):
                    value, cpu_seconds = child.talk.recv()
                    if not order.is_last:
                        afterwards.pop_all()
                        server.idle_children.append(child)
                        return Exit(cpu_seconds, None, value)
            if not _wait([child.line], stopped, deadline):
                return Exit(0, f"it ran past the timeout of {timeout:g} s")
            status, cpu_seconds = child.line.recv()
            return Exit(cpu_seconds, _describe(status), value)
        except (ConnectionError, EOFError):
            return Exit(0, KILLED)


def _wait(connections: list[Any], stopped: StopCheck, deadline: float = math.inf) -> list[Any]:
    """Those that can be read; none once the deadline has passed."""
    while not (ready := wait(connections, POLL_SECONDS)) and time.monotonic() < deadline:
        if stopped():
            raise Stopped
    return ready


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def log_tail(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - TAIL_BYTES))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-TAIL_LINES:])


def _describe(status: int) -> str | None:
    if status == -signal.SIGKILL:
        return KILLED
    if status < 0:
        return f"it ended on signal {-status} ({signal.strsignal(-status)})"
    return f"it exited with status {status}" if status else None
