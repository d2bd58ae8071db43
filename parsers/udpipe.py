"""UDPipe 1's transition-based neural parser, through its Python bindings."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import chdir
from importlib import import_module
from importlib.metadata import version
from random import Random
from typing import Any, ClassVar, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from ..data.sentence import BLANK, Sentence
from .backend import vector_size
from .base import Arcs, BackendError, Family, Options, Parsing, Training

SYSTEMS = ("projective", "swap", "link2")
MODEL = "model.udpipe"

# UDPipe allows `root` on the root alone. Labels hold no spaces, so this stand-in can clash with none.
_INNER_ROOT = "inner root"
_EMBEDDINGS = {
    "upos": "embedding_upostag",
    "xpos": "embedding_xpostag",
    "feats": "embedding_feats",
    "lemma": "embedding_lemma",
}


class UDPipeOptions(Options):
    """UDPipe's options, under its names for them.

    None means UDPipe's default. For the embedding of a column, None means 20 if that column is among the
    parser's inputs, and otherwise 0.
    """

    aliases: ClassVar[Mapping[str, str]] = {"epochs": "iterations"}

    transition_system: Literal["projective", "swap", "link2"] = "projective"
    transition_oracle: Literal["static", "dynamic", "static_eager", "static_lazy"] | None = None
    run: PositiveInt = 1
    """UDPipe's hyperparameter search number.

    Above 1, UDPipe samples structured_interval, learning_rate and l2, and the same number always gives the
    same values.
    """
    iterations: PositiveInt = 10
    hidden_layer: PositiveInt = 200
    batch_size: PositiveInt = 10
    structured_interval: NonNegativeInt | None = None
    learning_rate: PositiveFloat | None = None
    learning_rate_final: PositiveFloat | None = None
    l2: float | None = Field(None, ge=0)
    early_stopping: bool | None = None
    embedding_form: NonNegativeInt = 50
    embedding_form_mincount: PositiveInt | None = None
    embedding_deprel: NonNegativeInt = 20
    embedding_upostag: NonNegativeInt | None = None
    embedding_xpostag: NonNegativeInt | None = None
    embedding_feats: NonNegativeInt | None = None
    embedding_lemma: NonNegativeInt | None = None
    embedding_lemma_mincount: PositiveInt | None = None


class UDPipe:
    family: Family = "transition"
    inputs = ("form", "lemma", "upos", "xpos", "feats", "vectors")
    note = "UDPipe picks its best iteration on dev by whole labels, not under the study's label policy."
    schema = UDPipeOptions

    def version(self) -> str:
        return version("ufal.udpipe")

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Return the transition system and UDPipe's `run` number for one trial of a hyperparameter search.

        Trials cycle through the three systems, and each cycle takes the next `run`, from which UDPipe samples
        other hyperparameters. So 21 trials are Tuora et al.'s (2021) seven runs of each system.
        """
        run, system = divmod(trial - 1, len(SYSTEMS))
        return {"transition_system": SYSTEMS[system], "run": run + 1}

    def cost(self, words: int, options: UDPipeOptions) -> float:
        return words * options.iterations * options.hidden_layer / 200 / 850

    def train(self, job: Training[UDPipeOptions]) -> None:
        udpipe = _bindings()
        sizes = {option: 20 if column in job.inputs else 0 for column, option in _EMBEDDINGS.items()}
        settings: dict[str, Any] = sizes | job.options.model_dump(exclude_none=True)
        if job.vectors:
            # The path becomes part of an option string, where a space or `;` would end it.
            shutil.copyfile(job.vectors, job.scratch / "vectors")
            settings["embedding_form_file"] = "vectors"
            # UDPipe can project vectors down, but fails on shorter ones.
            settings["embedding_form"] = min(job.options.embedding_form, vector_size(job.vectors))
        options = ";".join(
            f"{name}={int(value) if isinstance(value, bool) else value}" for name, value in settings.items()
        )

        # UDPipe's seed is fixed, so the job's seed shuffles the sentences instead. Seed 1 keeps their order.
        train = list(job.train)
        if job.seed != 1:
            Random(job.seed).shuffle(train)
        error = udpipe.ProcessingError()
        with chdir(job.scratch):
            model = udpipe.Trainer.train(
                "morphodita_parsito", _convert(train), _convert(job.dev), "none", "none", options, error
            )
        _check(error)
        (job.model / MODEL).write_bytes(model)

    def parse(self, job: Parsing[UDPipeOptions]) -> list[Arcs]:
        udpipe = _bindings()
        with chdir(job.model):
            model = udpipe.Model.load(MODEL)
        if model is None:
            raise BackendError("UDPipe cannot load this model", path=job.model / MODEL)
        parses, error = [], udpipe.ProcessingError()
        for sentence in _convert(job.sentences):
            model.parse(sentence, udpipe.Model.DEFAULT, error)
            _check(error)
            words = list(sentence.words)[1:]
            labels = ["root" if word.deprel == _INNER_ROOT else word.deprel for word in words]
            parses.append(Arcs([word.head for word in words], labels))
        return parses


def _bindings() -> Any:
    """Import UDPipe's extension module, typed as `Any` because it has no type information."""
    return import_module("ufal.udpipe")


def _convert(sentences: Iterable[Sentence]) -> list[Any]:
    """Convert sentences to UDPipe's `Sentence` objects, with their arcs if they have any."""
    udpipe, converted = _bindings(), []
    for sentence in sentences:
        target = udpipe.Sentence()
        columns = sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats
        for form, lemma, *tags in zip(*columns, strict=True):
            word = target.addWord(form)
            word.lemma = lemma
            word.upostag, word.xpostag, word.feats = ("" if tag == BLANK else tag for tag in tags)
        for number, (head, label) in enumerate(zip(sentence.heads, sentence.deprels, strict=True), 1):
            if head >= 0:
                target.setHead(number, head, _INNER_ROOT if head and label == "root" else label)
        converted.append(target)
    return converted


def _check(error: Any) -> None:
    if error.occurred():
        raise BackendError(f"UDPipe failed: {error.message}")
