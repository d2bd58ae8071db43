"""Which dependents of a word D rise to the function word F that has become its head.

X is the dependent, or the top of its own stack. An order such as `XFD` gives the three from left to right.
"""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..sentence import BLANK
from .draft import MutableTree, Release, is_among

OPENED_BY = {")": "(", "]": "[", "»": "«"}
VERBAL = {"VERB", "AUX"}
NOMINAL = {"NOUN", "PRON", "PROPN", "X"}


class Move(NamedTuple):
    draft: MutableTree
    x: int
    d: int
    f: int
    sisters: list[int]
    """At an edge, the words that still hang on D."""

    @property
    def tag(self) -> str:
        return self.draft.upos[self.x]


Condition = Callable[[Move], bool]


class Lift(NamedTuple):
    labels: str
    """X's."""
    under: str
    """F's labels."""
    orders: str
    """In brackets, X must be the dependent at that edge: `FD(X)` is the last, and `F(X)D` the next to F."""
    condition: Condition | None = None


def _tagged(tags: str) -> Condition:
    return lambda move: move.tag in tags.split()


def _unpaired(move: Move) -> bool:
    """Two commas or two brackets round a phrase stay together."""
    draft, lemma = move.draft, move.draft.lemma(move.x)
    opened = {draft.lemma(x) for x in move.sisters if x < move.d and draft.labels[x] == "punct"} - {BLANK}
    return draft.labels[move.x] != "punct" or opened.isdisjoint((lemma, OPENED_BY.get(lemma)))


def _unmarked(move: Move) -> bool:
    return not move.draft.had(move.x, "case", "mark")


def _no_epithet(move: Move) -> bool:
    return (move.tag, move.draft.upos[move.d]) != ("ADJ", "NOUN")


def _of_noun_under_adposition(move: Move) -> bool:
    upos = move.draft.upos
    return upos[move.f] == "ADP" and upos[move.d] in ("NOUN", "NUM", "PROPN", "X")


def _unlike_in_2_6(move: Move) -> bool:
    """Whether the conjunct X is too unlike D to be coordinated with it, and so is coordinated with F."""
    draft, x, d, f, _ = move
    tags = {draft.upos[x], draft.upos[d]}
    if tags <= VERBAL:
        ours, theirs = draft.verb_form(x), draft.verb_form(d)
        return f < d and "" not in (ours, theirs) and ours != theirs
    if tags == {"ADJ", "VERB"}:
        return draft.verb_form(x if draft.upos[x] == "VERB" else d) != "Part"
    return len(tags) > 1 and not tags <= NOMINAL


def _unlike_in_2_17(move: Move) -> bool:
    draft, x, d, f, _ = move
    tags, form = {draft.upos[x], draft.upos[d]}, draft.verb_form(d)
    if draft.upos[d] in VERBAL and form:
        if tags <= VERBAL and form == draft.verb_form(x):
            return False
        if f < d:
            return True
    if tags in ({"ADJ", "VERB"}, {"ADP", "VERB"}):
        return draft.verb_form(x if draft.upos[x] == "VERB" else d) != "Part"
    return len(tags) > 1 and not tags <= NOMINAL | {"NUM"} and tags != {"ADP", "ADV"}


ANY, NOT_MARK = "case* cop* aux* mark*", "case* cop* aux*"
ALWAYS = "XFD DFX XDF FDX FXD DXF"
SUBJECTS = "nsubj* csubj*"
ADJUNCTS = "obl* -obl:arg -obl:agent"
MODIFIERS = "advcl* advmod* amod* nummod* obl:mod -advcl:cleft"
ADNOMINALS = "nmod* acl* -acl:relcl"
COMPLEMENTS = "obj* iobj* ccomp* xcomp* obl:arg obl:comp obl:agent dep:comp expl:pv expl:pass expl:comp"

