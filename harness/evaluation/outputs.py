"""Several parser outputs that were scored against one gold file, with a paired test of every two.

An output is a CoNLL-U file of one parser's predictions for the gold file's text.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.errors import InputError, unknown
from ...eval.scores import Evaluation

if TYPE_CHECKING:  # The tests need SciPy, whose import would slow the plain scoring of one output.
    from ...eval.comparison import OutputPair, ScoredOutput


@dataclass(frozen=True)
class ScoredOutputs:
    """The outputs of one call of `harness eval`. Other code refers to an output by its index here."""

    files: Sequence[Path]
    evaluations: Sequence[Evaluation]
    synthetic: bool
    """Whether the gold file is the synthetic sample."""
    focus: int | None = None
    """The output that the user's hypothesis is about, if `--focus` names one."""

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each output: its path, without the folders that all outputs share."""
        paths = [Path(os.path.abspath(file)) for file in self.files]  # noqa: PTH100 (It must not follow links.)
        shared = os.path.commonpath([path.parent for path in paths])
        names = [path.relative_to(shared).as_posix() for path in paths]
        return [
            f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)
        ]

    @cached_property
    def scores(self) -> "list[ScoredOutput]":
        from ...eval.comparison import ScoredOutput

        return list(map(ScoredOutput.of, self.evaluations))

    @cached_property
    def pairs(self) -> "list[OutputPair]":
        from ...eval.comparison import all_pairs

        return all_pairs(self.evaluations)

    @property
    def signature(self) -> str:
        return self.evaluations[0].signature

    @property
    def is_scored_by_f1(self) -> bool:
        """Whether any output has other words than gold's."""
        return any(output.predicted_counts is not None for output in self.evaluations)

    @property
    def ranked(self) -> list[int]:
        """The output in focus, and then the others by falling LAS. The first is compared with the rest."""
        return sorted(
            range(len(self.files)), key=lambda index: (index != self.focus, -self.evaluations[index].las)
        )


def find_output(name: str, files: Sequence[Path]) -> int:
    """Return the index of the output that `name` means: its path, or else its file name or stem."""
    for part_of in (str, lambda file: file.name, lambda file: file.stem):
        matches = [index for index, file in enumerate(files) if part_of(file) == str(Path(name))]
        if len({files[index] for index in matches}) > 1:
            raise InputError(f"--focus {name} could mean several outputs", "Give its whole path.")
        if matches:
            return matches[0]
    raise unknown("output to focus on", name, map(str, files))
