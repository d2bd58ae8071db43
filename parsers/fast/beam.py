"""The transition parser's beam search, trained with early updates (Collins and Roark 2004).

A state is referred to by its row in `Beam.states`. The beam is a range of rows, from `first` up to `end`, and
an `item` is a position in that range.

A feature template, such as `s0.form s1.upos`, joins atoms. An atom reads one slot, which holds a word or a
number. A compiled template is a row of atom numbers. A feature's bucket is its index in the hash table of
weights. The four actions are SHIFT, SWAP, LEFT and RIGHT, and the margin is by how much the gold actions must
outscore the others in training.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .config import MAX_BEAM, TransitionConfig, TransitionOptions
from .corpus import Corpus, Trees, shuffled
from .instructions import add_four
from .jit import entry_point, int64, kernel
from .labeller import UNKNOWN, Labeller, choose_label, first_class, make_labeller
from .learner import Weights, in_units, locate, update
from .oracle import gold_action, make_oracle
from .templates import Atoms, compile_templates, drop_out, read_atoms
from .transition_features import SLOTS, fill_slots
from .transitions import (
    LEFT,
    NONE,
    START,
    STATE,
    SWAP,
    States,
    apply,
    arc_of,
    begin,
    is_final,
    is_legal,
    read_tree,
)

MAX_SWAPS = 50_000
"""The most swaps in one sentence. The limit bounds memory, and allows every tree of up to 316 words."""

_NO_PRUNING = 1 << 60
_MIN_MARGIN = 8
"""The least margin used to compute the pruning threshold, which is a multiple of the margin.

A state that trails the best by more than the threshold leaves the beam. Without this floor, a small margin
would make the search greedy.
"""
_CANDIDATE = np.dtype([("score", np.int64), ("item", np.int64), ("action", np.int64)])


class Beam(NamedTuple):
    """The arrays and settings of a beam search."""

    atoms: Atoms
    tables: np.ndarray
    """The feature templates that score actions, as an array of variants × templates × atom numbers.

    For dropout, each variant lacks a random share of the templates, and training sentences use the variants
    in turn. In parsing there is one variant, with every template.
    """
    states: States
    slots: np.ndarray
    values: np.ndarray
    """The atoms' values for each state in the beam."""
    buckets: np.ndarray
    """For each state in the beam, the hash buckets of its features."""
    candidates: np.ndarray
    """The best continuations of the states in the beam, as (score, item, action), best first."""
    scores: np.ndarray
    """Scratch space for the scores of one state's four actions."""
    margin: int
    prune_threshold: int
    joint: bool