# fmt: off
LIFTS: dict[Release, list[Lift]] = {
    "2.6": [
        Lift("cc discourse vocative",                    ANY,            ALWAYS),
        Lift(f"{SUBJECTS} expl* dislocated* advcl*",     NOT_MARK,       ALWAYS),
        Lift(f"{SUBJECTS} expl* dislocated* advcl*",     "mark*",        "XFD DFX"),
        Lift("vocative* parataxis*",                     NOT_MARK,       ALWAYS),
        Lift("vocative* nmod* orphan*",                  ANY,            "XFD"),
        Lift("obj:agent iobj:agent obl:agent",           "aux:caus",     ALWAYS),
        Lift(f"advmod* punct* {ADJUNCTS}",               ANY,            "XFD DFX XDF"),
        Lift("advmod* obl*",                             "aux* cop*",    "F(X)D"),
        Lift("advmod*",                                  "aux* cop*",    "FD(X)"),
        Lift(ADJUNCTS,                                   NOT_MARK,       "FD(X)"),
        Lift("punct*",                                   ANY,            "FD(X)", _unpaired),
        Lift("conj*",                                    ANY,            ALWAYS, _unlike_in_2_6),
    ],
    "2.17": [
        Lift("discourse orphan",                         ANY,            ALWAYS),
        Lift("cc",                                       ANY,            "XFD XDF DXF"),
        Lift(f"{SUBJECTS} expl:subj dislocated*",        NOT_MARK,       ALWAYS),
        Lift("vocative*",                                NOT_MARK,       ALWAYS),
        Lift(f"{SUBJECTS} expl:subj dislocated*",        "mark*",        "XFD DFX"),
        Lift("advcl:cleft parataxis* -parataxis",        NOT_MARK,       ALWAYS),
        Lift("parataxis",                                "aux* cop*",    ALWAYS),
        Lift("obj:agent iobj:agent obl:agent",           "aux:caus cop*", ALWAYS),
        Lift(COMPLEMENTS,                                "case*",        ALWAYS, _of_noun_under_adposition),
        Lift("vocative* orphan* reparandum* nmod* acl*", ANY,            "XFD"),
        Lift(f"{ADJUNCTS} -obl:comp",                    ANY,            "XFD"),
        Lift(f"{MODIFIERS} punct*",                      ANY,            "XFD DFX"),
        Lift(ADNOMINALS,                                 ANY,            "DFX", _unmarked),
        Lift(MODIFIERS,                                  "cop*",         "DXF"),
        Lift(ADNOMINALS,                                 "cop*",         "DXF", _unmarked),
        Lift(MODIFIERS,                                  ANY,            "(X)DF", _tagged("ADP ADV")),
        Lift("punct*",                                   ANY,            "(X)DF"),
        Lift("advcl advmod amod nummod obl:mod",         "aux* cop*",    "F(X)D", _no_epithet),
        Lift("nmod acl",                                 "aux* cop*",    "F(X)D", _unmarked),
        Lift(MODIFIERS,                                  "aux*",         "FD(X)"),
        Lift(ADNOMINALS,                                 "aux*",         "FD(X)", _unmarked),
        Lift(MODIFIERS,                                  "cop*",         "FD(X)", _tagged("ADP ADV SCONJ")),
        Lift(MODIFIERS,                                  "case*",        "FD(X)", _tagged("ADP SCONJ")),
        Lift("punct*",                                   ANY,            "FD(X)", _unpaired),
        Lift("conj",                                     ANY,            ALWAYS, _unlike_in_2_17),
    ],
}
# fmt: on


def risers(draft: MutableTree, d: int, f: int, role: str, free: set[int], bound: list[int]) -> set[int]:
    """Those of D's `free` dependents that rise to F, whose UD label is `role`. The `bound` ones stay."""
    release, labels = draft.release, draft.labels

    rising, conditions_for = set(), _conditions(release, role)

    def rises(x: int, conditions: list[Condition] | None, sisters: list[int]) -> bool:
        return conditions is None or any(holds(Move(draft, x, d, f, sisters)) for holds in conditions)

    low, high, orders = (f, d, ("XFD", "FXD", "FDX")) if f < d else (d, f, ("XDF", "DXF", "DFX"))
    for x in free:
        conditions = conditions_for(labels[x], orders[(x > low) + (x > high)])
        if conditions is None or (conditions and rises(x, conditions, [])):
            rising.add(x)
    if len(rising) == len(free):
        return rising
    remaining = sorted([*free - rising, *bound])
    if f < d:
        edges = {"F(X)D": remaining[bisect(remaining, f) : bisect(remaining, d)]}
        edges["FD(X)"] = remaining[bisect(remaining, d) :][::-1]
    else:
        edges = {"(X)DF": remaining[: bisect(remaining, d)]}
    for order, inwards in edges.items():
        for x in inwards:
            conditions = conditions_for(labels[x], order)
            if x not in free or conditions == [] or not rises(x, conditions, remaining):
                break
            rising.add(x)
    return rising


@cache
def _conditions(release: Release, role: str) -> Callable[[str, str], list[Condition] | None]:
    """For a label and an order, those on any of which such a word rises. None if it needs none."""

    @cache
    def conditions(label: str, order: str) -> list[Condition] | None:
        lifts = [
            lift
            for lift in LIFTS[release]
            if order in lift.orders.split() and is_among(label, lift.labels) and is_among(role, lift.under)
        ]
        needed = [lift.condition for lift in lifts if lift.condition]
        return needed if len(needed) == len(lifts) else None

    return conditions
