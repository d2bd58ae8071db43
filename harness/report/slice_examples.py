"""Choosing test sentences that illustrate a difference on a slice, and laying out their trees.

A system is a parser in an annotation scheme, or one output file. A slice is a group of test words, such as
those in relative clauses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...data.errors import counted
from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ...eval.scores import Scorer
from ..analysis.slice_keys import Positions, slice_phrase
from ..analysis.slice_rows import Sliced
from ..render.tree_grid import DrawnTree, lay_out
from .trees import arcs_with_errors

EXAMPLES_OF_A_SLICE = 2
BEST_LENGTH, LONGEST = 8, 30
"""The preferred and the greatest length of an example, in words."""
_WORDS_PER_ERROR = 4
"""How many words too long or too short an example may be, to spare the reader one unrelated error."""


@dataclass(frozen=True, eq=False)
class Parses:
    """One system's parse of the test set, with the gold trees of its scheme."""

    name: str
    gold: Sequence[Sentence]
    trees: Sequence[Sentence]
    policy: LabelPolicy
    accuracy: NDArray[np.float64]
    """For each word, the share of the system's seeds that get it right."""

    @cached_property
    def is_wrong(self) -> NDArray[np.bool_]:
        """For each word, whether its head or label in `trees` is wrong."""
        return ~Scorer(self.gold, self.policy)(self.trees).labelled


class Example(NamedTuple):
    """One test sentence, as each system parsed it."""

    sentence: str
    """The sentence's id, or else its number in the test set."""
    trees: list[tuple[str, DrawnTree]]
    """Each system's tree, with a heading."""


class SliceExamples(NamedTuple):
    """The examples of one slice, under a heading that says what they show."""

    heading: str
    examples: list[Example]

    @classmethod
    def of(cls, row: Sliced, names: Sequence[str], examples: list[Example], treebank: str = "") -> Self:
        """Name the examples of the slice `row`. `names` has the worse system, and then any better one."""
        outcome = f"{names[0]} errs" + "".join(f" and {better} does not" for better in names[1:])
        source = f", from {treebank}" if treebank else ""
        return cls(f"Examples{source}: {slice_phrase(row.key, row.value)}, where {outcome}", examples)


def find_examples(words: Positions, worse: Parses, better: Parses | None = None) -> Iterator[Example]:
    """Yield short sentences with a word of the slice that `worse` gets wrong and `better` gets right.

    `better` must have the sentence's whole slice right, and if possible all its words. Otherwise two schemes
    could show one wrong decision, on different words. Words on which the systems differ under most seeds are
    preferred, since those are typical of them.
    """
    systems = [better, worse] if better else [worse]
    lengths = np.array([len(tree) for tree in worse.gold])
    starts = lengths.cumsum() - lengths
    sentence_of_word = np.repeat(np.arange(len(lengths)), lengths)
    better_is_wrong = better.is_wrong if better else np.zeros_like(worse.is_wrong)
    better_errors, worse_errors = (
        np.add.reduceat(is_wrong, starts, dtype=np.int64) for is_wrong in (better_is_wrong, worse.is_wrong)
    )
    is_suitable = lengths <= LONGEST
    is_suitable[sentence_of_word[words[better_is_wrong[words]]]] = False
    shown = words[worse.is_wrong[words] & is_suitable[sentence_of_word[words]]]
    is_typical = (better.accuracy if better else 1) - worse.accuracy > 0.5
    awkwardness = np.abs(lengths - BEST_LENGTH) + _WORDS_PER_ERROR * (better_errors + worse_errors)

    def rank(word: int) -> tuple[bool, bool, int]:
        sentence = sentence_of_word[word]
        return bool(better_errors[sentence]), not is_typical[word], int(awkwardness[sentence])

    sentences = dict.fromkeys(sentence_of_word[sorted(shown.tolist(), key=rank)].tolist())
    drawable = (
        number for number in sentences if all(_has_every_head(system.trees[number]) for system in systems)
    )
    for number in islice(drawable, EXAMPLES_OF_A_SLICE):
        marked = set((shown[sentence_of_word[shown] == number] - starts[number]).tolist())
        trees = [_drawn(system, number, marked) for system in systems]
        yield Example(worse.gold[number].sent_id or str(number + 1), trees)


def _has_every_head(tree: Sentence) -> bool:
    """Return whether a parse can be drawn. A word that got no usable head is stored as its own head."""
    return all(head != word for word, head in enumerate(tree.heads, 1))


def _drawn(system: Parses, number: int, marked: set[int]) -> tuple[str, DrawnTree]:
    """Return a heading, and the gold tree laid out above its words, with the wrongly predicted arcs below."""
    gold = system.gold[number]
    gold_arcs, errors = arcs_with_errors(gold, system.trees[number], system.policy)
    words = [
        (form, tag, index in marked)
        for index, (form, tag) in enumerate(zip(gold.forms, gold.upos, strict=True))
    ]
    heading = f"{system.name}: {counted(len(errors), 'error') if errors else 'no errors'}"
    return heading, lay_out(words, gold_arcs, errors, ("gold", "proposed"))
