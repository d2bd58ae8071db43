"""Estimating the training, CPU time and disk space that a study still needs, for `--dry-run`.

Nothing is written in the run folder, where the study's results are stored. A job trains a parser, parses a
test set, or both. A trial trains one hyperparameter setting of a search, and a retraining trains the best
setting again, under another seed or on less data. A cell is one parser and annotation scheme on one test set.
An encoding is the vectors that a frozen pretrained encoder gives a treebank's words.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean
from typing import NamedTuple

from ...data.catalogue import PAPER_TREEBANKS
from ...data.errors import InputError
from ...data.folds import DEV_FRACTION
from ...data.sample import generate_sample
from ...data.treebanks import Treebank
from ...parsers.neural.encoding import NUMBER
from ...parsers.neural.source import DEFAULT_SHAPE, Shape, shape_of
from ..prepare.encodings import encoder_options
from ..prepare.vectors import require_vectors
from ..store.files import DamagedFile
from ..store.folder import FORMAT_FILE, RunFolder, require_study_folders
from ..store.jobs import MODEL, Result, stored_result
from ..store.record import StoredFile
from ..study.search import ParserSearch, fresh_seeds, plan_searches
from ..study.settings import Study
from ..study.treebanks import schemes_to_pair, select_treebanks
from .plan import CellPlan, Task
from .preview import Preview, preview_study
from .revisions import with_stored_revisions
from .wall_time import warn_of_long_trials

USUAL_TRAIN_SHARE = 0.8
"""The assumed share of a treebank's words that are in train, where only the size of train is known."""
ENCODING_SECONDS = {"float32": 2.4e-4, "bfloat16": 1.4e-4}
"""CPU seconds to encode one English word through one layer of the default encoder's width, by precision."""
LOADING_SECONDS = 15
"""CPU seconds to load an encoder."""
PREPARED_BYTES, OUTPUT_BYTES = 70, 45
"""The disk bytes per word of a preprocessed treebank file, and of a test parse with its evaluation."""
MODEL_BYTES = {"fast-graph": (0, 1300), "fast-transition": (0, 650), "udpipe": (1_250_000, 110)}
"""The coefficients (fixed, factor) that estimate the size of a model, by parser.

The size in bytes is fixed + factor * training words ** MODEL_GROWTH.
"""
MODEL_GROWTH = 0.8


@dataclass(frozen=True)
class ParserCost:
    """The training that one parser still needs."""

    search: ParserSearch
    trials: int
    retrainings: int
    """The number of times that a best trial's options are to be retrained, for seeds and learning curves."""
    cpu_seconds: float
    trained: int = 0
    """The number of trials and retrainings that are already stored. The other fields leave them out."""
    model_bytes: int | None = None
    """The disk space for the models that will be kept. None if the size of this parser's models is unknown.
    """


@dataclass(frozen=True)
class EncodingCost:
    """The cost of running an encoder over one treebank."""

    treebank: str
    encoder: str
    layer: int
    precision: str
    words: int
    bytes: int
    cpu_seconds: float
    stored: bool = False
    """Whether the run folder already has this encoding. If so, the study's totals leave it out."""


@dataclass(frozen=True)
class StudyCost:
    """The training, CPU time and disk space that a study still needs."""

    train_words: dict[str, int]
    """The number of training words in each treebank, before preprocessing."""
    schemes: list[str]
    parsers: list[ParserCost]
    encodings: list[EncodingCost] = field(default_factory=list)
    data_bytes: int = 0
    """The disk space for the prepared files and parses that are still to be stored."""

    @property
    def models(self) -> int:
        """The number of models that are still to be trained."""
        return sum(parser.trials + parser.retrainings for parser in self.parsers)

    @property
    def trained(self) -> int:
        """The number of trainings that are already stored."""
        return sum(parser.trained for parser in self.parsers)

    @property
    def cpu_seconds(self) -> float:
        encoding = sum(encoding.cpu_seconds for encoding in self.encodings if not encoding.stored)
        return encoding + sum(parser.cpu_seconds for parser in self.parsers)

    @property
    def bytes(self) -> int:
        encoded = sum(encoding.bytes for encoding in self.encodings if not encoding.stored)
        return self.data_bytes + encoded + sum(parser.model_bytes or 0 for parser in self.parsers)


class _Words(NamedTuple):
    """A treebank's size in words: those in its training set, and those that an encoder would encode."""

    train: int
    encoded: int


@dataclass
class _Workload:
    """The jobs that one parser still has to do."""

    trials: list[float] = field(default_factory=list)
    """The estimated CPU seconds of each missing trial."""
    retrainings: list[float] = field(default_factory=list)
    """The estimated CPU seconds of each missing retraining."""
    models: list[int] = field(default_factory=list)
    """The number of training words of each new model that will be kept."""
    parsed_words: float = 0
    trained: int = 0
    """The number of trainings that are already stored."""


