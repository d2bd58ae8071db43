"""Recognising a `[treebank.NAME]` table that lists one treebank's files for training and another's for test.

Such a table describes a transfer experiment, which `train_on` is for. The study would take the files for one
treebank: cross-validation would train on the test treebank, and several tables with one test file would be
pooled as independent evidence.
"""

import re
from collections import defaultdict
from itertools import product
from pathlib import Path

from ...data.errors import InputError
from .settings import Study

_SPLIT_WORD = re.compile(r"(?<![a-z])(train(ing)?|dev(el(opment)?)?|test(ing)?)(?![a-z])", re.IGNORECASE)


def foreign_training_file(study: Study, treebank: str) -> tuple[Path, Path] | None:
    """Return a train or dev file and a test file of the table that come from different treebanks, or None."""
    settings = study.treebank.get(treebank)
    for files in settings.files.values() if settings else ():
        for training, test in product([*files.train, *files.dev], files.test):
            if not _of_one_treebank(training, test):
                return training, test
    return None


def refuse_foreign_folds(study: Study, treebank: str) -> None:
    """Raise an error if the study cross-validates over listed files that come from different treebanks."""
    foreign = foreign_training_file(study, treebank) if study.folds else None
    if foreign:
        training, test = foreign
        raise InputError(
            f"treebank.{treebank} trains on this file and tests on {test}, which seems to be of another "
            "treebank, and --folds would put the test sentences into training",
            "Give each treebank its own [treebank.NAME] table, and name the source with --train-on. If the "
            "files are all of one treebank, list them all under `train`.",
            path=training,
        )


def sharing_a_test_file(study: Study, treebanks: list[str]) -> list[str]:
    """Return those of the treebanks for which the study lists a test file that it also lists for another."""
    listed_for: dict[Path, set[str]] = defaultdict(set)
    for name in treebanks:
        for files in study.treebank[name].files.values() if name in study.treebank else ():
            for path in files.test:
                listed_for[path].add(name)
    sharing = set().union(*(names for names in listed_for.values() if len(names) > 1))
    return [name for name in treebanks if name in sharing]


def _of_one_treebank(first: Path, second: Path) -> bool:
    """Return whether two files seem to be splits of one treebank.

    If both names have a prefix before the split, as `en_gum-ud-train.conllu` has, the prefixes must be equal.
    Otherwise the files must be in one folder, or in folders that differ only in the split that they name.
    """
    prefixes = [_prefix(path) for path in (first, second)]
    if all(prefixes):
        return prefixes[0] == prefixes[1]
    return _folder(first) == _folder(second)


def _prefix(path: Path) -> str:
    split = _SPLIT_WORD.search(path.name)
    return path.name[: split.start()].strip("-_. ").casefold() if split else ""


def _folder(path: Path) -> Path:
    """Return the file's folder, without any word for a split in the folder's own name."""
    return path.parent.parent / _SPLIT_WORD.sub("", path.parent.name)
