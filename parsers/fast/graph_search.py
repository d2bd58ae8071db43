"""The graph parser's steps: score the arcs, find their best tree, climb from it, and label the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .climbing import Climb, climb, correct
from .corpus import UPOS, Corpus, Trees, shuffled
from .graph_features import LABEL_SLOTS, LABEL_TEMPLATES, PART_TEMPLATES, ROLES, fill_label_slots
from .graph_parser import GraphOptions
from .jit import allocating_kernel, entry_point, kernel
from .labeller import FIRST_LABEL, UNKNOWN, Labeller, choose_label, make_labeller
from .learner import Weights
from .parts import Parts, arc, fill_keys
from .spanning_tree import best_tree
from .templates import Atoms, compile_templates, drop_out, read_atoms


class Search(NamedTuple):
    atoms: Atoms
    tables: np.ndarray
    bounds: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    margin: float
    slack: float


class Labelling(NamedTuple):
    atoms: Atoms
    tables: np.ndarray
    labeller: Labeller
    slots: np.ndarray
    values: np.ndarray


def sweep(
    options: GraphOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    rng: np.random.Generator | None,
) -> None:
    atoms, tables = compile_templates(PART_TEMPLATES, ROLES, inputs)
    tables = [drop_out(table, options.dropout, rng) for table in tables]
    bounds = np.cumsum([0, *(table.shape[1] for table in tables)], dtype=np.uint32)
    keys = np.zeros((len(ROLES), np.diff(corpus.starts).max(initial=0), bounds[-1]), np.uint64)
    values = np.zeros(len(atoms.slots), np.uint64)
    search = Search(
        atoms, np.concatenate(tables, axis=1), bounds, keys, values, options.margin, options.slack
    )

    atoms, (table,) = compile_templates([LABEL_TEMPLATES], LABEL_SLOTS, inputs)
    labelling = Labelling(
        atoms,
        drop_out(table, options.dropout, rng),
        make_labeller(table, allowed, options.label_margin),
        np.zeros(len(LABEL_SLOTS), np.uint32),
        np.zeros(len(atoms.slots), np.uint64),
    )
    _sweep(search, labelling, weights, corpus, trees, shuffled(corpus, rng), rng is not None)


@entry_point
def _sweep(
    search: Search,
    labelling: Labelling,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    order: np.ndarray,
    learn: bool,
) -> None:
    for turn, sentence in enumerate(order):
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, heads, labels = corpus.words[rows], trees.heads[rows], trees.labels[rows]
        parts = Parts(weights, words, search.keys, search.bounds)
        fill_keys(parts, search.atoms, search.tables[turn % len(search.tables)], search.values)
        _attach(search, parts, heads, learn)
        _label(labelling, turn, weights, words, heads, labels)
        weights.clock[0] += learn


@allocating_kernel
def _attach(search: Search, parts: Parts, heads: np.ndarray, learn: bool) -> None:
    size = len(heads) - 1
    scores = np.empty((size, size), np.float32)
    found = np.empty(len(heads), np.int32) if learn else heads
    found[0] = found[size] = -1
    _score_arcs(parts, scores, heads, search.margin if learn else 0.0)
    best_tree(scores, found)
    if learn:
        # Arcs must give a good tree by themselves, or the climb would start too far from the top.
        for word in range(1, size):
            if found[word] != heads[word]:
                arc(parts, np.int64(heads[word]), word, 1.0)
                arc(parts, np.int64(found[word]), word, -1.0)
    climb(Climb(parts, scores, found, np.empty(size, np.float64)), search.slack)
    if learn:
        correct(parts, heads, found, 1.0)
        correct(parts, found, heads, -1.0)


@kernel
def _score_arcs(parts: Parts, scores: np.ndarray, gold: np.ndarray, margin: float) -> None:
    for word in range(len(scores)):
        for head in range(len(scores)):
            score = arc(parts, head, word, 0.0) if word and word != head else 0.0
            scores[word, head] = score - margin * (head == gold[word])


@kernel
def _label(
    labelling: Labelling,
    turn: int,
    weights: Weights,
    words: np.ndarray,
    heads: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Learn from the labels that are known, and fill in those that are not."""
    _, allowed, scores, margin = labelling.labeller
    labeller = Labeller(labelling.tables[turn % len(labelling.tables)], allowed, scores, margin)
    for word in range(1, len(heads) - 1):
        fill_label_slots(words[:, UPOS], heads, labels, word, labelling.slots)
        read_atoms(labelling.atoms, words, labelling.slots, labelling.values)
        first = 64 + (heads[word] < word) * len(scores)
        label = choose_label(
            labeller, weights, labelling.values, first, heads[word] == 0, np.int64(labels[word])
        )
        if labels[word] == UNKNOWN:
            labels[word] = label
