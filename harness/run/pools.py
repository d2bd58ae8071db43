"""Where jobs run: on this machine, or on a Dask cluster."""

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
from .attempt import Outcome, Request, compute_in_child, record_fault, run_job
from .child import Launcher
from .wall_time import own_wall_time
from .worker import warm_up_for

CONNECT_SECONDS = 30
SESSIONS_ON_A_WORKER = 4

T = TypeVar("T")

_WORKER_LOCK = threading.Lock()


class Pool(Protocol):
    def width(self, jobs: Sequence[Job]) -> int:
        """How many of these can run at once."""
        ...

    def wall_time(self) -> float | None:
        """The seconds after which a worker is stopped, if that is known."""
        ...

    def run(self, requests: Sequence[Request]) -> Generator[Outcome]:
        """Start them in order and yield each as it ends. Closing the generator stops those that are left."""
        ...

    def get_or_compute(self, run: RunFolder, work: Sequence[CachedTask[Value]]) -> list[Value]: ...


@dataclass(frozen=True)
class LocalPool:
    size: int
    on_gpu: int = 1
    """How many of `size` may compute on the GPU."""
    launcher: Launcher = field(default_factory=Launcher)

    def width(self, jobs: Sequence[Job]) -> int:
        return self.size if any(job.recipe.device == "cpu" for job in jobs) else self.on_gpu

    def wall_time(self) -> float:
        return own_wall_time() or math.inf

    def get_or_compute(self, run: RunFolder, work: Sequence[CachedTask[Value]]) -> list[Value]:
        # Children gain no time unless two can run at once.
        if min(len(work), self.size) < 2 and not any(each.needs_child for each in work):
            return [each.get_or_compute(run) for each in work]
        with self._threads() as start:
            futures = [start(partial(compute_in_child, self.launcher, run, w), w.device_kind) for w in work]
            return [future.result() for future in futures]

    def run(self, requests: Sequence[Request]) -> Generator[Outcome]:
        # While the first jobs wait for one parser to load or compile, another core can ready the next.
        compiled = {r.job.recipe.parser: r.job.recipe for r in requests if r.job.recipe.parser in COMPILED}
        for recipe in compiled.values():
            self.launcher.warm(warm_up_for(recipe))
        with self._threads() as start:
            futures = [start(partial(run_job, self.launcher, r), r.job.recipe.device) for r in requests]
            for future in as_completed(futures):
                yield future.result()

    @contextmanager
    def _threads(self) -> Iterator[Callable[[Callable[[StopCheck], T], str], Future[T]]]:
        """Threads suffice, since each only waits for its child process. Leaving stops what is left."""
        stop, cores = threading.Event(), threading.Semaphore(self.size)
        cpu, gpu = ThreadPoolExecutor(self.size), ThreadPoolExecutor(self.on_gpu)

        def on_a_core(call: Callable[[StopCheck], T]) -> T:
            with cores:
                return call(stop.is_set)

        try:
            yield lambda call, device: (cpu if device == "cpu" else gpu).submit(on_a_core, call)
        finally:
            stop.set()
            for threads in (cpu, gpu):
                threads.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class DaskPool:
    client: Any
    check: Callable[[], None]
    """Waits for a worker, and refuses those that cannot take part."""
    on_gpu: int = 1
    """How many jobs may compute on each worker's GPU."""
    session: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Workers outlast a study, and the next must not get code that they loaded for this one."""

    def get_or_compute(self, run: RunFolder, work: Sequence[CachedTask[Value]]) -> list[Value]:
        """What no worker does is done here: bad data shows at once, and workers need not see the data."""
        if work and self.client.nthreads():
            self.check()
            futures = [self._submit(partial(_obtain_on_worker, run, w), w.device_kind) for w in work]
            self.client.gather(futures, errors="skip")
        with closing(Launcher()) as launcher:
            return LocalPool(1, launcher=launcher).get_or_compute(run, work)

    def _submit(self, call: Callable[[Launcher, StopCheck], Any], device: str, rank: int = 0) -> Any:
        return self.client.submit(
            _on_worker, call, self.session, device, self.on_gpu, pure=False, priority=-rank
        )

    def width(self, jobs: Sequence[Job]) -> int:
        most = math.inf if any(job.recipe.device == "cpu" for job in jobs) else self.on_gpu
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
                    yield record_fault(requests[0].run, keys[future], reason)
                except CancelledError:
                    remedy = "Start it again, and run the same command to resume."
                    raise LearnabilityError("the Dask scheduler went away", remedy) from None
        finally:
            if self.client.status == "running":
                self.client.cancel(list(keys))


@contextmanager
def open_pool(run: RunFolder, jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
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
        place: dict[str, Any] = {"scheduler_file" if is_file else "address": scheduler}
        client = Client(**place, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {scheduler} ({error})", "Check that it runs."
        ) from None
    with client:
        yield DaskPool(client, cache(lambda: _check_workers(client, run)), jobs or 1)


def _check_workers(client: Any, run: RunFolder) -> None:
    """Every worker must have this release, see the run folder, and see a lock that is held in it."""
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
            remedy = (
                "Put --out on a shared file system with working locks, and use one environment everywhere."
            )
            raise InputError(
                f"the Dask worker at {worker} cannot take part: {problem}", remedy, path=run.root
            )


def _inspect_worker(run: RunFolder, probe: Path, token: str, version: str) -> str | None:
    if version != VERSION:
        return f"it has learnability {VERSION}, not {version}"
    if not probe.exists():
        return "it does not see the run folder"
    with holding(run, token) as held:
        return "it does not see the run folder's locks" if held else None


def _on_worker(call: Callable[[Launcher, StopCheck], T], session: str, device: str, on_gpu: int) -> T:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with _WORKER_LOCK:
        launcher, turns = _launcher(session), _gpu_turns(on_gpu)
    with nullcontext() if device == "cpu" else turns:
        # The scheduler cancels a client's tasks when it goes away, however it died.
        return call(launcher, lambda: task.state == "cancelled")


@lru_cache(SESSIONS_ON_A_WORKER)
def _launcher(session: str) -> Launcher:
    return Launcher()


@cache
def _gpu_turns(jobs: int) -> threading.Semaphore:
    return threading.Semaphore(jobs)


def _obtain_on_worker(run: RunFolder, work: CachedTask[Any], launcher: Launcher, stopped: StopCheck) -> None:
    if run.root.is_dir():
        compute_in_child(launcher, run, work, stopped)


def _run_on_worker(request: Request, launcher: Launcher, stopped: StopCheck) -> Outcome:
    # Workers may join after the check at the start.
    if not request.run.root.is_dir():
        fault = JobError(reason="a Dask worker does not see the run folder", log_tail="")
        return Outcome(request.job.key, fault=fault)
    return run_job(launcher, request, stopped)
