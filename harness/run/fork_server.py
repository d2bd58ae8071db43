"""A process that loads code once, and forks children to run calls. `child.Launcher` is its only client.

    harness ── server ── supervisor ── child ── what the child starts

The supervisor leads a process group, and holds a line to the harness. When the harness closes the line or
dies, even by SIGKILL, it kills the group. It is a process of its own, as a child may hold the GIL for hours.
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
"""New objects. Trees hold no cycles, and at Python's 700 a fifth of the time goes in looking for some."""
IDLE_SECONDS = 60
"""A server or child with nothing to do for so long gives its memory back."""


def serve(control: socket.socket, warm_up: bytes) -> NoReturn:
    watcher = _watch_parent(control)
    try:
        pickle.loads(warm_up)()
    except Exception:  # A child will meet the same fault, and its log is where users look.
        traceback.print_exc()
    # The collector would visit every inherited object in every child, and so copy its page.
    gc.collect()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    supervisors: set[int] = set()
    while True:
        asked = wait([control], IDLE_SECONDS)
        supervisors = {pid for pid in supervisors if not os.waitpid(pid, os.WNOHANG)[0]}
        if not asked and supervisors:
            continue
        if not asked or not (files := socket.recv_fds(control, 1, 2)[1]):
            break
        if not (pid := os.fork()):
            control.close()
            _supervise(*files)
        supervisors.add(pid)
        for file in files:
            os.close(file)
    os.kill(watcher, signal.SIGKILL)
    # Waiting passes their CPU time up, to whatever measures the harness.
    for pid in (watcher, *supervisors):
        os.waitpid(pid, 0)
    os._exit(0)


def _watch_parent(control: socket.socket) -> int:
    """Standard input is a pipe that only the harness holds open. Its end stops even a long compilation."""
    if not (pid := os.fork()):
        control.close()
        wait([sys.stdin.fileno()])
        os.killpg(0, signal.SIGKILL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pid


def _supervise(line_file: int, talk_file: int) -> NoReturn:
    """Tell the harness the group's number, and then the child's exit status and CPU seconds."""
    os.setpgid(0, 0)
    line = Connection(line_file)

    def report(child: int) -> None:
        try:
            _, status, usage = os.wait4(child, 0)
            line.send((os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime))
        finally:
            os.killpg(0, signal.SIGKILL)

    try:
        line.send(os.getpid())
        if not (child := os.fork()):
            line.close()
            _be_child(talk_file)
        os.close(talk_file)
        threading.Thread(target=report, args=[child]).start()
        line.poll(None)
    finally:
        os.killpg(0, signal.SIGKILL)
        os._exit(1)


def _be_child(talk_file: int) -> NoReturn:
    status = 1
    try:
        os.set_inheritable(talk_file, False)
        _start_afresh()
        _take_orders(Connection(talk_file))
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


def _take_orders(talk: Connection) -> None:
    """Run each call that arrives, and send back its value and its CPU seconds."""
    folder = os.open(".", os.O_RDONLY)
    while talk.poll(IDLE_SECONDS):
        try:
            log, pickled_call, is_last = talk.recv()
        except EOFError:
            return
        with log.open("ab") as output:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(output.fileno(), stream.fileno())
        start = time.process_time()
        value = pickle.loads(pickled_call)()
        talk.send((value, time.process_time() - start))
        if is_last:
            return
        os.fchdir(folder)


def _start_afresh() -> None:
    """Forget what a new process would not know."""
    atexit._clear()
    importlib.invalidate_caches()
    if random := sys.modules.get("numpy.random"):
        random.seed()
    # When memory runs out, Linux should kill this trial and not the study.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), bytes.fromhex(sys.argv[2]))
