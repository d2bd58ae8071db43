"""Callbacks through which a running study reports its progress.

A task is one job (training a parser, parsing a test set, or both) with its display name and estimated cost.
The record is the study's stored results.
"""

from collections.abc import Sequence

from .attempt import Outcome
from .plan import Task


class Observer:
    """Base class for progress callbacks. Every method is a no-op, so override only those that you need."""

    def step(self, message: str) -> None:
        """Report that a stage which may take a while has begun."""

    def warning(self, message: str) -> None:
        """Report a warning. Warnings that bear on the results are also stored in the record."""

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        """Report the tasks known to be left, and how many can run at once. This replaces any earlier list."""

    def afterwards(self, seconds: float) -> None:
        """Report roughly how many seconds scoring and the report will take after the last job."""

    def finished(self, task: Task, outcome: Outcome) -> None:
        """Report that a task has ended, with its result or its error."""
