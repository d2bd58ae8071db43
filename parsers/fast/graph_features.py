"""What the graph parser sees of a tree: revision 1's templates, and more.

h is a head and d its dependent. x is the third word of a part: a word between the two, another dependent
of h, or the head of h. `tree_labeller` says what the labeller's slots are.
"""

from .revision_1 import GRAPH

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

PART_TEMPLATES = GRAPH.parts._replace(
    arc=GRAPH.parts.arc + "h.kind d.kind, h.kind d.kind-1 d.upos, h.kind-1 h.upos d.kind",
    sibling=GRAPH.parts.sibling + "h.upos d.kind x.kind",
    grandparent=GRAPH.parts.grandparent + "h.kind d.kind x.kind, h.upos d.kind x.kind",
    pair="h.upos, h.kind, h.upos d.kind, h.upos x.kind, d.upos x.upos",
    coarse_arc=_COARSE,
    arc_label=_ARC_LABEL,
)
LABEL_TEMPLATES = GRAPH.labels + _TREE_LABEL
