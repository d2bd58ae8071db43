"""How far the latest study in a run folder has come, read from the folder alone."""

from dataclasses import dataclass, field
from pathlib import Path

from ...data.errors import InputError
from ..store.files import DamagedFile, read_checksummed
from ..store.folder import PLAN, RunFolder
from ..store.jobs import LOG, JobError, failure_folder, read_result
from ..store.locks import holding
from ..store.record import Failure, Stored
from .attempt import FAULT
from .plan import JobName


class PlannedJob(Stored):
    label: JobName
    folder: str


class StoredPlan(Stored):
    name: str
    jobs: list[PlannedJob]
    later: int
    """Jobs that follow from winners not yet known."""


@dataclass
class Status:
    name: str
    done: int = 0
    left: int = 0
    running: list[JobName] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    """The files whose jobs are among those left for that reason."""


def describe_failure(run: RunFolder, label: JobName, key: str, fault: JobError) -> Failure:
    return Failure(**dict(label), **dict(fault), log=str(failure_folder(run, key) / LOG))


def study_status(folder: Path | str) -> Status:
    """What is done, running, failed and left of the last study that started in a run folder.

    Args:
        folder: The run folder.
    """
    run = RunFolder.open(folder)
    if not (run.root / PLAN).exists():
        raise InputError(
            "no study has got as far as planning here", "Start one with `harness run`.", path=folder
        )
    plan = read_checksummed(run.root / PLAN, StoredPlan)
    status = Status(plan.name, left=plan.later)
    begun = {path.name.partition("-")[0] for path in run.root.glob("work/*")}
    for job in plan.jobs:
        key = Path(job.folder).name
        try:
            if key in begun and _is_locked(run, key):
                status.running.append(job.label)
            elif (fault := failure_folder(run, key) / FAULT).exists():
                status.failed.append(describe_failure(run, job.label, key, read_checksummed(fault, JobError)))
            elif read_result(run, job.folder):
                status.done += 1
            else:
                status.left += 1
        except DamagedFile as damage:
            status.left += 1
            status.damaged.append(str(damage.path))
    return status


def _is_locked(run: RunFolder, key: str) -> bool:
    with holding(run, key) as free:
        return not free
