"""What the graph parser sees of a tree's parts.

h is a head and d its dependent. x is the third word of a part: a word between the two, the previous
dependent of h on the same side, or the head of h. Direction and distance are classes, not atoms.
"""

import numpy as np

from .jit import kernel
from .templates import bucket, tag_bit

ROLES = ("h", "d", "x")

_ARC = """
    h.form, h.upos, h.form h.upos, d.form, d.upos, d.form d.upos, h.suffix h.upos, d.suffix d.upos,
    h.upos d.upos, h.form d.form, h.form h.upos d.upos, h.upos d.form d.upos,
    h.ending h.upos d.upos, h.upos d.ending d.upos, h.prefix d.upos, h.upos d.prefix,
    h.last d.last h.upos d.upos, h.shape d.shape h.upos d.upos,
    h.upos h.upos+1 d.upos-1 d.upos, h.upos-1 h.upos d.upos-1 d.upos,
    h.upos h.upos+1 d.upos d.upos+1, h.upos-1 h.upos d.upos d.upos+1,
    h.upos h.upos+1 d.upos, h.upos-1 h.upos d.upos, h.upos d.upos-1 d.upos, h.upos d.upos d.upos+1,
    h.upos d.upos-1 d.upos d.upos+1, h.upos-1 h.upos h.upos+1 d.upos,
    h.upos d.upos-2 d.upos-1 d.upos, h.upos d.upos d.upos+1 d.upos+2,
    h.upos-2 h.upos-1 h.upos d.upos, h.upos h.upos+1 h.upos+2 d.upos,
    h.upos d.form-1 d.upos, h.upos d.upos d.form+1, h.form-1 h.upos d.upos, h.upos h.form+1 d.upos,
    h.upos d.form d.upos+1, h.upos d.upos-1 d.form, h.form h.upos+1 d.upos, h.upos-1 h.form d.upos,

    h.lemma d.lemma, h.lemma d.upos, h.upos d.lemma, h.xpos d.xpos, h.xpos d.upos, h.upos d.xpos,
    h.xpos d.form, h.form d.xpos, h.feats d.feats, h.feats h.upos d.upos, h.upos d.feats d.upos,
"""
_BETWEEN = "h.upos d.upos x.upos"
_SIBLING = """
    d.upos x.upos, h.upos d.upos x.upos, d.form x.upos, d.upos x.form, d.form x.form,
    h.form d.upos x.upos, h.upos d.form x.upos, h.upos d.upos x.form, h.upos d.upos d.upos-1 x.upos,
    h.upos d.upos d.upos+1 x.upos, h.upos d.upos x.upos x.upos-1,
    h.xpos d.xpos x.xpos, d.feats x.feats,
"""
_GRANDPARENT = """
    d.upos x.upos, h.upos d.upos x.upos, d.form x.upos, d.upos x.form, d.form x.form,
    h.form d.upos x.upos, h.upos d.form x.upos, h.upos d.upos x.form, h.form d.form x.upos,
    h.form d.upos x.form, h.upos d.form x.suffix,
    h.upos d.upos x.upos x.upos-1, h.upos d.upos x.upos x.upos+1,
    h.xpos d.xpos x.xpos, h.upos d.feats x.upos, h.upos d.lemma x.lemma, h.lemma d.upos x.lemma,
"""
_CROSSING = "h.upos, d.upos, h.upos d.upos, d.form"

ARC, BETWEEN, SIBLING, GRANDPARENT, CROSSING = range(5)
PART_TEMPLATES = (_ARC, _BETWEEN, _SIBLING, _GRANDPARENT, _CROSSING)

# For labels the whole tree is known. g is the head of h, and s and t are the dependents of h before and
# after d. dl and dr are the outermost dependents of d, and d_tags and h_tags sum up all of a word's.
LABEL_SLOTS = (
    "h",
    "d",
    "g",
    "s",
    "t",
    "dl",
    "dr",
    "hl",
    "d_tags",
    "h_tags",
    "s_label",
    "earlier",
    "distance",
)
LABEL_TEMPLATES = """
    d.form, h.form, d.upos, h.upos, h.upos d.upos distance, d.form h.upos, d.upos h.form, d.form h.form,
    d.suffix d.upos, h.suffix d.upos, d.last d.upos h.upos, d.prefix, h.prefix d.upos,
    d.shape h.shape d.upos h.upos, d.upos h.upos g.upos, d.upos h.upos d.upos-1, d.upos h.upos d.upos+1,
    d.upos h.upos d.form-1, d.upos h.upos s.upos, d.upos h.upos t.upos, d.upos t.form, d.upos s.form,
    d.upos h.upos dl.form, d.upos dr.form, dl.form h.form, d.upos h.upos hl.form, d.form dr.upos,
    d.upos h.upos d_tags, d.upos h.upos h_tags, d.upos h.upos s_label, d.upos h.upos earlier,

    d.lemma h.upos, d.upos h.lemma, d.xpos h.xpos, d.xpos, d.feats d.upos, h.feats d.upos, d.feats h.feats,
"""


@kernel
def fill_label_slots(
    tags: np.ndarray, heads: np.ndarray, labels: np.ndarray, word: int, slots: np.ndarray
) -> None:
    """Describe the arc into a word, in the order of `LABEL_SLOTS`. Earlier words have their labels."""
    head, nobody = heads[word], len(heads) - 1
    before = after = first = last = heads_first = nobody
    own_tags = heads_tags = earlier = 0
    for other in range(1, nobody):
        if heads[other] == word:
            first, last = min(first, other), other
            own_tags |= tag_bit(tags[other])
        elif heads[other] == head:
            heads_first = min(heads_first, other)
            heads_tags |= tag_bit(tags[other])
            if other < word:
                before = other
                earlier |= 1 << (labels[other] & 63)
            elif other > word:
                after = min(after, other)
    slots[0], slots[1], slots[2] = head, word, heads[head] if head else nobody
    slots[3], slots[4], slots[5], slots[6], slots[7] = before, after, first, last, heads_first
    slots[8], slots[9], slots[10], slots[11] = own_tags, heads_tags, labels[before], earlier
    slots[12] = bucket(abs(head - word))
