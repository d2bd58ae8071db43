"""What a child process does, a job or a parse, and what its fork server does once beforehand."""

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
from ..store.texts import Known
from ..store.training_columns import TRAINING_COLUMNS, TrainingColumns
from .child import Call, KeepingChildren

INPUT = "input.conllu"
STAGE = "stage"
"""The part of the work folder that is published."""
MOST_KNOWN_SENTENCES = 20_000
_known_sentences: Known = {}
REHEARSAL_TREES = [
    Sentence.of("abcd", [2, 0, 2, 3], ["x", "root", "y", "x"], upos=["DET", "VERB", "NOUN", "ADJ"]),
    Sentence.of("abcd", [3, 0, 2, 1], ["x", "root", "y", "z"], upos=["DET", "VERB", "NOUN", "ADJ"]),
]


def do_job(run: RunFolder, job: Job, work: Path, device: str) -> Result:
    stage = work / STAGE

    def staged(name: str) -> StoredFile:
        return StoredFile(path=f"{job.folder}/{name}", sha256=file_digest(stage / name))

    dev = output = None
    _check_version(job.recipe)
    encoding = job.recipe.encoding.folder(run) if job.recipe.encoding else None
    if job.model:
        # The model names the parser's files where they were in training, which a copied study has left.
        model = StoredModel.open(run.path(job.model).parent).set_up_as(job.recipe.setup)
    else:
        folder = (stage if job.keeps_model else work) / MODEL
        model = _train(run, job, folder, _scratch(work), device, encoding)
        _check_version(job.recipe)
    gold = _read(run, job.test or job.dev)
    predicted = model.parse(gold, _scratch(work), device, encoding)
    found = Scorer(gold, job.recipe.policy)(predicted)
    if job.test:
        write_conllu(stage / PREDICTIONS, predicted)
        output = Output(
            key=job.key,
            seed=job.recipe.seed,
            scores=Scores.of(found),
            marks=found.marks,
            non_trees=sum(not is_tree(parse.heads) for parse in predicted),
            predictions=staged(PREDICTIONS),
        )
    else:
        dev = Scores.of(found)
    _check_version(job.recipe)
    manifest = staged(f"{MODEL}/{MANIFEST}") if job.keeps_model else None
    return Result(job=job, dev=dev, output=output, model=manifest)


def do_parse(model: StoredModel, work: Path, device: str) -> None:
    write_conllu(work / PREDICTIONS, model.parse(read_conllu(work / INPUT), _scratch(work), device))


def _train(
    run: RunFolder, job: Job, folder: Path, scratch: Path, device: str, encoding: Path | None
) -> StoredModel:
    recipe = job.recipe
    parser = load_parser(recipe.parser, recipe.setup)
    train, dev = (with_inputs(_read(run, split), recipe.inputs) for split in (job.train, job.dev))
    (folder / FILES).mkdir(parents=True)
    vectors = run.path(recipe.vectors) if recipe.vectors else None
    options = parser.schema.resolve(recipe.options)
    inputs = tuple(recipe.inputs)
    parser.train(
        Training(
            train,
            dev,
            folder / FILES,
            scratch,
            options,
            recipe.seed,
            recipe.policy,
            inputs,
            vectors,
            device,
            encoding,
        )
    )
    for name, file in recipe.tagger.items():
        write_atomically(folder / TAGGER / name, run.path(file).read_bytes())
    if vectors:
        with vectors.open("rb") as lines:
            next(lines)
            (folder / VECTOR_WORDS).write_bytes(b"".join(line.partition(b" ")[0] + b"\n" for line in lines))
    model = StoredModel.seal(folder, recipe, train[0].synthetic, run.root / job.folder / MODEL)
    # This comes after the seal, so that a job gives the manifest that it gave in earlier releases.
    write_checksummed(folder / TRAINING_COLUMNS, TrainingColumns.of(train, recipe.inputs))
    return model


def _read(run: RunFolder, file: StoredFile) -> list[Sentence]:
    """Read a stored file. Folds and trials share their sentences, so this process parses each only once."""
    if len(_known_sentences) > MOST_KNOWN_SENTENCES:
        _known_sentences.clear()
    return list(run.stream(file, _known_sentences))


def _check_version(recipe: TrainingConfig) -> None:
    """A result is stored under the version that the study began with, so no other may have a hand in it."""
    if (version := load_parser(recipe.parser, recipe.setup).version()) != recipe.version:
        raise BackendError(
            f"{recipe.parser} changed while the study ran, from version {recipe.version} to {version}",
            "Run the study again. A file that its commands name must stay as it is meanwhile.",
        )


def _scratch(work: Path) -> Path:
    os.chdir(folder := mkdtemp(dir=work, prefix="scratch-"))
    return Path(folder)


def load_harness() -> None:
    """Import what shared work needs. One server serves that and users' parsers, as each starts slowly."""
    for module in ("measures.measuring", "measures.back_conversion", "prepare.imported"):
        import_module(f"..{module}", __package__)


def warm_up_for(recipe: TrainingConfig) -> Call:
    """Each of our adapters has a server to itself, so that no two back ends share a process.

    A plug-in is loaded anew by each child: nothing says that its code can be forked, or stays the same.
    """
    if recipe.parser not in ADAPTERS or "train" in recipe.setup:
        return load_harness
    warm_up = partial(_load_parser, recipe.parser, recipe.version, recipe.device)
    # The built-in parsers keep nothing from one job to the next, so one process can do many.
    return KeepingChildren(warm_up) if recipe.parser in COMPILED else warm_up


def _load_parser(name: str, version: str, device: str) -> None:
    """`version` only tells servers apart, so that an upgraded back end gets a new one."""
    parser = load_parser(name)
    if name in COMPILED:
        _rehearse(parser)
    # A library may start CUDA as it loads, and CUDA does not survive a fork.
    elif device == "cpu" and (preload := getattr(parser, "preload", None)):
        preload()


def _rehearse(parser: Parser[Any]) -> None:
    """Train and parse a little, which compiles the inner loops or loads them from the cache."""
    options = parser.schema.resolve({"epochs": 1})
    trees, text = REHEARSAL_TREES, [tree.blinded() for tree in REHEARSAL_TREES]
    with TemporaryDirectory() as model, TemporaryDirectory() as scratch:
        parser.train(Training(trees, trees, Path(model), Path(scratch), options, 1, LabelPolicy()))
        parser.parse(Parsing(text, Path(model), Path(scratch), options))