def estimate_study(study: Study, warn: Callable[[str], None] = lambda message: None) -> StudyCost:
    """Estimate the training, CPU time and disk space that a study still needs, without training anything.

    The parsers' back ends need not be installed. If the study names only treebanks of Tuora et al. (2021),
    their files need not be there either.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     study = Study(parsers=["fast-graph"], trials=3, seeds=1, limit=300, out=folder)
    ...     estimate_study(study).models  # Three trials each in UD and SUD.
    6

    Args:
        study: The study to estimate.
        warn: Called with each warning, including those that a run would give about the data.
    """
    study.require_focus()
    require_study_folders(study)
    root = study.run_folder
    run = RunFolder.open(root) if (root / FORMAT_FILE).exists() else RunFolder(root)
    study = with_stored_revisions(study, warn)
    searches = plan_searches(study)
    try:
        selection = select_treebanks(study, warn)
    except InputError as error:
        words = {} if study.transfers else _catalogue_words(study)
        if not words:
            raise
        warn(f"the sizes are approximate ones from the catalogue, as the data is not ready: {error}")
        selection = None
    else:
        words = {treebank.name: _count_words(study, treebank) for treebank in selection.treebanks}
    sources = selection.sources if selection else words
    try:
        require_vectors(study, sources if any(search.uses_vectors for search in searches) else ())
    except InputError as error:
        warn(f"the vectors are not ready: {error}")
        study = study.model_copy(update={"vectors": None})
    if selection:
        preview = preview_study(study, selection, searches, warn)
        workloads = _missing_work(study, run, preview.plans)
    else:
        copies = len(study.prepared_schemes) * (study.folds or 1) * (2 if study.tags == "predicted" else 1)
        preview = Preview([], copies * PREPARED_BYTES * sum(size.encoded for size in words.values()), set())
        workloads = {search.name: _whole_work(study, search, words) for search in searches}
    trials = ((name, cost) for name, work in workloads.items() for cost in work.trials)
    warn_of_long_trials(trials, None, warn)
    return StudyCost(
        {name: size.train for name, size in words.items()},
        study.prepared_schemes,
        [_parser_cost(search, workloads[search.name]) for search in searches],
        [
            replace(cost, stored=(cost.treebank, cost.encoder, cost.layer, cost.precision) in preview.encoded)
            for cost in _encoding_costs(searches, words, study.device, warn)
        ],
        preview.data_bytes + round(OUTPUT_BYTES * sum(work.parsed_words for work in workloads.values())),
    )


def _parser_cost(search: ParserSearch, work: _Workload) -> ParserCost:
    """Add up one parser's workload."""
    model_bytes = None if work.models else 0
    if search.adapter in MODEL_BYTES:
        fixed, factor = MODEL_BYTES[search.adapter]
        model_bytes = round(sum(fixed + factor * words**MODEL_GROWTH for words in work.models))
    seconds = sum(work.trials) + sum(work.retrainings)
    return ParserCost(search, len(work.trials), len(work.retrainings), seconds, work.trained, model_bytes)


def _missing_work(study: Study, run: RunFolder, plans: Sequence[CellPlan]) -> dict[str, _Workload]:
    """Return, by parser, the planned jobs that have no stored result.

    A job that several cells share counts once. An unfinished search is assumed to find a new best trial, so
    all the jobs that follow it count as missing.
    """
    results: dict[str, Result | None] = {}
    counted: set[object] = set()
    workloads: dict[str, _Workload] = defaultdict(_Workload)

    def result_of(task: Task) -> Result | None:
        if task.key not in results:
            results[task.key] = None
            with suppress(DamagedFile):
                results[task.key] = stored_result(run, task.job)
        return results[task.key]

    def model_of(task: Task) -> StoredFile | None:
        result = result_of(task)
        return result and result.model

    def is_new(job: object) -> bool:
        new = job not in counted
        counted.add(job)
        return new

    for search in (search for cell in plans for search in cell.searches):
        work = workloads[search.request.system.parser]
        trials = [task for task in search.trials if is_new(task.key)]
        missing = [task for task in trials if not result_of(task)]
        winner = search.winner(result_of) if all(map(result_of, search.trials)) else None
        if winner and model_of(winner):
            if not (run.root / winner.job.folder / MODEL).exists() and is_new((MODEL, winner.key)):
                missing.append(winner)
            tasks = [*search.seed_trainings(winner), *search.follow_up(winner, model_of).tasks]
            follow_up = [task for task in tasks if not search.is_candidate and is_new(task.key)]
            later = [task for task in follow_up if not result_of(task)]
        else:
            trial_keys = tuple(task.key for task in search.trials)
            follow_up = later = [
                task for task in search.expected_follow_up() if is_new((trial_keys, task.key))
            ]
        retrainings = [task for task in later if not task.job.model]
        # The jobs after an unfinished search are planned as if trial 1 won, so scale them to the mean trial.
        scale = 1 if winner else fmean(task.cost for task in search.trials) / (search.trials[0].cost or 1)
        work.trials += [task.cost for task in missing]
        work.retrainings += [task.cost * scale for task in retrainings]
        seed_models = [task for task in later if task.job.keeps_model]
        kept = [*(missing if study.keep_models else missing[:1]), *seed_models]
        work.models += [search.data.training.size.words] * len(kept)
        # Under cross-validation the folds' parses are stored once more, joined.
        parses = len(later) - len(seed_models)
        work.parsed_words += parses * search.request.test_words * (2 / study.folds if study.folds else 1)
        work.trained += sum(not task.job.model for task in trials + follow_up) - len(missing + retrainings)
    return workloads


