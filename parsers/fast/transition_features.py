"""The slots that the transition parser's feature templates read from a state.

s0, s1 and s2 are the top of the stack, and b0, b1 and b2 the front of the buffer. s0l and s0r are the
outermost dependents of s0 on its left and right, and s0l2 and s0r2 the next ones in.
"""

import numpy as np

from .jit import int64, kernel
from .templates import distance_bin
from .transitions import NONE, START, States, earlier_swap, swapped_out

_SIDE = ("", "2", "_label", "2_label", "_count", "_labels")
SLOTS = (
    *(f"{word}{side}{what}" for word in ("s0", "s1") for side in "lr" for what in _SIDE),
    *("s0", "s1", "s2", "s3", "b0", "b1", "b2", "distance", "swapped", "action"),
)
_S0, _B0, _DISTANCE, _SWAPPED, _ACTION = map(SLOTS.index, ("s0", "b0", "distance", "swapped", "action"))
_PER_SIDE = len(_SIDE)


@kernel
def fill_slots(states: States, at: int, length: int, slots: np.ndarray) -> None:
    """Fill `slots`, in the order of `SLOTS`, from the state in row `at` of a sentence of `length` words."""
    state, no_word = states[at], length + 1
    slot = 0
    for item in (state, states[max(state.below, START)]):
        for side in range(2):
            slots[slot], slots[slot + 1] = item.outer[side], item.inner[side]
            slots[slot + 2], slots[slot + 3] = item.outer_label[side], item.inner_label[side]
            slots[slot + 4], slots[slot + 5] = item.valency[side], item.label_set[side]
            slot += _PER_SIDE
    for slot in range(_S0, _B0):
        slots[slot] = no_word if at == NONE else states[at].word
        at = NONE if at == NONE else states[at].below
    swap, unread = state.swap, state.unread + 0
    for slot in range(_B0, _DISTANCE):
        if swap == NONE:
            slots[slot] = min(unread, no_word)
            unread += 1
        else:
            slots[slot] = states[swapped_out(states, swap)].word
            swap = earlier_swap(states, swap)
    distance = int64(slots[_S0]) - int64(slots[_S0 + 1])
    slots[_DISTANCE] = 2 * distance_bin(abs(distance)) + (distance < 0)
    slots[_SWAPPED] = (state.swap != NONE) + 2 * (distance < 0)
    slots[_ACTION] = state.action
