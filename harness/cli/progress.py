"""Running a study with its progress on standard error: a line for each job, with the time left."""

import shlex
import sys
from collections.abc import Sequence

from typer import Exit

from ..run.attempt import Outcome
from ..run.observer import Observer
from ..run.plan import Task
from ..run.runner import run_study
from ..store.record import Record
from ..study.settings import Study
from . import INTERRUPTED
from .output import duration, tell, warn


class ProgressLines(Observer):
    """Plain lines, which read as well in a cluster job's log as in a terminal."""

    def __init__(self) -> None:
        self.left: dict[str, float] = {}
        self.workers = 1
        self.done = 0
        self.estimated = self.spent = 0.0

    def step(self, message: str) -> None:
        tell(f"{message} ...")

    def warning(self, message: str) -> None:
        warn(message)

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        self.left, self.workers = {task.key: task.cost for task in tasks}, workers
        tell(f"{len(self.left):,} to do, up to {workers} at a time; {self._time_left()}")

    def finished(self, task: Task, outcome: Outcome) -> None:
        self.left.pop(task.key, None)
        self.done += 1
        prefix = f"[{self.done}/{self.done + len(self.left)}] {task.label}"
        if outcome.fault:
            tell(f"{prefix} FAILED: {outcome.fault.reason}")
        elif result := outcome.result:
            if not task.job.model:
                self.estimated += task.cost
                self.spent += result.cpu_seconds
            split, scores = ("test", result.output.scores) if result.output else ("dev", result.dev)
            assert scores
            tell(f"{prefix}: {split} LAS {scores.las:.2f}" + (f"; {self._time_left()}" if self.left else ""))

    def _time_left(self) -> str:
        """The parsers' own estimates, corrected by how long the finished trainings really took."""
        pace = self.spent / self.estimated if self.estimated else 1
        costs = self.left.values()
        return f"about {duration(pace * max(sum(costs) / self.workers, *costs))} left"


def run_with_progress(study: Study, publish: bool = True, resumable: bool = True) -> Record:
    try:
        record = run_study(study, ProgressLines(), publish=publish)
    except KeyboardInterrupt:
        if resumable:
            tell(
                f"\nStopped. Finished trials are kept in {study.run_folder}. To resume, run the same command:"
            )
            tell(f"  {shlex.join(['harness', *sys.argv[1:]])}")
        else:
            tell("\nStopped. With --out, finished trials would be kept and the run could be resumed.")
        raise Exit(INTERRUPTED) from None
    for failure in record.failed:
        tell(
            f"\nFailed: {failure.treebank} {failure.scheme} {failure.parser} {failure.job}: {failure.reason}."
        )
        tell(f"It is tried again in the next run. The end of {failure.log}:")
        tell("\n".join(f"  | {line}" for line in failure.log_tail.splitlines()))
    return record
