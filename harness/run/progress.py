"""Progress output for a running study: a line for each finished job, with an estimate of the time left.

A job trains a parser, parses a test set, or both. A task is a job with its display name and its estimated CPU
seconds. An observer is an object whose methods a running study calls to report progress.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from .attempt import Outcome
from .observer import Observer
from .plan import Task

JOB_SECONDS = 0.05
"""The overhead of starting a job and storing its result, in seconds."""


class ProgressLines(Observer):
    """An observer that shows progress as plain lines, which suit both a terminal and a log file."""

    def __init__(
        self,
        show: Callable[[str], object],
        show_warning: Callable[[str], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.show, self.show_warning, self.clock = show, show_warning, clock
        self.left: dict[str, Task] = {}
        self.workers = 1
        self.done = 0
        self.seconds_after_jobs = 0.0
        self.expected: dict[str, float] = defaultdict(float)
        """The estimated CPU seconds of the finished jobs, by parser."""
        self.spent: dict[str, float] = defaultdict(float)
        """The actual CPU seconds of the finished jobs, by parser."""
        self.last_end: float | None = None
        self.worker_seconds = 0.0
        """The wall-clock seconds since the first job ended, summed over the busy workers."""
        self.cpu_seconds = 0.0
        """The CPU seconds of the jobs that ended in that time."""

    def step(self, message: str) -> None:
        self.show(f"{message} ...")

    def warning(self, message: str) -> None:
        self.show_warning(f"Warning: {message}")

    def afterwards(self, seconds: float) -> None:
        self.seconds_after_jobs = seconds

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        self.left = {task.key: task for task in tasks}
        self.workers = workers
        self.last_end = None
        left = self._time_left() if self.spent else "the time left shows once the first is done"
        self.show(f"{len(self.left):,} to do, up to {workers} at a time; {left}")

    def finished(self, task: Task, outcome: Outcome) -> None:
        self.left.pop(task.key, None)
        self.done += 1
        prefix = f"[{self.done}/{self.done + len(self.left)}] {task.label}"
        if outcome.error:
            self.show(f"{prefix} FAILED: {outcome.error.reason}")
        elif result := outcome.result:
            if not outcome.cached:
                self._time(task, result.cpu_seconds)
            split, scores = ("test", result.output.scores) if result.output else ("dev", result.dev)
            assert scores
            split = "dev" if task.job.test == task.job.dev else split
            time_left = f"; {self._time_left()}" if self.left else ""
            self.show(f"{prefix}: {split} LAS {scores.las:.2f}{time_left}")

    def _time(self, task: Task, cpu_seconds: float) -> None:
        """Add a finished job to the timings that `_time_left` uses."""
        self.expected[task.label.parser] += task.cost + JOB_SECONDS
        self.spent[task.label.parser] += cpu_seconds
        # The wait for the first job is left out, since parsers load and compile in it.
        last, self.last_end = self.last_end, self.clock()
        if last is not None:
            self.worker_seconds += (self.last_end - last) * min(self.workers, len(self.left) + 1)
            self.cpu_seconds += cpu_seconds

    def _time_left(self) -> str:
        """Return a phrase such as "about 5 min left".

        Each job's estimate is scaled by how its parser's finished jobs compared with their estimates,
        and the total by the ratio of wall-clock time to CPU time so far.
        """
        mean_pace = sum(self.spent.values()) / sum(self.expected.values()) if self.expected else 1
        paces = {parser: self.spent[parser] / cost for parser, cost in self.expected.items()}
        costs = [
            (task.cost + JOB_SECONDS) * paces.get(task.label.parser, mean_pace) for task in self.left.values()
        ]
        slowdown = 1
        if self.cpu_seconds and self.done > 2 * self.workers:
            # A job has one thread, so a ratio below 1 only means that it began before the timing did.
            slowdown = max(1, self.worker_seconds / self.cpu_seconds)
        job_seconds = max(sum(costs) / self.workers, *costs)
        return f"about {duration(slowdown * (job_seconds + self.seconds_after_jobs))} left"


def duration(seconds: float) -> str:
    """Format seconds in a suitable unit, as in "45 s", "3 min" or "2 days"."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s" if seconds else "0 s"


def default_observer() -> Observer:
    """Return a silent observer or, in a notebook, one that updates a progress line and lists warnings."""
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        return Observer()
    display = ipython.display.display
    line = display({"text/plain": "Starting ..."}, raw=True, display_id=True)
    return ProgressLines(
        lambda text: line.update({"text/plain": text}, raw=True),
        lambda text: display({"text/plain": text}, raw=True),
    )
