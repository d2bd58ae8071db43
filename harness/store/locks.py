"""Who is doing what in a run folder, and clearing up after those who died."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import Timeout

from .folder import KEY, RunFolder

LOCK_POLL_SECONDS = 0.2


class Stopped(Exception):
    """The work was called off, which says nothing about the job."""


StopCheck = Callable[[], bool]
"""Tells whether the work has been called off."""


def never_stopped() -> bool:
    return False


@contextmanager
def holding(
    run: RunFolder, key: str, waits: bool = False, stopped: StopCheck = never_stopped
) -> Iterator[bool]:
    """Take a job's lock, yielding whether that succeeded."""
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


def sweep(run: RunFolder) -> None:
    """Remove what killed runs left in `work`. Each folder there is named for the lock that its user holds."""
    for folder in run.root.glob("work/*-*"):
        if not re.fullmatch(rf"{KEY}-\w+|discarded-{KEY}", folder.name):
            continue
        with holding(run, folder.name.partition("-")[0]) as abandoned:
            if abandoned:
                shutil.rmtree(folder, ignore_errors=True)
