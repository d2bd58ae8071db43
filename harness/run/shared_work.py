"""Doing a step in a child process, as if it had been done here."""

import pickle
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...data.errors import LearnabilityError
from ..store.folder import RunFolder
from ..store.jobs import LOG
from ..store.shared_work import Made, SharedWork
from .child import Launcher, log_tail


@dataclass(frozen=True)
class _Reply:
    made: Any
    error: Exception | None
    warnings: list[tuple[str, type[Warning], str, int]]


def obtain_in_child(
    launcher: Launcher, run: RunFolder, step: SharedWork[Made], stopped: Callable[[], bool]
) -> Made:
    with TemporaryDirectory() as folder:
        log, warm_up = Path(folder, LOG), partial(import_module, type(step).__module__)
        ended = launcher.run(partial(_obtain, step, run), log, warm_up, stopped=stopped)
        if not (reply := ended.value):
            cause = f"the work for {step.folder}/ failed: {ended.failure or 'it exited without a result'}"
            raise LearnabilityError(cause, f"The end of its log:\n{log_tail(log)}", path=run.root)
    for warning in reply.warnings:
        warnings.warn_explicit(*warning)
    if reply.error:
        raise reply.error
    return reply.made


def _obtain(step: SharedWork[Any], run: RunFolder) -> _Reply:
    made = error = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            made = step.obtain(run)
        except Exception as raised:
            if not isinstance(raised, LearnabilityError):
                raised.add_note(f"In a child process:\n{traceback.format_exc()}")
            # An error that cannot travel ends the child here, with its traceback in the log.
            error = pickle.loads(pickle.dumps(raised))
    return _Reply(made, error, [(str(w.message), w.category, w.filename, w.lineno) for w in caught])
