"""Running calls in child processes that start with their code loaded, and cannot outlive their parent.

This is the client. The children are forked by the server in fork_server.py.

A fork server is a process that makes one call (its warm-up), typically to import a parser, and then forks the
children. Each child has a supervisor, a process that reports how the child ended, and kills it if the client
dies.
"""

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
"""The environment variables of every child: one thread, UTF-8, fixed hashing and unbuffered output."""
POLL_SECONDS = 0.05
"""The interval at which cancellation and timeouts are checked. A child's exit is noticed at once."""
EXIT_SECONDS = 2
"""How long a process is given to exit by itself before it is killed."""
TAIL_LINES, TAIL_BYTES = 15, 3000
KILLED = "it was killed (SIGKILL), most likely for want of memory"

Call = Callable[[], Any]
"""A function to call in a child. It is pickled, so it must be a module-level function or a `partial`."""


def no_warm_up() -> None:
    """Do nothing. This is the warm-up of a server that preloads no code."""


@dataclass(frozen=True)
class KeepingChildren:
    """A wrapper for a warm-up that makes its server reuse each child for call after call.

    Use it only for code that leaves no state behind. A child that fails, hangs or is cancelled is still
    killed, and the next call gets a new child.
    """

    warm_up: Call

    def __call__(self) -> None:
        self.warm_up()


@dataclass(frozen=True)
class Exit:
    """How a call in a child ended: with its return `value`, or with a `failure` that says what went wrong."""

    cpu_seconds: float
    failure: str | None
    value: Any = None


class _Order(NamedTuple):
    """The message that tells a child to run one call. It is sent as a plain tuple."""

    log: Path
    pickled_call: bytes
    """The call. The child unpickles it after redirecting its output to `log`, since unpickling can fail."""
    is_last: bool
    """Whether the child exits after the call. If False, it waits for another order."""


@dataclass(frozen=True)
class _Child:
    """The parent's handle on a child process."""

    supervisor: Connection
    """The connection to the child's supervisor, which reports how the child ended."""
    calls: Connection
    """The connection to the child, which receives calls and returns their values."""
    group: int
    """The ID of the process group that holds the supervisor, the child and whatever the child starts."""

    def close(self) -> None:
        _kill_group(self.group)
        self.supervisor.close()
        self.calls.close()

    def retire(self) -> None:
        """Let an idle child exit by itself, so that its CPU time is counted by tools such as `time`."""
        self.calls.close()
        self.supervisor.poll(EXIT_SECONDS)
        self.close()


class _Server:
    """A running fork server, which has made the pickled call `warm_up`, and its idle children."""

    def __init__(self, warm_up: bytes) -> None:
        self.control, server_end = socket.socketpair()
        self.is_warm = False
        self.idle_children: list[_Child] = []
        self.output = TemporaryFile()  # noqa: SIM115
        with server_end:
            module = f"{__package__}.fork_server"
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(server_end.fileno()), warm_up.hex()],
                stdin=subprocess.PIPE,
                stdout=self.output,
                stderr=self.output,
                env=os.environ | ENVIRONMENT,
                pass_fds=[server_end.fileno()],
                process_group=0,
            )

    def take_idle_child(self) -> _Child | None:
        """Remove and return an idle child that is still alive, or None. This is thread-safe."""
        with suppress(IndexError):
            while (child := self.idle_children.pop()).supervisor.poll():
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
    """A thread-safe runner of calls in child processes.

    Calls with the same `warm_up` are forked from one server, which has made that call first, typically to
    import a parser. A different environment or working directory gets a different server, so a child has the
    same of both as a new process would.
    """

    def __init__(self) -> None:
        self._servers: dict[tuple[object, ...], _Server] = {}
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _close_all, self._servers)

    def warm(self, warm_up: Call) -> _Server:
        """Return the server for this warm-up, starting it if need be, without waiting for it to be ready."""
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
        """Run a call in a child process, and wait for it to end.

        Args:
            call: The function to run.
            log: The file that gets the child's standard output and error.
            warm_up: A call that the fork server makes once, before it forks any child.
            timeout: The limit in seconds, which does not count the warm-up.
            stopped: Polled while waiting. If it returns True, the child is killed and `Stopped` is raised.
        """
        log.write_bytes(b"")
        # Try twice, since a server may have been killed or have just timed out. If the warm-up itself kills
        # the server, do without it.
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
    supervisor, supervisor_end = Pipe()
    calls, child_end = Pipe()
    with ExitStack() as cleanup:
        cleanup.enter_context(supervisor)
        cleanup.enter_context(calls)
        try:
            with supervisor_end, child_end:
                socket.send_fds(server.control, [b"!"], [supervisor_end.fileno(), child_end.fileno()])
            _wait([supervisor], stopped)
            child = _Child(supervisor, calls, group=supervisor.recv())
        except (ConnectionError, EOFError):
            return None
        except OSError:
            if server.process.poll() is None:
                raise
            return None
        cleanup.pop_all()
    server.is_warm = True
    return child


def _run_in(server: _Server, child: _Child, order: _Order, timeout: float | None, stopped: StopCheck) -> Exit:
    """Run a call in the child, and then either kill the child or return it to the server's idle children."""
    deadline = time.monotonic() + (timeout or math.inf)
    value = None
    with ExitStack() as afterwards:
        afterwards.callback(child.close)
        try:
            # If the child has died its connection is closed, and its supervisor reports why.
            with suppress(ConnectionError):
                child.calls.send(tuple(order))
            if child.calls in _wait([child.calls, child.supervisor], stopped, deadline):
                with suppress(EOFError, OSError):
                    value, cpu_seconds = child.calls.recv()
                    if not order.is_last:
                        afterwards.pop_all()
                        server.idle_children.append(child)
                        return Exit(cpu_seconds, None, value)
            if not _wait([child.supervisor], stopped, deadline):
                return Exit(0, f"it ran past the timeout of {timeout:g} s")
            status, cpu_seconds = child.supervisor.recv()
            return Exit(cpu_seconds, _describe(status), value)
        except (ConnectionError, EOFError):
            return Exit(0, KILLED)


def _wait(connections: list[Any], stopped: StopCheck, deadline: float = math.inf) -> list[Any]:
    """Wait for any of the connections to be readable, and return those that are, or [] at the deadline."""
    while not (ready := wait(connections, POLL_SECONDS)) and time.monotonic() < deadline:
        if stopped():
            raise Stopped
    return ready


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def log_tail(log: Path) -> str:
    """Return the last lines of a log file."""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - TAIL_BYTES))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-TAIL_LINES:])


def _describe(status: int) -> str | None:
    """Return the reason for a failure, given a child's exit status, or None if the status is 0."""
    if status == -signal.SIGKILL:
        return KILLED
    if status < 0:
        return f"it ended on signal {-status} ({signal.strsignal(-status)})"
    return f"it exited with status {status}" if status else None
