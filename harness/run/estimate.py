"""What a study has still to train, and roughly what that costs. Nothing is written in the run folder."""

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
from ..study.search import ParserSearch, fresh_seeds, plan_searches
from ..study.settings import Study
from ..study.treebanks import schemes_to_pair, select_treebanks
from .plan import CellPlan, Task
from .preview import Preview, preview_study
from .revisions import with_stored_revisions
from .wall_time import warn_of_long_trials

USUAL_TRAIN_SHARE = 0.8
ENCODING_SECONDS = {"float32": 2.4e-4, "bfloat16": 1.4e-4}
"""For a word of English and a layer, at the default encoder's width."""
LOADING_SECONDS = 15
PREPARED_BYTES, OUTPUT_BYTES = 70, 45
"""For a word: in a prepared file, and in a parse with its scores."""
MODEL_BYTES = {"fast-graph": (0, 1300), "fast-transition": (0, 650), "udpipe": (1_250_000, 110)}
"""By parser: a fixed part, and the factor of a part that grows as a power of the training words."""
MODEL_GROWTH = 0.8


@dataclass(frozen=True)
class ParserCost:
    search: ParserSearch
    trials: int
    retrainings: int
    """Of winners, for seeds and learning curves."""
    cpu_seconds: float
    trained: int = 0
    """Trials and retrainings that the run folder has, and that the other numbers leave out."""
    model_bytes: int | None = None
    """Of the models that will be kept. None for a parser whose models' size is not known."""


@dataclass(frozen=True)
class EncodingCost:
    treebank: str
    encoder: str
    layer: int
    precision: str
    words: int
    bytes: int
    cpu_seconds: float
    stored: bool = False
    """The run folder has it, so the study's totals leave it out."""


@dataclass(frozen=True)
class StudyCost:
    train_words: dict[str, int]
    """By treebank, before preprocessing."""
    schemes: list[str]
    parsers: list[ParserCost]
    encodings: list[EncodingCost] = field(default_factory=list)
    data_bytes: int = 0
    """Of the prepared files and parses still to be stored."""

    @property
    def models(self) -> int:
        return sum(parser.trials + parser.retrainings for parser in self.parsers)

    @property
    def trained(self) -> int:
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
    train: int
    encoded: int


@dataclass
class _Workload:
    """One parser's jobs. Those still to do are given by their seconds, and its new models by their words."""

    trials: list[float] = field(default_factory=list)
    retrainings: list[float] = field(default_factory=list)
    models: list[int] = field(default_factory=list)
    parsed_words: float = 0
    trained: int = 0


def estimate_study(study: Study, warn: Callable[[str], None] = lambda message: None) -> StudyCost:
    """What a study has still to train, and its rough cost. It needs no back end, nor the paper's data.

    Args:
        study: What to estimate.
        warn: Called with each warning, those that a run would give about the data included.
    """
    require_study_folders(study)
    root = study.run_folder
    run = RunFolder.open(root) if (root / FORMAT_FILE).exists() else RunFolder(root)
    study = with_stored_revisions(study, warn)
    searches = plan_searches(study)
    try:
        treebanks = select_treebanks(study, warn)
    except InputError as error:
        if not (words := _catalogue_words(study)):
            raise
        warn(f"the sizes are approximate ones from the catalogue, as the data is not ready: {error}")
        treebanks = []
    else:
        words = {treebank.name: _count_words(study, treebank) for treebank in treebanks}
    try:
        require_vectors(study, words if any(search.uses_vectors for search in searches) else ())
    except InputError as error:
        warn(f"the vectors are not ready: {error}")
        study = study.model_copy(update={"vectors": None})
    if treebanks:
        preview = preview_study(study, treebanks, searches, warn)
        workloads = _missing_work(study, run, preview.plans)
    else:
        copies = len(study.prepared_schemes) * (study.folds or 1) * (2 if study.tags == "predicted" else 1)
        preview = Preview([], copies * PREPARED_BYTES * sum(each.encoded for each in words.values()), set())
        workloads = {search.name: _whole_work(study, search, words) for search in searches}
    trials = ((name, cost) for name, work in workloads.items() for cost in work.trials)
    warn_of_long_trials(trials, None, warn)
    return StudyCost(
        {name: each.train for name, each in words.items()},
        study.prepared_schemes,
        [_parser_cost(search, workloads[search.name]) for search in searches],
        [
            replace(cost, stored=(cost.treebank, cost.encoder, cost.layer, cost.precision) in preview.encoded)
            for cost in _encoding_costs(searches, words, study.device, warn)
        ],
        preview.data_bytes + round(OUTPUT_BYTES * sum(work.parsed_words for work in workloads.values())),
    )


def _parser_cost(search: ParserSearch, work: _Workload) -> ParserCost:
    model_bytes = None if work.models else 0
    if search.adapter in MODEL_BYTES:
        fixed, factor = MODEL_BYTES[search.adapter]
        model_bytes = round(sum(fixed + factor * words**MODEL_GROWTH for words in work.models))
    seconds = sum(work.trials) + sum(work.retrainings)
    return ParserCost(search, len(work.trials), len(work.retrainings), seconds, work.trained, model_bytes)


