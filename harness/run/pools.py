"""Pools that run jobs in parallel, on this machine or on a Dask cluster.

A job trains a parser, parses a test set, or both. A cached task is other work whose result is stored, such as
preparing a treebank. Both run in child processes. A launcher starts those by forking them from a fork server,
a process that has already loaded their code. The run folder is the folder (`--out`) that stores a study's
data, models and results.
"""

import math
import threading
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import joblib

from ...data.errors import InputError, LearnabilityError
from ...data.version import VERSION
from ...parsers.registry import COMPILED
from ..store.cached_task import CachedTask, Value
from ..store.files import write_atomically
from ..store.folder import RunFolder
from ..store.jobs import Job, JobError
from ..store.locks import StopCheck, holding
from .attempt import Outcome, Request, compute_in_child, record_failure, run_job
from .child import Launcher
from .wall_time import own_wall_time
from .worker import warm_up_for

CONNECT_SECONDS = 30
SESSIONS_ON_A_WORKER = 4
"""The number of recent studies whose fork servers a Dask worker keeps."""

T = TypeVar("T")

_WORKER_LOCK = threading.Lock()


class Pool(Protocol):
    """The interface that the local pool and the Dask pool share."""

    def width(self, jobs: Sequence[Job]) -> int:
        """Return how many of these jobs can run at once."""
        ...

    def wall_time(self) -> float | None:
        """Return the seconds after which a cluster stops a worker, or None if that is unknown."""
        ...

    def run(self, requests: Sequence[Request]) -> Generator[Outcome]:
        """Start the jobs in order, and yield outcomes as they end. Closing the generator cancels the rest."""
        ...

    def get_or_compute(self, run: RunFolder, tasks: Sequence[CachedTask[Value]]) -> list[Value]:
        """Return each cached task's result, computing those that are not stored."""
        ...


@dataclass(frozen=True)
class LocalPool:
    """A pool that runs up to `size` child processes at once on this machine."""

    size: int
    gpu_jobs: int = 1
    """How many of the `size` processes may use the GPU at once."""
    launcher: Launcher = field(default_factory=Launcher)

    def width(self, jobs: Sequence[Job]) -> int:
        return self.size if any(job.recipe.device == "cpu" for job in jobs) else self.gpu_jobs

    def wall_time(self) -> float:
        return own_wall_time() or math.inf

    def get_or_compute(self, run: RunFolder, tasks: Sequence[CachedTask[Value]]) -> list[Value]:
        # Child processes save no time unless two can run at once.
        if min(len(tasks), self.size) < 2 and not any(task.needs_child for task in tasks):
            return [task.get_or_compute(run) for task in tasks]
        with self._threads() as start:
            futures = [
                start(partial(compute_in_child, self.launcher, run, task), task.device_kind) for task in tasks
            ]
            return [future.result() for future in futures]

    def run(self, requests: Sequence[Request]) -> Generator[Outcome]:
        # Start every built-in parser's server now, so that one can compile while jobs wait for another.
        configs = (request.job.recipe for request in requests)
        compiled = {config.parser: config for config in configs if config.parser in COMPILED}
        for config in compiled.values():
            self.launcher.warm(warm_up_for(config))
        with self._threads() as start:
            futures = [
                start(partial(run_job, self.launcher, request), request.job.recipe.device)
                for request in requests
            ]
            for future in as_completed(futures):
                yield future.result()

    @contextmanager
    def _threads(self) -> Iterator[Callable[[Callable[[StopCheck], T], str], Future[T]]]:
        """Yield a function `start(call, device)` that runs a call in a thread and returns its future.

        Threads suffice, since each only waits for its child process. Leaving the block cancels the calls that
        have not finished.
        """
        stop, cores = threading.Event(), threading.Semaphore(self.size)
        cpu, gpu = ThreadPoolExecutor(self.size), ThreadPoolExecutor(self.gpu_jobs)

        def call_holding_a_core(call: Callable[[StopCheck], T]) -> T:
            with cores:
                return call(stop.is_set)

        try:
            yield lambda call, device: (cpu if device == "cpu" else gpu).submit(call_holding_a_core, call)
        finally:
            stop.set()
            for threads in (cpu, gpu):
                threads.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class DaskPool:
    """A pool that runs jobs on the workers of a Dask cluster."""

    client: Any
    check: Callable[[], None]
    """A function that waits for a worker, and raises an error if any worker is unusable."""
    gpu_jobs: int = 1
    """How many jobs may use each worker's GPU at once."""
    session: str = field(default_factory=lambda: uuid.uuid4().hex)
    """An ID for this run. Workers outlast a study, and the next must not reuse code loaded for this one."""

    def get_or_compute(self, run: RunFolder, tasks: Sequence[CachedTask[Value]]) -> list[Value]:
        """Return each cached task's result, trying the Dask workers first and then this machine.

        A task that fails on a worker is run again locally. So an error in the data is raised in this process,
        and the workers need not be able to read the user's files.
        """
        if tasks and self.client.nthreads():
            self.check()
            futures = [
                self._submit(partial(_compute_on_worker, run, task), task.device_kind) for task in tasks
            ]
            self.client.gather(futures, errors="skip")
        with closing(Launcher()) as launcher:
            return LocalPool(1, launcher=launcher).get_or_compute(run, tasks)

    def _submit(self, call: Callable[[Launcher, StopCheck], Any], device: str, rank: int = 0) -> Any:
        return self.client.submit(
            _call_on_worker, call, self.session, device, self.gpu_jobs, pure=False, priority=-rank
        )

    def width(self, jobs: Sequence[Job]) -> int:
        most = math.inf if any(job.recipe.device == "cpu" for job in jobs) else self.gpu_jobs
        return max(1, sum(min(threads, most) for threads in self.client.nthreads().values()))

    def wall_time(self) -> float | None:
        self.check()
        limits = self.client.run(own_wall_time, on_error="ignore").values()
        return min(filter(None, limits), default=None)

    def run(self, requests: Sequence[Request]) -> Generator[Outcome]:
        import distributed

        self.check()
        keys = {
            self._submit(partial(_run_on_worker, request), request.job.recipe.device, rank): request.job.key
            for rank, request in enumerate(requests)
        }
        try:
            for future in distributed.as_completed(keys, loop=self.client.loop):
                try:
                    yield future.result()
                except distributed.KilledWorker:
                    reason = "its Dask workers kept dying, perhaps of their wall time or their memory limit"
                    yield record_failure(requests[0].run, keys[future], reason)
                except CancelledError:
                    hint = "Start it again, and run the same command to resume."
                    raise LearnabilityError("the Dask scheduler went away", hint) from None
        finally:
            if self.client.status == "running":
                self.client.cancel(list(keys))


