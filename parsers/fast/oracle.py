"""The static oracle for arc-standard with swap, which swaps lazily (Nivre, Kuhlmann and Hall 2009).

Arrays are indexed by a sentence's rows: the root at 0, then the words, then one row of padding. Parser states
are the rows of `states`.
"""

from typing import NamedTuple

import numpy as np

from .jit import allocating_kernel, kernel
from .transitions import LEFT, NONE, RIGHT, SHIFT, SWAP, State, States, swapped_out


class Oracle(NamedTuple):
    """The facts about a gold tree that the oracle precomputes. Each array has an entry per sentence row."""

    heads: np.ndarray
    dependents: np.ndarray
    """The number of dependents of each word."""
    rank: np.ndarray
    """Each word's position in the projective order: the word order in which no arcs cross."""
    component: np.ndarray
    """For each word, the head of the largest subtree around the word that can be built with no swap."""


@allocating_kernel
def make_oracle(heads: np.ndarray) -> Oracle:
    """Build the oracle for a gold tree. Empty `heads` give a placeholder, which must not be queried."""
    work = np.empty((6, len(heads)), np.int32)
    oracle = Oracle(heads, work[0], work[1], work[2])
    if not len(heads):
        return oracle
    for word in range(len(heads)):
        oracle.dependents[word] = 0
    for word in range(1, len(heads) - 1):
        oracle.dependents[heads[word]] += 1
    _rank(heads, oracle.rank, work[3], work[4])
    _find_components(oracle, work[3], work[5])
    return oracle


@kernel
def gold_action(oracle: Oracle, states: States, at: int) -> int:
    """Return the transition that leads from the state in row `at` towards the gold tree."""
    top = states[at]
    if top.word == 0:
        return SHIFT
    second = states[top.below]
    if oracle.heads[second.word] == top.word and _is_complete(oracle, second):
        return LEFT
    if oracle.heads[top.word] == second.word and _is_complete(oracle, top):
        return RIGHT
    if oracle.rank[top.word] < oracle.rank[second.word]:
        following = top.unread if top.swap == NONE else states[swapped_out(states, top.swap)].word
        if oracle.component[top.word] != oracle.component[following]:
            return SWAP
    return SHIFT


@kernel
def _is_complete(oracle: Oracle, state: State) -> bool:
    """Return whether the word on top of the state's stack has all its gold dependents."""
    return state.valency[0] + state.valency[1] == oracle.dependents[state.word]


@kernel
def _rank(heads: np.ndarray, rank: np.ndarray, stack: np.ndarray, opened: np.ndarray) -> None:
    """Fill `rank` with each word's position in an in-order walk. `stack` and `opened` are scratch space."""
    for word in range(len(heads)):
        opened[word] = False
    stack[0], height, count = 0, 1, 0
    while height:
        height -= 1
        head = stack[height]
        if opened[head]:
            rank[head] = count
            count += 1
            continue
        opened[head] = True
        for word in range(len(heads) - 2, -1, -1):
            if word == head or heads[word] == head:
                stack[height] = word
                height += 1


@kernel
def _find_components(oracle: Oracle, stack: np.ndarray, missing: np.ndarray) -> None:
    """Fill `oracle.component` by parsing with no swaps. `stack` and `missing` are scratch space."""
    heads, component = oracle.heads, oracle.component
    for word in range(len(heads)):
        component[word], missing[word] = word, oracle.dependents[word]
    height = 0
    for word in range(1, len(heads) - 1):
        stack[height] = word
        height += 1
        while height > 1:
            head, dependent = stack[height - 1], stack[height - 2]
            if heads[dependent] != head:
                head, dependent = dependent, head
            if heads[dependent] != head or missing[dependent]:
                break
            component[dependent] = stack[height - 2] = head
            missing[head] -= 1
            height -= 1
    for word in range(len(heads)):
        while component[word] != component[component[word]]:
            component[word] = component[component[word]]
