"""A baseline: a study and the scores it gave, in a JSON file that is meant for version control."""

import json
import os
import shlex
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator

from ...data.errors import InputError
from ...data.text import read_lines
from ...parsers.registry import is_plug_in
from ..store.files import FORMAT_VERSION, check_format, content_key, write_atomically
from ..store.folder import RunFolder
from ..store.record import Cell, Record, Stored
from ..study.settings import ParserSettings, Study

DEFAULT_TOLERANCE = 0.5
"""In points of UAS or LAS."""
Tolerance = float | Literal["auto"]

_PLACEMENT = {"out", "jobs", "device", "scheduler", "keep_models"}


class SeedScores(Stored):
    """What a test of a drop needs, and what shows where it lies."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    uas: list[float] = Field(min_length=1)
    las: list[float] = Field(min_length=1)
    """Under each seed."""
    words: int = Field(ge=1)
    errors: dict[str, float]
    """By gold relation, the points of LAS that are lost on its words."""


class CellScores(Stored):
    """One parser's test scores on one scheme of a treebank, and fingerprints of what gave them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    treebank: str
    scheme: str
    parser: str
    uas: float
    las: float
    data: str
    parser_version: str
    options: str
    spread: SeedScores | None = None
    """Only under `--tolerance auto`."""

    @property
    def name(self) -> tuple[str, str, str]:
        return self.treebank, self.scheme, self.parser


class StudySource(Stored):
    """The study file that a baseline was made from. Only the baseline's own copy of the study is run."""

    file: str
    """From the baseline's folder."""
    keys: dict[str, str]
    """A checksum of each value in it."""

    @classmethod
    def of(cls, file: Path, baseline: Path) -> Self:
        values = tomllib.loads("".join(read_lines(file)))
        keys = {key: content_key(json.dumps(values[key], sort_keys=True, default=str)) for key in values}
        return cls(
            file=os.path.relpath(file, baseline.parent),
            keys={key: digest for key, digest in keys.items() if key not in _PLACEMENT},
        )

    def warnings(self, baseline: Path) -> list[str]:
        if not (file := baseline.parent / self.file).is_file():
            return []
        try:
            now = self.of(file, baseline).keys
        except (InputError, tomllib.TOMLDecodeError):
            now = {}
        if not (changed := [key for key in self.keys | now if self.keys.get(key) != now.get(key)]):
            return []
        update = shlex.join(["harness", "check", str(baseline), "--update", "--study", str(file)])
        return [
            f"{file} has changed ({', '.join(changed)}) since the baseline was made. This checks the study "
            f"as it was then. To take the changes, run: {update}"
        ]


class Baseline(Stored):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: int = FORMAT_VERSION
    tolerance: Annotated[float, Field(ge=0)] | Literal["auto"] = DEFAULT_TOLERANCE
    signature: str
    synthetic: bool
    study: dict[str, Any]
    """In the keys of a study file, with paths that start from the baseline's folder."""
    source: StudySource | None = None
    cells: list[CellScores] = Field(min_length=1)

    @field_validator("study")
    @classmethod
    def _name_the_defaults(cls, study: dict[str, Any]) -> dict[str, Any]:
        """Release 0.1 did not store whose defaults a study followed."""
        return {"defaults": "0.1"} | study

    @classmethod
    def read(cls, path: Path) -> Self:
        remedy = "`harness check --update` writes a baseline."
        if not path.exists():
            raise InputError("there is no such baseline", remedy, path=path)
        try:
            fields = json.loads("".join(read_lines(path)))
            check_format(fields.get("format") if isinstance(fields, dict) else None, path)
            return cls.model_validate(fields)
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON: {error.msg}", remedy, path=path, line=error.lineno) from None
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"{'.'.join(map(str, first['loc']))}: {first['msg']}", remedy, path=path
            ) from None


def write_baseline(
    path: Path,
    study: Study,
    record: Record,
    tolerance: Tolerance,
    source: StudySource | None = None,
    run: RunFolder | None = None,
) -> Baseline:
    def portable(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: portable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [portable(item) for item in value]
        return os.path.relpath(value, path.parent) if isinstance(value, Path) else value

    settings = portable(study.model_dump(exclude=_PLACEMENT, exclude_none=True))
    baseline = Baseline(
        tolerance=tolerance,
        signature=record.signature,
        synthetic=record.synthetic,
        study=settings,
        source=source,
        cells=cell_scores(record, run if tolerance == "auto" else None),
    )
    unused = None if tolerance == "auto" else {"cells": {"__all__": {"spread"}}}
    write_atomically(path, baseline.model_dump_json(indent=2, exclude=unused) + "\n")
    return baseline


def cell_scores(record: Record, run: RunFolder | None = None) -> list[CellScores]:
    """Of the cells in which nothing failed: means over the seeds and, given the run folder, their spread."""
    failed = {(failure.treebank, failure.scheme, failure.parser) for failure in record.failed}
    return [
        _scores(record, cell, run)
        for cell in record.cells
        if (cell.treebank, cell.scheme, cell.parser) not in failed
    ]


def _scores(record: Record, cell: Cell, run: RunFolder | None) -> CellScores:
    [treebank] = (treebank for treebank in record.treebanks if treebank.name == cell.treebank)
    [parser] = (parser for parser in record.parsers if parser.name == cell.parser)
    files = treebank.schemes[cell.scheme]
    read = [file for fold in files.folds for _, file in fold] + [treebank.vectors]
    search = [[trial.options, trial.seed] for trial in cell.trials]
    asked = [search, parser.inputs, record.seeds, record.policy.name, record.policy.keep]
    setup = ParserSettings.model_validate(record.settings.get("parser", {}).get(cell.parser, {})).model_extra
    return CellScores(
        treebank=cell.treebank,
        scheme=cell.scheme,
        parser=cell.parser,
        uas=fmean(output.scores.uas for output in cell.outputs),
        las=fmean(output.scores.las for output in cell.outputs),
        data=content_key([file.sha256 for file in read if file]),
        parser_version=parser.version,
        options=content_key([*asked, setup] if setup and is_plug_in(cell.parser, setup) else asked),
        spread=run and _spread(cell, [record.policy(x) for s in run.stream(files.test) for x in s.deprels]),
    )


def _spread(cell: Cell, relations: Sequence[str]) -> SeedScores:
    wrong = Counter(
        relation
        for output in cell.outputs
        for relation, mark in zip(relations, output.marks, strict=True)
        if mark != "2"
    )
    return SeedScores(
        uas=[output.scores.uas for output in cell.outputs],
        las=[output.scores.las for output in cell.outputs],
        words=len(relations),
        errors={
            name: round(100 * wrong[name] / len(cell.outputs) / len(relations), 3) for name in sorted(wrong)
        },
    )
