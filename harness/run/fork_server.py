"""A process that loads code once, and forks children to run calls. `child.Launcher` is its only client.

    harness ── server ── supervisor ── child ── what the child starts

The supervisor leads a process group, and holds a connection to the harness. When the harness closes the
connection or dies, even by SIGKILL, the supervisor kills the group. It is a separate process and not a
thread, because a child may hold the GIL for hours.
"""

import atexit
import gc
import importlib
import os
import pickle
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NoReturn

from ...data.errors import LearnabilityError

COLLECT_AFTER = 100_000
"""The number of new objects between garbage collections.

Trees hold no reference cycles, and at Python's default of 700 the collector takes a fifth of the time.
"""
IDLE_SECONDS = 60
"""A server or child that is idle for this long exits, to free its memory."""


def serve(control: socket.socket, warm_up: bytes) -> NoReturn:
    """Run the server: make the pickled call `warm_up`, then fork a supervisor for each request.

    The warm-up loads the code that the children need. Requests arrive on the socket `control`. The server
    exits when that is closed, or after `IDLE_SECONDS` with no request and no supervisor left.
    """
    watcher = _watch_parent(control)
    try:
        pickle.loads(warm_up)()
    except Exception:  # A child will hit the same error, and report it in the log that users read.
        traceback.print_exc()
    # Freeze the loaded objects, or each child's collector would visit them and so copy their pages.
    gc.collect()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    supervisors: set[int] = set()
    while True:
        asked = wait([control], IDLE_SECONDS)
        supervisors = {pid for pid in supervisors if not os.waitpid(pid, os.WNOHANG)[0]}
        if not asked and supervisors:
            continue
        if not asked:
            break
        files = socket.recv_fds(control, 1, 2)[1]
        if not files:
            break
        pid = os.fork()
        if pid == 0:
            control.close()
            _supervise(*files)
        supervisors.add(pid)
        for file in files:
            os.close(file)
    os.kill(watcher, signal.SIGKILL)
    # Wait for them, so that their CPU time is counted by tools such as `time`.
    for pid in (watcher, *supervisors):
        os.waitpid(pid, 0)
    os._exit(0)


def _watch_parent(control: socket.socket) -> int:
    """Fork a watcher that kills the server when the harness exits, and return the watcher's process ID.

    Standard input is a pipe that only the harness holds open. Since the watcher is a separate process,
    it can stop the server even during a long compilation.
    """
    pid = os.fork()
    if pid == 0:
        control.close()
        wait([sys.stdin.fileno()])
        os.killpg(0, signal.SIGKILL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pid


def _supervise(harness_file: int, calls_file: int) -> NoReturn:
    """Fork a child, and kill its process group once the child ends or the harness disconnects.

    The harness is sent the group's ID, and later the child's exit status and CPU seconds.
    """
    os.setpgid(0, 0)
    harness = Connection(harness_file)

    def report(child: int) -> None:
        try:
            _, status, usage = os.wait4(child, 0)
            harness.send((os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime))
        finally:
            os.killpg(0, signal.SIGKILL)

    try:
        harness.send(os.getpid())
        child = os.fork()
        if child == 0:
            harness.close()
            _be_child(calls_file)
        os.close(calls_file)
        threading.Thread(target=report, args=[child]).start()
        harness.poll(None)
    finally:
        os.killpg(0, signal.SIGKILL)
        os._exit(1)


def _be_child(calls_file: int) -> NoReturn:
    """Run the calls that the harness sends, and then exit as a normal Python process would."""
    status = 1
    try:
        os.set_inheritable(calls_file, False)
        _start_afresh()
        _take_orders(Connection(calls_file))
        status = 0
    except LearnabilityError as error:
        print(error, file=sys.stderr)
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            status = stop.code or 0
        else:
            print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(Exception):
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


def _take_orders(calls: Connection) -> None:
    """Run each call that arrives, and send back its value and its CPU seconds."""
    folder = os.open(".", os.O_RDONLY)
    while calls.poll(IDLE_SECONDS):
        try:
            log, pickled_call, is_last = calls.recv()
        except EOFError:
            return
        with log.open("ab") as output:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(output.fileno(), stream.fileno())
        start = time.process_time()
        value = pickle.loads(pickled_call)()
        calls.send((value, time.process_time() - start))
        if is_last:
            return
        os.fchdir(folder)


def _start_afresh() -> None:
    """Reset the state inherited from the server: exit handlers, import caches and NumPy's random seed."""
    atexit._clear()
    importlib.invalidate_caches()
    if random := sys.modules.get("numpy.random"):
        random.seed()
    # When memory runs out, Linux should kill this trial and not the study.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), bytes.fromhex(sys.argv[2]))
