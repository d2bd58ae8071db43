"""How a running study tells its caller what is going on."""

from collections.abc import Sequence

from .attempt import Outcome
from .plan import Task


class Observer:
    """Hears everything and does nothing: override what you need."""

    def step(self, message: str) -> None:
        """Something that may take a while begins."""

    def warning(self, message: str) -> None:
        """Something the user should know now. Those that bear on the results are in the record too."""

    def planned(self, tasks: Sequence[Task], workers: int) -> None:
        """These are still to do, as far as is known. It replaces the last such list."""

    def afterwards(self, seconds: float) -> None:
        """Roughly how long scoring and the report will take once all jobs are done."""

    def finished(self, task: Task, outcome: Outcome) -> None: ...
