"""Which UD label a SUD label stands for: the rules, and the facts that they and the counts go by."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .draft import Release

NOUNS = {"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X"}
NOMINALS = {"NOUN", "PROPN", "PRON"}
MARKERS = {"ADP", "PART", "ADV", "CCONJ"}
CLAUSE_HEADS = {"VERB", "AUX", "PART", "SCONJ"}
CLOSED_CLASSES = {*MARKERS, "SCONJ", "AUX", "DET", "PRON"}

# fmt: off
ONE_TO_ONE = {
    "unk@fixed":    "fixed",
    "unk@expl":     "expl",
    "subj@expl":    "expl:subj",
    "comp@expl":    "expl:comp",
    "comp@pass":    "expl:pass",
    "comp:cleft":   "advcl:cleft",
    "conj:coord":   "conj",
    "conj:appos":   "appos",
    "conj:dicto":   "reparandum",
    "mod:appos":    "appos",
    "comp":         "dep:comp",
}
# fmt: on

_PARTS = re.compile(r"(comp:(?:aux|pred|obj|obl|cleft)\b|conj:(?:coord|appos|dicto)\b|[^:@$]*)[:@$]?(.*)")


class Link(NamedTuple):
    """An arc of a SUD tree that may be a turned one, with a function word at its head."""

    label: str
    head_upos: str
    follows: bool
    """The dependent comes after the head."""
    upos: str
    head_form: str

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        """What to count by, from the narrowest to the widest."""
        return self, (*self[:3], None, self.head_form), self[:4]


class Neighbours(NamedTuple):
    """Since 2.6, an `unk` that may be UD's `fixed`, or a `mod` that may hang on its classifier."""

    label: str
    adjacent: bool
    """The word comes right after its head for `unk`, and right before it for `mod`."""
    upos: str
    head_upos: str
    head_form: str
    form: str

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        return self, self[:5], self[:4]


class Attachment(NamedTuple):
    """A word that is back in its UD place, but has its SUD label. The most telling facts come first."""

    label: str
    upos: str
    clause: bool
    """It is a VERB, or has an auxiliary, a copula or a subject."""
    head_upos: str
    has_case: bool
    has_mark: bool
    follows: bool
    has_subject: bool
    head_clause: bool
    forms: str
    """Of its `case` and `mark` words, or else its own."""

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        """What to count by, from the narrowest to the widest. A word's ending often shows its case."""
        return self, (self[:9], self.forms[-2:]), self[:9], self[:6], self[:3]


