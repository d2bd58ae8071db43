"""Revision 3 of the fast parsers: revision 2 plus features of function words, and a cutoff for rare forms.

A scheme decides whether a function word or its content word is the head. So that neither choice hides one
from the other, the new templates show each word the function words around it: see `_add_function_words` in
corpus.py. Stored models depend on every value here: change none.
"""

from dataclasses import replace

from pydantic import PositiveInt

from . import revision_2
from .config import GraphOptions, TransitionOptions

_ACTIONS = """
    s0.upos s1.upos s0.lead s1.lead, s0.upos s1.upos s0.trail s1.trail, s0.upos s1.upos s1.trail,
    s1.form s0.lead s0.upos, s0.form s1.trail s1.upos, s0.upos s1.upos s0.next, s0.upos s0.trail b0.next,
"""
_LABELS = """
    s0.upos s1.upos s0.lead, s0.upos s1.upos s0.trail, s0.upos s1.upos s1.lead, s0.upos s1.upos s1.trail,
    s0r.form s0.upos s1.upos, s1r.form s0.upos s1.upos, s1r.form s0.form,
"""
_COARSE = "h.upos d.upos d.lead, h.upos d.upos d.trail,"
_ARC = """
    h.form d.upos d.lead, h.form d.upos d.trail, h.upos h.lead d.upos d.lead, h.upos h.trail d.upos d.trail,
    h.upos d.kind d.next, h.upos d.kind d.prior,
"""
_TREE_LABELS = "d.upos h.upos dr.form, dr.form h.form, d.upos h.upos d.lead, d.upos h.upos d.trail"

_SECOND = revision_2.GRAPH.parts
_PARTS = _SECOND._replace(
    arc=f"{_SECOND.arc}, {_COARSE} {_ARC}",
    sibling=f"{_SECOND.sibling}, d.upos d.lead x.upos x.lead, d.upos d.trail x.upos x.trail",
    pair=f"{_SECOND.pair}, h.upos d.lead x.lead, h.upos d.trail x.trail",
    coarse_arc=f"{_SECOND.coarse_arc} {_COARSE}",
    arc_label=f"{_SECOND.arc_label} {_COARSE} h.upos d.upos h.lead, h.upos d.upos h.trail",
)


class ThirdTransitionOptions(TransitionOptions):
    memory: PositiveInt | None = None
    """The most megabytes that the weights may take in training."""


class ThirdGraphOptions(GraphOptions):
    memory: PositiveInt | None = None


TRANSITION = replace(
    revision_2.TRANSITION,
    schema=ThirdTransitionOptions,
    actions=revision_2.TRANSITION.actions + _ACTIONS,
    labels=f"{revision_2.TRANSITION.labels}, {_LABELS}",
    min_form_count=3,
    table_growth=0.7,
)
GRAPH = replace(
    revision_2.GRAPH,
    schema=ThirdGraphOptions,
    parts=_PARTS,
    labels=revision_2.GRAPH.labels + _TREE_LABELS,
    min_form_count=3,
    table_growth=0.7,
    pair_reach=40,
)
