"""Doing one job, or one piece of shared work, in a child process, for a local thread or a Dask worker."""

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

FAULT = "fault.json"
OUR_FILES = (RESULT, FAULT, LOG, PREDICTIONS, MODEL, WINNER)
FULL_DISK_BYTES = 1 << 20


@dataclass(frozen=True)
class Request:
    run: RunFolder
    job: Job
    timeout: float | None = None
    device: str = "cpu"
    needs_model: bool = False
    """A stored result will not do if its model has been removed."""
    waits: bool = True
    """Whether to wait for another run that is doing this job."""


@dataclass(frozen=True)
class Outcome:
    """Neither a result nor a fault means that another run is doing the job."""

    key: str
    result: Result | None = None
    fault: JobError | None = None
    cached: bool = False


def run_job(launcher: Launcher, request: Request, stopped: StopCheck = never_stopped) -> Outcome:
    """Do it exactly once, however many runs ask."""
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
    run, job, stage = request.run, request.job, work / STAGE
    _clear(run, failure_folder(run, job.key))
    stage.mkdir(parents=True)
    call = partial(do_job, run, job, work, request.device)
    ended = launcher.run(call, stage / LOG, warm_up_for(job.recipe), request.timeout, stopped)
    if ended.failure or not ended.value:
        fault = JobError(reason=_reason(ended), log_tail=log_tail(stage / LOG))
        # On a full disk every later trial would fail too, some only after hours, and none could say why.
        # The log is no evidence: it may speak of another disk. A write meets quotas too.
        (work / "room").write_bytes(os.urandom(FULL_DISK_BYTES))
        shutil.rmtree(stage / MODEL, ignore_errors=True)
        write_checksummed(stage / FAULT, fault)
        _publish(run, stage, failure_folder(run, job.key))
        return Outcome(job.key, fault=fault)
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


def record_fault(run: RunFolder, key: str, reason: str) -> Outcome:
    """For a job that failed with nobody there to keep its log, so that `status` shows it all the same."""
    folder, fault = failure_folder(run, key), JobError(reason=reason, log_tail=reason)
    write_atomically(folder / LOG, f"{reason}\n")
    write_checksummed(folder / FAULT, fault)
    return Outcome(key, fault=fault)


def _publish(run: RunFolder, stage: Path, folder: Path) -> None:
    _clear(run, folder)
    folder.parent.mkdir(exist_ok=True)
    if folder.exists():
        # The file that shows that the job has ended comes last.
        for path in sorted(stage.iterdir(), key=lambda path: path.name in (RESULT, FAULT)):
            path.rename(folder / path.name)
    else:
        stage.rename(folder)


def _clear(run: RunFolder, folder: Path) -> None:
    """Remove a job's folder or, if the user has put something in it, only our part."""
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
    made: Any
    error: Exception | None
    warnings: list[tuple[str, type[Warning], str, int]]


def compute_in_child(
    launcher: Launcher, run: RunFolder, work: CachedTask[Value], stopped: StopCheck
) -> Value:
    """Its errors and warnings come as if it had been done here."""
    warm_up = partial(import_module, type(work).__module__) if work.has_own_server else load_harness
    with TemporaryDirectory() as folder:
        log = Path(folder, LOG)
        ended = launcher.run(partial(_obtain, work, run), log, warm_up, stopped=stopped)
        if not (reply := ended.value):
            cause = f"the work for {work.folder}/ failed: {_reason(ended)}"
            raise LearnabilityError(cause, f"The end of its log:\n{log_tail(log)}", path=run.root)
    for warning in reply.warnings:
        warnings.warn_explicit(*warning)
    if reply.error:
        raise reply.error
    return reply.made


def _obtain(work: CachedTask[Any], run: RunFolder) -> _Reply:
    made = error = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            made = work.get_or_compute(run)
        except Exception as raised:
            if not isinstance(raised, LearnabilityError):
                raised.add_note(f"In a child process:\n{traceback.format_exc()}")
            # An error that cannot travel ends the child here, with its traceback in the log.
            error = pickle.loads(pickle.dumps(raised))
    return _Reply(made, error, [(str(w.message), w.category, w.filename, w.lineno) for w in caught])
