"""The code that runs in child processes (a job, or a parse of new text), and their servers' warm-ups.

A job trains a parser, parses a test set, or both. A fork server is a process that makes one call (its
warm-up), typically to import a parser, and then forks the children. A cached task is other work whose result
is stored, such as preparing a treebank. An adapter is the class that wraps a parser, and its back end is the
library or program that it calls. A plug-in is an adapter from outside this package.
"""

import os
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from ...data.conllu import read_conllu, write_conllu
from ...data.prepare import with_inputs
from ...data.sentence import Sentence
from ...data.trees import is_tree
from ...eval.labels import LabelPolicy
from ...eval.scores import Scorer
from ...parsers.base import BackendError, Parser, Parsing, Training
from ...parsers.registry import ADAPTERS, COMPILED, load_parser
from ..store.files import file_digest, write_atomically, write_checksummed
from ..store.folder import RunFolder
from ..store.jobs import MODEL, PREDICTIONS, Job, Result, TrainingConfig
from ..store.models import FILES, MANIFEST, TAGGER, VECTOR_WORDS, StoredModel
from ..store.record import Output, Scores, StoredFile
from ..store.texts import SentenceCache
from ..store.training_columns import TRAINING_COLUMNS, TrainingColumns
from .child import Call, KeepingChildren

INPUT = "input.conllu"
STAGE = "stage"
"""The subfolder of a job's scratch folder that becomes the job's stored folder when it ends."""
MAX_CACHED_SENTENCES = 20_000
_sentence_cache: SentenceCache = {}
WARM_UP_TREES = [
    Sentence.of("abcd", [2, 0, 2, 3], ["x", "root", "y", "x"], upos=["DET", "VERB", "NOUN", "ADJ"]),
    Sentence.of("abcd", [3, 0, 2, 1], ["x", "root", "y", "z"], upos=["DET", "VERB", "NOUN", "ADJ"]),
]


def do_job(run: RunFolder, job: Job, work: Path, device: str) -> Result:
    """Train or load the job's model, parse its test or dev set, and score the parse.

    Files to keep are written under `work / STAGE`, for the parent to move into the run folder.
    """
    stage = work / STAGE

    def staged(name: str) -> StoredFile:
        return StoredFile(path=f"{job.folder}/{name}", sha256=file_digest(stage / name))

    dev = output = None
    _check_version(job.recipe)
    encoding = _encoding_folder(run, job, work)
    if job.model:
        # Use the job's setup: the model's own has the paths from training, and the study may have moved.
        model = StoredModel.open(run.path(job.model).parent).set_up_as(job.recipe.setup)
    else:
        folder = (stage if job.keeps_model else work) / MODEL
        model = _train(run, job, folder, _scratch(work), device, encoding)
        _check_version(job.recipe)
    gold = _read(run, job.test or job.dev)
    predicted = model.parse(gold, _scratch(work), device, encoding)
    evaluation = Scorer(gold, job.recipe.policy)(predicted)
    if job.test:
        write_conllu(stage / PREDICTIONS, predicted)
        output = Output(
            key=job.key,
            seed=job.recipe.seed,
            scores=Scores.of(evaluation),
            marks=evaluation.marks,
            non_trees=sum(not is_tree(parse.heads) for parse in predicted),
            predictions=staged(PREDICTIONS),
        )
    else:
        dev = Scores.of(evaluation)
    _check_version(job.recipe)
    manifest = staged(f"{MODEL}/{MANIFEST}") if job.keeps_model else None
    return Result(job=job, dev=dev, output=output, model=manifest)


def do_parse(model: StoredModel, work: Path, device: str) -> None:
    """Parse the file `INPUT` in the folder `work`, and write `PREDICTIONS` there."""
    write_conllu(work / PREDICTIONS, model.parse(read_conllu(work / INPUT), _scratch(work), device))


