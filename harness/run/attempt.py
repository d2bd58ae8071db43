"""Doing one job exactly once. Local threads and Dask workers both call `run_job`."""

import os
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..store.files import DamagedFile, write_atomically, write_sealed, writing
from ..store.folder import RunFolder
from ..store.jobs import (
    LOG,
    MODEL,
    PREDICTIONS,
    RESULT,
    WINNER,
    Fault,
    Job,
    Result,
    failure_folder,
    stored_result,
)
from ..store.locks import holding
from .child import Launcher, log_tail
from .warming import warm_up_for
from .worker import STAGE, do_job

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
    fault: Fault | None = None
    cached: bool = False


def run_job(launcher: Launcher, request: Request, stopped: Callable[[], bool] = bool) -> Outcome:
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


def _attempt(launcher: Launcher, request: Request, work: Path, stopped: Callable[[], bool]) -> Outcome:
    run, job, stage = request.run, request.job, work / STAGE
    _clear(run, failure_folder(run, job.key))
    stage.mkdir(parents=True)
    call = partial(do_job, run, job, work, request.device)
    ended = launcher.run(call, stage / LOG, warm_up_for(job.recipe), request.timeout, stopped)
    if ended.failure or not ended.value:
        fault = Fault(reason=ended.failure or "it exited without a result", log_tail=log_tail(stage / LOG))
        # On a full disk every later trial would fail too, some only after hours, and none could say why.
        # The log is no evidence: it may speak of another disk. A write meets quotas too.
        (work / "room").write_bytes(os.urandom(FULL_DISK_BYTES))
        shutil.rmtree(stage / MODEL, ignore_errors=True)
        write_sealed(stage / FAULT, fault)
        _publish(run, stage, failure_folder(run, job.key))
        return Outcome(job.key, fault=fault)
    result = ended.value.model_copy(update={"cpu_seconds": ended.cpu_seconds})
    write_sealed(stage / RESULT, result)
    if request.needs_model:
        (stage / WINNER).touch()
    _publish(run, stage, run.root / job.folder)
    return Outcome(job.key, result)


def record_fault(run: RunFolder, key: str, reason: str) -> Outcome:
    """For a job that failed with nobody there to keep its log, so that `status` shows it all the same."""
    folder, fault = failure_folder(run, key), Fault(reason=reason, log_tail=reason)
    write_atomically(folder / LOG, f"{reason}\n")
    write_sealed(folder / FAULT, fault)
    return Outcome(key, fault=fault)


def _publish(run: RunFolder, stage: Path, folder: Path) -> None:
    _clear(run, folder)
    folder.parent.mkdir(exist_ok=True)
    if folder.exists():
        # The file that marks the job as ended comes last.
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
