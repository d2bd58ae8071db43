"""The graph parser's steps: score the arcs, find their best tree, climb from it, and label the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .climbing import Climb, climb, correct
from .corpus import UPOS, Corpus, Trees, shuffled
from .graph_features import LABEL_SLOTS, LABEL_TEMPLATES, PART_TEMPLATES, ROLES, fill_label_slots
from .graph_parser import GraphOptions
from .jit import allocating_kernel, entry_point, int64, kernel
from .labeller import UNKNOWN, Labeller, choose_label, make_labeller
from .learner import Weights, in_units, turn
from .parts import REACH, SCORE, Parts, arc, fill_keys
from .spanning_tree import best_tree
from .templates import Atoms, compile_templates, drop_out, read_atoms


class Search(NamedTuple):
    atoms: Atoms
    tables: np.ndarray
    bounds: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    places: np.ndarray
    margin: int
    slack: int


class Labelling(NamedTuple):
    atoms: Atoms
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
    search = _make_search(options, inputs, corpus, rng)
    labelling = _make_labelling(options, inputs, allowed, rng)
    _sweep(search, labelling, weights, corpus, trees, shuffled(corpus, rng), rng is not None)


def _make_search(
    options: GraphOptions, inputs: Sequence[str], corpus: Corpus, rng: np.random.Generator | None
) -> Search:
    atoms, whole = compile_templates(PART_TEMPLATES, ROLES, inputs)
    tables = [drop_out(table, options.dropout, rng) for table in whole]
    bounds = np.cumsum([0, *(table.shape[1] for table in tables)], dtype=np.uint32)
    return Search(
        atoms,
        np.concatenate(tables, axis=1),
        bounds,
        keys=np.zeros((len(ROLES), np.diff(corpus.starts).max(initial=0), bounds[-1]), np.uint64),
        values=np.zeros(len(atoms.slots), np.uint64),
        places=np.zeros(REACH * bounds[-1], np.uint32),
        margin=in_units(options.margin),
        slack=in_units(options.slack),
    )


def _make_labelling(
    options: GraphOptions, inputs: Sequence[str], allowed: np.ndarray, rng: np.random.Generator | None
) -> Labelling:
    atoms, (table,) = compile_templates([LABEL_TEMPLATES], LABEL_SLOTS, inputs)
    labeller = make_labeller(drop_out(table, options.dropout, rng), allowed, options.label_margin)
    return Labelling(
        atoms, labeller, np.zeros(len(LABEL_SLOTS), np.uint64), np.zeros(len(atoms.slots), np.uint64)
    )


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
    for sentence in order:
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, heads, labels = corpus.words[rows], trees.heads[rows], trees.labels[rows]
        parts = Parts(weights, words, search.keys, search.bounds, search.places)
        fill_keys(parts, search.atoms, search.tables[turn(weights, search.tables)], search.values)
        _attach(search, parts, heads, learn)
        _label(labelling, weights, words, heads, labels)
        weights.clock[0] += learn


@allocating_kernel
def _attach(search: Search, parts: Parts, heads: np.ndarray, learn: bool) -> None:
    size = len(heads) - 1
    scores = np.empty((size, size), np.int32)
    found = np.empty(len(heads), np.int32) if learn else heads
    found[0] = found[size] = -1
    _score_arcs(parts, scores, heads, search.margin if learn else 0)
    best_tree(scores, found)
    if learn:
        # Arcs must give a good tree by themselves, or the climb has many more to try.
        for word in range(1, size):
            if found[word] != heads[word]:
                arc(parts, int64(heads[word]), word, int64(1))
                arc(parts, int64(found[word]), word, int64(-1))
    climb(Climb(parts, scores, found, np.empty(size, np.int64)), search.slack)
    if learn:
        correct(parts, heads, found, int64(1))
        correct(parts, found, heads, int64(-1))


@kernel
def _score_arcs(parts: Parts, scores: np.ndarray, gold: np.ndarray, margin: int) -> None:
    for word in range(len(scores)):
        for head in range(len(scores)):
            score = arc(parts, head, word, SCORE) if word and word != head else 0
            scores[word, head] = score - margin * (head == gold[word])


@kernel
def _label(
    labelling: Labelling,
    weights: Weights,
    words: np.ndarray,
    heads: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Learn from the labels that are known, and fill in those that are not."""
    labeller = labelling.labeller
    for word in range(1, len(heads) - 1):
        fill_label_slots(words[:, UPOS], heads, labels, word, labelling.slots)
        read_atoms(labelling.atoms, words, labelling.slots, labelling.values)
        side, is_root = int64(heads[word] < word), heads[word] == 0
        label = choose_label(labeller, weights, labelling.values, side, is_root, int64(labels[word]))
        if labels[word] == UNKNOWN:
            labels[word] = label
