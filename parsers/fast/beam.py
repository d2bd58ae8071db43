"""Beam search over transitions, and learning from it by early updates (Collins and Roark 2004)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .corpus import Corpus, Trees, shuffled
from .designs import MAX_BEAM, TransitionDesign, TransitionOptions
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
"""In one sentence. It bounds the memory, and is enough for every tree of up to 316 words."""

_NO_GAP = 1 << 60
_LEAST_MARGIN = 8
"""The gap is measured in margins, but a small margin is not meant to make the search greedy."""
_CANDIDATE = np.dtype([("score", np.int64), ("item", np.int64), ("action", np.int64)])


class Beam(NamedTuple):
    """The arrays and settings of a beam search."""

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
    scores: np.ndarray
    """Of one state's four actions."""
    margin: int
    gap: int
    joint: bool


def sweep(
    design: TransitionDesign,
    options: TransitionOptions,
    inputs: Sequence[str],
    allowed: np.ndarray,
    weights: Weights,
    corpus: Corpus,
    trees: Trees,
    rng: np.random.Generator | None,
) -> None:
    atoms, tables = compile_templates((design.actions, design.labels), SLOTS, inputs)
    actions, labels = (drop_out(table, options.dropout, rng) for table in tables)
    learn = rng is not None
    width = options.beam if learn or options.beam == 1 else min(options.beam * design.widening, MAX_BEAM)
    gap = in_units(design.gap * max(options.margin, _LEAST_MARGIN)) if design.gap else _NO_GAP
    longest = int(np.diff(corpus.starts).max(initial=0))
    transitions = 2 * longest + 2 * min(longest * longest // 2, MAX_SWAPS)
    beam = Beam(
        atoms,
        actions,
        np.empty((transitions + 1) * (width + 1), STATE),
        np.zeros(len(SLOTS), np.uint32),
        np.zeros((width, len(atoms.slots)), np.uint64),
        np.zeros((width, actions.shape[1]), np.uint32),
        np.zeros(width, _CANDIDATE),
        np.zeros(4, np.int32),
        in_units(options.margin),
        # With no features dropped scores spread further, and a wider beam has more room to fill.
        gap if learn else gap * 3 // 2,
        design.joint,
    )
    labeller = make_labeller(labels, allowed, options.label_margin)
    _sweep(beam, weights, labeller, corpus, trees, shuffled(corpus, rng), learn)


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
    states, none = beam.states, int64(NONE)
    for sentence in order:
        rows = slice(corpus.starts[sentence], corpus.starts[sentence + 1])
        words, heads, labels = corpus.words[rows], trees.heads[rows], trees.labels[rows]
        length, oracle = len(words) - 2, make_oracle(heads if learn else heads[:0])
        begin(states, length)
        # The beam is the states from `first` to `end`. In parsing there is no gold one.
        first, end, gold = int64(START), START + 1, int64(START) if learn else none
        while not is_final(states, first, length) and not (learn and states[gold].swaps >= MAX_SWAPS):
            right = gold_action(oracle, states, gold) if learn else none
            count, gold_score = _propose(beam, weights, words, heads, first, end, gold, right)
            next_gold = end + count
            for rank in range(count):
                score, item, action = _candidate(beam, rank)
                if first + item == gold and action == right:
                    next_gold = end + rank
                else:
                    _extend(beam, weights, labeller, length, first, item, action, score, none, end + rank)
            if learn:
                label = labels[arc_of(states, gold, right)[1]] if right >= LEFT else UNKNOWN
                _extend(
                    beam, weights, labeller, length, first, gold - first, right, gold_score, label, next_gold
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
    right: int,
) -> tuple[int, int]:
    """Rank the ways on from the states `first` to `end`. Gives their number, and the gold one's score."""
    states, candidates, length = beam.states, beam.candidates, len(words) - 2
    count, gold_score = 0, 0
    for at in range(first, end):
        _describe(beam, weights, words, at, at - first)
    for at in range(first, end):
        add_four(weights.values, beam.places[at - first], beam.scores, 0)
        for action in range(4):
            if not is_legal(states, at, action, length) or (action == SWAP and states[at].swaps >= MAX_SWAPS):
                continue
            score = states[at].score + beam.scores[action]
            if at == gold and action == right:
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
    floor = candidates[0].score - beam.gap
    if gold != NONE and gold_score >= floor - beam.gap:
        # Its rivals carry their margins, so the gold sequence may trail further.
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
    """Reward the gold transitions and punish the best ones, back to where they parted."""
    states = beam.states
    while gold != best:
        for at, gradient in ((gold, 1), (best, -1)):
            _describe(beam, weights, words, int64(states[at].previous), int64(0))
            action = int64(states[at].action)
            update(weights, beam.places[0], action, gradient)
            if beam.joint and action >= LEFT:
                class_ = first_class(labeller, action - LEFT)
                locate(weights, labeller.tables, beam.values[0], class_, labeller.places)
                update(weights, labeller.places, int64(states[at].label), gradient)
        gold, best = states[gold].previous, states[best].previous


@kernel
def _describe(beam: Beam, weights: Weights, words: np.ndarray, at: int, item: int) -> None:
    fill_slots(beam.states, at, len(words) - 2, beam.slots)
    read_atoms(beam.atoms, words, beam.slots, beam.values[item])
    locate(weights, beam.tables, beam.values[item], int64(0), beam.places[item])