def _missing_work(study: Study, run: RunFolder, plans: Sequence[CellPlan]) -> dict[str, _Workload]:
    """A job that cells share counts once. An unfinished search is taken to find a new winner."""
    results: dict[str, Result | None] = {}
    counted: set[object] = set()
    workloads: dict[str, _Workload] = defaultdict(_Workload)

    def result_of(task: Task) -> Result | None:
        if task.key not in results:
            results[task.key] = None
            with suppress(DamagedFile):
                results[task.key] = stored_result(run, task.job)
        return results[task.key]

    def is_new(job: object) -> bool:
        new = job not in counted
        counted.add(job)
        return new

    for search in (search for cell in plans for search in cell.searches):
        work = workloads[search.request.system.parser]
        trials = [task for task in search.trials if is_new(task.key)]
        missing = [task for task in trials if not result_of(task)]
        winner = search.winner(result_of) if all(map(result_of, search.trials)) else None
        if winner and (result := result_of(winner)) and result.model:
            if not (run.root / winner.job.folder / MODEL).exists() and is_new((MODEL, winner.key)):
                missing.append(winner)
            tasks = [] if search.is_candidate else search.follow_up(winner, result.model).tasks
            follow_up = [task for task in tasks if is_new(task.key)]
            later = [task for task in follow_up if not result_of(task)]
        else:
            trial_keys = tuple(task.key for task in search.trials)
            follow_up = later = [
                task for task in search.expected_follow_up() if is_new((trial_keys, task.key))
            ]
        retrainings = [task for task in later if not task.job.model]
        # What follows an unknown winner is planned as if the first trial won.
        scale = 1 if winner else fmean(task.cost for task in search.trials) / (search.trials[0].cost or 1)
        work.trials += [task.cost for task in missing]
        work.retrainings += [task.cost * scale for task in retrainings]
        work.models += [search.data.training.size.words] * len(missing if study.keep_models else missing[:1])
        # Under cross-validation the folds' parses are stored once more, joined.
        work.parsed_words += len(later) * search.request.test_words * (2 / study.folds if study.folds else 1)
        work.trained += sum(not task.job.model for task in trials + follow_up) - len(missing + retrainings)
    return workloads


def _whole_work(study: Study, search: ParserSearch, words: Mapping[str, _Words]) -> _Workload:
    """From the sizes alone, for a study whose data is not there."""
    work, seeds = _Workload(), len(fresh_seeds(study))
    for size, scheme, _ in product(words.values(), study.prepared_schemes, range(study.folds or 1)):
        costs = [search.parser.cost(size.train, draw.options) for draw in search.draws]
        shares = [1.0] * seeds + (study.fractions * max(seeds, 1) if scheme in study.trained_schemes else [])
        work.trials += costs
        work.retrainings += [share * fmean(costs) for share in shares]
        work.models += [size.train] * (len(costs) if study.keep_models else 1)
        work.parsed_words += (1 + len(shares)) * (size.encoded - size.train) / 2
    return work


def _catalogue_words(study: Study) -> dict[str, _Words]:
    """Empty unless the study names only treebanks of the paper."""
    names = {
        alias.casefold(): name for name, entry in PAPER_TREEBANKS.items() for alias in (name, entry.code)
    }
    chosen = [names.get(given.casefold()) for given in study.treebanks]
    sizes = {name: PAPER_TREEBANKS[name].train_words for name in chosen if name and all(chosen)}
    return {name: _Words(train, round(train / USUAL_TRAIN_SHARE)) for name, train in sizes.items()}


def _count_words(study: Study, treebank: Treebank) -> _Words:
    scheme = schemes_to_pair(study, treebank)[0]
    splits = treebank.read([scheme])[scheme] if treebank.files else generate_sample()[scheme]
    distinct = {sentence.forms: sentence.upos for split in splits.values() for sentence in split}
    encoded = sum(study.punct == "keep" or tag != "PUNCT" for tags in distinct.values() for tag in tags)
    if not study.folds:
        return _Words(sum(map(len, splits["train"])), encoded)
    share = (1 - 1 / study.folds) * (1 - (study.dev_fraction or DEV_FRACTION))
    return _Words(round(share * sum(len(s) for split in splits.values() for s in split)), encoded)


def _encoding_costs(
    searches: Sequence[ParserSearch], words: Mapping[str, _Words], device: str, warn: Callable[[str], None]
) -> Iterator[EncodingCost]:
    """One for each treebank and distinct encoding."""
    wanted = encoder_options(searches).values()
    shapes = {model: _likely_shape(model, warn) for model in {options.encoder for options in wanted}}
    distinct = dict.fromkeys(
        (o.encoder, shapes[o.encoder].layer(o.layer), o.precision_on(device)) for o in wanted
    )
    for model, layer, precision in distinct:
        width = shapes[model].width
        pace = ENCODING_SECONDS[precision] * max(layer, 1) * (width / DEFAULT_SHAPE.width) ** 2
        for treebank, (_, count) in words.items():
            size, seconds = count * width * NUMBER.itemsize, LOADING_SECONDS + count * pace
            yield EncodingCost(treebank, model, layer, precision, count, size, seconds)


def _likely_shape(model: str, warn: Callable[[str], None]) -> Shape:
    try:
        return shape_of(model)
    except (InputError, ImportError) as error:
        warn(f"the encoder is not ready, so it is taken to be of the default's size: {error}")
        return DEFAULT_SHAPE