# The first row that fits gives the UD relation.
# fmt: off
FUNCTION_RULES: dict[str, list[tuple[str, Callable[[Link], bool]]]] = {
    "comp:aux":  [("aux",    lambda arc: True)],
    "comp:pred": [("cop",    lambda arc: arc.head_upos in ("AUX", "PRON", "PART"))],
    "comp:obj":  [("mark",   lambda arc: arc.head_upos == "SCONJ"),
                  ("mark",   lambda arc: arc.head_upos == "PART" and arc.follows),
                  ("mark",   lambda arc: arc.head_upos in MARKERS and arc.upos in CLAUSE_HEADS),
                  ("case",   lambda arc: arc.head_upos in MARKERS)],
}
CONTENT_RULES: dict[str, list[tuple[str, Callable[[Attachment], bool]]]] = {
    "subj":      [("csubj",  lambda word: word.clause),
                  ("nsubj",  lambda word: True)],
    "comp:aux":  [("dep",    lambda word: True)],
    "comp:pred": [("xcomp",  lambda word: True)],
    "comp:obj":  [("ccomp",  lambda word: word.clause or word.has_mark),
                  ("obj",    lambda word: True)],
    "comp:obl":  [("ccomp",  lambda word: word.clause),
                  ("obl",    lambda word: word.has_case or "@" in word.label),
                  ("iobj",   lambda word: True)],
    "udep":      [("acl",    lambda word: word.label == "udep@relcl"),
                  ("acl",    lambda word: word.head_upos in NOUNS and word.clause),
                  ("nmod",   lambda word: word.head_upos in NOUNS and word.has_case),
                  ("obl",    lambda word: True)],
    "mod":       [("acl",    lambda word: word.label == "mod@relcl"),
                  ("acl",    lambda word: word.head_upos in NOUNS and word.clause),
                  ("advcl",  lambda word: word.clause),
                  ("nummod", lambda word: word.upos == "NUM"),
                  ("nmod",   lambda word: word.head_upos in NOUNS and word.upos in NOUNS),
                  ("amod",   lambda word: word.head_upos in NOUNS and word.upos == "ADJ"),
                  ("advmod", lambda word: True)],
    # `unk@expl` drops the subtype, which counts can bring back.
    "expl":      [("expl",   lambda word: True)],
}
# Later releases name more by position and less by word class. These rows come before those above.
LATER_RULES: dict[str, list[tuple[str, Callable[[Attachment], bool]]]] = {
    "comp:obj":  [("xcomp",  lambda word: word.clause and not word.has_subject and word.head_upos == "VERB")],
    "comp:obl":  [("xcomp",  lambda word: word.clause and not word.has_subject and word.head_upos == "VERB"),
                  ("ccomp",  lambda word: word.clause or word.has_mark),
                  ("iobj",   lambda word: not word.has_case and "agent" not in word.label
                                          and word.upos != "ADP"),
                  ("obl",    lambda word: True)],
    "udep":      [("obl",    lambda word: word.head_clause and word.label == "udep" and not word.clause)],
    "mod":       [("nmod",   lambda word: word.label == "mod@poss" and word.upos in NOUNS),
                  ("obl",    lambda word: word.head_upos not in NOUNS and word.upos in NOUNS and word.has_case
                                          and not word.clause),
                  ("nmod",   lambda word: word.head_upos in NOUNS and word.has_case and not word.clause),
                  ("obl",    lambda word: word.head_upos in ("VERB", "AUX", "ADJ", "ADV")
                                          and word.upos in NOMINALS and not word.clause),
                  ("nmod",   lambda word: word.upos in NOMINALS and not word.clause),
                  ("advcl",  lambda word: word.has_mark and word.head_upos not in NOUNS)],
    # Native SUD has `det` on numerals, and no other `det` is asked about.
    "det":       [("nummod", lambda word: True)],
}
# fmt: on


@cache
def parts(label: str) -> tuple[str, str]:
    """SUD's relation, and what follows it as a UD subtype: `comp:aux` and `:pass`."""
    name, extension = _PARTS.findall(label)[0]
    return name, f":{re.split('[@$]', extension)[0]}" if extension else ""


@cache
def plain_label(label: str) -> str:
    """The UD label where the tree has no bearing on it, and else the label as it is."""
    name, subtype = parts(label)
    if known := ONE_TO_ONE.get(label) or (name != "comp" and ONE_TO_ONE.get(name)):
        return known
    if name in CONTENT_RULES:
        return label
    return ("dep" if name in ("unk", "comp", "") else name) + subtype


@cache
def is_ambiguous(label: str) -> bool:
    """Whether a label that `plain_label` gave may stand for several of UD's."""
    return parts(label)[0] in CONTENT_RULES


def function_label(link: Link) -> str:
    """The UD label of the arc's head if that is a function word, and else nothing."""
    name, subtype = parts(link.label)
    rules = () if subtype == ":x" else FUNCTION_RULES.get(name, ())
    return next((found + subtype for found, fits in rules if fits(link)), "")


def neighbour_label(pair: Neighbours) -> str:
    is_fixed = pair.label == "unk" and pair.adjacent and pair.head_upos in CLOSED_CLASSES
    return "fixed" if is_fixed else ""


def content_label(release: Release, word: Attachment) -> str:
    name, subtype = parts(word.label)
    if subtype == ":x":
        return "xcomp"
    rules = CONTENT_RULES.get(name, [])
    rules = rules if release == "2.6" else LATER_RULES.get(name, []) + rules
    return next((found for found, fits in rules if fits(word)), name) + subtype
