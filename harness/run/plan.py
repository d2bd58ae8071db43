"""The one planner: from the cells that a study or an audit asks for to the jobs that make them.

A cell is a system applied to a test set. Nothing here assumes that the two come from one treebank. Jobs are
known by their keys, so a model that several cells need is trained once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ...data.prepare import Punct
from ...eval.labels import DEFAULT_POLICY, LabelPolicy
from ...parsers.registry import device_kind
from ..prepare.converter import Converter
from ..prepare.splits import Sample
from ..store.jobs import Job, Result, StoredEncoding, TrainingConfig
from ..store.record import Fold, Size, Stored, StoredFile
from ..study.search import FOLD_STRIDE, ParserSearch, TrialConfig, fold_seed
from ..study.system import System

TEST_COST = 0.02
"""Parsing a test set takes about this share of the time that training took."""


@dataclass(frozen=True)
class Trainer:
    """How a parser is trained, whatever the data."""

    search: ParserSearch
    version: str
    policy: LabelPolicy = DEFAULT_POLICY
    punct: Punct = "keep"
    device: str = "cpu"
    fresh_seeds: Sequence[int] = ()
    """The selected options are trained again under each of these."""
    fold_stride: int = FOLD_STRIDE
    """What each further fold adds to a seed."""
    selects: bool = True
    """If False, one job trains with the first options, parses the test set and discards the model."""


@dataclass(frozen=True)
class TrainingSet:
    """All that a model learns from and is selected on."""

    train: StoredFile
    dev: StoredFile
    size: Size
    samples: Sequence[Sample] = ()
    """Subsets of `train`, for a learning curve."""
    tagger: Mapping[str, StoredFile] = field(default_factory=dict)
    vectors: StoredFile | None = None
    encodings: Mapping[str, StoredEncoding] = field(default_factory=dict)
    """By parser."""
    odd_labels: bool = False


@dataclass(frozen=True)
class OutputConversion:
    """How a parse gets from the scheme that was trained to the scheme of the system's output."""

    steps: tuple[str, ...]
    converter: Converter
    gold: Fold
    """In the output's scheme. The conversion counts labels in `train`, and is scored on `dev` and `test`."""


@dataclass(frozen=True)
class FoldData:
    """One fold's training set and test set, in one of the schemes that a system may be trained in."""

    scheme: str
    training: TrainingSet
    test: StoredFile
    back: OutputConversion | None = None


@dataclass(frozen=True)
class CellRequest:
    """A system, and the test set to apply it to."""

    system: System
    test_set: str
    test_words: int
    trainer: Trainer
    folds: Sequence[Sequence[FoldData]]
    """For each fold, its data in each of the system's training schemes."""


class JobName(Stored):
    treebank: str
    scheme: str
    parser: str
    job: str

    def __str__(self) -> str:
        return f"{self.treebank} {self.scheme} {self.parser} {self.job}"


@dataclass(frozen=True)
class Task:
    """A job, with its name for people and its estimated CPU seconds."""

    job: Job
    label: JobName
    cost: float

    @property
    def key(self) -> str:
        return self.job.key


@dataclass(frozen=True)
class FollowUpJobs:
    """The jobs that parse the test set once a search has selected its options."""

    test: Task
    seeds: list[Task]
    curve: list[tuple[Sample, list[Task]]]

    @property
    def tasks(self) -> list[Task]:
        return [self.test, *self.seeds, *(task for _, tasks in self.curve for task in tasks)]


