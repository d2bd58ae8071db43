"""The jobs of a study, cell by cell. A cell is a system on a treebank."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ...parsers.registry import device_kind
from ..prepare.splits import Sample
from ..prepare.treebanks import PreparedTreebank
from ..store.jobs import Job, Recipe, Result
from ..store.record import Fold, Stored, StoredFile, TreebankData
from ..study.search import ParserSearch, fold_seed, fresh_seeds
from ..study.settings import Study
from ..study.system import System

# Parsing a test set takes about this share of the time that training took.
TEST_COST = 0.02


class JobName(Stored):
    treebank: str
    scheme: str
    parser: str
    job: str

    def __str__(self) -> str:
        return f"{self.treebank} {self.scheme} {self.parser} {self.job}"


@dataclass(frozen=True)
class Task:
    """A job with its place in the study. Schemes with the same data share their jobs."""

    job: Job
    label: JobName
    cost: float

    @property
    def key(self) -> str:
        return self.job.key


@dataclass(frozen=True)
class FollowUpJobs:
    """What follows from a search's winner."""

    test: Task
    seeds: list[Task]
    curve: list[tuple[Sample, list[Task]]]

    @property
    def tasks(self) -> list[Task]:
        return [self.test, *self.seeds, *(task for _, tasks in self.curve for task in tasks)]


@dataclass(frozen=True)
class CellPlan:
    """One fold of a cell. Each fold has a search of its own, which never sees its test."""

    treebank: TreebankData
    system: System
    fold: Fold
    number: int
    """Of the fold, from 0."""
    trials: list[Task]
    seeds: list[int]
    samples: list[Sample]
    where: str
    """Starts the names of its jobs."""
    if_chosen: bool = False
    """It is only a candidate of a design, and nothing follows from its winner unless it is chosen."""

    def winner(self, result_of: Callable[[Task], Result | None]) -> Task | None:
        """The best finished trial: by dev LAS, then UAS, then the earlier."""
        finished = [(task, result.dev) for task in self.trials if (result := result_of(task)) and result.dev]
        return max(finished, key=lambda pair: (pair[1].las, pair[1].uas))[0] if finished else None

    def follow_up(self, winner: Task, model: StoredFile) -> FollowUpJobs:
        trial, test = winner.job, self.fold.test

        def task(name: str, share: float, job: Job) -> Task:
            return Task(job, winner.label.model_copy(update={"job": self.where + name}), winner.cost * share)

        def retrained(name: str, share: float, train: StoredFile, seeds: Sequence[int]) -> list[Task]:
            recipes = (trial.recipe.model_copy(update={"seed": seed}) for seed in seeds)
            return [
                task(f"seed {number}{name}", share, Job(recipe=recipe, train=train, dev=trial.dev, test=test))
                for number, recipe in enumerate(recipes, 1)
            ]

        curve_seeds = self.seeds or [trial.recipe.seed]
        parsing = Job(recipe=trial.recipe, train=trial.train, dev=trial.dev, test=test, model=model)
        curve = [
            (s, retrained(f" at {100 * s.fraction:g}%", s.fraction, s.train, curve_seeds))
            for s in self.samples
        ]
        return FollowUpJobs(
            task("test", TEST_COST, parsing), retrained("", 1, trial.train, self.seeds), curve
        )

    def dev_parse(self, winner: Task, model: StoredFile) -> Task:
        """What a design chooses by."""
        job = Job(
            recipe=winner.job.recipe,
            train=self.fold.train,
            dev=self.fold.dev,
            test=self.fold.dev,
            model=model,
        )
        return Task(job, winner.label.model_copy(update={"job": f"{self.where}dev"}), winner.cost * TEST_COST)

    def expected_follow_up(self) -> list[Task]:
        """As many tasks as will follow, and about as costly, for estimates before the winner is known."""
        unknown = StoredFile(path="", sha256="")
        if self.if_chosen:
            return [self.dev_parse(self.trials[0], unknown)]
        return self.follow_up(self.trials[0], unknown).tasks


def plan_cells(
    study: Study,
    treebanks: Sequence[PreparedTreebank],
    searches: Sequence[ParserSearch],
    versions: Mapping[str, str],
) -> list[CellPlan]:
    def plan(
        treebank: PreparedTreebank, search: ParserSearch, scheme: str, number: int, fold: Fold
    ) -> CellPlan:
        data, system, tasks = treebank.data, System(scheme, search.name), []
        where = f"fold {number + 1} " if study.folds else ""
        for draw in search.draws:
            recipe = Recipe(
                parser=search.adapter,
                setup=search.setup,
                version=versions[search.name],
                options=draw.options.model_dump(mode="json"),
                seed=fold_seed(draw.seed, number),
                inputs=search.inputs,
                policy=study.policy,
                punct=study.punct,
                odd_labels=any(label[0] in ":@$" or "/" in label for label in treebank.preparation.labels),
                device=device_kind(search.adapter, search.parser, study.device),
                vectors=data.vectors if search.uses_vectors else None,
                tagger=treebank.taggers[number] if treebank.taggers and "upos" in search.inputs else {},
                encoding=treebank.encodings.get(search.name),
            )
            label = JobName(treebank=data.name, **system._asdict(), job=f"{where}trial {draw.number}")
            cost = search.parser.cost(data.sizes["train"].words, draw.options)
            tasks.append(Task(Job(recipe=recipe, train=fold.train, dev=fold.dev), label, cost))
        samples = treebank.samples.get(fold.train, []) if scheme in study.trained_schemes else []
        seeds = [fold_seed(seed, number) for seed in fresh_seeds(study)]
        return CellPlan(data, system, fold, number, tasks, seeds, samples, where, scheme in data.candidates)

    return [
        plan(treebank, search, scheme, number, fold)
        for treebank, search, scheme in product(treebanks, searches, study.prepared_schemes)
        for number, fold in enumerate(treebank.data.gold[scheme])
    ]
