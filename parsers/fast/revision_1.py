"""The feature templates and options of revision 1 of the fast parsers.

Stored models and run folders depend on every value here: change none. `templates.py` explains the notation.
"""

from random import Random

from pydantic import PositiveInt

from .config import (
    GraphConfig,
    GraphOptions,
    Margin,
    PartTemplates,
    TransitionConfig,
    TransitionOptions,
    Width,
)

_ACTIONS = """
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
_ARC_LABELS = """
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
_TREE_LABELS = """
    d.form, h.form, d.upos, h.upos, h.upos d.upos distance, d.form h.upos, d.upos h.form, d.form h.form,
    d.suffix d.upos, h.suffix d.upos, d.last d.upos h.upos, d.prefix, h.prefix d.upos,
    d.shape h.shape d.upos h.upos, d.upos h.upos g.upos, d.upos h.upos d.upos-1, d.upos h.upos d.upos+1,
    d.upos h.upos d.form-1, d.upos h.upos s.upos, d.upos h.upos t.upos, d.upos t.form, d.upos s.form,
    d.upos h.upos dl.form, d.upos dr.form, dl.form h.form, d.upos h.upos hl.form, d.form dr.upos,
    d.upos h.upos d_tags, d.upos h.upos h_tags, d.upos h.upos s_label, d.upos h.upos earlier,

    d.lemma h.upos, d.upos h.lemma, d.xpos h.xpos, d.xpos, d.feats d.upos, h.feats d.upos, d.feats h.feats,
"""


class FirstTransitionOptions(TransitionOptions):
    epochs: PositiveInt = 8
    beam: Width = 4
    margin: Margin = 32


class FirstGraphOptions(GraphOptions):
    label_margin: Margin = 8
    epochs: PositiveInt = 7
    margin: Margin = 24
    slack: Margin = 36


def _draw_transition(rng: Random) -> dict[str, float]:
    specific = {"epochs": rng.randint(8, 16), "beam": rng.choice([4, 6, 8]), "margin": rng.randint(16, 48)}
    return specific | _draw_shared(rng)


def _draw_graph(rng: Random) -> dict[str, float]:
    specific = {"epochs": rng.randint(6, 12), "margin": rng.randint(8, 32), "slack": rng.randint(24, 48)}
    return specific | _draw_shared(rng)


def _draw_shared(rng: Random) -> dict[str, float]:
    return {"label_margin": rng.randint(3, 15), "dropout": round(rng.uniform(0.05, 0.35), 2)}


TRANSITION = TransitionConfig(
    schema=FirstTransitionOptions,
    draw=_draw_transition,
    seconds_per_word=lambda options: 1.7e-6 * (options.beam + 1),
    labels=_ARC_LABELS,
    buckets_per_word=48,
    first_dev_epoch=1,
    actions=_ACTIONS,
    joint=False,
    prune_threshold=None,
    widening=1,
)
GRAPH = GraphConfig(
    schema=FirstGraphOptions,
    draw=_draw_graph,
    seconds_per_word=lambda _: 1.5e-5,
    labels=_TREE_LABELS,
    buckets_per_word=48,
    first_dev_epoch=1,
    parts=PartTemplates(_ARC, _BETWEEN, _SIBLING, _GRANDPARENT, _CROSSING),
    shortlist=0,
)