def run_pass(
    config: TransitionConfig,
    options: TransitionOptions,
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
    atoms, tables = compile_templates((config.actions, config.labels), SLOTS, inputs)
    actions, labels = (drop_out(table, options.dropout, rng) for table in tables)
    learn = rng is not None
    width = options.beam
    if not learn and width > 1:
        width = min(width * config.widening, MAX_BEAM)
    prune_threshold = _NO_PRUNING
    if config.prune_threshold:
        prune_threshold = in_units(config.prune_threshold * max(options.margin, _MIN_MARGIN))
    if not learn:
        # With no features dropped, scores spread further, and a wider beam has more room to fill.
        prune_threshold = prune_threshold * 3 // 2
    longest = int(np.diff(corpus.starts).max(initial=0))
    transitions = 2 * longest + 2 * min(longest * longest // 2, MAX_SWAPS)
    beam = Beam(
        atoms=atoms,
        tables=actions,
        states=np.empty((transitions + 1) * (width + 1), STATE),
        slots=np.zeros(len(SLOTS), np.uint32),
        values=np.zeros((width, len(atoms.slots)), np.uint64),
        buckets=np.zeros((width, actions.shape[1]), np.uint32),
        candidates=np.zeros(width, _CANDIDATE),
        scores=np.zeros(4, np.int32),
        margin=in_units(options.margin),
        prune_threshold=prune_threshold,
        joint=config.joint,
    )
    labeller = make_labeller(labels, allowed, options.label_margin)
    _run_pass(beam, weights, labeller, corpus, trees, shuffled(corpus, rng), learn)


@entry_point
def _run_pass(
    beam: Beam,
    weights: Weights,
    labeller: Labeller,
    corpus: Corpus,
    trees: Trees,
    order: np.ndarray,
    learn: bool,
) -> None:
    """Visit the sentences in `order`, and train on `trees` if `learn` is true, or else parse into them."""
    states, none = beam.states, int64(NONE)
    for sentence in order:
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, heads, labels = corpus.words[rows], trees.heads[rows], trees.labels[rows]
        length = len(words) - 2
        oracle = make_oracle(heads if learn else heads[:0])
        begin(states, length)
        # The beam is the states from `first` to `end`. In parsing there is no gold state.
        first, end = int64(START), START + 1
        gold = int64(START) if learn else none
        while not is_final(states, first, length) and not (learn and states[gold].swaps >= MAX_SWAPS):
            gold_move = gold_action(oracle, states, gold) if learn else none
            count, gold_score = _propose(beam, weights, words, heads, first, end, gold, gold_move)
            next_gold = end + count
            for rank in range(count):
                score, item, action = _candidate(beam, rank)
                if first + item == gold and action == gold_move:
                    next_gold = end + rank
                else:
                    _extend(beam, weights, labeller, length, first, item, action, score, none, end + rank)
            if learn:
                label = labels[arc_of(states, gold, gold_move)[1]] if gold_move >= LEFT else UNKNOWN
                _extend(
                    beam,
                    weights,
                    labeller,
                    length,
                    first,
                    gold - first,
                    gold_move,
                    gold_score,
                    label,
                    next_gold,
                )
                gold = next_gold
            first, end = end, end + count
            # Whenever the gold sequence drops out of the beam, update and go on from it alone.
            if learn and (gold == end or is_final(states, gold, length) or is_final(states, first, length)):
                _early_update(beam, weights, labeller, words, gold, first)
                first, end = gold, gold + 1
        if learn:
            weights.clock[0] += 1
        else:
            read_tree(states, first, heads, labels)


@kernel
def _propose(
    beam: Beam,
    weights: Weights,
    words: np.ndarray,
    heads: np.ndarray,
    first: int,
    end: int,
    gold: int,
    gold_move: int,
) -> tuple[int, int]:
    """Rank the continuations of the states from `first` up to `end` in `beam.candidates`.

    Return the number of candidates kept, and the score of applying the oracle's action `gold_move` to the
    state `gold`. In parsing, both arguments are `NONE`.
    """
    states, candidates, length = beam.states, beam.candidates, len(words) - 2
    count, gold_score = 0, 0
    for at in range(first, end):
        _extract_features(beam, weights, words, at, at - first)
    for at in range(first, end):
        add_four(weights.values, beam.buckets[at - first], beam.scores, 0)
        for action in range(4):
            if not is_legal(states, at, action, length) or (action == SWAP and states[at].swaps >= MAX_SWAPS):
                continue
            score = states[at].score + beam.scores[action]
            if at == gold and action == gold_move:
                gold_score = score
            elif at == gold:
                score += beam.margin
            if beam.joint and gold != NONE and action >= LEFT:
                head, word = arc_of(states, at, action)
                score += beam.margin * (heads[word] != head)
            rank = count
            count = min(count + 1, len(candidates))
            while rank and candidates[rank - 1].score < score:
                if rank < count:
                    candidates[rank] = candidates[rank - 1]
                rank -= 1
            if rank < count:
                candidate = candidates[rank]
                candidate.score, candidate.item, candidate.action = score, at - first, action
    floor = candidates[0].score - beam.prune_threshold
    if gold != NONE and gold_score >= floor - beam.prune_threshold:
        # The other hypotheses' scores include their margins, so the gold sequence may trail further.
        floor = min(floor, gold_score)
    while candidates[count - 1].score < floor:
        count -= 1
    return count, gold_score


@kernel
def _candidate(beam: Beam, rank: int) -> tuple[int, int, int]:
    candidate = beam.candidates[rank]
    return candidate.score, candidate.item, candidate.action


@kernel
def _extend(
    beam: Beam,
    weights: Weights,
    labeller: Labeller,
    length: int,
    first: int,
    item: int,
    action: int,
    score: int,
    gold_label: int,
    to: int,
) -> None:
    """Apply `action` to the state `first + item`, and write the new state, with `score`, into row `to`.

    An action that adds an arc also chooses its label, and trains the labeller if `gold_label` is known.
    """
    at, label = first + item, int64(NONE)
    if action >= LEFT:
        is_root = arc_of(beam.states, at, action)[0] == 0
        label = choose_label(labeller, weights, beam.values[item], action - LEFT, is_root, gold_label)
        score += beam.joint * labeller.scores[label]
    apply(beam.states, at, action, label, length, to)
    beam.states[to].score = score


@kernel
def _early_update(
    beam: Beam, weights: Weights, labeller: Labeller, words: np.ndarray, gold: int, best: int
) -> None:
    """Reward the transitions that led to state `gold` and penalise those that led to state `best`.

    Only the transitions since the two sequences diverged are updated.
    """
    states = beam.states
    while gold != best:
        for at, gradient in ((gold, 1), (best, -1)):
            _extract_features(beam, weights, words, int64(states[at].previous), int64(0))
            action = int64(states[at].action)
            update(weights, beam.buckets[0], action, gradient)
            if beam.joint and action >= LEFT:
                class_ = first_class(labeller, action - LEFT)
                locate(weights, labeller.tables, beam.values[0], class_, labeller.buckets)
                update(weights, labeller.buckets, int64(states[at].label), gradient)
        gold, best = states[gold].previous, states[best].previous


@kernel
def _extract_features(beam: Beam, weights: Weights, words: np.ndarray, at: int, item: int) -> None:
    """Compute the features of state `at`, into row `item` of `beam.values` and `beam.buckets`."""
    fill_slots(beam.states, at, len(words) - 2, beam.slots)
    read_atoms(beam.atoms, words, beam.slots, beam.values[item])
    locate(weights, beam.tables, beam.values[item], int64(0), beam.buckets[item])
