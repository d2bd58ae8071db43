"""Planning the jobs for each cell that a study or an audit asks for.

A cell is one system (a parser and an annotation scheme) applied to one test set. A job trains a parser,
parses a test set, or both. A search trains one parser, in one scheme and fold, with several hyperparameter
settings (its trials), and its winner is the trial that scores best on dev. A system may have several
candidate training schemes, of which one is selected on dev; its parses are then back-converted to the scheme
that it is scored in.

Nothing here assumes that the training and test data come from the same treebank. Jobs are identified by their
keys, which are hashes of their inputs, so a model that several cells need is trained once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ...data.prepare import Punct
from ...eval.labels import DEFAULT_POLICY, LabelPolicy
from ...parsers.registry import device_kind
from ..prepare.converter import Converter
from ..prepare.curve_subsets import TrainingSubset
from ..store.jobs import Job, Result, StoredEncoding, TrainingConfig
from ..store.record import Fold, Size, Stored, StoredFile
from ..study.search import FOLD_STRIDE, ParserSearch, TrialConfig, fold_seed
from ..study.system import System

TEST_COST = 0.02
"""The cost of parsing a test set, as a share of the cost of training."""


@dataclass(frozen=True)
class Trainer:
    """The settings for training one parser, apart from the data."""

    search: ParserSearch
    version: str
    policy: LabelPolicy = DEFAULT_POLICY
    punct: Punct = "keep"
    device: str = "cpu"
    fresh_seeds: Sequence[int] = ()
    """The seeds under which the best trial's options are retrained."""
    fold_stride: int = FOLD_STRIDE
    """The amount by which a seed grows from one fold to the next."""
    selects: bool = True
    """Whether to run the search and select on dev.

    If False, a single job trains with the first trial's options, parses the test set and discards the model.
    """
    keeps_seed_models: bool = False
    """Whether the models of `fresh_seeds` are stored, so that each can parse any number of test sets.

    If False, one job trains a seed's model, parses the test set and discards the model.
    """


@dataclass(frozen=True)
class TrainingSet:
    """The data that a model is trained on and selected on."""

    train: StoredFile
    dev: StoredFile
    size: Size
    subsets: Sequence[TrainingSubset] = ()
    """Subsets of `train`, for a learning curve."""
    tagger: Mapping[str, StoredFile] = field(default_factory=dict)
    """The files of the tagger that predicted the data's UPOS. Empty with gold POS tags."""
    vectors: StoredFile | None = None
    encodings: Mapping[str, Sequence[StoredEncoding]] = field(default_factory=dict)
    """The encoder's vectors for each of the data's treebanks, by the name of the parser that reads them."""
    odd_labels: bool = False
    """Whether the data has labels such as @SUBJ or comp:obj/m.

    Version 0.1 of this package scored such labels wrongly, so this flag keeps its results from being reused.
    """


@dataclass(frozen=True)
class OutputConversion:
    """The back-conversion of a parse from the training scheme to the scheme of the system's output."""

    steps: tuple[str, ...]
    converter: Converter
    gold: Fold
    """Gold trees in the output's scheme: `train` for label statistics, and `dev` and `test` for scoring.
    """


@dataclass(frozen=True)
class FoldData:
    """One fold's training set and test set, in one of the schemes that a system may be trained in."""

    scheme: str
    training: TrainingSet
    test: StoredFile
    back: OutputConversion | None = None
    """The back-conversion of the parser's output, if the system is scored in another scheme than `scheme`."""
    test_encodings: Mapping[str, StoredEncoding] = field(default_factory=dict)
    """The encoder's vectors for `test`, by parser, if it is from another treebank than the training set."""


@dataclass(frozen=True)
class CellRequest:
    """A request to train a system and apply it to a test set."""

    system: System
    test_set: str
    test_words: int
    trainer: Trainer
    folds: Sequence[Sequence[FoldData]]
    """For each fold, the fold's data in each of the system's training schemes."""
    source: str = ""
    """The name of the training data in messages, in a study whose models parse several treebanks."""