def _train(
    run: RunFolder, job: Job, folder: Path, scratch: Path, device: str, encoding: Path | None
) -> StoredModel:
    """Train the job's parser into `folder`, and add the other files that a stored model needs.

    These are the POS tagger and the vectors' word list, if there are any, the manifest of checksums, and a
    summary of the training columns.
    """
    config = job.recipe
    parser = load_parser(config.parser, config.setup)
    train, dev = (with_inputs(_read(run, split), config.inputs) for split in (job.train, job.dev))
    (folder / FILES).mkdir(parents=True)
    vectors = run.path(config.vectors) if config.vectors else None
    options = parser.schema.resolve(config.options)
    inputs = tuple(config.inputs)
    parser.train(
        Training(
            train,
            dev,
            folder / FILES,
            scratch,
            options,
            config.seed,
            config.policy,
            inputs,
            vectors,
            device,
            encoding,
        )
    )
    for name, file in config.tagger.items():
        write_atomically(folder / TAGGER / name, run.path(file).read_bytes())
    if vectors:
        with vectors.open("rb") as lines:
            next(lines)
            (folder / VECTOR_WORDS).write_bytes(b"".join(line.partition(b" ")[0] + b"\n" for line in lines))
    model = StoredModel.create(folder, config, train[0].synthetic, run.root / job.folder / MODEL)
    # Write this after the manifest, so that the manifest is the same as in earlier releases.
    write_checksummed(folder / TRAINING_COLUMNS, TrainingColumns.of(train, config.inputs))
    return model


def _encoding_folder(run: RunFolder, job: Job, work: Path) -> Path | None:
    """Return a folder with the encoder's vectors for the job's sentences, or None if it reads no encoder.

    For training data from several treebanks, it is a new folder under `work` that links to each one's.
    """
    if not job.encodings:
        return job.recipe.encoding and job.recipe.encoding.folder(run)
    if len(job.encodings) == 1:
        return job.encodings[0].folder(run)
    links = Path(mkdtemp(dir=work, prefix="encodings-"))
    for number, encoding in enumerate(job.encodings):
        (links / str(number)).symlink_to(encoding.folder(run))
    return links


def _read(run: RunFolder, file: StoredFile) -> list[Sentence]:
    """Read a stored file. Folds and trials share their sentences, so this process parses each only once."""
    if len(_sentence_cache) > MAX_CACHED_SENTENCES:
        _sentence_cache.clear()
    return list(run.stream(file, _sentence_cache))


def _check_version(config: TrainingConfig) -> None:
    """Raise an error if the parser's version is no longer the one that is in the job's key."""
    if (version := load_parser(config.parser, config.setup).version()) != config.version:
        raise BackendError(
            f"{config.parser} changed while the study ran, from version {config.version} to {version}",
            "Run the study again. A file that its commands name must stay as it is meanwhile.",
        )


def _scratch(work: Path) -> Path:
    """Create an empty folder under `work`, make it the working directory, and return it."""
    folder = mkdtemp(dir=work, prefix="scratch-")
    os.chdir(folder)
    return Path(folder)


def load_harness() -> None:
    """Import the modules that cached tasks need.

    This is also the warm-up for users' parsers, so that both share one server, since each server is slow to
    start.
    """
    for module in ("measures.measuring", "measures.back_conversion", "prepare.imported"):
        import_module(f"..{module}", __package__)


def warm_up_for(config: TrainingConfig) -> Call:
    """Return the warm-up call that selects the fork server for a job.

    Each bundled adapter has its own server, so that no two back ends share a process. A plug-in is loaded
    afresh by each child, since its code may not be safe to fork, and may change.
    """
    if config.parser not in ADAPTERS or "train" in config.setup:
        return load_harness
    warm_up = partial(_load_parser, config.parser, config.version, config.device)
    # The built-in parsers keep nothing from one job to the next, so one process can do many.
    return KeepingChildren(warm_up) if config.parser in COMPILED else warm_up


def _load_parser(name: str, version: str, device: str) -> None:
    """Load a parser in a fork server, as its warm-up.

    `version` is not read. Servers are told apart by their warm-up's arguments, so it gives an upgraded back
    end a new server.
    """
    parser = load_parser(name)
    if name in COMPILED:
        _warm_up_jit(parser)
    # A library may start CUDA as it loads, and CUDA does not survive a fork.
    elif device == "cpu" and (preload := getattr(parser, "preload", None)):
        preload()


def _warm_up_jit(parser: Parser[Any]) -> None:
    """Train and parse on two tiny trees, so that Numba compiles its loops or loads them from its cache."""
    options = parser.schema.resolve({"epochs": 1})
    trees, text = WARM_UP_TREES, [tree.blinded() for tree in WARM_UP_TREES]
    with TemporaryDirectory() as model, TemporaryDirectory() as scratch:
        parser.train(Training(trees, trees, Path(model), Path(scratch), options, 1, LabelPolicy()))
        parser.parse(Parsing(text, Path(model), Path(scratch), options))
