"""Locks that keep two runs from doing the same job, and the clean-up after runs that were killed.

A job trains a parser, parses a test set, or both. A task is other cached work, such as preparing a treebank.
Each has a key, the hash of its inputs, which names its lock in the run folder (the folder that stores a
study's results).
"""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import Timeout

from .folder import KEY, RunFolder

LOCK_POLL_SECONDS = 0.2


class Stopped(Exception):
    """The work was cancelled, as by Ctrl-C. This does not mean that the job failed."""


StopCheck = Callable[[], bool]
"""A function that returns True once the work has been cancelled."""


def never_stopped() -> bool:
    return False


@contextmanager
def holding(
    run: RunFolder, key: str, waits: bool = False, stopped: StopCheck = never_stopped
) -> Iterator[bool]:
    """Hold the lock of a job or task for the length of the block, and yield whether it was acquired.

    Args:
        run: The run folder.
        key: The key of the job or task.
        waits: Whether to wait for another holder. If so, the lock is always acquired.
        stopped: Polled while waiting. If it returns True, `Stopped` is raised.
    """
    lock = run.lock(key)
    while not lock.is_locked:
        if stopped():
            raise Stopped
        try:
            lock.acquire(timeout=LOCK_POLL_SECONDS if waits else 0)
        except Timeout:
            if not waits:
                break
    try:
        yield lock.is_locked
    finally:
        lock.release()


def remove_abandoned_work(run: RunFolder) -> None:
    """Remove the scratch folders that killed runs left in `work/`.

    A folder's name starts with the key of a lock that is held while it is in use, so a free lock means that
    the folder is abandoned.
    """
    for folder in run.root.glob("work/*-*"):
        if not re.fullmatch(rf"{KEY}-\w+|discarded-{KEY}", folder.name):
            continue
        with holding(run, folder.name.partition("-")[0]) as abandoned:
            if abandoned:
                shutil.rmtree(folder, ignore_errors=True)
