"""Rules that map SUD labels back to UD labels, and the features that the rules and label statistics use.

A promoted function word is one that heads its content word in SUD, but depends on it in UD. Where a SUD label
stands for several UD labels, the label that is commonest for the same features in training trees is chosen,
and the rules are the fallback. A release is a release of SUD.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .mutable_tree import Release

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
    """The features of a SUD arc whose head may be a promoted function word."""

    label: str
    head_upos: str
    follows: bool
    """Whether the dependent comes after the head."""
    upos: str
    head_form: str

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        """Return the feature subsets under which labels are counted, from most to least specific."""
        return self, (*self[:3], None, self.head_form), self[:4]


class Neighbours(NamedTuple):
    """The features of an `unk` that may be UD's `fixed`, or of a `mod` whose head may be its classifier.

    These ambiguities arise only in releases after 2.6.
    """

    label: str
    adjacent: bool
    """Whether the word comes directly after its head (for `unk`), or directly before it (for `mod`)."""
    upos: str
    head_upos: str
    head_form: str
    form: str

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        """Return the feature subsets under which labels are counted, from most to least specific."""
        return self, self[:5], self[:4]


class Attachment(NamedTuple):
    """The features of a word that has its UD head again, but still its SUD label, most informative first."""

    label: str
    upos: str
    clause: bool
    """Whether the word is a VERB, or has an auxiliary, a copula or a subject."""
    head_upos: str
    has_case: bool
    has_mark: bool
    follows: bool
    has_subject: bool
    head_clause: bool
    forms: str
    """The forms of the word's `case` and `mark` dependents, or its own form if it has none."""

    def contexts(self) -> tuple[tuple[object, ...], ...]:
        """Return the feature subsets under which labels are counted, from most to least specific.

        The second subset has the last two letters of `forms`, since an ending often shows case.
        """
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
# Later releases label more by position and less by POS. These rows are tried before those above.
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
    """Split a SUD label into relation and UD-style subtype: `comp:aux@pass` gives `comp:aux`, `:pass`."""
    name, extension = _PARTS.findall(label)[0]
    return name, f":{re.split('[@$]', extension)[0]}" if extension else ""


@cache
def plain_label(label: str) -> str:
    """Return the UD label for a SUD label if it does not depend on context, and otherwise the SUD label."""
    name, subtype = parts(label)
    if known := ONE_TO_ONE.get(label) or (name != "comp" and ONE_TO_ONE.get(name)):
        return known
    if name in CONTENT_RULES:
        return label
    return ("dep" if name in ("unk", "comp", "") else name) + subtype


@cache
def is_ambiguous(label: str) -> bool:
    """Return whether the label, such as SUD's `mod` or `subj`, may stand for several UD labels.

    Labels with a single UD equivalent must already have been renamed, by `plain_label`.
    """
    return parts(label)[0] in CONTENT_RULES


def function_label(link: Link) -> str:
    """Return, by rule, the UD label of the arc's head if the head is a function word, and otherwise ""."""
    name, subtype = parts(link.label)
    rules = () if subtype == ":x" else FUNCTION_RULES.get(name, ())
    return next((ud_relation + subtype for ud_relation, fits in rules if fits(link)), "")


def neighbour_label(pair: Neighbours) -> str:
    """Return "fixed" for an `unk` directly after a closed-class head, and otherwise ""."""
    is_fixed = pair.label == "unk" and pair.adjacent and pair.head_upos in CLOSED_CLASSES
    return "fixed" if is_fixed else ""


def content_label(release: Release, word: Attachment) -> str:
    """Return, by rule, the UD label of a word whose SUD label is ambiguous."""
    name, subtype = parts(word.label)
    if subtype == ":x":
        return "xcomp"
    rules = CONTENT_RULES.get(name, [])
    rules = rules if release == "2.6" else LATER_RULES.get(name, []) + rules
    return next((ud_relation for ud_relation, fits in rules if fits(word)), name) + subtype
