"""The step `labels`, which renames UD's relations to SUD's. It runs after the steps that change heads.

A step is a transformation of UD trees. The earlier steps `case`, `mark`, `aux` and `cop` each promote the
function words with that UD relation: they make them the heads of their content words. A release is the
release of SUD, 2.6 or 2.17, whose conversion rules are followed.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from ..transforms.function_words import FUNCTION_RELATIONS
from ..transforms.label_guesses import LabelGuesses, observe
from ..transforms.lifting import NOMINAL, VERBAL
from ..transforms.mutable_tree import COUNTED, SUFFIXES, MutableTree, Release, by_label, relation
from ..transforms.spellings import FUNCTION_WORDS
from ..transforms.step import Guessing, Step, example
from ..transforms.ud_labels import plain_label


class Incoming(NamedTuple):
    """The arc into a word, with the properties that the renaming rules test.

    The word may be a function word that an earlier step promoted above its content word.
    """

    tree: MutableTree
    word: int

    @property
    def tag(self) -> str:
        return self.tree.upos[self.word]

    @property
    def content(self) -> int:
        """The content word that this word was promoted above, or else the word itself."""
        return self.tree.content.get(self.word, self.word)

    @property
    def ud_head(self) -> int:
        """The content word's head in UD, or 0 if a parser gave it a head outside the sentence."""
        heads = self.tree.sentence.heads
        head = heads[self.content - 1]
        return head if 0 <= head <= len(heads) else 0

    @property
    def head_tag(self) -> str:
        return self.tree.upos[self.ud_head]

    @property
    def verb_form(self) -> str:
        return self.tree.verb_form(self.word) if self.tag in VERBAL else ""

    @property
    def is_clause(self) -> bool:
        return self.tree.upos[self.content] == "VERB" or bool(self.had("cop"))

    @property
    def is_participle(self) -> bool:
        return self.tree.upos[self.content] == "VERB" and self.tree.verb_form(self.content) == "Part"

    @property
    def modifies_noun(self) -> bool:
        return self.head_tag in NOMINAL | {"NUM"} or bool(self.beside("det"))

    @property
    def has_adposition(self) -> bool:
        return any(self.tree.upos[word] == "ADP" for word in self.had("mark"))

    def had(self, *labels: str) -> list[int]:
        """Return the content word's dependents in UD that have any of these labels."""
        return self.tree.had(self.word, *labels)

    def beside(self, *labels: str) -> list[int]:
        """Return the dependents of the content word's UD head that have any of these labels."""
        return self.tree.had(self.ud_head, *labels)


# A `*` on the right carries the subtype over, so that `aux:pass` becomes `comp:aux@pass`.
# Any other label keeps its name, and its subtype is carried over too.
# fmt: off
_IN_BOTH = {
    "aux*":                                             "comp:aux*",
    "cop* xcomp*":                                      "comp:pred*",
    "case* mark* obj* ccomp*":                          "comp:obj*",
    "ccomp:obj":                                        "comp:obj",
    "iobj* obl:agent":                                  "comp:obl*",
    "obl:arg obl:comp ccomp:obl":                       "comp:obl",
    "nsubj* csubj*":                                    "subj*",
    "obl*":                                             "udep*",
    "advcl* advmod* amod* nummod* nmod* acl*":          "mod*",
    "obl:mod":                                          "mod",
    "advcl:cleft":                                      "comp:cleft",
    "dep*":                                             "unk*",
    "expl*":                                            "unk@expl",
    "expl:subj":                                        "subj@expl",
    "expl:pass":                                        "comp@pass",
    "expl:comp":                                        "comp@expl",
}
SUD_NAMES: dict[Release, Callable[[str], str | None]] = {
    "2.6": by_label(_IN_BOTH | {
        "nsubj:expl csubj:expl":                        "comp:obj@expl",
        "fixed":                                        "unk@fixed",
    }),
    "2.17": by_label(_IN_BOTH | {
        "nsubj:outer csubj:outer":                      "subj",
        "xcomp:obj":                                    "comp:obj",
        "xcomp:obl":                                    "comp:obl",
        "xcomp:pred ccomp:pred":                        "comp:pred",
        "expl:pv":                                      "comp@expl",
        "fixed":                                        "unk",
        "conj":                                         "conj:coord",
        "appos":                                        "conj:appos",
    }),
}

