"""Parsers that vote on every word: some that never saw its sentence, and some that were trained on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from ...data.folds import cross_validation
from ...data.steps import SUD_HEAD_STEPS
from ...data.transforms.conversion import WayBack, take_steps
from ...data.transforms.draft import Rules
from ...eval.labels import DEFAULT_POLICY
from ..run.execution import Execution
from ..run.plan import JobName, Task
from ..store.folder import RunFolder
from .jobs import PARSERS, Split, output_of, store_splits, training
from .text import AuditedText

FOLDS = 4
VOTING_EPOCHS, FITTING_EPOCHS = 3, 2
INPUTS = ("form", "lemma", "upos", "feats")
RULES = Rules("2.6")
"""The rules of the voters' head steps. The weights of the suspects' scores were tuned under these."""


class Attached(NamedTuple):
    """A word's head and label."""

    head: int
    label: str

    @property
    def as_scored(self) -> "Attached":
        return Attached(self.head, DEFAULT_POLICY(self.label))


@dataclass(frozen=True)
class Voter:
    steps: tuple[str, ...]
    """It learns the trees after these steps, and its parses are converted back."""
    tasks: list[Task]
    tests: list[Sequence[int]]
    """The sentences that each task parses."""
    held_out: bool


def plan_voters(run: RunFolder, text: AuditedText) -> list[Voter]:
    """Both parsers twice, with other folds and seeds. In UD the second pair learns SUD's heads, and so errs
    in other places."""
    voters, everything = [], range(len(text.sentences))
    for number, steps in enumerate([(), SUD_HEAD_STEPS if text.is_ud else ()]):
        trees = [take_steps(sentence, steps, RULES) for sentence in text.sentences]
        partitions = cross_validation(trees, [0] * len(trees), FOLDS, purpose=f"voters {number}")
        splits = [Split(sorted([*each.train, *each.dev]), each.test) for each in partitions]
        *folds, whole = store_splits(run, trees, [*splits, Split(everything, everything)])
        scheme = "ud+heads" if steps else "as given"
        for (side, parser), held_out in product(enumerate(PARSERS), (True, False)):
            tasks = [
                training(
                    JobName(treebank=text.name, scheme=scheme, parser=parser, job=job),
                    split,
                    100 * number + 10 * side + (fold if held_out else 9),
                    INPUTS,
                    epochs=VOTING_EPOCHS if held_out else FITTING_EPOCHS,
                )
                for fold, split in enumerate(folds if held_out else [whole], 1)
                for job in [f"fold {fold}" if held_out else "whole"]
            ]
            voters.append(
                Voter(steps, tasks, [s.test for s in splits] if held_out else [everything], held_out)
            )
    return voters


class Votes(NamedTuple):
    """On one word, as labels are scored."""

    held_out: Counter[Attached]
    fitted: Counter[Attached]
    spelled: dict[Attached, str]
    """For each arc that got a vote, a voter's whole label."""


def votes(execution: Execution, text: AuditedText, voters: Sequence[Voter]) -> Iterator[Votes]:
    """For each word in turn. Until then the parses are kept as numbers, which takes little memory."""
    starts = [0, *accumulate(map(len, text.sentences))]
    numbers: dict[tuple[int, str], int] = {}
    cast = np.zeros((starts[-1], len(voters)), np.int32)
    for column, voter in enumerate(voters):
        back = WayBack(voter.steps, rules=RULES)
        for task, test in zip(voter.tasks, voter.tests, strict=True):
            parses = map(back, execution.run.stream(output_of(execution, task).predictions))
            for position, parse in zip(test, parses, strict=True):
                arcs = zip(parse.heads, parse.deprels, strict=True)
                rows = slice(starts[position], starts[position + 1])
                cast[rows, column] = [numbers.setdefault(arc, len(numbers)) for arc in arcs]
    scored = [Attached(*arc).as_scored for arc in numbers]
    labels = [label for _, label in numbers]
    order = sorted(range(len(voters)), key=lambda column: not voters[column].held_out)
    held_out = sum(voter.held_out for voter in voters)
    for row in cast[:, order]:
        own = row.tolist()
        arcs = [scored[number] for number in own]
        spelled = {scored[number]: labels[number] for number in reversed(own)}
        yield Votes(Counter(arcs[:held_out]), Counter(arcs[held_out:]), spelled)
