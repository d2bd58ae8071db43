"""Finding the output that parsers made elsewhere."""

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
    name: str
    family: Family | None
    files: dict[tuple[str, str], dict[int, Path]]
    """By treebank and scheme, then by seed."""
    folder: Path
    """The part of the pattern that is the same for all files. Reports name them from there."""


def find_imports(study: Study, treebanks: Sequence[str], warn: Callable[[str], None]) -> list[ImportedParser]:
    """Each needs every seed for each of the study's own schemes. Controls and attribution are optional."""
    found = []
    for name in filter(study.imports, study.parsers):
        own, family = study.parser[name], study.parser[name].setup.get("family")
        if family not in (None, *get_args(Family)):
            raise unknown("parser family", str(family), get_args(Family))
        if stray := next(
            iter(own.model_dump(exclude_defaults=True).keys() - {"predictions", "family"}), None
        ):
            raise InputError(
                f"parser.{name}.{stray} cannot go with predictions, which train nothing", "Remove it."
            )
        if study.design:
            raise InputError(f"{name} is imported output, and a design must train", "Leave out that parser.")
        if study.folds:
            raise InputError(
                f"{name}'s predictions are of the released test files, and so fit no folds",
                "Leave out --folds, or that parser.",
            )
        patterns = {
            (treebank, scheme): str(own.predictions)
            .replace("{treebank}", treebank)
            .replace("{scheme}", scheme)
            for treebank, scheme in product(treebanks, study.all_schemes)
        }
        needed = [pattern for (_, scheme), pattern in patterns.items() if scheme in study.schemes]
        if len(set(needed)) < len(needed):
            raise InputError(
                f"parser.{name}.predictions gives one file to several tests",
                "Put {treebank} and {scheme} in it.",
            )
        seeds = sorted({seed for pattern in needed for seed in _seeds(pattern)}, key=int) or ["1"]
        files = {}
        for place, pattern in patterns.items():
            paths = {int(seed): Path(pattern.replace("{seed}", seed)) for seed in seeds}
            absent = [path for path in paths.values() if not path.is_file()]
            if place[1] in study.schemes and absent:
                raise InputError(
                    f"this output of {name} is missing",
                    "Each treebank and scheme needs a file for each seed.",
                    path=absent[0],
                )
            if not absent and (place[1] in study.schemes or pattern not in needed):
                files[place] = paths
        if len(seeds) < study.seeds:
            warn(f"{name} has output for {counted(len(seeds), 'seed')}, and the study has {study.seeds}")
        fixed = Path(re.split(r"\{(?:treebank|scheme|seed)\}", str(own.predictions))[0] + "*")
        found.append(ImportedParser(name, family, files, fixed.parent))
    return found


def _seeds(pattern: str) -> Iterator[str]:
    parts = pattern.split("{seed}")
    numbered = re.compile("([0-9]+)".join(map(re.escape, parts)))
    for path in glob.iglob("*".join(map(glob.escape, parts))) if len(parts) > 1 else ():  # noqa: PTH207
        if match := numbered.fullmatch(path):
            yield match[1]
