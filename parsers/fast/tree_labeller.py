"""The graph parser's last stage, which labels the arcs of a finished tree from left to right.

Its features are built from atoms. An atom reads one slot, which holds either a word near the arc, such as its
head or a sibling, or a number, such as its length.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .config import BuiltInOptions
from .jit import int64, kernel
from .labeller import UNKNOWN, Labeller, choose_label, make_labeller
from .learner import Weights
from .templates import Atoms, compile_templates, distance_bin, drop_out, read_atoms

# h is the head and d its dependent. g is the head of h, and s and t are the dependents of h before and
# after d. dl and dr are the first and last dependents of d, and hl is the first of h. d_tags and h_tags are
# the UPOS sets of the dependents of d and h. `earlier` is the set of labels of h's dependents before d.
SLOTS = ("h", "d", "g", "s", "t", "dl", "dr", "hl", "d_tags", "h_tags", "s_label", "earlier", "distance")


class TreeLabeller(NamedTuple):
    """A label classifier with the feature atoms and scratch space that it needs to read a whole tree."""

    atoms: Atoms
    labeller: Labeller
    slots: np.ndarray
    values: np.ndarray


def make_tree_labeller(
    templates: str,
    options: BuiltInOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    rng: np.random.Generator | None,
) -> TreeLabeller:
    atoms, (table,) = compile_templates([templates], SLOTS, inputs)
    labeller = make_labeller(drop_out(table, options.dropout, rng), allowed, options.label_margin)
    return TreeLabeller(
        atoms, labeller, np.zeros(len(SLOTS), np.uint64), np.zeros(len(atoms.slots), np.uint64)
    )


@kernel
def label_tree(
    tree_labeller: TreeLabeller,
    weights: Weights,
    words: np.ndarray,
    tags: np.ndarray,
    heads: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Label the tree `heads`: train on each known entry of `labels`, and predict each `UNKNOWN` entry."""
    for word in range(1, len(heads) - 1):
        _fill_slots(tags, heads, labels, word, tree_labeller.slots)
        read_atoms(tree_labeller.atoms, words, tree_labeller.slots, tree_labeller.values)
        side, is_root = int64(heads[word] < word), heads[word] == 0
        gold = int64(labels[word])
        label = choose_label(tree_labeller.labeller, weights, tree_labeller.values, side, is_root, gold)
        if gold == UNKNOWN:
            labels[word] = label


@kernel
def _fill_slots(
    tags: np.ndarray, heads: np.ndarray, labels: np.ndarray, word: int, slots: np.ndarray
) -> None:
    """Fill `slots`, in the order of `SLOTS`, for the arc into `word`. Earlier words must be labelled."""
    head, no_word = heads[word], len(heads) - 1
    before = after = first = last = first_sibling = no_word
    dependent_tags = sibling_tags = earlier = 0
    for other in range(1, no_word):
        if heads[other] == word:
            first, last = min(first, other), other
            dependent_tags |= tags[other]
        elif heads[other] == head:
            first_sibling = min(first_sibling, other)
            sibling_tags |= tags[other]
            if other < word:
                before = other
                earlier |= 1 << (labels[other] & 63)
            elif other > word:
                after = min(after, other)
    slots[0], slots[1], slots[2] = head, word, heads[head] if head else no_word
    slots[3], slots[4], slots[5], slots[6], slots[7] = before, after, first, last, first_sibling
    slots[8], slots[9], slots[10], slots[11] = dependent_tags, sibling_tags, labels[before], earlier
    slots[12] = distance_bin(abs(head - word))
