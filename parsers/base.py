"""What the harness asks of a parser.

An adapter only trains and parses. The harness prepares the data, draws the options, scores, selects
and stores. It calls `train` and `parse` in a child process whose output goes to the trial's log, whose
thread count is fixed, and whose whole process group is killed on a timeout or when the harness dies.

An adapter of ours may have a `preload()` that imports its back end. It is called once, in the process that
those children are forked from, so it must start no thread.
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
    """A parser's program is not installed. The remedy is the exact command that installs it."""


class BackendError(LearnabilityError):
    """A parser's program failed."""


class Options(BaseModel):
    """A parser's options: subclass it with one field an option, holding the default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    aliases: ClassVar[Mapping[str, str]] = {}
    """Other names for options, such as `epochs` for a back end's `iterations`."""

    @classmethod
    def names(cls) -> set[str]:
        return {*cls.model_fields, *cls.aliases}

    @classmethod
    def accepts(cls, name: str) -> bool:
        return name in cls.names() or cls.model_config.get("extra") == "allow"

    @classmethod
    def resolve(cls, values: Mapping[str, Any]) -> Self:
        """The defaults with `values` over them; text, as `--set` gives it, is converted."""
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
    """What a parser's `train` is given."""

    train: Sequence[Sentence]
    """Trees whose root, and perhaps other words, are labelled `root`. Columns outside `inputs` are blank."""
    dev: Sequence[Sentence]
    """For choosing the epoch, by LAS under `policy`."""
    model: Path
    """An empty folder for all that `parse` needs. It is moved afterwards, so it holds no absolute path."""
    scratch: Path
    """An empty folder that is thrown away. It is also the working directory."""
    options: OptionsT
    seed: int
    """At least 1."""
    policy: LabelPolicy
    inputs: tuple[str, ...] = ("form", "upos")
    """The filled columns, out of form, lemma, upos, xpos and feats."""
    vectors: Path | None = None
    """Word vectors cut to the treebank, as word2vec text with a header."""
    device: str = "cpu"
    encoding: Path | None = None
    """For a parser with `EncoderOptions`, a folder with the encoder's vectors for these sentences."""


@dataclass(frozen=True)
class Parsing(Generic[OptionsT]):
    """What a parser's `parse` is given."""

    sentences: Sequence[Sentence]
    """Without heads or labels."""
    model: Path
    """The folder that `train` filled. It is only read."""
    scratch: Path
    options: OptionsT
    inputs: tuple[str, ...] = ("form", "upos")
    device: str = "cpu"
    encoding: Path | None = None
    """As in `Training`. New text comes without one."""


class Arcs(NamedTuple):
    """One sentence's prediction. The harness puts it back on the words, so no parser can alter them."""

    heads: Sequence[int]
    deprels: Sequence[str]


class Parser(Protocol[OptionsT]):
    """Making one must be quick and need no back end: import that inside `train` and `parse`."""

    @property
    def family(self) -> Family: ...

    @property
    def inputs(self) -> tuple[str, ...]:
        """What it can make use of: any of form, lemma, upos, xpos, feats and vectors."""
        ...

    @property
    def note(self) -> str:
        """What a reader of its scores must know, or nothing. Reports repeat it."""
        ...

    @property
    def schema(self) -> type[OptionsT]: ...

    def version(self) -> str:
        """Changes whenever results could, since it is part of a trial's key. Raises `MissingBackend`."""
        ...

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """The options that a search varies in trial 2, 3 and so on. Trial 1 is the defaults."""
        ...

    def cost(self, words: int, options: OptionsT) -> float:
        """Rough CPU seconds to train on so many words, for ordering trials and estimating time."""
        ...

    def train(self, job: Training[OptionsT]) -> None:
        """Learn from `job.train`, and put all that `parse` needs in `job.model`."""
        ...

    def parse(self, job: Parsing[OptionsT]) -> Sequence[Arcs]:
        """The arcs of each of `job.sentences`, in order."""
        ...