# Conditional names, which override `SUD_NAMES`. The first row whose condition holds gives the name.
SUD_NAMES_IF: dict[Release, Callable[[str], list[tuple[str, Callable[[Incoming], object]]] | None]] = {
    "2.6": by_label({
        "nmod* acl*":   [("udep*",       lambda arc: arc.tag in ("ADP", "SCONJ"))],
        "ccomp*":       [("comp:obl*",   lambda arc: arc.tag == "ADP")],
        "xcomp*":       [("comp:obl@x",  lambda arc: arc.tag == "ADP"),
                         ("comp:obj@x",  lambda arc: arc.verb_form == "Inf"),
                         ("comp:pred@x", lambda arc: arc.verb_form == "Part"),
                         ("xcomp*",      lambda arc: arc.tag in VERBAL)],
        "ccomp:obj ccomp:obl": [],
    }),
    "2.17": by_label({
        "nmod* acl*":   [("udep*",       lambda arc: arc.had("case", "mark"))],
        "ccomp*":       [("comp:obl*",   lambda arc: arc.head_tag != "VERB" or arc.has_adposition)],
        "xcomp*":       [("comp:pred*",  lambda arc: not arc.is_clause or arc.is_participle),
                         ("comp:obl*",   lambda arc: arc.had("mark")),
                         ("comp:obl*",   lambda arc: arc.beside("obj") and not arc.had("cop")),
                         ("comp:obj*",   lambda arc: arc.head_tag == "VERB" and not arc.beside("obj")),
                         ("unk",         lambda arc: True)],
        "xcomp:obj xcomp:obl":
                        [("comp:pred*",  lambda arc: not arc.is_clause)],
        "advmod":       [("udep",        lambda arc: arc.had("case", "mark") and arc.modifies_noun)],
        "expl":         [("comp@expl",   lambda arc: (arc.head_tag, arc.tag) == ("VERB", "PRON"))],
        "dep:comp":     [("comp:obl",    lambda arc: arc.head_tag in ("NOUN", "PRON")),
                         ("comp",        lambda arc: True)],
        "clf":          [("mod",         lambda arc: COUNTED in arc.tree.suffixes[arc.word])],
        "acl:relcl ccomp:obj ccomp:obl ccomp:pred xcomp:pred": [],
    }),
}
# fmt: on
MAY_BE_OBLIQUE: dict[Release, Callable[[str], bool | None]] = {
    "2.6": by_label({"ccomp*": True, "ccomp:obj ccomp:obl": False}),
    "2.17": by_label({"ccomp*": True, "ccomp:obj ccomp:obl ccomp:pred": False}),
}
"""For each release, the clausal complements that become `comp:obl` if their head has another object."""


def forward(tree: MutableTree) -> None:
    """Rename the tree's UD labels to SUD's, in place.

    A `case`, `mark`, `aux` or `cop` label is kept if the step of that name is not among those being applied.
    """
    heads, ud_labels, release = tree.heads, tree.labels, tree.release
    labels = tree.labels = list(map(_plain_names(release, FUNCTION_RELATIONS - tree.steps), ud_labels))
    may_be_oblique = MAY_BE_OBLIQUE[release]
    for word, rows in enumerate(map(SUD_NAMES_IF[release], ud_labels)):
        if rows:
            arc = Incoming(tree, word)
            for name, fits in rows:
                if fits(arc):
                    labels[word] = _named(release, ud_labels[word], name)
                    break

    # A head has one direct object, so a `ccomp` beside one is oblique. Of several, the last is direct.
    if any(map(may_be_oblique, ud_labels)):
        clauses = [word for word, label in enumerate(ud_labels) if may_be_oblique(label)]
        objects = {
            heads[word]
            for word, label in enumerate(labels)
            if label.startswith("comp:obj") and not may_be_oblique(ud_labels[word])
        }
        for word in reversed(clauses):
            if heads[word] in objects:
                labels[word] = _named(release, ud_labels[word], "comp:obl*")
            elif labels[word].startswith("comp:obj"):
                objects.add(heads[word])
    # It also has one subject, so beside an expletive one the other is an object.
    if "expl:subj" in ud_labels:
        impersonal = {head for head, label in zip(heads, ud_labels, strict=True) if label == "expl:subj"}
        for word, label in enumerate(ud_labels):
            if heads[word] in impersonal and relation(label) in ("nsubj", "csubj"):
                labels[word] = "comp:obj@pass" if label.endswith(":pass") else "comp:obj@agent"
    for word, label in enumerate(labels if tree.plain_comp else ()):
        if label == "comp:obj" and tree.upos[heads[word]] in FUNCTION_WORDS:
            labels[word] = "comp"


def back(tree: MutableTree) -> None:
    """Rename, in place, the SUD labels that have one UD equivalent. Ambiguous labels are guessed later."""
    tree.labels = list(map(plain_label, tree.labels))
    for word, suffixes in enumerate(tree.suffixes if any(tree.suffixes) else ()):
        if COUNTED in suffixes:
            tree.labels[word] = "clf"


@cache
def _plain_names(release: Release, kept: frozenset[str]) -> Callable[[str], str]:
    """Return a cached function from a UD label to its default SUD name. Relations in `kept` are unchanged."""
    return cache(lambda label: label if relation(label) in kept else _named(release, label))


@cache
def _named(release: Release, label: str, name: str | None = None) -> str:
    """Return the SUD label for a UD label: `name` if it is given, or else the release's default name.

    A `*` in the name stands for the UD label's subtype, so `comp:aux*` for `aux:pass` gives `comp:aux@pass`.
    """
    stem, _, subtype = label.partition(":")
    name = name or SUD_NAMES[release](label) or f"{stem}*"
    # A subtype that spells a suffix, as in `cop:own`, keeps its colon and so is not taken for one.
    separator = ":" if f"@{subtype}" in SUFFIXES else "@"
    return name.replace("*", separator + subtype if subtype else "")


STEP = Step(
    name="labels",
    description="Relations get SUD's names, which tell function and not part of speech",
    example=example(
        "Old dogs often chase cats", "ADJ NOUN ADV VERB NOUN", (2, 4, 4, 0, 4), "amod nsubj advmod root obj"
    ),
    forward=forward,
    back=back,
    guessing=Guessing(partial(observe, forward), LabelGuesses),
    moves_heads=False,
)
