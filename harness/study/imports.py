"""Finding the prediction files of parsers that were run outside the harness.

A study (an experiment's settings) gives such a parser a `predictions` path, in which {treebank}, {scheme} and
{seed} stand for the treebank, the annotation scheme and the training seed.
"""

import glob
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import get_args

from ...data.errors import InputError, counted, unknown
from ...parsers.base import Family
from .settings import Study


@dataclass(frozen=True)
class ImportedParser:
    """A parser that the study does not train, with the files that hold its predictions."""

    name: str
    family: Family | None
    files: dict[tuple[str, str], dict[int, Path]]
    """The prediction files, by (treebank, scheme) and then by seed."""
    folder: Path
    """The folder that holds all the files. Reports give each file's path relative to this folder."""
    lenient: bool
    """Whether missing, altered and unparsed words count as wrong, instead of stopping the study."""


def find_imports(study: Study, treebanks: Sequence[str], warn: Callable[[str], None]) -> list[ImportedParser]:
    """Return each of the study's parsers that has `predictions`, with its files.

    Every treebank needs a file for every seed in each of `study.schemes`. A missing one is an error.
    Files for the schemes that the study adds itself, for label controls and ablations, are optional.
    """
    return [_find_import(study, name, treebanks, warn) for name in study.parsers if study.imports(name)]


def _find_import(
    study: Study, name: str, treebanks: Sequence[str], warn: Callable[[str], None]
) -> ImportedParser:
    _check_importable(study, name)
    template = str(study.parser[name].predictions)
    patterns = {
        (treebank, scheme): template.replace("{treebank}", treebank).replace("{scheme}", scheme)
        for treebank, scheme in product(treebanks, study.all_schemes)
    }
    required = [pattern for (_, scheme), pattern in patterns.items() if scheme in study.schemes]
    if len(set(required)) < len(required):
        raise InputError(
            f"parser.{name}.predictions gives one file to several tests", "Put {treebank} and {scheme} in it."
        )
    seeds = sorted({seed for pattern in required for seed in _seeds(pattern)}, key=int) or ["1"]
    files = {}
    for (treebank, scheme), pattern in patterns.items():
        paths = {int(seed): Path(pattern.replace("{seed}", seed)) for seed in seeds}
        absent = [path for path in paths.values() if not path.is_file()]
        if scheme in study.schemes and absent:
            raise InputError(
                f"this output of {name} is missing",
                "Each treebank and scheme needs a file for each seed.",
                path=absent[0],
            )
        if not absent and (scheme in study.schemes or pattern not in required):
            files[treebank, scheme] = paths
    if len(seeds) < study.seeds:
        warn(f"{name} has output for {counted(len(seeds), 'seed')}, and the study has {study.seeds}")
    fixed_prefix = re.split(r"\{(?:treebank|scheme|seed)\}", template)[0]
    setup = study.parser[name].setup
    return ImportedParser(
        name, setup.get("family"), files, Path(fixed_prefix + "*").parent, setup.get("lenient", False)
    )


def _check_importable(study: Study, name: str) -> None:
    """Raise an error if the parser's table, or the study, asks for something that needs training."""
    settings = study.parser[name]
    family = settings.setup.get("family")
    if family not in (None, *get_args(Family)):
        raise unknown("parser family", str(family), get_args(Family))
    if not isinstance(settings.setup.get("lenient", False), bool):
        raise InputError(f"parser.{name}.lenient is {settings.setup['lenient']!r}", "Give true or false.")
    training_keys = settings.model_dump(exclude_defaults=True).keys() - {"predictions", "family", "lenient"}
    if training_keys:
        cause = f"parser.{name}.{next(iter(training_keys))} cannot go with predictions, which train nothing"
        raise InputError(cause, "Remove it.")
    if study.design:
        raise InputError(f"{name} is imported output, and a design must train", "Leave out that parser.")
    if study.folds:
        raise InputError(
            f"{name}'s predictions are of the released test files, and so fit no folds",
            "Leave out --folds, or that parser.",
        )


def _seeds(pattern: str) -> Iterator[str]:
    """Yield the digits that stand for `{seed}` in each existing file that matches the path pattern."""
    parts = pattern.split("{seed}")
    if len(parts) == 1:
        return
    numbered = re.compile("([0-9]+)".join(map(re.escape, parts)))
    for path in glob.iglob("*".join(map(glob.escape, parts))):  # noqa: PTH207
        if match := numbered.fullmatch(path):
            yield match[1]