def _whole_work(study: Study, search: ParserSearch, words: Mapping[str, _Words]) -> _Workload:
    """Return a parser's whole workload from the treebanks' sizes alone, for when the data is not there."""
    work, seeds = _Workload(), len(fresh_seeds(study))
    for size, scheme, _ in product(words.values(), study.prepared_schemes, range(study.folds or 1)):
        costs = [search.parser.cost(size.train, config.options) for config in search.configs]
        shares = [1.0] * seeds + (study.fractions * max(seeds, 1) if scheme in study.trained_schemes else [])
        work.trials += costs
        work.retrainings += [share * fmean(costs) for share in shares]
        work.models += [size.train] * (len(costs) if study.keep_models else 1)
        work.parsed_words += (1 + len(shares)) * (size.encoded - size.train) / 2
    return work


def _catalogue_words(study: Study) -> dict[str, _Words]:
    """Return each treebank's approximate size, from the built-in list of those of Tuora et al. (2021).

    Return {} if the study names no treebank, or any that is not in that list.
    """
    names = {
        alias.casefold(): name for name, entry in PAPER_TREEBANKS.items() for alias in (name, entry.code)
    }
    sizes = {}
    for alias in study.treebanks:
        name = names.get(alias.casefold())
        if not name:
            return {}
        train = PAPER_TREEBANKS[name].train_words
        sizes[name] = _Words(train, round(train / USUAL_TRAIN_SHARE))
    return sizes


def _count_words(study: Study, treebank: Treebank) -> _Words:
    """Count a treebank's training words, and the words that an encoder would have to encode.

    Under cross-validation, the first count is the expected size of one fold's training set.
    """
    scheme = schemes_to_pair(study, treebank)[0]
    splits = treebank.read([scheme])[scheme] if treebank.files else generate_sample()[scheme]
    distinct = {sentence.forms: sentence.upos for split in splits.values() for sentence in split}
    encoded = sum(study.punct == "keep" or tag != "PUNCT" for tags in distinct.values() for tag in tags)
    if not study.folds:
        return _Words(sum(map(len, splits.get("train", ()))), encoded)
    share = (1 - 1 / study.folds) * (1 - (study.dev_fraction or DEV_FRACTION))
    return _Words(
        round(share * sum(len(sentence) for split in splits.values() for sentence in split)), encoded
    )


def _encoding_costs(
    searches: Sequence[ParserSearch], words: Mapping[str, _Words], device: str, warn: Callable[[str], None]
) -> Iterator[EncodingCost]:
    """Yield the cost of each distinct combination of encoder, layer and precision on each treebank."""
    wanted = encoder_options(searches).values()
    shapes = {model: _likely_shape(model, warn) for model in {options.encoder for options in wanted}}
    distinct = dict.fromkeys(
        (options.encoder, shapes[options.encoder].layer(options.layer), options.precision_on(device))
        for options in wanted
    )
    for model, layer, precision in distinct:
        width = shapes[model].width
        seconds_per_word = ENCODING_SECONDS[precision] * max(layer, 1) * (width / DEFAULT_SHAPE.width) ** 2
        for treebank, (_, count) in words.items():
            size, seconds = count * width * NUMBER.itemsize, LOADING_SECONDS + count * seconds_per_word
            yield EncodingCost(treebank, model, layer, precision, count, size, seconds)


def _likely_shape(model: str, warn: Callable[[str], None]) -> Shape:
    """Return an encoder's depth and width, or the default encoder's if this one cannot be read."""
    try:
        return shape_of(model)
    except (InputError, ImportError) as error:
        warn(f"the encoder is not ready, so it is taken to be of the default's size: {error}")
        return DEFAULT_SHAPE
