"""Cached tasks: work other than training, such as preparing a treebank or scoring outputs.

Like a training job, a task is identified by a hash of its inputs, is locked while it runs, and has its result
stored in the run folder.

The run folder is the folder (`--out`) that stores a study's data, models and results.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from .files import DamagedFile, content_key, read_checksummed, write_checksummed, writing
from .folder import RunFolder
from .locks import holding
from .record import Stored, StoredFile

Value = TypeVar("Value", bound=Stored)
Warn = Callable[[str], None]


class CachedTask(ABC, Generic[Value]):
    """Base class for a computation whose result is cached in the run folder.

    Subclass it as a frozen dataclass of the task's inputs, since tasks are pickled and sent to other
    processes.
    """

    folder: ClassVar[str]
    """The subfolder of the run folder that holds the results."""
    result_type: ClassVar[Any]
    has_own_server: ClassVar[bool] = False
    """Whether the task's module is slow to import, and so is imported once by a dedicated process.

    That process, a fork server, then forks the child processes that run such tasks.
    """

    @abstractmethod
    def depends_on(self) -> Any:
        """Return, as JSON data, everything that can change the result. Its hash is the task's key."""

    @abstractmethod
    def compute(self, run: RunFolder, scratch: Path) -> Value:
        """Compute the result. `scratch` is an empty folder that is removed afterwards."""

    @property
    def needs_child(self) -> bool:
        """Whether the task must run in a child process, so that the programs it starts die with the run."""
        return False

    @property
    def device_kind(self) -> str:
        return "cpu"

    def progress(self, run: RunFolder) -> str | None:
        """Return a progress message for a long task, or None if there is nothing to report.

        The caller may be another process than the one that computes the task, so an override must take the
        progress from files in the run folder `run`.
        """
        return None

    @cached_property
    def key(self) -> str:
        return content_key(self.depends_on())

    @property
    def path(self) -> str:
        """The path of the stored result, relative to the run folder."""
        return f"{self.folder}/{self.key}.json"

    def stored(self, run: RunFolder, warn: Warn = lambda message: None) -> Value | None:
        """Return the cached result, or None if there is none, or it or a file that it names is damaged."""
        if (run.root / self.path).exists():
            try:
                result = read_checksummed(run.root / self.path, self.result_type)
                for file in set(_files_in(result)):
                    run.verify(file)
                return result
            except DamagedFile as damage:
                warn(damage.recovery_warning())
        return None

    def get_or_compute(self, run: RunFolder) -> Value:
        """Return the cached result, or compute and store it. Wait if another run is computing it."""
        scratch = run.root / "work" / f"{self.key}-{self.folder}"
        with writing(scratch), holding(run, self.key, waits=True):
            result = self.stored(run)
            if not result:
                run.discard(scratch)
                scratch.mkdir()
                try:
                    result = self.compute(run, scratch)
                    write_checksummed(run.root / self.path, result)
                finally:
                    run.discard(scratch)
        return result


class GetOrCompute(Protocol):
    """A function that runs cached tasks, perhaps in parallel."""

    def __call__(self, tasks: Sequence[CachedTask[Value]], description: str) -> list[Value]:
        """Return each task's result. `description` is shown to the user if any has to be computed."""
        ...


def _files_in(value: Any) -> Iterator[StoredFile]:
    """Yield every `StoredFile` in a result, at any depth."""
    if isinstance(value, StoredFile):
        yield value
    elif isinstance(value, Stored | dict | list):
        for item in value if isinstance(value, list) else dict(value).values():
            yield from _files_in(item)
