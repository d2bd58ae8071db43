"""What the transition parser sees of a state.

s0, s1 and s2 are the top of the stack, and b0, b1 and b2 the front of the buffer. s0l and s0r are the
outermost dependents of s0 on its left and right, and s0l2 and s0r2 the next ones in.
"""

import numpy as np

from .jit import int64, kernel
from .templates import bucket
from .transitions import NONE, START, States, earlier_swap, swapped_out

_SIDE = ("", "2", "_label", "2_label", "_count", "_labels")
SLOTS = (
    *(f"{word}{side}{what}" for word in ("s0", "s1") for side in "lr" for what in _SIDE),
    *("s0", "s1", "s2", "s3", "b0", "b1", "b2", "distance", "swapped", "action"),
)
_S0, _B0, _DISTANCE, _SWAPPED, _ACTION = map(SLOTS.index, ("s0", "b0", "distance", "swapped", "action"))
_PER_SIDE = len(_SIDE)

ACTION_TEMPLATES = """
    s0.form, s0.upos, s0.form s0.upos, s1.form, s1.upos, s1.form s1.upos, b0.form, b0.upos, b0.form b0.upos,
    b1.form, s0.suffix s0.upos, s1.suffix s1.upos, b0.suffix b0.upos,

    s0.upos s1.upos, s0.form s1.form, s0.form s0.upos s1.upos, s0.upos s1.form s1.upos,
    s0.ending s0.upos s1.upos, s0.upos s1.ending s1.upos, s0.prefix s1.upos, s0.upos s1.prefix,
    s0.last s1.last s0.upos s1.upos, s0.shape s1.shape s0.upos s1.upos,
    s0.upos b0.upos, s0.form b0.form, s0.form b0.upos, s0.upos b0.form, s0.ending s0.upos b0.upos,

    s0.upos s1.upos b0.upos, s0.upos s1.upos b0.form, s0.form s1.upos b0.upos, s0.upos s1.form b0.upos,
    s0.upos s1.upos s2.upos, s0.upos s1.upos s2.form, s0.upos s1.form s2.upos, s0.form s1.upos s2.upos,
    s0.upos b0.upos b1.upos, s0.upos b0.form b1.upos, s0.form b0.upos b1.upos,
    s0.upos s1.upos b0.upos b1.upos, s0.upos s1.upos s2.upos b0.upos, s0.upos b0.upos b1.upos b2.upos,
    s0.upos s1.upos s2.upos s3.upos,

    s0.upos s1.upos s0.upos-1 s1.upos+1, s0.upos s1.upos s0.upos+1 s1.upos-1,
    s0.upos s1.upos distance, s0.form distance, s1.form distance,
    s0.upos s0l_count s0r_count, s1.upos s1l_count s1r_count, s0.form s0r_count, s1.form s1r_count,

    s0.upos s1.upos s0l.upos, s0.upos s1.upos s0r.upos, s0.upos s1.upos s1l.upos, s0.upos s1.upos s1r.upos,
    s0.upos s1.upos s0l.form, s0.upos s1.upos s1l.form, s0.upos s1.upos s1r.form, s1.form s0l.form,
    s1.upos s0.form s0r.form, s1.form s0.upos s0r.upos, s0l.form s1l.form, s0.upos b0.upos s0l.form,
    s0.upos s1.upos s0l_label s1l_label, s0.upos s1.upos s0r_label s1r_label, s1.form s0l_label s0.upos,
    s0.upos s0l_label s0l2_label, s0.upos s0r_label s0r2_label,
    s1.upos s1l_label s1l2_label, s1.upos s1r_label s1r2_label,
    s0.upos s1.upos s0l_labels, s0.upos s1.upos s1r_labels, s0.upos s1.upos s1l_labels,
    s0.upos b0.upos s0l_labels, s0.form s0r_labels, s1.form s1r_labels, s0.upos b0.upos s0r_label,
    s0.upos s1.upos s0l_labels s1l_labels, s0.upos s1.upos s0l_labels s1r_labels, s0.upos s1.upos s0r_labels,
    s0.upos s1.upos s2.upos s1l_label, s0.upos s1.upos b0.upos s0l_label, s0.upos s1.upos b0.upos s1r_label,
    s0.upos b0.upos s0l_labels s0r_labels, s0.upos b0.form s0r_label, s0.upos s1.upos s0r.form,
    s0.upos s1.upos s1.form-1, s0.upos s1.upos s0.form-1, s0.upos b0.upos b1.form,
    s0.upos s1.upos s2.upos distance, s0.upos s1.upos b0.upos distance, s0.upos s1.upos b0.upos action,
    swapped action, swapped s0.upos s1.upos b0.upos,

    s0.lemma, s1.lemma, b0.lemma, s0.lemma s1.lemma, s0.lemma s1.upos, s0.upos s1.lemma, s1.lemma s0l.lemma,
    s0.xpos, s1.xpos, b0.xpos, s0.xpos s1.xpos, s0.xpos b0.xpos, s0.xpos s1.xpos b0.xpos,
    s0.xpos s1.xpos s2.xpos, s0.xpos b0.xpos b1.xpos,
    s0.feats s0.upos, s1.feats s1.upos, b0.feats b0.upos, s0.feats s1.feats, s0.feats b0.feats,
    s0.feats s0.upos s1.upos, s0.upos s1.feats s1.upos, s0.feats s0.upos b0.upos, s0.upos b0.feats b0.upos,
"""

