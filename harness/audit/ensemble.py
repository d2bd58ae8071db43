"""The audit's parser ensemble, whose members each vote on the head and label of every word.

Held-out members parse by cross-validation. In-sample members parse the sentences that they were trained on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from ...data.folds import cross_validation
from ...data.sentence import Sentence
from ...data.steps import SUD_HEAD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.mutable_tree import Rules
from ...eval.labels import DEFAULT_POLICY
from ..prepare.converter import Converter
from ..run.plan import CellRequest, FoldData, OutputConversion
from ..store.folder import RunFolder
from ..store.record import Cell, Fold
from ..study.system import SELF, System
from .conventions import decoded_arc
from .text import AuditedText
from .training import PARSERS, Split, store_folds, untuned

AS_GIVEN, WITH_SUD_HEADS = "as given", "ud+heads"
"""Names of the two schemes that members train on: the treebank's own, and UD with SUD's choice of heads."""
FOLDS = 4
HELD_OUT_EPOCHS, IN_SAMPLE_EPOCHS = 3, 2
INPUTS = ("form", "lemma", "upos", "feats")
RULES = Rules("2.6")
"""The version of the UD-to-SUD rules that members train under. The ranking's weights were tuned with it."""


class Attachment(NamedTuple):
    """A word's head and label."""

    head: int
    label: str

    @property
    def as_scored(self) -> "Attachment":
        """The same attachment with the label as scoring compares it, without its subtype."""
        return Attachment(self.head, DEFAULT_POLICY(self.label))


@dataclass(frozen=True)
class Member:
    """One voting parser of the ensemble: what to train (`request`), and how its output maps to sentences."""

    request: CellRequest
    order: list[int]
    """For each sentence of the member's output, its index among the sentences that are voted on."""
    held_out: bool
    """Whether the member parses each sentence with a model that was not trained on that sentence."""


def list_members(run: RunFolder, text: AuditedText, voted_on: Sequence[int] | None = None) -> list[Member]:
    """Return the eight ensemble members, and store their training data in the run folder.

    The members are two parsers × two rounds with different folds and seeds × held-out and in-sample. If the
    treebank is UD, the second round trains on SUD's heads and is back-converted, so that it makes different
    errors.

    Args:
        run: The run folder.
        text: The treebank to train on.
        voted_on: The indices of the sentences to parse, by default all. A fold with none is not trained.
    """
    members = []
    everything = range(len(text.sentences))
    output_positions = {sentence: place for place, sentence in enumerate(voted_on or everything)}
    gold_trees = list(map(text.conventions.training_tree, text.sentences))
    for number, steps in enumerate([(), SUD_HEAD_STEPS if text.is_ud else ()]):
        trees = [take_steps(sentence, steps, RULES) for sentence in gold_trees]
        # `purpose` seeds the shuffle, so rewording it would change the folds.
        partitions = cross_validation(trees, [0] * len(trees), FOLDS, purpose=f"voters {number}")
        splits = []
        for train, test in [*map(Split.without_dev, partitions), Split(everything, everything)]:
            if wanted := [sentence for sentence in test if sentence in output_positions]:
                splits.append(Split(train, wanted))
        folds = store_folds(run, WITH_SUD_HEADS if steps else AS_GIVEN, trees, splits)
        if steps:
            gold_folds = store_folds(run, AS_GIVEN, gold_trees, splits)
            folds = [
                _with_back_conversion(fold, steps, gold) for fold, gold in zip(folds, gold_folds, strict=True)
            ]
        for (parser_number, parser), held_out in product(enumerate(PARSERS), (True, False)):
            used = slice(0, -1) if held_out else slice(-1, None)
            system = System(
                AS_GIVEN,
                parser,
                train_on="other folds" if held_out else SELF,
                trained_as=(WITH_SUD_HEADS,) if steps else (),
            )
            first_seed = 100 * number + 10 * parser_number + (1 if held_out else 9)
            epochs = HELD_OUT_EPOCHS if held_out else IN_SAMPLE_EPOCHS
            trainer = untuned(parser, INPUTS, first_seed, epochs=epochs)
            request = CellRequest(system, text.name, text.words, trainer, [[fold] for fold in folds[used]])
            order = [output_positions[sentence] for split in splits[used] for sentence in split.test]
            members.append(Member(request, order, held_out))
    return members


def _with_back_conversion(fold: FoldData, steps: tuple[str, ...], original: FoldData) -> FoldData:
    """Return `fold`, set to convert its parses back by undoing the tree transformations `steps`.

    `original` is the same fold before the transformations, and supplies the gold trees.
    """
    gold = Fold(train=original.training.train, dev=original.training.dev, test=original.test)
    return replace(fold, back=OutputConversion(steps, Converter({}, {}, RULES), gold))


class Votes(NamedTuple):
    """The ensemble's votes on one word: how many members chose each head and label, ignoring subtypes."""

    held_out: Counter[Attachment]
    in_sample: Counter[Attachment]
    full_labels: dict[Attachment, str]
    """For each attachment that got a vote, its label with the subtype, as one member predicted it."""


def count_votes(
    run: RunFolder, sentences: Sequence[Sentence], members: Sequence[Member], cells: Sequence[Cell]
) -> Iterator[Votes]:
    """Yield the ensemble's votes on each word of the `sentences` that it parsed, in order.

    `cells` holds each member's training result. To save memory, the parses are held as one integer per word
    and member.
    """
    starts = [0, *accumulate(map(len, sentences))]
    numbers: dict[tuple[int, str], int] = {}
    arc_numbers = np.zeros((starts[-1], len(members)), np.int32)
    for column, (member, cell) in enumerate(zip(members, cells, strict=True)):
        assert cell.test
        for position, parse in zip(member.order, run.stream(cell.test.predictions), strict=True):
            arcs = map(decoded_arc, parse.heads, parse.deprels)
            rows = slice(starts[position], starts[position + 1])
            arc_numbers[rows, column] = [numbers.setdefault(arc, len(numbers)) for arc in arcs]
    scored = [Attachment(*arc).as_scored for arc in numbers]
    labels = [label for _, label in numbers]
    held_out_first = sorted(range(len(members)), key=lambda column: not members[column].held_out)
    held_out = sum(member.held_out for member in members)
    for row in arc_numbers[:, held_out_first]:
        word_numbers = row.tolist()
        arcs = [scored[number] for number in word_numbers]
        full_labels = {scored[number]: labels[number] for number in reversed(word_numbers)}
        yield Votes(Counter(arcs[:held_out]), Counter(arcs[held_out:]), full_labels)
