"""A baseline: a study and the scores that it gave, in a JSON file that is meant for version control.

A study is an experiment's settings. `harness check` reruns it and fails if a score has dropped. A cell is one
parser's results in one annotation scheme of one treebank.
"""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from ...data.errors import InputError
from ...data.text import read_lines
from ..store.files import FORMAT_VERSION, check_format, write_atomically
from ..store.record import Record, Stored
from ..study.settings import Study
from ..study.system import SELF
from .source import PLACEMENT_KEYS, StudySource

GATE_METRICS = ("uas", "las", "las_full")
"""The metrics that a check compares.

`las` ignores the label subtypes that the study does not score. `las_full` compares whole labels.
"""
MAX_NESTING = 50
"""How deeply a baseline's study may nest its tables and lists."""

Tolerance = Annotated[float, Field(ge=0)] | Literal["auto"]
"""The points by which a score may fall, or `auto` for a significance test."""
Percentage = Annotated[float, Field(ge=0, le=100)]
ScoreBySeed = Annotated[list[Percentage], Field(min_length=1)]


class CellName(NamedTuple):
    """What identifies a cell, which is one parser's results in one scheme on one test set."""

    treebank: str
    scheme: str
    parser: str
    train_on: str = SELF


class _Strict(Stored):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class SeedScores(_Strict):
    """One cell's test scores with each seed. `--tolerance auto` tests changes against their variance."""

    uas: ScoreBySeed
    las: ScoreBySeed
    las_full: ScoreBySeed | None = None
    words: int = Field(ge=1, le=10**12)
    """The number of words in the test set."""
    errors: dict[str, Percentage]
    """For each gold relation, the points of LAS that are lost on its words, as a mean over the seeds."""


class CellScores(_Strict):
    """One parser's mean test scores on one scheme of a treebank, and fingerprints of what produced them."""

    treebank: str
    scheme: str
    parser: str
    train_on: str = SELF
    """The source of the training data, if that is not just the treebank that the scores are on."""
    uas: Percentage
    las: Percentage
    las_full: Percentage | None = None
    """LAS on whole labels, subtypes included. None in a baseline from version 0.1 of this package."""
    data: str
    """A checksum of the prepared train, dev and test files, and of any word vectors."""
    parser_version: str
    options: str
    """A checksum of the hyperparameter trials, input columns, seed count, label policy and plug-in setup."""
    spread: SeedScores | None = None
    """The scores with each seed. A baseline stores them only under `--tolerance auto`."""

    @model_validator(mode="after")
    def _require_seeds_of_every_metric(self) -> Self:
        if self.spread and self.las_full is not None and self.spread.las_full is None:
            raise ValueError("spread lacks las_full")
        return self

    @property
    def name(self) -> CellName:
        return CellName(self.treebank, self.scheme, self.parser, self.train_on)

    @property
    def metrics(self) -> list[str]:
        """The metrics for which the cell has a score."""
        return [metric for metric in GATE_METRICS if getattr(self, metric) is not None]


class Baseline(_Strict):
    """The contents of a baseline file."""

    format: int = FORMAT_VERSION
    tolerance: Tolerance = 0.5
    """The points by which a score may fall, or `auto` for a significance test.

    It is always written to the file. The default, for a file without it, is that of version 0.1 of this
    package.
    """
    signature: str
    synthetic: bool
    study: dict[str, Any]
    """The study's settings, as in a study file, with paths relative to the baseline's folder."""
    source: StudySource | None = None
    cells: list[CellScores] = Field(min_length=1)

    @field_validator("study")
    @classmethod
    def _name_the_defaults(cls, study: dict[str, Any]) -> dict[str, Any]:
        """Set `defaults` to "0.1" if the study lacks it, which version 0.1 of this package did not store.

        The key names the version whose default settings the study follows.
        """
        return {"defaults": "0.1"} | study

    @field_validator("study")
    @classmethod
    def _refuse_deep_nesting(cls, study: dict[str, Any]) -> dict[str, Any]:
        if _is_nested_beyond(study, MAX_NESTING):
            raise ValueError("it is nested too deeply")
        return study

    @field_validator("cells")
    @classmethod
    def _refuse_repeated_cells(cls, cells: list[CellScores]) -> list[CellScores]:
        if len({cell.name for cell in cells}) < len(cells):
            raise ValueError("two cells have the same treebank, scheme and parser, and the same source")
        return cells

    @classmethod
    def of(
        cls,
        path: Path,
        study: Study,
        record: Record,
        cells: list[CellScores],
        tolerance: Tolerance,
        source: StudySource | None = None,
    ) -> Self:
        """Build the baseline that is to be written at `path`, from a study and its results."""
        settings = study.model_dump(exclude=PLACEMENT_KEYS, exclude_none=True)
        if tolerance != "auto":
            cells = [cell.model_copy(update={"spread": None}) for cell in cells]
        return cls(
            tolerance=tolerance,
            signature=record.signature,
            synthetic=record.synthetic,
            study=_with_relative_paths(settings, path.parent),
            source=source,
            cells=cells,
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a baseline file. Raise an InputError that names the file if it is absent or malformed."""
        if not path.exists():
            raise InputError("there is no such baseline", "`harness check --update` writes one.", path=path)
        hint = "Restore the baseline, or delete it and write a new one with `harness check --update`."
        text = "".join(read_lines(path))
        try:
            fields = json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON: {error.msg}", hint, path=path, line=error.lineno) from None
        except RecursionError:
            raise InputError("this JSON is nested too deeply", hint, path=path) from None
        except ValueError:
            raise InputError("a number in this JSON has too many digits", hint, path=path) from None
        check_format(fields.get("format") if isinstance(fields, dict) else None, path)
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first_error = error.errors()[0]
            field = ".".join(map(str, first_error["loc"]))
            message = first_error["msg"].removeprefix("Value error, ")
            raise InputError(f"{field}: {message}", hint, path=path) from None

    def write(self, path: Path) -> None:
        """Write the baseline as JSON, replacing any file at `path`."""
        unused_fields = None if self.tolerance == "auto" else {"cells": {"__all__": {"spread"}}}
        write_atomically(path, self.model_dump_json(indent=2, exclude=unused_fields) + "\n")


def _is_nested_beyond(value: Any, levels: int) -> bool:
    """Return whether `value` has more than `levels` levels of nested dicts and lists."""
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_nested_beyond(item, levels - 1) for item in items)


def _with_relative_paths(value: Any, folder: Path) -> Any:
    """Return a copy of `value` in which each Path is a string, relative to `folder`."""
    if isinstance(value, dict):
        return {key: _with_relative_paths(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_relative_paths(item, folder) for item in value]
    return os.path.relpath(value, folder) if isinstance(value, Path) else value
