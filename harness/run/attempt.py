"""Running one job or cached task in a child process, from a local thread or from a Dask worker.

A job trains a parser, parses a test set, or both. A cached task is other work whose result is stored, such as
preparing a treebank. The run folder is the folder (`--out`) that stores a study's data, models and results.
Several runs of the harness may use it at once.
"""

import os
import pickle
import shutil
import traceback
import uuid
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...data.errors import LearnabilityError
from ..store.cached_task import CachedTask, Value
from ..store.files import DamagedFile, write_atomically, write_checksummed, writing
from ..store.folder import RunFolder
from ..store.jobs import (
    LOG,
    MODEL,
    PREDICTIONS,
    RESULT,
    WINNER,
    Job,
    JobError,
    Result,
    failure_folder,
    stored_result,
)
from ..store.locks import StopCheck, holding, never_stopped
from .child import KILLED, Exit, Launcher, log_tail
from .worker import STAGE, do_job, load_harness, warm_up_for

ERROR_FILE = "fault.json"
"""The file in a failed job's folder that says why the job failed."""
OUR_FILES = (RESULT, ERROR_FILE, LOG, PREDICTIONS, MODEL, WINNER)
"""The names that the harness writes in a job's folder. Anything else there is the user's."""
FULL_DISK_BYTES = 1 << 20
"""The size of the file that is written after a failure, to find out whether the disk is full."""


@dataclass(frozen=True)
class Request:
    """A job to run, and how to run it."""

    run: RunFolder
    job: Job
    timeout: float | None = None
    device: str = "cpu"
    needs_model: bool = False
    """Whether the trained model is needed. If so, a stored result whose model was removed is run again."""
    waits: bool = True
    """Whether to wait for another run that is doing this job."""


@dataclass(frozen=True)
class Outcome:
    """The result of a job, or its error. If both are None, another run is doing the job."""

    key: str
    result: Result | None = None
    error: JobError | None = None
    cached: bool = False
    """Whether the result was already in the run folder."""


def run_job(launcher: Launcher, request: Request, stopped: StopCheck = never_stopped) -> Outcome:
    """Run a job unless its result is stored. A lock ensures that concurrent runs do the job only once.

    If another run holds the lock and `request.waits` is False, the outcome has neither a result nor an error.
    With `request.needs_model`, a stored job whose model was removed is run again.
    """
    run, job = request.run, request.job
    with writing(run.root / job.folder), holding(run, job.key, request.waits, stopped) as held:
        if not held:
            return Outcome(job.key)
        # Another run may have finished it since this one was planned.
        with suppress(DamagedFile):
            result = stored_result(run, job)
            if result and (not request.needs_model or (run.root / job.folder / MODEL).exists()):
                return Outcome(job.key, result, cached=True)
        work = run.root / "work" / f"{job.key}-{uuid.uuid4().hex[:8]}"
        try:
            return _attempt(launcher, request, work, stopped)
        finally:
            shutil.rmtree(work, ignore_errors=True)


def _attempt(launcher: Launcher, request: Request, work: Path, stopped: StopCheck) -> Outcome:
    """Run the job in the scratch folder `work`, and move its result or its error into the run folder."""
    run, job, stage = request.run, request.job, work / STAGE
    _clear(run, failure_folder(run, job.key))
    stage.mkdir(parents=True)
    call = partial(do_job, run, job, work, request.device)
    ended = launcher.run(call, stage / LOG, warm_up_for(job.recipe), request.timeout, stopped)
    if ended.failure or not ended.value:
        error = JobError(reason=_reason(ended), log_tail=log_tail(stage / LOG))
        # On a full disk every later trial would fail too, some after hours, with no clear cause. So test the
        # disk by writing to it, which also detects a quota. The log is no evidence, since it may be about
        # another disk.
        (work / "room").write_bytes(os.urandom(FULL_DISK_BYTES))
        shutil.rmtree(stage / MODEL, ignore_errors=True)
        write_checksummed(stage / ERROR_FILE, error)
        _publish(run, stage, failure_folder(run, job.key))
        return Outcome(job.key, error=error)
    result = ended.value.model_copy(update={"cpu_seconds": ended.cpu_seconds})
    write_checksummed(stage / RESULT, result)
    if request.needs_model:
        (stage / WINNER).touch()
    _publish(run, stage, run.root / job.folder)
    return Outcome(job.key, result)


def _reason(ended: Exit) -> str:
    if ended.failure == KILLED:
        return f"{KILLED}; try a lower --jobs"
    return ended.failure or "it exited without a result"


def record_failure(run: RunFolder, key: str, reason: str) -> Outcome:
    """Store the error of a job that left no log, as when its worker died, so that `status` shows it."""
    folder = failure_folder(run, key)
    error = JobError(reason=reason, log_tail=reason)
    write_atomically(folder / LOG, f"{reason}\n")
    write_checksummed(folder / ERROR_FILE, error)
    return Outcome(key, error=error)


def _publish(run: RunFolder, stage: Path, folder: Path) -> None:
    """Move a job's files from `stage` to their final folder, keeping any file of the user's that is there."""
    _clear(run, folder)
    folder.parent.mkdir(exist_ok=True)
    if folder.exists():
        # Move the result or error file last, since it signals that the job has ended.
        for path in sorted(stage.iterdir(), key=lambda path: path.name in (RESULT, ERROR_FILE)):
            path.rename(folder / path.name)
    else:
        stage.rename(folder)


def _clear(run: RunFolder, folder: Path) -> None:
    """Remove a job's folder. If the user has put something in it, remove only the harness's files."""
    if not folder.exists():
        return
    if all(path.name in OUR_FILES for path in folder.iterdir()):
        run.discard(folder)
        return
    for path in (folder / name for name in OUR_FILES):
        if path.is_dir():
            run.discard(path)
        path.unlink(missing_ok=True)


@dataclass(frozen=True)
class _Reply:
    """What a child sends back for a cached task: its result or its exception, and any Python warnings."""

    result: Any
    error: Exception | None
    warnings: list[tuple[str, type[Warning], str, int]]


def compute_in_child(
    launcher: Launcher, run: RunFolder, task: CachedTask[Value], stopped: StopCheck
) -> Value:
    """Return a cached task's result from a child process. The child's errors and warnings are raised here."""
    warm_up = partial(import_module, type(task).__module__) if task.has_own_server else load_harness
    with TemporaryDirectory() as folder:
        log = Path(folder, LOG)
        ended = launcher.run(partial(_compute_reply, task, run), log, warm_up, stopped=stopped)
        reply = ended.value
        if not reply:
            cause = f"the work for {task.folder}/ failed: {_reason(ended)}"
            raise LearnabilityError(cause, f"The end of its log:\n{log_tail(log)}", path=run.root)
    for warning in reply.warnings:
        warnings.warn_explicit(*warning)
    if reply.error:
        raise reply.error
    return reply.result


def _compute_reply(task: CachedTask[Any], run: RunFolder) -> _Reply:
    """Run a cached task in the child, catching its exception and warnings so that the parent gets them."""
    result = error = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            result = task.get_or_compute(run)
        except Exception as raised:
            if not isinstance(raised, LearnabilityError):
                raised.add_note(f"In a child process:\n{traceback.format_exc()}")
            # An exception that cannot be pickled ends the child here, with its traceback in the log.
            error = pickle.loads(pickle.dumps(raised))
    return _Reply(
        result,
        error,
        [(str(warning.message), warning.category, warning.filename, warning.lineno) for warning in caught],
    )
