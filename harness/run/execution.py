"""Executing the jobs of a plan that have no stored result: first the searches, then the test jobs.

A job trains a parser, parses a test set, or both. A `Task` is a job with its display name and estimated cost,
whereas a cached task is other stored work, such as preparing a treebank. A search trains one parser, in one
scheme and fold, with several hyperparameter settings (its trials), and its winner is the trial that scores
best on dev. A cell is one parser and annotation scheme on one test set. A pool runs jobs in parallel, locally
or on a cluster.
"""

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
    """Settings for how jobs are run. None of them changes a result."""

    name: str
    """The name that `harness status` shows for the work."""
    timeout: float | None = None
    device: str = "cpu"
    keep_models: bool = False


@dataclass
class Execution:
    """One run's execution of jobs on a pool, with the outcome of each job so far."""

    run: RunFolder
    options: RunOptions
    pool: Pool
    observer: Observer
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    planned: list[Task] = field(default_factory=list)
    """Every task that has been planned so far. A job that several cells share is listed for each of them."""
    _last_description: str = ""

    def get_or_compute(self, tasks: Sequence[CachedTask[Value]], description: str) -> list[Value]:
        """Return each cached task's result, computing on the pool those that are not stored."""
        stored = [task.stored(self.run, self.observer.warning) for task in tasks]
        missing = [task for task, result in zip(tasks, stored, strict=True) if not result]
        if missing and description != self._last_description:
            self.observer.step(description)
            self._last_description = description

        def progress(seconds: float) -> Iterator[str]:
            # Progress is read from the run folder, since the tasks may be running on other machines.
            messages = list(filter(None, (task.progress(self.run) for task in missing)))
            yield from messages
            if seconds and not messages:
                done = sum((self.run.root / task.path).exists() for task in missing)
                yield f"{description}: {done} of {len(missing)} done after {duration(seconds)}"

        with self._watching(progress):
            computed = iter(self.pool.get_or_compute(self.run, missing))
        return [result or next(computed) for result in stored]

    @contextmanager
    def _watching(self, progress: Callable[[float], Iterable[str]]) -> Iterator[None]:
        """Report progress while the block runs: once at the start, and then at growing intervals.

        `progress` takes the elapsed seconds and returns messages. Only new messages are shown.
        """
        shown: set[str] = set()
        finished = threading.Event()
        start = time.monotonic()

        def report(seconds: float) -> None:
            for line in progress(seconds):
                if line not in shown:
                    shown.add(line)
                    self.observer.step(line)

        def watch() -> None:
            while not finished.wait(max(PROGRESS_SECONDS, (time.monotonic() - start) / 10)):
                report(time.monotonic() - start)

        report(0)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()

    def search(self, searches: Sequence[Search]) -> None:
        """Train every search's trials, and keep the model of each search's best trial."""
        trials = [task for search in searches for task in search.trials]
        follow_up_keys = {task.key for search in searches for task in search.expected_follow_up()}
        self._store_plan(trials, len(follow_up_keys))
        self._search(searches, trials)
        self._keep_winners(searches)
        self._drop_losers(trials)

    def follow_up(self, searches: Sequence[Search]) -> list[FollowUpJobs | None]:
        """Run the test, seed and learning-curve jobs of each search's best trial.

        Return those jobs for each search, or None for a search whose trials all failed. A search with no
        trials gets one job, which both trains and tests.
        """
        self._train_seeds(searches)
        follow_ups = list(map(self._follow_up_of, searches))
        tasks = (task for follow_up in follow_ups if follow_up for task in follow_up.tasks)
        self.perform([task for task in tasks if not task.job.keeps_model])
        return follow_ups

    def _train_seeds(self, searches: Sequence[Search]) -> None:
        """Train the fresh seeds whose models are to be stored, including any whose model was removed."""
        winners = {search: winner for search in searches if (winner := self.winner(search))}
        trainings = _distinct(task for search in winners for task in search.seed_trainings(winners[search]))
        if not trainings:
            return
        later = _distinct(
            task for search in winners for task in search.expected_follow_up() if task.job.model
        )
        self._store_plan(trainings, len(later))
        missing = {task.key for task in self._missing(trainings)}
        needed = [task for task in trainings if task.key in missing or not self._has_model(task)]
        list(self._perform(needed, later, needs_model=True))

    def _follow_up_of(self, search: Search) -> FollowUpJobs | None:
        if not search.trials:
            return search.without_selection()
        winner = self.winner(search)
        return winner and search.follow_up(winner, self._model_of)

    def _model_of(self, task: Task) -> StoredFile | None:
        result = self.outcomes[task.key].result
        return result and result.model

    def perform(self, tasks: Sequence[Task]) -> None:
        """Run those of the tasks that have no stored result. Every task then has an entry in `outcomes`."""
        self._store_plan(tasks, 0)
        list(self._perform(self._missing(tasks)))

    def winner(self, search: Search) -> Task | None:
        """Return the search's best trial so far, or None if no trial has succeeded."""
        return search.winner(lambda task: self.outcomes.get(task.key, Outcome(task.key)).result)

    def _search(self, searches: Sequence[Search], trials: Sequence[Task]) -> None:
        """Run the missing trials. To save disk space, remove each model as soon as it cannot be a winner."""
        searches_of = defaultdict(list)
        for search in searches:
            for task in search.trials:
                searches_of[task.key].append(search)
        missing = self._missing(trials)
        unsettled = dict.fromkeys(search for task in missing for search in searches_of[task.key])
        later = _distinct(task for search in unsettled for task in search.expected_follow_up())
        for task in self._perform(missing, later):
            # Searches share trials, so a trial that loses in this search may still lead in another.
            competitors = {trial.key: trial for search in searches_of[task.key] for trial in search.trials}
            affected = {search for key in competitors for search in searches_of[key]}
            leading = {winner.key for search in affected if (winner := self.winner(search))}
            self._drop_losers(trial for key, trial in competitors.items() if key not in leading)

    def _keep_winners(self, searches: Sequence[Search]) -> None:
        """Make sure that every search's best trial has its model, retraining any that was removed.

        If a retraining fails or scores differently, another trial may become the best, so this repeats.
        """
        kept: set[str] = set()
        while True:
            best_trials = filter(None, map(self.winner, searches))
            winners = {task.key: task for task in best_trials if task.key not in kept}
            if not winners:
                return
            # Mark the winners first, so that no other run removes a model after it has been checked here.
            for winner in winners.values():
                self._note_winner(winner)
            lost = [winner for winner in winners.values() if not self._has_model(winner)]
            list(self._perform(lost, needs_model=True))
            kept |= winners.keys()

    def _note_winner(self, task: Task) -> None:
        """Mark a trial as a winner, which protects its model from removal."""
        path = self.run.root / task.job.folder / WINNER
        if not path.exists():
            with holding(self.run, task.key, waits=True):
                write_atomically(path, "")

    def output(self, task: Task) -> Output | None:
        """Return a finished task's parse, or None if the task failed."""
        result = self.outcomes[task.key].result
        return result and result.output

    def winning_model(self, search: Search) -> tuple[Task, StoredFile] | None:
        """Return the search's best trial and its model's manifest, or None if no trial succeeded."""
        winner = self.winner(search)
        model = winner and self._model_of(winner)
        return (winner, model) if winner and model else None

    def _missing(self, tasks: Iterable[Task]) -> list[Task]:
        """Return the tasks that have no stored result, and put the others' results in `outcomes`."""
        missing = []
        for task in _distinct(tasks):
            try:
                result = stored_result(self.run, task.job)
            except DamagedFile as damage:
                self.observer.warning(damage.recovery_warning())
                result = None
            if result:
                self.outcomes[task.key] = Outcome(task.key, result, cached=True)
            else:
                missing.append(task)
        return missing

    def _perform(
        self, tasks: Sequence[Task], later: Sequence[Task] = (), needs_model: bool = False
    ) -> Iterator[Task]:
        """Run the tasks, longest first, and yield each as it ends.

        Jobs that another run is doing are skipped at first, and waited for at the end.

        Args:
            tasks: The tasks to run.
            later: Tasks that are expected to follow. They only count towards the time left.
            needs_model: Whether to retrain a job that has a stored result but no model.
        """
        left = {task.key: task for task in sorted(tasks, key=lambda task: -task.cost)}
        if left:
            costs = ((task.label.parser, task.cost) for task in tasks)
            warn_of_long_trials(costs, self.pool.wall_time(), self.observer.warning)
            self.observer.planned([*left.values(), *later], self.pool.width([task.job for task in tasks]))

        def waiting(counts: list[int], seconds: float) -> Iterator[str]:
            """Yield a message if no job has ended since the last call.

            `counts` holds the number of jobs that were left at each earlier call, and is appended to.
            """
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
                    if outcome.result or outcome.error:
                        self.outcomes[outcome.key] = outcome
                        task = left.pop(outcome.key)
                        self.observer.finished(task, outcome)
                        yield task

    def _has_model(self, task: Task) -> bool:
        """Return whether a trial's model is stored and intact. A damaged model is removed, with a warning."""
        folder = self.run.root / task.job.folder / MODEL
        if not folder.exists():
            return False
        try:
            StoredModel.open(folder)
            return True
        except DamagedFile as damage:
            self.observer.warning(damage.recovery_warning())
        except InputError:
            self.observer.warning(
                DamagedFile("the stored file is missing", path=folder / MANIFEST).recovery_warning()
            )
        self.run.discard(folder)
        return False

    def _drop_losers(self, trials: Iterable[Task]) -> None:
        """Remove the models of finished trials that have never won a search, unless `keep_models` is set."""
        if self.options.keep_models:
            return
        for task in trials:
            folder = self.run.root / task.job.folder
            if task.key in self.outcomes and (folder / MODEL).exists() and not (folder / WINNER).exists():
                with holding(self.run, task.key) as held:
                    if held and not (folder / WINNER).exists():
                        self.run.discard(folder / MODEL)

    def _store_plan(self, tasks: Sequence[Task], later: int) -> None:
        """Add the tasks to plan.json, for `harness status`. `later` more jobs are expected to follow."""
        self.planned += tasks
        jobs = [PlannedJob(label=task.label, folder=task.job.folder) for task in _distinct(self.planned)]
        write_checksummed(self.run.root / PLAN, StoredPlan(name=self.options.name, jobs=jobs, later=later))


def _distinct(tasks: Iterable[Task]) -> list[Task]:
    """Return the first task for each job, so that a job that cells share keeps the first cell's label."""
    first: dict[str, Task] = {}
    for task in tasks:
        first.setdefault(task.key, task)
    return list(first.values())
