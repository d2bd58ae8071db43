"""A running study's progress in words: a line for each job, with the time left."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from .attempt import Outcome
from .observer import Observer
from .plan import Task

JOB_SECONDS = 0.05
"""What starting and storing any job takes."""


class ProgressLines(Observer):
    """Plain lines, which read as well in a cluster job's log as in a terminal."""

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
        self.tail = 0.0
        self.expected: dict[str, float] = defaultdict(float)
        self.spent: dict[str, float] = defaultdict(float)
        """By parser, the CPU seconds of its finished jobs."""
        self.last_end: float | None = None
        self.waited = self.worked = 0.0
        """Since the first job ended: the seconds that workers had, and the CPU seconds that jobs took."""

    def step(self, message: str) -> None:
        self.show(f"{message} ...")

    def warning(self, message: str) -> None:
        self.show_warning(f"Warning: {message}")

    def afterwards(self, seconds: float) -> None:
        self.tail = seconds

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        self.left, self.workers, self.last_end = {task.key: task for task in tasks}, workers, None
        left = self._time_left() if self.spent else "the time left shows once the first is done"
        self.show(f"{len(self.left):,} to do, up to {workers} at a time; {left}")

    def finished(self, task: Task, outcome: Outcome) -> None:
        self.left.pop(task.key, None)
        self.done += 1
        prefix = f"[{self.done}/{self.done + len(self.left)}] {task.label}"
        if outcome.fault:
            self.show(f"{prefix} FAILED: {outcome.fault.reason}")
        elif result := outcome.result:
            if not outcome.cached:
                self._time(task, result.cpu_seconds)
            split, scores = ("test", result.output.scores) if result.output else ("dev", result.dev)
            assert scores
            split = "dev" if task.job.test == task.job.dev else split
            self.show(
                f"{prefix}: {split} LAS {scores.las:.2f}" + (f"; {self._time_left()}" if self.left else "")
            )

    def _time(self, task: Task, cpu_seconds: float) -> None:
        self.expected[task.label.parser] += task.cost + JOB_SECONDS
        self.spent[task.label.parser] += cpu_seconds
        # The wait for the first job is left out, since parsers load and compile in it.
        last, self.last_end = self.last_end, self.clock()
        if last is not None:
            self.waited += (self.last_end - last) * min(self.workers, len(self.left) + 1)
            self.worked += cpu_seconds

    def _time_left(self) -> str:
        """Each parser's own estimate, corrected by its finished jobs' CPU, and that by the clock."""
        usual = sum(self.spent.values()) / sum(self.expected.values()) if self.expected else 1
        paces = {parser: self.spent[parser] / cost for parser, cost in self.expected.items()}
        costs = [(t.cost + JOB_SECONDS) * paces.get(t.label.parser, usual) for t in self.left.values()]
        # A job has one thread. It only seems to beat the clock if it began before the first one ended.
        slowness = max(1, self.waited / self.worked) if self.worked and self.done > 2 * self.workers else 1
        return f"about {duration(slowness * (max(sum(costs) / self.workers, *costs) + self.tail))} left"


def duration(seconds: float) -> str:
    """Rounded to the unit that suits it."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s" if seconds else "0 s"


def default_observer() -> Observer:
    """It is silent, except in a notebook. There one line shows the progress, and warnings stay below it."""
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        return Observer()
    display = ipython.display.display
    line = display({"text/plain": "Starting ..."}, raw=True, display_id=True)
    return ProgressLines(
        lambda text: line.update({"text/plain": text}, raw=True),
        lambda text: display({"text/plain": text}, raw=True),
    )
