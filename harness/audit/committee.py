"""Parsers that vote on every word: some that never saw its sentence, and some that were trained on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from ...data.folds import cross_validation
from ...data.steps import SUD_HEAD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.mutable_tree import Rules
from ...eval.labels import DEFAULT_POLICY
from ..prepare.converter import Converter
from ..run.plan import CellRequest, FoldData, OutputConversion
from ..store.folder import RunFolder
from ..store.record import Cell, Fold
from ..study.system import SELF, System
from .cells import PARSERS, Split, store_folds, untuned
from .text import AuditedText

AS_GIVEN, WITH_SUD_HEADS = "as given", "ud+heads"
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
    """One member of the ensemble."""

    request: CellRequest
    order: list[int]
    """The position in the text of each sentence of the member's output."""
    held_out: bool
    """Whether it parses each sentence with a model that was not trained on that sentence."""


def list_voters(run: RunFolder, text: AuditedText) -> list[Voter]:
    """Return both parsers twice, with other folds and seeds, each held out and in sample.

    In UD, the second pair learns SUD's heads and is converted back, and so errs in other places.
    """
    voters, everything = [], range(len(text.sentences))
    for number, steps in enumerate([(), SUD_HEAD_STEPS if text.is_ud else ()]):
        trees = [take_steps(sentence, steps, RULES) for sentence in text.sentences]
        partitions = cross_validation(trees, [0] * len(trees), FOLDS, purpose=f"voters {number}")
        splits = [*map(Split.without_dev, partitions), Split(everything, everything)]
        folds = store_folds(run, WITH_SUD_HEADS if steps else AS_GIVEN, trees, splits)
        if steps:
            given = store_folds(run, AS_GIVEN, text.sentences, splits)
            folds = [_converting_back(fold, steps, gold) for fold, gold in zip(folds, given, strict=True)]
        for (side, parser), held_out in product(enumerate(PARSERS), (True, False)):
            used = slice(0, FOLDS) if held_out else slice(FOLDS, None)
            system = System(
                AS_GIVEN,
                parser,
                train_on="other folds" if held_out else SELF,
                trained_as=(WITH_SUD_HEADS,) if steps else (),
            )
            first_seed = 100 * number + 10 * side + (1 if held_out else 9)
            trainer = untuned(
                parser, INPUTS, first_seed, epochs=VOTING_EPOCHS if held_out else FITTING_EPOCHS
            )
            request = CellRequest(system, text.name, text.words, trainer, [[fold] for fold in folds[used]])
            voters.append(Voter(request, [p for split in splits[used] for p in split.test], held_out))
    return voters


def _converting_back(fold: FoldData, steps: tuple[str, ...], given: FoldData) -> FoldData:
    gold = Fold(train=given.training.train, dev=given.training.dev, test=given.test)
    return replace(fold, back=OutputConversion(steps, Converter({}, {}, RULES), gold))


class Votes(NamedTuple):
    """On one word, as labels are scored."""

    held_out: Counter[Attached]
    fitted: Counter[Attached]
    spelled: dict[Attached, str]
    """For each arc that got a vote, a voter's whole label."""


def votes(
    run: RunFolder, text: AuditedText, voters: Sequence[Voter], cells: Sequence[Cell]
) -> Iterator[Votes]:
    """For each word in turn. Until then the parses are kept as numbers, which takes little memory."""
    starts = [0, *accumulate(map(len, text.sentences))]
    numbers: dict[tuple[int, str], int] = {}
    cast = np.zeros((starts[-1], len(voters)), np.int32)
    for column, (voter, cell) in enumerate(zip(voters, cells, strict=True)):
        assert cell.test
        for position, parse in zip(voter.order, run.stream(cell.test.predictions), strict=True):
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
