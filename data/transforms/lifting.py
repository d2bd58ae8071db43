"""Rules for which dependents of a content word are reattached to a function word promoted above it.

In "she has left", SUD makes "has" the head of "left", and the subject "she" is lifted to "has". The rules
call the content word D, the function word F and the dependent X. If the dependent has promoted function words
too, X is the highest of them. An order such as `XFD` lists the three from left to right.
"""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..sentence import BLANK
from .mutable_tree import MutableTree, Release, is_among

OPENED_BY = {")": "(", "]": "[", "»": "«"}
VERBAL = {"VERB", "AUX"}
NOMINAL = {"NOUN", "PRON", "PROPN", "X"}


class Move(NamedTuple):
    """A candidate reattachment of the dependent `x` from its head `d` to the function word `f`."""

    tree: MutableTree
    x: int
    d: int
    f: int
    sisters: list[int]
    """The words still attached to D. It is filled only for orders with brackets, such as `FD(X)`."""

    @property
    def tag(self) -> str:
        return self.tree.upos[self.x]


Condition = Callable[[Move], bool]


class Lift(NamedTuple):
    """A rule that reattaches X from D to F if the labels, the word order and any `condition` all match."""

    labels: str
    """The labels that X may have, such as `nsubj obl* -obl:arg`. `*` allows any subtype, and `-` excludes."""
    under: str
    """The UD labels that F may have."""
    orders: str
    """The word orders in which the rule applies, separated by spaces.

    Brackets require X to be at an edge of D's dependents: `FD(X)` is the last, `(X)DF` the first, and `F(X)D`
    the one next to F.
    """
    condition: Condition | None = None


def _tagged(tags: str) -> Condition:
    return lambda move: move.tag in tags.split()


def _unpaired(move: Move) -> bool:
    """Return whether X is anything but the closing mark of a pair, such as commas or brackets, around D.

    Such a mark is not lifted, since the pair must stay together.
    """
    tree, lemma = move.tree, move.tree.lemma(move.x)
    opened = {tree.lemma(x) for x in move.sisters if x < move.d and tree.labels[x] == "punct"} - {BLANK}
    return tree.labels[move.x] != "punct" or opened.isdisjoint((lemma, OPENED_BY.get(lemma)))


def _unmarked(move: Move) -> bool:
    """Return whether X had no `case` or `mark` dependent in UD."""
    return not move.tree.had(move.x, "case", "mark")


def _no_epithet(move: Move) -> bool:
    """Return True unless X is an adjective and D is a noun."""
    return (move.tag, move.tree.upos[move.d]) != ("ADJ", "NOUN")


def _of_noun_under_adposition(move: Move) -> bool:
    upos = move.tree.upos
    return upos[move.f] == "ADP" and upos[move.d] in ("NOUN", "NUM", "PROPN", "X")


def _unlike_in_2_6(move: Move) -> bool:
    """Return whether the conjunct X is lifted in SUD 2.6, for differing from D in UPOS or VerbForm."""
    tree, x, d, f, _ = move
    tags = {tree.upos[x], tree.upos[d]}
    if tags <= VERBAL:
        ours, theirs = tree.verb_form(x), tree.verb_form(d)
        return f < d and "" not in (ours, theirs) and ours != theirs
    if tags == {"ADJ", "VERB"}:
        return tree.verb_form(x if tree.upos[x] == "VERB" else d) != "Part"
    return len(tags) > 1 and not tags <= NOMINAL


def _unlike_in_2_17(move: Move) -> bool:
    """Return whether the conjunct X is lifted in SUD 2.17, for differing from D in UPOS or VerbForm."""
    tree, x, d, f, _ = move
    tags, form = {tree.upos[x], tree.upos[d]}, tree.verb_form(d)
    if tree.upos[d] in VERBAL and form:
        if tags <= VERBAL and form == tree.verb_form(x):
            return False
        if f < d:
            return True
    if tags in ({"ADJ", "VERB"}, {"ADP", "VERB"}):
        return tree.verb_form(x if tree.upos[x] == "VERB" else d) != "Part"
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


def lifted_dependents(
    tree: MutableTree, d: int, f: int, role: str, free: set[int], bound: list[int]
) -> set[int]:
    """Return the dependents of a content word that are reattached to the function word promoted above it.

    Args:
        tree: The tree being transformed.
        d: The word directly below the function word.
        f: The function word.
        role: The function word's UD label.
        free: The dependents of `d` that may move.
        bound: The dependents of `d` that must stay.
    """
    release, labels = tree.release, tree.labels

    lifted = set()
    conditions_for = _conditions(release, role)

    def is_lifted(x: int, conditions: list[Condition] | None, sisters: list[int]) -> bool:
        return conditions is None or any(holds(Move(tree, x, d, f, sisters)) for holds in conditions)

    if f < d:
        low, high, orders = f, d, ("XFD", "FXD", "FDX")
    else:
        low, high, orders = d, f, ("XDF", "DXF", "DFX")
    for x in free:
        conditions = conditions_for(labels[x], orders[(x > low) + (x > high)])
        if conditions is None or (conditions and is_lifted(x, conditions, [])):
            lifted.add(x)
    if len(lifted) == len(free):
        return lifted
    remaining = sorted([*free - lifted, *bound])
    if f < d:
        edges = {"F(X)D": remaining[bisect(remaining, f) : bisect(remaining, d)]}
        edges["FD(X)"] = remaining[bisect(remaining, d) :][::-1]
    else:
        edges = {"(X)DF": remaining[: bisect(remaining, d)]}
    for order, inwards in edges.items():
        for x in inwards:
            conditions = conditions_for(labels[x], order)
            if x not in free or conditions == [] or not is_lifted(x, conditions, remaining):
                break
            lifted.add(x)
    return lifted


@cache
def _conditions(release: Release, role: str) -> Callable[[str, str], list[Condition] | None]:
    """Return a function from X's label and the word order to the conditions for lifting X to F.

    `role` is F's UD label. X is lifted if any of the conditions holds, so an empty list means never. None
    means always.
    """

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
