"""Revision 2 of the fast parsers: revision 1's templates plus new ones, pruning, and joint label scores.

Stored models depend on every value here: change none. `templates.py` explains the notation.
"""

from random import Random

from . import revision_1
from .config import GraphConfig, GraphOptions, TransitionConfig, TransitionOptions

# transition_features.py defines the slots, such as s0 and b0.
_ACTIONS = """
    s0.kind s1.kind, s0.kind b0.kind, s0.kind s1.kind b0.upos, s0.kind s1.upos b0.kind,
    s0.kind s1.kind s2.upos, s0.upos b0.kind b1.kind, s0.kind s1.kind distance,
    s0.kind s1.upos s0l_labels, s0.upos s1.kind s1r_labels, s1.kind s0l.form s0.upos,
"""
_LABELS = "s0.kind s1.upos, s0.upos s1.kind, s0.kind s1.kind"

# h is a head and d its dependent. x is the third word of a part: a word between the two, another dependent
# of h, or the head of h. tree_labeller.py defines the slots of `_TREE_LABEL`.
_COARSE = """
    h.upos d.upos, h.kind d.upos, h.upos d.kind, h.form d.upos, h.upos d.kind-1 d.upos,
    h.upos h.upos+1 d.upos-1 d.upos, h.upos-1 h.upos d.upos d.upos+1, h.upos h.upos+1 d.upos d.upos+1,

    h.xpos d.xpos, h.upos d.feats d.upos, h.feats d.feats, h.lemma d.upos,
"""
_ARC_LABEL = """
    d.form, h.form, h.upos d.upos, h.upos d.kind, h.kind d.upos, h.kind d.kind, h.upos d.form, h.form d.upos,
    d.suffix d.upos, h.upos d.kind-1 d.upos, h.upos d.upos d.kind+1, h.kind-1 h.upos d.upos,
    h.upos h.kind+1 d.upos, h.upos d.upos-2 d.upos-1 d.upos,

    h.xpos d.xpos, h.upos d.feats d.upos, h.lemma d.upos,
"""
_TREE_LABEL = """
    d.kind h.kind, d.upos h.kind earlier, d.upos h.kind dl.kind, d.upos dl.kind hl.kind,
    d.kind h.upos s.kind, d.kind h.upos t.kind,
"""
_FIRST = revision_1.GRAPH.parts
_PARTS = _FIRST._replace(
    arc=_FIRST.arc + "h.kind d.kind, h.kind d.kind-1 d.upos, h.kind-1 h.upos d.kind",
    sibling=_FIRST.sibling + "h.upos d.kind x.kind",
    grandparent=_FIRST.grandparent + "h.kind d.kind x.kind, h.upos d.kind x.kind",
    pair="h.upos, h.kind, h.upos d.kind, h.upos x.kind, d.upos x.upos",
    coarse_arc=_COARSE,
    arc_label=_ARC_LABEL,
)


def _draw_transition(rng: Random) -> dict[str, float]:
    return {
        "epochs": rng.randint(5, 10),
        "beam": rng.choice([6, 8, 12]),
        "margin": rng.randint(12, 24),
        "label_margin": rng.randint(5, 15),
        "dropout": round(rng.uniform(0.1, 0.35), 2),
    }


def _draw_graph(rng: Random) -> dict[str, float]:
    return {
        "epochs": rng.randint(4, 8),
        "margin": rng.randint(32, 72),
        "slack": rng.randint(48, 96),
        "label_margin": rng.randint(8, 18),
        "dropout": round(rng.uniform(0.1, 0.3), 2),
    }


TRANSITION = TransitionConfig(
    schema=TransitionOptions,
    draw=_draw_transition,
    seconds_per_word=lambda options: 1.6e-6 * (options.beam + 1),
    labels=revision_1.TRANSITION.labels + _LABELS,
    buckets_per_word=96,
    first_dev_epoch=5,
    actions=revision_1.TRANSITION.actions + _ACTIONS,
    joint=True,
    prune_threshold=3,
    widening=3,
)
GRAPH = GraphConfig(
    schema=GraphOptions,
    draw=_draw_graph,
    seconds_per_word=lambda _: 1.8e-5,
    labels=revision_1.GRAPH.labels + _TREE_LABEL,
    buckets_per_word=192,
    first_dev_epoch=4,
    parts=_PARTS,
    shortlist=6,
)
