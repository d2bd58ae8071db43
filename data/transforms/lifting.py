"""Which dependents of a word D rise to the function word F that has become its head.

X is the dependent, or the top of its own stack. An order such as `XFD` gives the three from left to right.
"""

from ..sentence import BLANK
from .draft import Draft, by_label, relation

NEVER = ()
ACROSS_F = ("XFD", "DFX")
OUTSIDE = (*ACROSS_F, "XDF")
ALWAYS = (*OUTSIDE, "FDX", "FXD", "DXF")

# fmt: off
RISES_IN = by_label({
    # X's label                                 F is case, aux or cop    F is mark
    "cc discourse vocative":                    (ALWAYS,                 ALWAYS),
    "nsubj* csubj* expl* dislocated* advcl*":   (ALWAYS,                 ACROSS_F),
    "vocative*":                                (ALWAYS,                 ("XFD",)),
    "parataxis*":                               (ALWAYS,                 NEVER),
    "advmod* obl* punct*":                      (OUTSIDE,                OUTSIDE),
    "obl:arg obl:agent":                        (NEVER,                  NEVER),
    "nmod* orphan*":                            (("XFD",),               ("XFD",)),
})

# Where F precedes D, more rise from the two edges of D's phrase, up to the first word that doesn't.
RISES_FROM_LEFT_EDGE = by_label({
    # X's label             F's relation
    "advmod* obl*":         ("aux", "cop"),
})
RISES_FROM_RIGHT_EDGE = by_label({
    "advmod*":              ("aux", "cop"),
    "obl*":                 ("aux", "cop", "case"),
    "obl:arg obl:agent":    (),
    "punct*":               ("aux", "cop", "case", "mark"),
})
# fmt: on

CAUSEES = ("obj:agent", "iobj:agent", "obl:agent")
"""These rise to `aux:caus` in any order."""
OPENED_BY = {")": "(", "]": "[", "»": "«"}
VERBAL = {"VERB", "AUX"}
NOMINAL = {"NOUN", "PRON", "PROPN", "X"}


def risers(draft: Draft, d: int, f: int, role: str, free: set[int], bound: list[int]) -> set[int]:
    """Those of D's `free` dependents that rise to F, whose UD label is `role`. The `bound` ones stay."""
    labels, kind = draft.labels, relation(role)
    rising = set()
    for x in free:
        label = labels[x]
        if role == "aux:caus" and label in CAUSEES:
            rising.add(x)
        elif orders := RISES_IN(label):
            others, under_mark = orders
            if _order(x, d, f) in (under_mark if kind == "mark" else others):
                rising.add(x)
        elif relation(label) == "conj" and _unlike(draft, x, d, f):
            rising.add(x)
    if f > d or len(rising) == len(free):
        return rising

    remaining = sorted([*free - rising, *bound])
    for x in remaining:
        if x > f:
            if x > d or x not in free or kind not in (RISES_FROM_LEFT_EDGE(labels[x]) or ()):
                break
            rising.add(x)
    opened = {draft.lemma(x) for x in remaining if x < d and labels[x] == "punct"} - {BLANK}
    for x in reversed(remaining):
        if x < d or x not in free or kind not in (RISES_FROM_RIGHT_EDGE(labels[x]) or ()):
            break
        # Two commas or two brackets round a phrase stay together.
        if labels[x] == "punct" and opened & {draft.lemma(x), OPENED_BY.get(draft.lemma(x))}:
            break
        rising.add(x)
    return rising


def _order(x: int, d: int, f: int) -> str:
    if f < d:
        return "XFD" if x < f else "FXD" if x < d else "FDX"
    return "XDF" if x < d else "DXF" if x < f else "DFX"


def _unlike(draft: Draft, x: int, d: int, f: int) -> bool:
    """Whether the conjunct X is too unlike D to be coordinated with it, and so is coordinated with F."""
    tags = {draft.upos[x], draft.upos[d]}
    if tags <= VERBAL:
        ours, theirs = draft.verb_form(x), draft.verb_form(d)
        return f < d and "" not in (ours, theirs) and ours != theirs
    if tags == {"ADJ", "VERB"}:
        return draft.verb_form(x if draft.upos[x] == "VERB" else d) != "Part"
    return len(tags) > 1 and not tags <= NOMINAL