class Search:
    """The trials of one parser on one fold in one scheme, and the jobs that follow from the best of them."""

    def __init__(self, request: CellRequest, fold: int, data: FoldData) -> None:
        self.request, self.fold, self.data = request, fold, data
        draws = request.trainer.search.draws if request.trainer.selects else []
        self.trials = [self._training(draw, f"trial {draw.number}") for draw in draws]

    @property
    def is_candidate(self) -> bool:
        """Whether it competes on dev with searches in other schemes, and is tested only if it wins."""
        return len(self.request.system.trained_as) > 1

    def winner(self, result_of: Callable[[Task], Result | None]) -> Task | None:
        """Return the best finished trial: by dev LAS, then UAS, then the earlier."""
        finished = [(task, result.dev) for task in self.trials if (result := result_of(task)) and result.dev]
        return max(finished, key=lambda pair: (pair[1].las, pair[1].uas))[0] if finished else None

    def follow_up(self, winner: Task, model: StoredFile) -> FollowUpJobs:
        """Return the jobs that test the winner's model, and retrain its options for seeds and curves."""
        training = self.data.training
        seeds = [self._seed(seed) for seed in self.request.trainer.fresh_seeds]
        curve_seeds = seeds or [winner.job.recipe.seed]
        return FollowUpJobs(
            self._parsing(winner, model, self.data.test, "test"),
            self._retrainings(winner, training.train, 1, seeds),
            [(s, self._retrainings(winner, s.train, s.fraction, curve_seeds)) for s in training.samples],
        )

    def without_selection(self) -> FollowUpJobs:
        """Return the one job of a trainer that selects nothing."""
        return FollowUpJobs(
            self._training(self.request.trainer.search.draws[0], "test", self.data.test), [], []
        )

    def dev_parse(self, winner: Task, model: StoredFile) -> Task:
        """Return the job whose output, once converted back, decides between candidates."""
        return self._parsing(winner, model, self.data.training.dev, "dev")

    def expected_follow_up(self) -> list[Task]:
        """Return as many tasks as will follow, and about as costly, before the winner is known."""
        unknown = StoredFile(path="", sha256="")
        if not self.trials:
            return self.without_selection().tasks
        if self.is_candidate:
            return [self.dev_parse(self.trials[0], unknown)]
        return self.follow_up(self.trials[0], unknown).tasks

    def _training(self, draw: TrialConfig, name: str, test: StoredFile | None = None) -> Task:
        trainer, training = self.request.trainer, self.data.training
        search = trainer.search
        recipe = TrainingConfig(
            parser=search.adapter,
            setup=search.setup,
            version=trainer.version,
            options=draw.options.model_dump(mode="json"),
            seed=self._seed(draw.seed),
            inputs=search.inputs,
            policy=trainer.policy,
            punct=trainer.punct,
            odd_labels=training.odd_labels,
            device=device_kind(search.adapter, search.parser, trainer.device),
            vectors=training.vectors if search.uses_vectors else None,
            tagger=dict(training.tagger) if "upos" in search.inputs else {},
            encoding=training.encodings.get(search.name),
        )
        job = Job(recipe=recipe, train=training.train, dev=training.dev, test=test)
        return Task(job, self._label(name), search.parser.cost(training.size.words, draw.options))

    def _parsing(self, winner: Task, model: StoredFile, text: StoredFile, name: str) -> Task:
        trial = winner.job
        job = Job(recipe=trial.recipe, train=trial.train, dev=trial.dev, test=text, model=model)
        return Task(job, self._label(name), winner.cost * TEST_COST)

    def _retrainings(self, winner: Task, train: StoredFile, share: float, seeds: Sequence[int]) -> list[Task]:
        at_size = f" at {100 * share:g}%" if share < 1 else ""
        tasks = []
        for number, seed in enumerate(seeds, 1):
            recipe = winner.job.recipe.model_copy(update={"seed": seed})
            job = Job(recipe=recipe, train=train, dev=winner.job.dev, test=self.data.test)
            tasks.append(Task(job, self._label(f"seed {number}{at_size}"), winner.cost * share))
        return tasks

    def _seed(self, seed: int) -> int:
        return fold_seed(seed, self.fold, self.request.trainer.fold_stride)

    def _label(self, name: str) -> JobName:
        request = self.request
        job = f"fold {self.fold + 1} {name}" if len(request.folds) > 1 else name
        return JobName(
            treebank=request.test_set, scheme=self.data.scheme, parser=request.system.parser, job=job
        )


@dataclass(frozen=True)
class CellPlan:
    request: CellRequest
    folds: list[list[Search]]
    """For each fold, a search in each of the system's training schemes. None of them sees the fold's test."""

    @property
    def searches(self) -> list[Search]:
        return [search for fold in self.folds for search in fold]


def plan_cell(request: CellRequest) -> CellPlan:
    folds = [[Search(request, number, data) for data in fold] for number, fold in enumerate(request.folds)]
    return CellPlan(request, folds)
