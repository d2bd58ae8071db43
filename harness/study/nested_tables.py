"""The tables of a study file that describe one treebank, one parser or one user-defined step.

A study file is TOML: see docs/studies.md. A scheme is an annotation scheme, a step is a tree transformation,
and a control is a scheme with its labels simplified.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    ConfigDict,
    Field,
    model_validator,
)
from pydantic_core import PydanticCustomError

from ...data.relabelling import Relabelling
from ...data.scheme import CONTROLS, Scheme
from ...data.steps import SUD_STEPS
from ...parsers.commands import Commands
from .values import (
    Budget,
    Inputs,
    Label,
    Location,
    Locations,
    Names,
    SettingsTable,
)


class SchemeFiles(SettingsTable):
    """The CoNLL-U files of one treebank in one scheme, by split."""

    train: Locations = []
    dev: Locations = []
    test: Locations = []


class TreebankSettings(SettingsTable):
    """A `[treebank.NAME]` table of a study file."""

    files: dict[str, SchemeFiles] = {}
    """The treebank's files by scheme. They add to, or replace, the schemes found for it under `data`."""
    language: str | None = None
    group: str | None = None


class ParserSettings(SettingsTable):
    """A `[parser.NAME]` table of a study file.

    Keys that are not fields here, such as the `train` and `parse` commands, are passed to the parser, which
    checks them.
    """

    model_config = ConfigDict(extra="allow")

    trials: Budget | None = None
    inputs: Inputs | None = None
    set: dict[str, Any] = {}
    use: str | None = None
    """The name of another parser whose settings this one starts from, which makes it a variant of that."""
    predictions: Location | None = None
    """The path of predictions made outside the harness, with {treebank}, {scheme} and {seed} in it."""
    jar: Location | None = None
    folder: Location | None = None

    @model_validator(mode="before")
    @classmethod
    def _commands_start_from_the_study_file(cls, values: Any) -> Any:
        return {"folder": ".", **values} if isinstance(values, Mapping) and "train" in values else values

    @property
    def setup(self) -> dict[str, Any]:
        """The keys that `load_parser` needs to build the parser, such as its commands or its jar."""
        return self.model_dump(
            mode="json", exclude={"trials", "inputs", "set", "use", "predictions"}, exclude_none=True
        )


class StepSettings(SettingsTable):
    """A `[step.NAME]` table: a user-defined tree transformation.

    It is either a table of new labels (`relabel`), or a `command` that rewrites CoNLL-U, with an optional
    inverse command (`back`).
    """

    relabel: Annotated[dict[Label, Label], Field(min_length=1)] | None = None
    command: list[str] | None = None
    back: list[str] | None = None
    version: str | float = ""
    watch: Names = []
    """Glob patterns for further files that the commands depend on. Editing one reruns the step."""
    description: str = ""
    """A description of the transformation, for reports."""
    folder: Location = Field(Path(), validate_default=True)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if (self.command is None) == (self.relabel is None) or (self.relabel and self.back):
            raise PydanticCustomError("step", "Give it either `relabel`, or a `command` with any `back`")
        return self

    @property
    def reversible(self) -> bool:
        """Whether the step has an inverse: a `back` command, or a relabelling that merges no labels."""
        return bool(Relabelling(self.relabel).inverse if self.relabel else self.back)

    def load(self) -> Commands | Relabelling:
        """Return the object that applies the step."""
        if self.relabel:
            return Relabelling(self.relabel)
        commands = {"forward": self.command} | ({"back": self.back} if self.back else {})
        placeholders = dict.fromkeys(commands, ("input", "output", "scratch", "python"))
        return Commands(commands, placeholders, self.version, self.folder, self.watch)


def check_step_name(name: str) -> str:
    """Return a user-defined step's name, or raise an error if it is malformed or reserved.

    It may hold letters, digits, `_` and `-`, and may not be one of SUD's steps or name a control.
    """
    if (
        name in (*SUD_STEPS, *CONTROLS)
        or not re.fullmatch(r"[\w-]+", name)
        or Scheme.parse(f"ud+{name}").control
    ):
        raise PydanticCustomError(
            "step_name", "Name it with letters and digits, and unlike SUD's steps and the controls"
        )
    return name
