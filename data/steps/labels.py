"""The step `labels`: UD's relations get SUD's names. It reads the tree as the head steps left it."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from ..transforms.draft import COUNTED, SUFFIXES, MutableTree, Release, by_label, relation
from ..transforms.label_guesses import LabelGuesses, observe
from ..transforms.lifting import NOMINAL, VERBAL
from ..transforms.spellings import FUNCTION_WORDS
from ..transforms.stacks import FUNCTION_RELATIONS
from ..transforms.step import Guessing, Step, example
from ..transforms.ud_labels import plain_label


class Incoming(NamedTuple):
    """The arc into a word, which may be the top of a stack."""

    draft: MutableTree
    word: int

    @property
    def tag(self) -> str:
        return self.draft.upos[self.word]

    @property
    def content(self) -> int:
        return self.draft.content.get(self.word, self.word)

    @property
    def ud_head(self) -> int:
        """Return the head that the word had in UD, or 0 if a parser gave it a head outside the sentence."""
        heads = self.draft.sentence.heads
        head = heads[self.content - 1]
        return head if 0 <= head <= len(heads) else 0

    @property
    def head_tag(self) -> str:
        return self.draft.upos[self.ud_head]

    @property
    def verb_form(self) -> str:
        return self.draft.verb_form(self.word) if self.tag in VERBAL else ""

    @property
    def is_clause(self) -> bool:
        return self.draft.upos[self.content] == "VERB" or bool(self.had("cop"))

    @property
    def is_participle(self) -> bool:
        return self.draft.upos[self.content] == "VERB" and self.draft.verb_form(self.content) == "Part"

    @property
    def modifies_noun(self) -> bool:
        return self.head_tag in NOMINAL | {"NUM"} or bool(self.beside("det"))

    @property
    def has_adposition(self) -> bool:
        return any(self.draft.upos[word] == "ADP" for word in self.had("mark"))

    def had(self, *labels: str) -> list[int]:
        return self.draft.had(self.word, *labels)

    def beside(self, *labels: str) -> list[int]:
        return self.draft.had(self.ud_head, *labels)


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

# These come first, and the first row that fits gives the name.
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
        "clf":          [("mod",         lambda arc: COUNTED in arc.draft.suffixes[arc.word])],
        "acl:relcl ccomp:obj ccomp:obl ccomp:pred xcomp:pred": [],
    }),
}
# fmt: on
MAY_BE_OBLIQUE: dict[Release, Callable[[str], bool | None]] = {
    "2.6": by_label({"ccomp*": True, "ccomp:obj ccomp:obl": False}),
    "2.17": by_label({"ccomp*": True, "ccomp:obj ccomp:obl ccomp:pred": False}),
}


def forward(draft: MutableTree) -> None:
    """A function word whose step is not taken keeps its UD label."""
    heads, old, release = draft.heads, draft.labels, draft.release
    labels = draft.labels = list(map(_plain_names(release, FUNCTION_RELATIONS - draft.steps), old))
    may_be_oblique = MAY_BE_OBLIQUE[release]
    for word, rows in enumerate(map(SUD_NAMES_IF[release], old)):
        if rows:
            arc = Incoming(draft, word)
            for name, fits in rows:
                if fits(arc):
                    labels[word] = _named(release, old[word], name)
                    break

    # A head has one direct object, so a `ccomp` beside one is oblique. Of several, the last is direct.
    if any(map(may_be_oblique, old)):
        clauses = [word for word, label in enumerate(old) if may_be_oblique(label)]
        objects = {
            heads[word]
            for word, label in enumerate(labels)
            if label.startswith("comp:obj") and not may_be_oblique(old[word])
        }
        for word in reversed(clauses):
            if heads[word] in objects:
                labels[word] = _named(release, old[word], "comp:obl*")
            elif labels[word].startswith("comp:obj"):
                objects.add(heads[word])
    # It also has one subject, so beside an expletive one the other is an object.
    if "expl:subj" in old:
        impersonal = {head for head, label in zip(heads, old, strict=True) if label == "expl:subj"}
        for word, label in enumerate(old):
            if heads[word] in impersonal and relation(label) in ("nsubj", "csubj"):
                labels[word] = "comp:obj@pass" if label.endswith(":pass") else "comp:obj@agent"
    for word, label in enumerate(labels if draft.plain_comp else ()):
        if label == "comp:obj" and draft.upos[heads[word]] in FUNCTION_WORDS:
            labels[word] = "comp"


def back(draft: MutableTree) -> None:
    """A label that may stand for several of UD's is left to `LabelGuesses`."""
    draft.labels = list(map(plain_label, draft.labels))
    for word, suffixes in enumerate(draft.suffixes if any(draft.suffixes) else ()):
        if COUNTED in suffixes:
            draft.labels[word] = "clf"


@cache
def _plain_names(release: Release, kept: frozenset[str]) -> Callable[[str], str]:
    return cache(lambda label: label if relation(label) in kept else _named(release, label))


@cache
def _named(release: Release, label: str, name: str | None = None) -> str:
    stem, _, subtype = label.partition(":")
    name = name or SUD_NAMES[release](label) or f"{stem}*"
    # A subtype that spells a suffix, as in `cop:own`, keeps its colon and so is not taken for one.
    separator = ":" if f"@{subtype}" in SUFFIXES else "@"
    return name.replace("*", separator + subtype if subtype else "")


STEP = Step(
    name="labels",
    description="Relations get SUD's names, which tell function and not word class",
    example=example(
        "Old dogs often chase cats", "ADJ NOUN ADV VERB NOUN", (2, 4, 4, 0, 4), "amod nsubj advmod root obj"
    ),
    forward=forward,
    back=back,
    guessing=Guessing(partial(observe, forward), LabelGuesses),
    moves_heads=False,
)
