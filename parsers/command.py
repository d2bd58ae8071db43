"""The adapter for a user's parser, defined by a `train` and a `parse` command in the study file.

The study file is the TOML file that configures an experiment. A command is a list of arguments with
placeholders. The harness fills some, such as `{train}`. Any other is an option, with a default,
`{epochs=10}`, or with values to search, `{epochs=10|20}`. A trial is one training run of a parser, with one
setting of its hyperparameters.
"""

import json
import math
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, create_model

from ..data.conllu import write_conllu
from ..data.errors import InputError, unknown
from .base import Arcs, Family, Options, Parsing, Training
from .commands import Commands

_SHARED = ("model", "scratch", "device", "python")
PLACEHOLDERS = {
    "train": ("train", "dev", "seed", "vectors", "labels", *_SHARED),
    "parse": ("input", "output", *_SHARED),
}
"""The placeholders that the harness fills in, for each command. Any other `{name=default}` is an option."""


# Arguments are text, whether a value came from `--set epochs=3` or from TOML.
_Text = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, str) else json.dumps(value))]


class CommandParser(Commands):
    """A parser that runs the user's two commands. The constructor's arguments are its study file keys."""

    note = ""

    def __init__(
        self,
        train: Sequence[str],
        parse: Sequence[str],
        family: Family,
        version: str | float = "",
        folder: str | Path = ".",
        watch: str | Sequence[str] = (),
    ) -> None:
        if family not in get_args(Family):
            raise unknown("parser family", str(family), get_args(Family))
        self.family: Family = family
        super().__init__({"train": train, "parse": parse}, PLACEHOLDERS, version, folder, watch)
        fields: dict[str, Any] = {name: (_Text, default) for name, default in self.defaults.items()}
        self.schema: type[Options] = create_model("CommandOptions", __base__=Options, **fields)
        vectors = ("vectors",) if self.has_placeholder("train", "vectors") else ()
        self.inputs = ("form", "lemma", "upos", "xpos", "feats", *vectors)
        self.uses_device = any(self.has_placeholder(role, "device") for role in self.commands)
        if not self.has_placeholder("train", "train"):
            raise InputError("the train command never names {train}", "Add it: it is the training file.")

    def draw(self, trial: int, rng: Random) -> Mapping[str, Any]:
        """Return the options of trial `trial`, counted from 1, in a grid search over the listed values.

        The last option varies fastest, and the grid starts again once it is exhausted.
        """
        combination = (trial - 1) % math.prod(map(len, self.choices.values()))
        drawn = {}
        for name, values in reversed(self.choices.items()):
            combination, index = divmod(combination, len(values))
            drawn[name] = values[index]
        return drawn

    def cost(self, words: int, options: Options) -> float:
        """Estimate the CPU seconds of training as about UDPipe's, since the real cost is unknown."""
        return words / 100

    def train(self, job: Training[Options]) -> None:
        files = {"train": job.scratch / "train.conllu", "dev": job.scratch / "dev.conllu"}
        write_conllu(files["train"], job.train)
        write_conllu(files["dev"], job.dev)
        values = {"seed": job.seed, "vectors": job.vectors or "", "labels": job.policy.name}
        self.run("train", _values(job) | files | values, stdin=subprocess.DEVNULL)

    def parse(self, job: Parsing[Options]) -> Sequence[Arcs]:
        return self.filter("parse", job.sentences, _values(job))


def _values(job: Training[Options] | Parsing[Options]) -> dict[str, Any]:
    """Return the placeholder values that both commands get: the options, the folders and the device."""
    return job.options.model_dump() | {"model": job.model, "scratch": job.scratch, "device": job.device}
