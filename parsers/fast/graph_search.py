"""The graph parser's search: score the arcs, find their best tree, climb from it, and label the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arcs import PRUNED, Shortlist, fill_shortlist, learn_arc, learn_shortlist, score_arc
from .climbing import HEADS, TREE_ROWS, climb, update_parts
from .corpus import UPOS, Corpus, Trees, shuffled
from .designs import GraphDesign, GraphOptions
from .jit import entry_point, int64
from .labeller import UNKNOWN, Labeller, make_labeller
from .learner import Weights, dropout_draw, in_units
from .parts import ROLES, Parts, fill_keys
from .spanning_tree import best_tree
from .templates import Atoms, compile_templates, drop_out, tag_bits
from .tree_labeller import Labelling, label_tree, make_labelling

_COARSE_MARGIN = 6
_COARSE_GAP = 32
"""How far a head may trail the first of a shortlist, and stay on it."""


class Search(NamedTuple):
    atoms: Atoms
    tables: np.ndarray
    values: np.ndarray
    tags: np.ndarray
    """A bit for each row of the corpus."""
    margin: int
    slack: int


def sweep(
    design: GraphDesign,
    options: GraphOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    rng: np.random.Generator | None,
) -> None:
    atoms, whole = compile_templates(design.parts, ROLES, inputs)
    tables = [drop_out(table, options.dropout, rng) for table in whole]
    bounds = np.cumsum([0, *(table.shape[1] for table in tables)], dtype=np.uint32)
    longest = int(np.diff(corpus.starts).max(initial=0))
    keys = np.zeros((len(ROLES), longest, bounds[-1]), np.uint64)
    # At most, a part for each word and a few more are noted at once, each feature twice.
    notes = np.empty(2 * (longest + 4) * int(bounds[-1]), np.uint32)
    # A shortlist that is drawn up without UPOS misses more, so it is longer.
    length = design.shortlist * (2 if rng is None else 1) * (1 if "upos" in inputs else 3) + 1
    search = Search(
        atoms,
        np.concatenate(tables, axis=1),
        np.zeros(len(atoms.slots), np.uint64),
        tag_bits(corpus.words[:, UPOS]),
        in_units(options.margin),
        in_units(options.slack),
    )
    _sweep(
        search,
        Parts(
            weights.values,
            weights.places,
            keys,
            bounds,
            np.zeros((longest, longest), np.int32),
            notes,
            design.pair_reach,
        ),
        Shortlist(
            np.zeros(length, np.int32),
            np.zeros(length, np.int32),
            in_units(_COARSE_MARGIN),
            in_units(_COARSE_GAP),
        ),
        make_labeller(tables[-1], allowed, options.label_margin),
        make_labelling(design.labels, options, inputs, allowed, rng),
        weights,
        corpus,
        trees,
        shuffled(corpus, rng),
        rng is not None,
    )


@entry_point
def _sweep(
    search: Search,
    parts: Parts,
    shortlist: Shortlist,
    labeller: Labeller,
    labelling: Labelling,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    order: np.ndarray,
    learn: bool,
) -> None:
    """Go through the sentences in some order, and either learn from `trees` or fill them in."""
    pruning = len(shortlist.heads) > 1
    for sentence in order:
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, tags = corpus.words[rows], search.tags[rows]
        heads, labels = trees.heads[rows], trees.labels[rows]
        table = search.tables[dropout_draw(weights, search.tables)]
        fill_keys(parts.keys, words, search.atoms, table, search.values)
        size = len(heads) - 1
        arcs, tree = np.empty((size, size), np.int32), np.empty((TREE_ROWS, size + 1), np.int32)
        for word in range(size):
            for head in range(size):
                arcs[word, head], parts.labels[word, head] = PRUNED - abs(head - word), 0

        for word in range(1, size):
            gold = int64(heads[word])
            count = fill_shortlist(shortlist, parts, tags, word) if pruning else size
            for rank in range(count):
                head = int64(shortlist.heads[rank]) if pruning else rank
                if head != word and head != gold:
                    arcs[word, head] = score_arc(parts, weights, labeller, tags, head, word, int64(UNKNOWN))
            if learn:
                score = score_arc(parts, weights, labeller, tags, gold, word, int64(labels[word]))
                arcs[word, gold] = score - search.margin
                if pruning:
                    learn_shortlist(shortlist, parts, weights, tags, gold, word)

        found = tree[HEADS]
        found[0] = found[size] = -1
        best_tree(arcs, found)
        # Arcs must give a good tree by themselves, or the climb has many more to try.
        for word in range(1, size):
            if learn and found[word] != heads[word]:
                for head, gradient in ((int64(heads[word]), 1), (int64(found[word]), -1)):
                    learn_arc(parts, weights, labeller, tags, head, word, gradient)
        climb(parts, arcs, tree, search.slack, not pruning)

        if learn:
            for these, those, gradient in ((heads, found, 1), (found, heads, -1)):
                for word in range(1, size):
                    if these[word] != those[word]:
                        learn_arc(parts, weights, labeller, tags, int64(these[word]), word, gradient)
                    update_parts(parts, weights, these, those, word, gradient)
        else:
            for word in range(1, size):
                heads[word] = found[word]
        label_tree(labelling, weights, words, tags, heads, labels)
        weights.clock[0] += learn
