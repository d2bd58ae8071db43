"""Labelling a finished tree, from left to right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .designs import BuiltInOptions
from .jit import int64, kernel
from .labeller import UNKNOWN, Labeller, choose_label, make_labeller
from .learner import Weights
from .templates import Atoms, bucket, compile_templates, drop_out, read_atoms

# h is the head and d its dependent. g is the head of h, and s and t are the dependents of h before and
# after d. dl and dr are the outermost dependents of d, and d_tags and h_tags sum up all of a word's.
SLOTS = ("h", "d", "g", "s", "t", "dl", "dr", "hl", "d_tags", "h_tags", "s_label", "earlier", "distance")


class Labelling(NamedTuple):
    atoms: Atoms
    labeller: Labeller
    slots: np.ndarray
    values: np.ndarray


def make_labelling(
    templates: str,
    options: BuiltInOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    rng: np.random.Generator | None,
) -> Labelling:
    atoms, (table,) = compile_templates([templates], SLOTS, inputs)
    labeller = make_labeller(drop_out(table, options.dropout, rng), allowed, options.label_margin)
    return Labelling(atoms, labeller, np.zeros(len(SLOTS), np.uint64), np.zeros(len(atoms.slots), np.uint64))


@kernel
def label_tree(
    labelling: Labelling,
    weights: Weights,
    words: np.ndarray,
    tags: np.ndarray,
    heads: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Learn from the labels that are known, and fill in those that are not."""
    for word in range(1, len(heads) - 1):
        _fill_slots(tags, heads, labels, word, labelling.slots)
        read_atoms(labelling.atoms, words, labelling.slots, labelling.values)
        side, is_root = int64(heads[word] < word), heads[word] == 0
        gold = int64(labels[word])
        label = choose_label(labelling.labeller, weights, labelling.values, side, is_root, gold)
        if gold == UNKNOWN:
            labels[word] = label


@kernel
def _fill_slots(
    tags: np.ndarray, heads: np.ndarray, labels: np.ndarray, word: int, slots: np.ndarray
) -> None:
    """Describe the arc into a word, in the order of `SLOTS`. Earlier words have their labels."""
    head, nobody = heads[word], len(heads) - 1
    before = after = first = last = heads_first = nobody
    own_tags = heads_tags = earlier = 0
    for other in range(1, nobody):
        if heads[other] == word:
            first, last = min(first, other), other
            own_tags |= tags[other]
        elif heads[other] == head:
            heads_first = min(heads_first, other)
            heads_tags |= tags[other]
            if other < word:
                before = other
                earlier |= 1 << (labels[other] & 63)
            elif other > word:
                after = min(after, other)
    slots[0], slots[1], slots[2] = head, word, heads[head] if head else nobody
    slots[3], slots[4], slots[5], slots[6], slots[7] = before, after, first, last, heads_first
    slots[8], slots[9], slots[10], slots[11] = own_tags, heads_tags, labels[before], earlier
    slots[12] = bucket(abs(head - word))
