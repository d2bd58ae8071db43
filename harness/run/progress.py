"""A running study's progress in words: a line for each job, with the time left."""

import sys
from collections.abc import Callable, Sequence

from .attempt import Outcome
from .observer import Observer
from .plan import Task


class ProgressLines(Observer):
    """Plain lines, which read as well in a cluster job's log as in a terminal."""

    def __init__(self, show: Callable[[str], object], show_warning: Callable[[str], object]) -> None:
        self.show, self.show_warning = show, show_warning
        self.left: dict[str, float] = {}
        self.workers = 1
        self.done = 0
        self.estimated = self.spent = 0.0

    def step(self, message: str) -> None:
        self.show(f"{message} ...")

    def warning(self, message: str) -> None:
        self.show_warning(f"Warning: {message}")

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        self.left, self.workers = {task.key: task.cost for task in tasks}, workers
        self.show(f"{len(self.left):,} to do, up to {workers} at a time; {self._time_left()}")

    def finished(self, task: Task, outcome: Outcome) -> None:
        self.left.pop(task.key, None)
        self.done += 1
        prefix = f"[{self.done}/{self.done + len(self.left)}] {task.label}"
        if outcome.fault:
            self.show(f"{prefix} FAILED: {outcome.fault.reason}")
        elif result := outcome.result:
            if not task.job.model:
                self.estimated += task.cost
                self.spent += result.cpu_seconds
            split, scores = ("test", result.output.scores) if result.output else ("dev", result.dev)
            assert scores
            self.show(
                f"{prefix}: {split} LAS {scores.las:.2f}" + (f"; {self._time_left()}" if self.left else "")
            )

    def _time_left(self) -> str:
        """The parsers' own estimates, corrected by how long the finished trainings really took."""
        pace = self.spent / self.estimated if self.estimated else 1
        costs = self.left.values()
        return f"about {duration(pace * max(sum(costs) / self.workers, *costs))} left"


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
