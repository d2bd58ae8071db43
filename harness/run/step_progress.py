"""Telling how far long steps have come. They show it in the run folder, so they may run anywhere."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..store.folder import RunFolder
from ..store.shared_work import SharedWork

PROGRESS_SECONDS = 10


@contextmanager
def showing_progress(
    run: RunFolder, steps: Sequence[SharedWork[Any]], tell: Callable[[str], None]
) -> Iterator[None]:
    told: set[str] = set()
    over = threading.Event()

    def look() -> None:
        for step in steps:
            if (progress := step.progress(run)) and progress not in told:
                told.add(progress)
                tell(progress)

    def watch() -> None:
        while not over.wait(PROGRESS_SECONDS):
            look()

    look()
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