LABEL_TEMPLATES = """
    s0.form, s1.form, s0.upos, s1.upos, s0.upos s1.upos distance,
    s0.form s1.upos, s0.upos s1.form, s0.form s1.form,
    s0.suffix s0.upos, s1.suffix s1.upos, s0.last s0.upos s1.upos, s1.last s0.upos s1.upos,
    s0.prefix, s1.prefix, s0.shape s1.shape s0.upos s1.upos,
    s0.upos s1.upos b0.upos, s0.upos s1.upos s2.upos,
    s0l.form s0.upos s1.upos, s1l.form s0.upos s1.upos, s0l.form s1.form, s0r.form s0.upos,
    s0.upos s1.upos s0l_labels, s0.upos s1.upos s1l_labels,
    s0.upos s1.upos s0r_labels, s0.upos s1.upos s1r_labels,

    s0.lemma s1.upos, s0.upos s1.lemma, s0.xpos s1.xpos, s0.xpos, s1.xpos,
    s0.feats s0.upos, s1.feats s1.upos, s0.feats s1.feats,
"""


@kernel
def fill_slots(states: States, at: int, length: int, slots: np.ndarray) -> None:
    state, nobody = states[at], length + 1
    slot = 0
    for item in (state, states[max(state.below, START)]):
        for side in range(2):
            slots[slot], slots[slot + 1] = item.outer[side], item.inner[side]
            slots[slot + 2], slots[slot + 3] = item.outer_label[side], item.inner_label[side]
            slots[slot + 4], slots[slot + 5] = item.valency[side], item.label_set[side]
            slot += _PER_SIDE
    for slot in range(_S0, _B0):
        slots[slot] = nobody if at == NONE else states[at].word
        at = NONE if at == NONE else states[at].below
    swap, unread = state.swap, state.unread + 0
    for slot in range(_B0, _DISTANCE):
        if swap == NONE:
            slots[slot] = min(unread, nobody)
            unread += 1
        else:
            slots[slot] = states[swapped_out(states, swap)].word
            swap = earlier_swap(states, swap)
    distance = int64(slots[_S0]) - int64(slots[_S0 + 1])
    slots[_DISTANCE] = 2 * bucket(abs(distance)) + (distance < 0)
    slots[_SWAPPED] = (state.swap != NONE) + 2 * (distance < 0)
    slots[_ACTION] = state.action
