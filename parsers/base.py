"""The `Parser` protocol that every parser adapter implements, and the types that it takes and returns.

An adapter only trains and parses. The harness prepares the data, samples hyperparameters, scores, selects and
stores. It calls `train` and `parse` in a child process whose output goes to the trial's log, whose thread
count is fixed, and whose whole process group is killed on a timeout or when the harness dies.

A built-in adapter may have a `preload()` method that imports its back end. That method is called once, in the
process that the children are forked from, so it must start no thread.

An adapter's back end is the library or program that it wraps. A trial is one training run of a parser, with
one setting of its hyperparameters. A study is a run of this harness that trains and compares parsers on
treebanks in several annotation schemes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ..data.errors import InputError, LearnabilityError, unknown
from ..data.sentence import Sentence
from ..eval.labels import LabelPolicy

Family = Literal["transition", "graph"]


class MissingBackend(LearnabilityError):
    """Raised when a parser's program is not installed. The message ends with the command that installs it."""


class BackendError(LearnabilityError):
    """Raised when a parser's program fails in training or parsing."""


class Options(BaseModel):
    """Base class for a parser's hyperparameters. Subclass it with one field, and its default, per option."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    aliases: ClassVar[Mapping[str, str]] = {}
    """Other names for options, such as `epochs` for a back end's `iterations`."""

    @classmethod
    def names(cls) -> set[str]:
        """Return the names by which options can be set, aliases included."""
        return {*cls.model_fields, *cls.aliases}

    @classmethod
    def accepts(cls, name: str) -> bool:
        """Return whether an option called `name` can be set."""
        return name in cls.names() or cls.model_config.get("extra") == "allow"

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> Self:
        """Return the default options, overridden by `values`, and raise `InputError` for an invalid option.

        Aliases are accepted, and strings, as `--set` gives them, are converted to each option's type.

        >>> class MyOptions(Options):
        ...     epochs: int = 10
        >>> MyOptions.resolve({"epochs": "3"})
        MyOptions(epochs=3)
        """
        try:
            return cls.model_validate({cls.aliases.get(name, name): value for name, value in values.items()})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else "options"
            if first["type"] == "extra_forbidden":
                raise unknown("parser option", name, cls.names()) from None
            raise InputError(f"{name} cannot be {first['input']!r}", f"{first['msg']}.") from None


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Training(Generic[OptionsT]):
    """The data, options and folders that a parser's `train` method receives."""

    train: Sequence[Sentence]
    """The training trees. Columns outside `inputs` are blank.

    The root word is labelled `root`, and other words may be too.
    """
    dev: Sequence[Sentence]
    """The development trees, for selecting the best epoch by LAS under `policy`."""
    model: Path
    """An empty folder in which to save everything that `parse` needs.

    The folder is moved afterwards, so its files must hold no absolute path.
    """
    scratch: Path
    """An empty folder for temporary files, which is also the working directory. It is deleted afterwards."""
    options: OptionsT
    seed: int
    """The random seed, which is at least 1."""
    policy: LabelPolicy
    """How labels are compared when computing LAS, for example with or without subtypes."""
    inputs: tuple[str, ...] = ("form", "upos")
    """The CoNLL-U columns that are filled, out of form, lemma, upos, xpos and feats."""
    vectors: Path | None = None
    """A file of word vectors for the treebank's vocabulary, in word2vec's text format with a header."""
    device: str = "cpu"
    encoding: Path | None = None
    """A folder with a pretrained encoder's vectors for the training and development sentences.

    The harness supplies it if the parser's options extend `EncoderOptions`. Otherwise it is None.
    """


@dataclass(frozen=True)
class Parsing(Generic[OptionsT]):
    """The sentences, model and options that a parser's `parse` method receives."""

    sentences: Sequence[Sentence]
    """The sentences to parse, with no heads or labels."""
    model: Path
    """The folder in which `train` saved the model. `parse` must not write to it."""
    scratch: Path
    options: OptionsT
    inputs: tuple[str, ...] = ("form", "upos")
    device: str = "cpu"
    encoding: Path | None = None
    """A folder with a pretrained encoder's vectors for these sentences. None for text from outside a study.
    """


class Arcs(NamedTuple):
    """The predicted heads and labels of one sentence, in word order.

    The harness joins them to the input words, so a parser cannot alter the words.
    """

    heads: Sequence[int]
    deprels: Sequence[str]


class Parser(Protocol[OptionsT]):
    """The interface that a parser adapter implements.

    Constructing an adapter must be quick and must work without its back end, so import the back end inside
    `train` and `parse`.
    """

    @property
    def family(self) -> Family:
        """Whether the parser is transition-based ("transition") or graph-based ("graph")."""
        ...

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs that the parser can use: any of form, lemma, upos, xpos, feats and vectors."""
        ...

    @property
    def note(self) -> str:
        """A caveat that reports print beside the parser's scores, or an empty string."""
        ...

    @property
    def schema(self) -> type[OptionsT]:
        """The `Options` subclass that lists the parser's options and their defaults."""
        ...

    def version(self) -> str:
        """Return a version string, or raise `MissingBackend` if the back end is not installed.

        The string is part of each trial's cache key, so it must change whenever results could.
        """
        ...

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Return the hyperparameters to override in trial 2, 3 and so on of a search.

        Trial 1 uses the defaults.
        """
        ...

    def cost(self, words: int, options: OptionsT) -> float:
        """Estimate the CPU seconds to train on `words` words, for ordering trials and predicting run time."""
        ...

    def train(self, job: Training[OptionsT]) -> None:
        """Train on `job.train`, and save everything that `parse` needs in `job.model`."""
        ...

    def parse(self, job: Parsing[OptionsT]) -> Sequence[Arcs]:
        """Return the predicted arcs of each of `job.sentences`, in order."""
        ...
