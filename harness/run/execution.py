"""Doing what is missing of a plan: the searches, and then what follows from their winners."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

from ...data.errors import InputError
from ..store.cached_task import CachedTask, Value
from ..store.files import DamagedFile, write_atomically, write_checksummed
from ..store.folder import RunFolder
from ..store.jobs import MODEL, WINNER, stored_result
from ..store.locks import holding
from ..store.models import MANIFEST, StoredModel
from ..store.record import Output, StoredFile
from .attempt import Outcome, Request
from .observer import Observer
from .plan import FollowUpJobs, Search, Task
from .pools import Pool
from .progress import duration
from .status import PLAN, PlannedJob, StoredPlan
from .wall_time import warn_of_long_trials

PROGRESS_SECONDS = 10


@dataclass(frozen=True)
class RunOptions:
    """How jobs are run. None of these changes a result."""

    name: str
    """What `harness status` calls the work."""
    timeout: float | None = None
    device: str = "cpu"
    keep_models: bool = False


@dataclass
class Execution:
    run: RunFolder
    options: RunOptions
    pool: Pool
    observer: Observer
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    planned: list[Task] = field(default_factory=list)
    """All so far. A job that cells share is there for each."""

    def get_or_compute(self, work: Sequence[CachedTask[Value]], doing: str) -> list[Value]:
        """The result of each. What the run folder lacks goes to the pool."""
        stored = [each.stored(self.run, self.observer.warning) for each in work]
        missing = [each for each, made in zip(work, stored, strict=True) if not made]
        if missing:
            self.observer.step(doing)

        def progress(seconds: float) -> Iterator[str]:
            """Long work shows its progress in the run folder, so that it may run anywhere."""
            yield from (own := list(filter(None, (each.progress(self.run) for each in missing))))
            if seconds and not own:
                done = sum((self.run.root / each.path).exists() for each in missing)
                yield f"{doing}: {done} of {len(missing)} done after {duration(seconds)}"

        with self._watching(progress):
            fresh = iter(self.pool.get_or_compute(self.run, missing))
        return [made or next(fresh) for made in stored]

    @contextmanager
    def _watching(self, progress: Callable[[float], Iterable[str]]) -> Iterator[None]:
        """Tells what is new at the start, and then after ever longer waits, so that no phase is silent."""
        told: set[str] = set()
        over, start = threading.Event(), time.monotonic()

        def look(seconds: float) -> None:
            for line in progress(seconds):
                if line not in told:
                    told.add(line)
                    self.observer.step(line)

        def watch() -> None:
            while not over.wait(max(PROGRESS_SECONDS, (time.monotonic() - start) / 10)):
                look(time.monotonic() - start)

        look(0)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()

    def search(self, searches: Sequence[Search]) -> None:
        """Train every search's trials, and keep the winners' models."""
        trials = [task for search in searches for task in search.trials]
        self._store_plan(
            trials, len({task.key for search in searches for task in search.expected_follow_up()})
        )
        self._search(searches, trials)
        self._keep_winners(searches)
        self._drop_losers(trials)

    def follow_up(self, searches: Sequence[Search]) -> list[FollowUpJobs | None]:
        """For each search, what followed from its winner; None if every trial failed."""
        follow_ups = list(map(self._follow_up_of, searches))
        self.perform([task for follow_up in follow_ups if follow_up for task in follow_up.tasks])
        return follow_ups

    def _follow_up_of(self, search: Search) -> FollowUpJobs | None:
        if not search.trials:
            return search.without_selection()
        winner = self.winning_model(search)
        return winner and search.follow_up(*winner)

    def perform(self, tasks: Sequence[Task]) -> None:
        """Do what is missing of some jobs that need no search. Each then has its entry in `outcomes`."""
        self._store_plan(tasks, 0)
        list(self._perform(self._missing(tasks)))

    def winner(self, search: Search) -> Task | None:
        return search.winner(lambda task: self.outcomes.get(task.key, Outcome(task.key)).result)

    def _search(self, searches: Sequence[Search], trials: Sequence[Task]) -> None:
        searches_of = defaultdict(list)
        for search in searches:
            for task in search.trials:
                searches_of[task.key].append(search)
        missing = self._missing(trials)
        unsettled = dict.fromkeys(search for task in missing for search in searches_of[task.key])
        later = [task for search in unsettled for task in search.expected_follow_up()]
        for task in self._perform(missing, later):
            # Cells share trials, and one that loses here may lead elsewhere.
            rivals = {rival.key: rival for search in searches_of[task.key] for rival in search.trials}
            affected = {search for key in rivals for search in searches_of[key]}
            leading = {winner.key for search in affected if (winner := self.winner(search))}
            self._drop_losers(rival for key, rival in rivals.items() if key not in leading)

    def _keep_winners(self, searches: Sequence[Search]) -> None:
        """Retrain winners whose models are gone. Should one fail or score otherwise, another may win."""
        kept: set[str] = set()
        while winners := {w.key: w for w in map(self.winner, searches) if w and w.key not in kept}:
            # First, so that no other run drops a model once it has been found.
            for winner in winners.values():
                self._note_winner(winner)
            lost = [winner for winner in winners.values() if not self._has_model(winner)]
            list(self._perform(lost, needs_model=True))
            kept |= winners.keys()

    def _note_winner(self, task: Task) -> None:
        if not (path := self.run.root / task.job.folder / WINNER).exists():
            with holding(self.run, task.key, waits=True):
                write_atomically(path, "")

    def output(self, task: Task) -> Output | None:
        result = self.outcomes[task.key].result
        return result and result.output

    def winning_model(self, search: Search) -> tuple[Task, StoredFile] | None:
        if not (winner := self.winner(search)):
            return None
        result = self.outcomes[winner.key].result
        assert result and result.model
        return winner, result.model

    def _missing(self, tasks: Iterable[Task]) -> list[Task]:
        missing = []
        for task in _distinct(tasks):
            try:
                result = stored_result(self.run, task.job)
            except DamagedFile as damage:
                self.observer.warning(damage.remade())
                result = None
            if result:
                self.outcomes[task.key] = Outcome(task.key, result, cached=True)
            else:
                missing.append(task)
        return missing

    def _perform(
        self, tasks: Sequence[Task], later: Sequence[Task] = (), needs_model: bool = False
    ) -> Iterator[Task]:
        """The longest start first. Jobs that another run is doing are left to the end, then waited for."""
        left = {task.key: task for task in sorted(tasks, key=lambda task: -task.cost)}
        if left:
            costs = ((task.label.parser, task.cost) for task in tasks)
            warn_of_long_trials(costs, self.pool.wall_time(), self.observer.warning)
            self.observer.planned([*left.values(), *later], self.pool.width([task.job for task in tasks]))

        def waiting(counts: list[int], seconds: float) -> Iterator[str]:
            if seconds and counts[-1] == len(left):
                yield f"Still training after {duration(seconds)}, with {len(left):,} to do"
            counts.append(len(left))

        for waits in (False, True):
            requests = [
                Request(self.run, task.job, self.options.timeout, self.options.device, needs_model, waits)
                for task in left.values()
            ]
            with self._watching(partial(waiting, [len(left)])), closing(self.pool.run(requests)) as outcomes:
                for outcome in outcomes:
                    if outcome.result or outcome.fault:
                        self.outcomes[outcome.key] = outcome
                        self.observer.finished(task := left.pop(outcome.key), outcome)
                        yield task

    def _has_model(self, task: Task) -> bool:
        folder = self.run.root / task.job.folder / MODEL
        if not folder.exists():
            return False
        try:
            StoredModel.open(folder)
            return True
        except DamagedFile as damage:
            self.observer.warning(damage.remade())
        except InputError:
            self.observer.warning(DamagedFile("the stored file is missing", path=folder / MANIFEST).remade())
        self.run.discard(folder)
        return False

    def _drop_losers(self, trials: Iterable[Task]) -> None:
        """Remove the models of those that have finished, and have never won a search."""
        if self.options.keep_models:
            return
        for task in trials:
            folder = self.run.root / task.job.folder
            if task.key in self.outcomes and (folder / MODEL).exists() and not (folder / WINNER).exists():
                with holding(self.run, task.key) as held:
                    if held and not (folder / WINNER).exists():
                        self.run.discard(folder / MODEL)

    def _store_plan(self, tasks: Sequence[Task], later: int) -> None:
        self.planned += tasks
        jobs = [PlannedJob(label=task.label, folder=task.job.folder) for task in _distinct(self.planned)]
        write_checksummed(self.run.root / PLAN, StoredPlan(name=self.options.name, jobs=jobs, later=later))


def _distinct(tasks: Iterable[Task]) -> list[Task]:
    """A job that cells share goes by its name in the first."""
    first: dict[str, Task] = {}
    for task in tasks:
        first.setdefault(task.key, task)
    return list(first.values())