@contextmanager
def open_pool(run: RunFolder, jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    """Yield a Dask pool if `scheduler` is given, or else a local pool of `jobs` processes or all cores."""
    if scheduler is None:
        with closing(Launcher()) as launcher:
            yield LocalPool(jobs or joblib.cpu_count(), jobs or 1, launcher)
        return
    try:
        from distributed import Client
    except ImportError:
        raise LearnabilityError("--scheduler needs Dask", "Install it: pip install distributed") from None
    is_file = Path(scheduler).is_file()
    if not is_file and ":" not in scheduler:
        raise InputError("there is no such scheduler file", "Give a file or tcp://HOST:PORT.", path=scheduler)
    try:
        location: dict[str, Any] = {"scheduler_file" if is_file else "address": scheduler}
        client = Client(**location, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {scheduler} ({error})", "Check that it runs."
        ) from None
    with client:
        yield DaskPool(client, cache(lambda: _check_workers(client, run)), jobs or 1)


def _check_workers(client: Any, run: RunFolder) -> None:
    """Raise an error unless every worker has this package version, and sees the run folder and its locks."""
    token = uuid.uuid4().hex
    probe = run.root / "work" / f"{token}-probe" / "probe"
    with holding(run, token):
        write_atomically(probe, token)
        try:
            client.wait_for_workers(1)
            answers = client.run(_inspect_worker, run, probe, token, VERSION, on_error="return")
        finally:
            run.discard(probe.parent)
    for worker, problem in answers.items():
        if problem:
            hint = "Put --out on a shared file system with working locks, and use one environment everywhere."
            raise InputError(f"the Dask worker at {worker} cannot take part: {problem}", hint, path=run.root)


def _inspect_worker(run: RunFolder, probe: Path, token: str, version: str) -> str | None:
    """Return why this worker is unusable, or None if it is fine. This runs on the worker."""
    if version != VERSION:
        return f"it has learnability {VERSION}, not {version}"
    if not probe.exists():
        return "it does not see the run folder"
    with holding(run, token) as held:
        return "it does not see the run folder's locks" if held else None


def _call_on_worker(call: Callable[[Launcher, StopCheck], T], session: str, device: str, gpu_jobs: int) -> T:
    """Make a call on a Dask worker, first waiting for a turn on the GPU unless `device` is `cpu`.

    `session` is the ID of the study's run, and selects the launcher that is passed to the call.
    """
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with _WORKER_LOCK:
        launcher, turns = _launcher(session), _gpu_turns(gpu_jobs)
    with nullcontext() if device == "cpu" else turns:
        # The scheduler cancels a client's tasks when it goes away, however it died.
        return call(launcher, lambda: task.state == "cancelled")


@lru_cache(SESSIONS_ON_A_WORKER)
def _launcher(session: str) -> Launcher:
    return Launcher()


@cache
def _gpu_turns(jobs: int) -> threading.Semaphore:
    return threading.Semaphore(jobs)


def _compute_on_worker(run: RunFolder, task: CachedTask[Any], launcher: Launcher, stopped: StopCheck) -> None:
    if run.root.is_dir():
        compute_in_child(launcher, run, task, stopped)


def _run_on_worker(request: Request, launcher: Launcher, stopped: StopCheck) -> Outcome:
    # Workers may join after the check at the start.
    if not request.run.root.is_dir():
        error = JobError(reason="a Dask worker does not see the run folder", log_tail="")
        return Outcome(request.job.key, error=error)
    return run_job(launcher, request, stopped)
