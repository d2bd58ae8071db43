"""The arc-standard transition system with swap (Nivre 2009), which can build any tree.

States are rows of one array and never change. Each holds the top of its stack and points to earlier
states for the rest, so a transition takes constant time and a beam's states share what they can.
"""

from typing import Any, TypeAlias

import numpy as np

from .jit import int64, kernel

SHIFT, SWAP, LEFT, RIGHT = range(4)
"""LEFT makes the second word on the stack a dependent of the top one, and RIGHT does the reverse."""
NONE = -1

STATE = np.dtype(
    [
        # The word on top of the stack, and its dependents so far. Pairs are (left side, right side).
        ("word", np.int32),
        ("outer", np.int32, 2),
        ("inner", np.int32, 2),  # next to the outermost
        ("outer_label", np.int32, 2),
        ("inner_label", np.int32, 2),
        ("valency", np.int32, 2),
        ("label_set", np.uint32, 2),
        ("below", np.int32),  # the state whose top word is second here
        # The buffer: words that were swapped back, then those not yet read.
        ("swap", np.int32),  # the state made by the last swap whose word is still waiting
        ("unread", np.int32),
        ("swaps", np.int32),
        ("previous", np.int32),
        ("action", np.int32),
        ("label", np.int32),
        ("score", np.int64),
    ]
)
START = 0

State: TypeAlias = Any
"""A record of `STATE`. Compiled code reads its fields as attributes, which NumPy's types cannot say."""
States: TypeAlias = Any
"""An array of them."""


@kernel
def begin(states: States, length: int) -> None:
    """Write the first state: the root on the stack, and all the words unread."""
    state = states[START]
    _put_word(state, 0, length + 1)
    state.below = state.swap = state.previous = state.action = state.label = NONE
    state.unread, state.swaps, state.score = 1, 0, 0


@kernel
def is_final(states: States, at: int, length: int) -> bool:
    return states[at].word == 0 and not _has_buffer(states[at], length)


@kernel
def is_legal(states: States, at: int, action: int, length: int) -> bool:
    state = states[at]
    if action == SHIFT:
        return _has_buffer(state, length)
    if state.word == 0:
        return False
    second = states[state.below].word
    if second == 0:
        # The root takes its dependent last, and so takes only one.
        return action == RIGHT and not _has_buffer(state, length)
    return action != SWAP or second < state.word


@kernel
def apply(states: States, at: int, action: int, label: int, length: int, to: int) -> None:
    """Write into row `to` the state that an action leads to."""
    old, new = states[at], states[to]
    below, swap, unread = at, int64(old.swap), old.unread + 0
    if action != SHIFT:
        second = states[old.below]
        below = second.below
        states[to] = second if action == RIGHT else old
        if action == SWAP:
            swap = to
        elif action == LEFT:
            _add_dependent(new, second.word, label)
        else:
            _add_dependent(new, old.word, label)
    elif swap != NONE:
        states[to] = states[swapped_out(states, swap)]
        swap = earlier_swap(states, swap)
    else:
        _put_word(new, unread, length + 1)
        unread += 1
    new.below, new.swap, new.unread, new.swaps = below, swap, unread, old.swaps + (action == SWAP)
    new.previous, new.action, new.label = at, action, label


@kernel
def swapped_out(states: States, swap: int) -> int:
    """The state whose top word a swap sent back to the buffer."""
    return states[states[swap].previous].below


@kernel
def earlier_swap(states: States, swap: int) -> int:
    """The swap whose word waits behind this one's."""
    return states[states[swap].previous].swap


@kernel
def arc_of(states: States, at: int, action: int) -> tuple[int, int]:
    """The head and the dependent that LEFT or RIGHT would join."""
    top, second = states[at].word, states[states[at].below].word
    return (top, second) if action == LEFT else (second, top)


@kernel
def read_tree(states: States, at: int, heads: np.ndarray, labels: np.ndarray) -> None:
    while at != START:
        state = states[at]
        at = state.previous
        if state.action >= LEFT:
            head, dependent = arc_of(states, at, state.action)
            heads[dependent], labels[dependent] = head, state.label


@kernel
def _has_buffer(state: State, length: int) -> bool:
    return state.swap != NONE or state.unread <= length


@kernel
def _put_word(state: State, word: int, nobody: int) -> None:
    state.word = word
    for side in range(2):
        state.outer[side] = state.inner[side] = nobody
        state.outer_label[side] = state.inner_label[side] = NONE
        state.valency[side] = state.label_set[side] = 0


@kernel
def _add_dependent(state: State, word: int, label: int) -> None:
    side = int64(word > state.word)
    state.inner[side], state.inner_label[side] = state.outer[side], state.outer_label[side]
    state.outer[side], state.outer_label[side] = word, label
    state.valency[side] += 1
    state.label_set[side] |= 1 << (label & 31)
