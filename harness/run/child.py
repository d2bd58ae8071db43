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
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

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
class Exit:
    cpu_seconds: float
    failure: str | None
    value: Any = None


class _Server:
    def __init__(self, warm_up: bytes) -> None:
        self.control, theirs = socket.socketpair()
        self.is_warm = False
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

    def close(self) -> None:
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
        with log.open("wb") as output:
            # A server may have been killed, or have just retired. If warming up kills it, do without.
            for attempt in (warm_up, warm_up, no_warm_up):
                server = self.warm(attempt)
                if ended := _run_on(server, call, output, timeout, stopped):
                    return ended
                with suppress(subprocess.TimeoutExpired):
                    server.process.wait(EXIT_SECONDS)
            # Another thread may have closed it.
            with suppress(ValueError, OSError):
                output.write(os.pread(server.output.fileno(), TAIL_BYTES, 0))
        return Exit(0, "its process could not be started")


def _close_all(servers: dict[Any, _Server]) -> None:
    while servers:
        servers.popitem()[1].close()


def _run_on(
    server: _Server, call: Call, log: IO[bytes], timeout: float | None, stopped: StopCheck
) -> Exit | None:
    """None if the server ended without starting it."""
    (line, their_line), (talk, their_talk) = Pipe(), Pipe()
    with line, talk:
        try:
            with their_line, their_talk:
                socket.send_fds(
                    server.control, [b"!"], [their_line.fileno(), their_talk.fileno(), log.fileno()]
                )
            _wait([line], stopped)
            group = line.recv()
        except (ConnectionError, EOFError):
            return None
        except OSError:
            if server.process.poll() is None:
                raise
            return None
        server.is_warm = True
        deadline, value = time.monotonic() + (timeout or math.inf), None
        try:
            # A child that dies hangs up, and its supervisor says why.
            with suppress(ConnectionError):
                talk.send(call)
            if talk in _wait([talk, line], stopped, deadline):
                with suppress(EOFError, OSError):
                    value = talk.recv()
            if not _wait([line], stopped, deadline):
                return Exit(0, f"it ran past the timeout of {timeout:g} s")
            status, cpu_seconds = line.recv()
            return Exit(cpu_seconds, _describe(status), value)
        except (ConnectionError, EOFError):
            return Exit(0, KILLED)
        finally:
            _kill_group(group)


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