class JobName(Stored):
    """A job's name in progress lines and errors, such as `English-GUM ud udpipe trial 2`."""

    treebank: str
    scheme: str
    parser: str
    job: str
    tested_on: str = ""
    """Under transfer, the treebank that the job parses, if any. `treebank` then names the training data."""

    def __str__(self) -> str:
        return f"{self.treebank} {self.scheme} {self.parser} {self.job}"


@dataclass(frozen=True)
class Task:
    """A job, with its name for display and its estimated CPU seconds."""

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
    """The job that parses the test set with the best trial's model."""
    seeds: list[Task]
    """The jobs that parse the test set with the best options, retrained under each fresh seed."""
    curve: list[tuple[TrainingSubset, list[Task]]]
    """Each subset of the learning curve, with the jobs that retrain the best options on it."""

    @property
    def tasks(self) -> list[Task]:
        return [self.test, *self.seeds, *(task for _, tasks in self.curve for task in tasks)]


class Search:
    """The trials of one parser on one fold in one scheme, and the jobs that follow from the best trial."""

    def __init__(self, request: CellRequest, fold: int, data: FoldData) -> None:
        self.request, self.fold, self.data = request, fold, data
        configs = request.trainer.search.configs if request.trainer.selects else []
        self.trials = [self._training(config, f"trial {config.number}") for config in configs]

    @property
    def is_candidate(self) -> bool:
        """Whether this search competes on dev with other schemes' searches, and is tested only if it wins."""
        return len(self.request.system.trained_as) > 1

    def winner(self, result_of: Callable[[Task], Result | None]) -> Task | None:
        """Return the finished trial with the best dev LAS, or None if no trial has a result.

        Ties go to the better UAS, and then to the earlier trial.
        """
        finished = []
        for task in self.trials:
            result = result_of(task)
            if result and result.dev:
                finished.append((task, (result.dev.las, result.dev.uas)))
        return max(finished, key=lambda pair: pair[1])[0] if finished else None

    def seed_trainings(self, winner: Task) -> list[Task]:
        """Return the jobs that retrain the winner's options under fresh seeds and store the models.

        The list is empty unless the trainer keeps those models.
        """
        if not self.request.trainer.keeps_seed_models:
            return []
        return self._retrainings(winner, self.data.training.train, 1, self._fresh_seeds, test=None)

    def follow_up(self, winner: Task, model_of: Callable[[Task], StoredFile | None]) -> FollowUpJobs:
        """Return the jobs that test the winner's model, and its options under fresh seeds and on less data.

        `model_of` gives the stored model of the winner and of each of `seed_trainings`. A training that has
        no model, because it failed or has not run, stands in for the job that would parse with it.
        """
        training, test = self.data.training, self.data.test

        def parsing(trained: Task, name: str) -> Task:
            model = model_of(trained)
            return self._parsing(trained, model, test, name) if model else trained

        seed_trainings = enumerate(self.seed_trainings(winner), 1)
        seeds = [parsing(trained, f"seed {number}") for number, trained in seed_trainings]
        curve_seeds = self._fresh_seeds or [winner.job.recipe.seed]
        return FollowUpJobs(
            parsing(winner, "test"),
            seeds or self._retrainings(winner, training.train, 1, self._fresh_seeds, test),
            [
                (subset, self._retrainings(winner, subset.train, subset.fraction, curve_seeds, test))
                for subset in training.subsets
            ],
        )

    def without_selection(self) -> FollowUpJobs:
        """Return the single train-and-test job of a trainer that does no search (`selects` is False)."""
        return FollowUpJobs(
            self._training(self.request.trainer.search.configs[0], "test", self.data.test), [], []
        )

    def dev_parse(self, winner: Task, model: StoredFile) -> Task:
        """Return the job that parses dev with the winner's model, to compare the candidate schemes."""
        return self._parsing(winner, model, self.data.training.dev, "dev")

    def expected_follow_up(self) -> list[Task]:
        """Return stand-ins for the jobs that will follow the search, to count and cost them in advance.

        They are planned as if the first trial will win.
        """
        unknown = StoredFile(path="", sha256="")
        if not self.trials:
            return self.without_selection().tasks
        if self.is_candidate:
            return [self.dev_parse(self.trials[0], unknown)]
        first = self.trials[0]
        return [*self.seed_trainings(first), *self.follow_up(first, lambda _: unknown).tasks]

    def _training(self, trial: TrialConfig, name: str, test: StoredFile | None = None) -> Task:
        """Return a job that trains with a trial's options. With `test`, it parses that and keeps no model."""
        trainer, training = self.request.trainer, self.data.training
        search = trainer.search
        encodings = training.encodings.get(search.name, ())
        config = TrainingConfig(
            parser=search.adapter,
            setup=search.setup,
            version=trainer.version,
            options=trial.options.model_dump(mode="json"),
            seed=self._seed(trial.seed),
            inputs=search.inputs,
            policy=trainer.policy,
            punct=trainer.punct,
            odd_labels=training.odd_labels,
            device=device_kind(search.adapter, search.parser, trainer.device),
            vectors=training.vectors if search.uses_vectors else None,
            tagger=dict(training.tagger) if "upos" in search.inputs else {},
            encoding=encodings[0] if encodings else None,
        )
        joint = tuple(encodings) if len(encodings) > 1 else ()
        job = Job(recipe=config, train=training.train, dev=training.dev, test=test, encodings=joint)
        return Task(job, self._label(name), search.parser.cost(training.size.words, trial.options))

    def _parsing(self, trained: Task, model: StoredFile, text: StoredFile, name: str) -> Task:
        """Return a job that parses `text` with the model that the job `trained` stored."""
        training, is_test = trained.job, text == self.data.test
        test_encoding = self.data.test_encodings.get(self.request.system.parser)
        job = Job(
            recipe=training.recipe,
            train=training.train,
            dev=training.dev,
            test=text,
            model=model,
            encodings=(test_encoding,) if test_encoding and is_test else training.encodings,
        )
        return Task(job, self._label(name, is_test), trained.cost * TEST_COST)

    def _retrainings(
        self, winner: Task, train: StoredFile, share: float, seeds: Sequence[int], test: StoredFile | None
    ) -> list[Task]:
        """Return a job for each seed that retrains the winner's options on `train`.

        `share` is the size of `train` as a fraction of the whole training set. A job parses `test` and
        discards its model or, if `test` is None, stores the model.
        """
        at_size = f" at {100 * share:g}%" if share < 1 else ""
        tasks = []
        for number, seed in enumerate(seeds, 1):
            config = winner.job.recipe.model_copy(update={"seed": seed})
            job = Job(
                recipe=config, train=train, dev=winner.job.dev, test=test, encodings=winner.job.encodings
            )
            tasks.append(Task(job, self._label(f"seed {number}{at_size}", bool(test)), winner.cost * share))
        return tasks

    @property
    def _fresh_seeds(self) -> list[int]:
        return [self._seed(seed) for seed in self.request.trainer.fresh_seeds]

    def _seed(self, seed: int) -> int:
        return fold_seed(seed, self.fold, self.request.trainer.fold_stride)

    def _label(self, name: str, is_test: bool = False) -> JobName:
        request = self.request
        job = f"fold {self.fold + 1} {name}" if len(request.folds) > 1 else name
        tested_on = request.test_set if is_test and request.source else ""
        return JobName(
            treebank=request.source or request.test_set,
            scheme=self.data.scheme,
            parser=request.system.parser,
            job=f"{job} on {tested_on}" if tested_on else job,
            tested_on=tested_on,
        )


@dataclass(frozen=True)
class CellPlan:
    """The searches that make one cell."""

    request: CellRequest
    folds: list[list[Search]]
    """For each fold, a search in each of the system's training schemes. No trial sees the fold's test set."""

    @property
    def searches(self) -> list[Search]:
        return [search for fold in self.folds for search in fold]


def plan_cell(request: CellRequest) -> CellPlan:
    folds = [[Search(request, number, data) for data in fold] for number, fold in enumerate(request.folds)]
    return CellPlan(request, folds)
