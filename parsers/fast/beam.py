"""Beam search over transitions, and learning from it by early updates (Collins and Roark 2004)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .corpus import Corpus, Trees, shuffled
from .jit import entry_point, int64, kernel
from .labeller import UNKNOWN, Labeller, choose_label, make_labeller
from .learner import Weights, in_units, locate, reinforce, score_four
from .oracle import Oracle, gold_action, make_oracle
from .templates import Atoms, compile_templates, drop_out, read_atoms
from .transition_features import ACTION_TEMPLATES, LABEL_TEMPLATES, SLOTS, fill_slots
from .transition_parser import TransitionOptions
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
"""In one sentence. It bounds the memory, and is enough for every tree of up to 316 words."""

_CANDIDATE = np.dtype([("score", np.int64), ("item", np.int64), ("action", np.int64)])


class Beam(NamedTuple):
    """The room that a search works in."""

    atoms: Atoms
    tables: np.ndarray
    states: States
    slots: np.ndarray
    values: np.ndarray
    """The atoms' values for each state in the beam."""
    places: np.ndarray
    """Where their features' weights are."""
    candidates: np.ndarray
    """The best ways to go on, best first."""
    margin: int


def make_beam(atoms: Atoms, tables: np.ndarray, corpus: Corpus, width: int, margin: float) -> Beam:
    longest = int(np.diff(corpus.starts).max(initial=0))
    steps = 2 * longest + 2 * min(longest * longest // 2, MAX_SWAPS)
    return Beam(
        atoms,
        tables,
        np.empty((steps + 1) * (width + 1), STATE),
        np.zeros(len(SLOTS), np.uint32),
        np.zeros((width, len(atoms.slots)), np.uint64),
        np.zeros((width, tables.shape[1]), np.uint32),
        np.zeros(width, _CANDIDATE),
        in_units(margin),
    )


def sweep(
    options: TransitionOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    rng: np.random.Generator | None,
) -> None:
    atoms, tables = compile_templates((ACTION_TEMPLATES, LABEL_TEMPLATES), SLOTS, inputs)
    actions, labels = (drop_out(table, options.dropout, rng) for table in tables)
    beam = make_beam(atoms, actions, corpus, options.beam, options.margin)
    labeller = make_labeller(labels, allowed, options.label_margin)
    _sweep(beam, weights, labeller, corpus, trees, shuffled(corpus, rng), rng is not None)


@entry_point
def _sweep(
    beam: Beam,
    weights: Weights,
    labeller: Labeller,
    corpus: Corpus,
    trees: Trees,
    order: np.ndarray,
    learn: bool,
) -> None:
    """Go through the sentences in some order, and either learn from `trees` or fill them in."""
    for sentence in order:
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, heads, labels = corpus.words[rows], trees.heads[rows], trees.labels[rows]
        begin(beam.states, len(words) - 2)
        if learn:
            _learn(beam, weights, labeller, words, make_oracle(heads), labels)
            weights.clock[0] += 1
        else:
            read_tree(beam.states, _search(beam, weights, labeller, words), heads, labels)


@kernel
def _search(beam: Beam, weights: Weights, labeller: Labeller, words: np.ndarray) -> int:
    """The final state of the best sequence of transitions found."""
    none = int64(NONE)
    first, end = int64(START), START + 1
    while not is_final(beam.states, first, len(words) - 2):
        count = _propose(beam, weights, words, first, end, none, none)[0]
        for rank in range(count):
            score, item, action = _candidate(beam, rank)
            _extend(beam, weights, labeller, words, first, item, action, score, none, end + rank)
        first, end = end, end + count
    return first


@kernel
def _learn(
    beam: Beam,
    weights: Weights,
    labeller: Labeller,
    words: np.ndarray,
    oracle: Oracle,
    labels: np.ndarray,
) -> None:
    """Search; whenever the gold sequence drops out of the beam, update and go on from it alone."""
    states, length = beam.states, len(words) - 2
    first, end, gold = int64(START), START + 1, int64(START)
    while not is_final(states, gold, length) and states[gold].swaps < MAX_SWAPS:
        right = gold_action(oracle, states, gold)
        count, gold_score = _propose(beam, weights, words, first, end, gold, right)
        label = labels[arc_of(states, gold, right)[1]] if right >= LEFT else UNKNOWN
        next_gold = end + count
        for rank in range(count):
            score, item, action = _candidate(beam, rank)
            if first + item == gold and action == right:
                next_gold = end + rank
            else:
                _extend(
                    beam, weights, labeller, words, first, item, action, score, int64(UNKNOWN), end + rank
                )
        _extend(beam, weights, labeller, words, first, gold - first, right, gold_score, label, next_gold)
        first, end, gold = end, end + count, next_gold
        if gold == end or is_final(states, gold, length) or is_final(states, first, length):
            _update(beam, weights, words, gold, first)
            first, end = gold, gold + 1


@kernel
def _propose(
    beam: Beam,
    weights: Weights,
    words: np.ndarray,
    first: int,
    end: int,
    gold: int,
    right: int,
) -> tuple[int, int]:
    """Rank the ways on from the states `first` to `end`. Gives their number, and the gold one's score."""
    states, candidates, length = beam.states, beam.candidates, len(words) - 2
    count, gold_score = 0, 0
    for at in range(first, end):
        _describe(beam, weights, words, at, at - first)
    for at in range(first, end):
        scores = score_four(weights, beam.places[at - first])
        for action in range(len(scores)):
            if not is_legal(states, at, action, length) or (action == SWAP and states[at].swaps >= MAX_SWAPS):
                continue
            score = states[at].score + scores[action]
            if at == gold:
                if action == right:
                    gold_score = score
                else:
                    score += beam.margin
            rank = count
            count = min(count + 1, len(candidates))
            while rank and candidates[rank - 1].score < score:
                if rank < count:
                    candidates[rank] = candidates[rank - 1]
                rank -= 1
            if rank < count:
                candidate = candidates[rank]
                candidate.score, candidate.item, candidate.action = score, at - first, action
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
    words: np.ndarray,
    first: int,
    item: int,
    action: int,
    score: int,
    gold_label: int,
    to: int,
) -> None:
    at, label = first + item, int64(NONE)
    if action >= LEFT:
        is_root = arc_of(beam.states, at, action)[0] == 0
        label = choose_label(labeller, weights, beam.values[item], action - LEFT, is_root, gold_label)
    apply(beam.states, at, action, label, len(words) - 2, to)
    beam.states[to].score = score


@kernel
def _update(beam: Beam, weights: Weights, words: np.ndarray, gold: int, best: int) -> None:
    """Reward the gold transitions and punish the best ones, back to where they parted."""
    states = beam.states
    while gold != best:
        for at, gradient in ((gold, 1), (best, -1)):
            _describe(beam, weights, words, int64(states[at].previous), int64(0))
            reinforce(weights, beam.places[0], int64(states[at].action), gradient)
        gold, best = states[gold].previous, states[best].previous


@kernel
def _describe(beam: Beam, weights: Weights, words: np.ndarray, at: int, item: int) -> None:
    fill_slots(beam.states, at, len(words) - 2, beam.slots)
    read_atoms(beam.atoms, words, beam.slots, beam.values[item])
    locate(weights, beam.tables, beam.values[item], int64(0), beam.places[item])
