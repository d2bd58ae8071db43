"""Work that jobs share. Like a job it is known by a key, locked while it runs, and stored."""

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
    """Subclass it as a frozen dataclass of what the work needs, since it travels to other processes."""

    folder: ClassVar[str]
    """Where in the run folder its results are listed."""
    result_type: ClassVar[Any]
    has_own_server: ClassVar[bool] = False
    """For work whose module is slow to import: its children are forked from a process that has done so."""

    @abstractmethod
    def depends_on(self) -> Any:
        """All that can change the result, as JSON data."""

    @abstractmethod
    def compute(self, run: RunFolder, scratch: Path) -> Value: ...

    @property
    def needs_child(self) -> bool:
        """Whether it must not run in the study's own process: what it starts there would outlive a kill."""
        return False

    @property
    def device_kind(self) -> str:
        return "cpu"

    def progress(self, run: RunFolder) -> str | None:
        """How far long work has come, as any process can tell from the run folder."""
        return None

    @cached_property
    def key(self) -> str:
        return content_key(self.depends_on())

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.key}.json"

    def stored(self, run: RunFolder, warn: Warn = lambda message: None) -> Value | None:
        """The result, if it and every file that it names are whole."""
        if (run.root / self.path).exists():
            try:
                made = read_checksummed(run.root / self.path, self.result_type)
                for file in set(_files_in(made)):
                    run.verify(file)
                return made
            except DamagedFile as damage:
                warn(damage.remade())
        return None

    def get_or_compute(self, run: RunFolder) -> Value:
        """Do the work, unless another run has done it or is doing it."""
        scratch = run.root / "work" / f"{self.key}-{self.folder}"
        with writing(scratch), holding(run, self.key, waits=True):
            if not (made := self.stored(run)):
                run.discard(scratch)
                scratch.mkdir()
                try:
                    write_checksummed(run.root / self.path, made := self.compute(run, scratch))
                finally:
                    run.discard(scratch)
        return made


class GetOrCompute(Protocol):
    def __call__(self, work: Sequence[CachedTask[Value]], doing: str) -> list[Value]:
        """The result of each. If any has to be made, the user is told what is `doing`."""
        ...


def _files_in(value: Any) -> Iterator[StoredFile]:
    if isinstance(value, StoredFile):
        yield value
    elif isinstance(value, Stored | dict | list):
        for item in value if isinstance(value, list) else dict(value).values():
            yield from _files_in(item)
