"""The progress of the latest study in a run folder, read from the folder's files alone.

The run folder is the folder (`--out`) that stores a study's data, models and results. A job trains a parser,
parses a test set, or both. The jobs of a hyperparameter search are its trials, and further jobs test the best
of them.
"""

from dataclasses import dataclass, field
from pathlib import Path

from ...data.errors import InputError
from ..store.files import DamagedFile, read_checksummed
from ..store.folder import PLAN, RunFolder
from ..store.jobs import LOG, JobError, failure_folder, read_result
from ..store.locks import holding
from ..store.record import Failure, Stored
from .attempt import ERROR_FILE
from .plan import JobName


class PlannedJob(Stored):
    label: JobName
    folder: str


class StoredPlan(Stored):
    """The content of plan.json: the jobs that the latest study has planned so far."""

    name: str
    jobs: list[PlannedJob]
    later: int
    """The number of further jobs that will be planned once the searches have found their best trials."""


@dataclass
class Status:
    """The state of a study's jobs: how many are done and left, and which are running or have failed."""

    name: str
    done: int = 0
    left: int = 0
    running: list[JobName] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    """The paths of damaged result files. Their jobs count as left."""


def describe_failure(run: RunFolder, label: JobName, key: str, error: JobError) -> Failure:
    return Failure(**dict(label), **dict(error), log=str(failure_folder(run, key) / LOG))


def study_status(folder: Path | str) -> Status:
    """Return which jobs are done, running, failed and left in the last study that started in a run folder.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> with TemporaryDirectory() as folder:
    ...     _ = run_study(Study(parsers="fast-graph", schemes="ud", trials=1, seeds=1, limit=300, out=folder))
    ...     status = study_status(folder)
    >>> status.done, status.left  # One trial, and its parse of the test set.
    (2, 0)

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
        error_file = failure_folder(run, key) / ERROR_FILE
        try:
            if key in begun and _is_locked(run, key):
                status.running.append(job.label)
            elif error_file.exists():
                error = read_checksummed(error_file, JobError)
                status.failed.append(describe_failure(run, job.label, key, error))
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
