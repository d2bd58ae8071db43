"""The arc-standard transition system with swap (Nivre 2009), which can build any tree.

States are rows of one array and never change. Each holds the top of its stack and points to earlier
states for the rest, so a transition takes constant time and a beam's states share their history.
In the functions here, `at` is a state's row and `length` is the number of words in the sentence.
"""

from typing import Any, TypeAlias

import numpy as np

from .jit import int64, kernel

SHIFT, SWAP, LEFT, RIGHT = range(4)
"""The four transitions.

LEFT makes the second word on the stack a dependent of the top word, and RIGHT does the reverse. SWAP moves
the second word back to the buffer.
"""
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
"""One parser state: a record of dtype `STATE`.

Its type is `Any` because compiled code reads the fields as attributes, which NumPy's types cannot express.
"""
States: TypeAlias = Any
"""An array of `STATE` records."""


@kernel
def begin(states: States, length: int) -> None:
    """Write the first state: the root on the stack, and all the words unread."""
    state = states[START]
    _put_word(state, 0, length + 1)
    state.below = state.swap = state.previous = state.action = state.label = NONE
    state.unread, state.swaps, state.score = 1, 0, 0


@kernel
def is_final(states: States, at: int, length: int) -> bool:
    """Return whether the parse is complete: only the root is on the stack, and the buffer is empty."""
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
    """Apply `action` to the state in row `at`, and write the result into row `to`. A new arc gets `label`."""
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
    """Return the state whose top word was sent back to the buffer by the swap that made state `swap`."""
    return states[states[swap].previous].below


@kernel
def earlier_swap(states: States, swap: int) -> int:
    """Return the state made by the swap whose word is next in the buffer after that of `swap`, or `NONE`."""
    return states[states[swap].previous].swap


@kernel
def arc_of(states: States, at: int, action: int) -> tuple[int, int]:
    """Return the head and the dependent of the arc that `action`, LEFT or RIGHT, would add in state `at`."""
    top, second = states[at].word, states[states[at].below].word
    return (top, second) if action == LEFT else (second, top)


@kernel
def read_tree(states: States, at: int, heads: np.ndarray, labels: np.ndarray) -> None:
    """Fill `heads` and `labels` with the arcs that were added on the way to state `at`."""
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
def _put_word(state: State, word: int, no_word: int) -> None:
    """Make `word` the top of the state's stack, with no dependents yet."""
    state.word = word
    for side in range(2):
        state.outer[side] = state.inner[side] = no_word
        state.outer_label[side] = state.inner_label[side] = NONE
        state.valency[side] = state.label_set[side] = 0


@kernel
def _add_dependent(state: State, word: int, label: int) -> None:
    side = int64(word > state.word)
    state.inner[side], state.inner_label[side] = state.outer[side], state.outer_label[side]
    state.outer[side], state.outer_label[side] = word, label
    state.valency[side] += 1
    state.label_set[side] |= 1 << (label & 31)
