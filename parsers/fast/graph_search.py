"""The graph parser's search: score arcs, find the best spanning tree, hill-climb from it, and label it.

A word's shortlist holds its likeliest heads by a coarse score, from a few cheap features. Only those arcs are
scored in full. A feature template names the properties of words that a feature joins, such as `h.upos
d.form`, and is compiled into a row of numbers that stand for them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arcs import PRUNED, Shortlist, fill_shortlist, learn_arc, learn_shortlist, score_arc
from .config import GraphConfig, GraphOptions
from .corpus import UPOS, Corpus, Trees, shuffled
from .hill_climbing import HEADS, TREE_ROWS, hill_climb, update_parts
from .jit import entry_point, int64
from .labeller import UNKNOWN, Labeller, make_labeller
from .learner import Weights, dropout_draw, in_units
from .parts import ROLES, Parts, fill_keys
from .spanning_tree import best_tree
from .templates import Atoms, compile_templates, drop_out, tag_bits
from .tree_labeller import TreeLabeller, label_tree, make_tree_labeller

_COARSE_MARGIN = 6
_COARSE_PRUNE_THRESHOLD = 32
"""By how much a head's coarse score may trail the best before the head is dropped from a shortlist."""


class Search(NamedTuple):
    """The compiled feature templates, scratch space and settings of one pass over a corpus."""

    atoms: Atoms
    tables: np.ndarray
    values: np.ndarray
    tags: np.ndarray
    """The UPOS of each row of the corpus, encoded as one bit."""
    margin: int
    slack: int


def run_pass(
    config: GraphConfig,
    options: GraphOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    rng: np.random.Generator | None,
) -> None:
    """Make one pass over `corpus`: train for an epoch on `trees`, or without `rng`, parse into `trees`.

    Args:
        inputs: The CoNLL-U columns that features may read.
        allowed: Which labels a non-root word (row 0) and the root word (row 1) may have.
        rng: Shuffles the sentences and drops features in training. None in parsing.
    """
    atoms, full_tables = compile_templates(config.parts, ROLES, inputs)
    tables = [drop_out(table, options.dropout, rng) for table in full_tables]
    bounds = np.cumsum([0, *(table.shape[1] for table in tables)], dtype=np.uint32)
    longest = int(np.diff(corpus.starts).max(initial=0))
    keys = np.zeros((len(ROLES), longest, bounds[-1]), np.uint64)
    # At most, a part for each word and a few more are gathered at once, each feature twice.
    gathered = np.empty(2 * (longest + 4) * int(bounds[-1]), np.uint32)
    learn = rng is not None
    n_heads = config.shortlist if learn else 2 * config.shortlist
    if "upos" not in inputs:
        n_heads *= 3  # Without UPOS, the coarse features miss more gold heads.
    search = Search(
        atoms=atoms,
        tables=np.concatenate(tables, axis=1),
        values=np.zeros(len(atoms.slots), np.uint64),
        tags=tag_bits(corpus.words[:, UPOS]),
        margin=in_units(options.margin),
        slack=in_units(options.slack),
    )
    parts = Parts(
        values=weights.values,
        n_buckets=weights.n_buckets,
        keys=keys,
        bounds=bounds,
        labels=np.zeros((longest, longest), np.int32),
        gathered=gathered,
        pair_reach=config.pair_reach,
    )
    shortlist = Shortlist(
        heads=np.zeros(n_heads + 1, np.int32),
        scores=np.zeros(n_heads + 1, np.int32),
        margin=in_units(_COARSE_MARGIN),
        prune_threshold=in_units(_COARSE_PRUNE_THRESHOLD),
    )
    labeller = make_labeller(tables[-1], allowed, options.label_margin)
    tree_labeller = make_tree_labeller(config.labels, options, inputs, allowed, rng)
    order = shuffled(corpus, rng)
    _run_pass(search, parts, shortlist, labeller, tree_labeller, weights, corpus, trees, order, learn)


@entry_point
def _run_pass(
    search: Search,
    parts: Parts,
    shortlist: Shortlist,
    labeller: Labeller,
    tree_labeller: TreeLabeller,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    order: np.ndarray,
    learn: bool,
) -> None:
    """Visit the sentences in `order`, and train on `trees` if `learn` is true, or else parse into them."""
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

        predicted = tree[HEADS]
        predicted[0] = predicted[size] = -1
        best_tree(arcs, predicted)
        # Arcs must give a good tree by themselves, or hill-climbing has many more moves to try.
        for word in range(1, size):
            if learn and predicted[word] != heads[word]:
                for head, gradient in ((int64(heads[word]), 1), (int64(predicted[word]), -1)):
                    learn_arc(parts, weights, labeller, tags, head, word, gradient)
        hill_climb(parts, arcs, tree, search.slack, not pruning)

        if learn:
            for updated, other, gradient in ((heads, predicted, 1), (predicted, heads, -1)):
                for word in range(1, size):
                    if updated[word] != other[word]:
                        learn_arc(parts, weights, labeller, tags, int64(updated[word]), word, gradient)
                    update_parts(parts, weights, updated, other, word, gradient)
        else:
            for word in range(1, size):
                heads[word] = predicted[word]
        label_tree(tree_labeller, weights, words, tags, heads, labels)
        weights.clock[0] += learn
