"""The step `labels`: UD's relations get SUD's names. It reads the tree as the head steps left it."""

from functools import cache, partial

from ..transforms.draft import EMBEDDED, SUFFIXES, Draft, by_label, relation
from ..transforms.label_guesses import LabelGuesses
from ..transforms.stacks import FUNCTION_RELATIONS
from ..transforms.step import Step, example
from ..transforms.ud_labels import plain_label

# A `*` on the right carries the subtype over, so that `aux:pass` becomes `comp:aux@pass`.
# Any other label keeps its name, and its subtype is carried over too.
# fmt: off
SUD_NAME = by_label({
    "aux*":                                             "comp:aux*",
    "cop* xcomp*":                                      "comp:pred*",
    "case* mark* obj* ccomp*":                          "comp:obj*",
    "ccomp:obj":                                        "comp:obj",
    "nsubj:expl csubj:expl":                            "comp:obj@expl",
    "iobj* obl:agent":                                  "comp:obl*",
    "obl:arg obl:comp ccomp:obl":                       "comp:obl",
    "nsubj* csubj*":                                    "subj*",
    "obl*":                                             "udep*",
    "advcl* advmod* amod* nummod* nmod* acl*":          "mod*",
    "obl:mod":                                          "mod",
    "advcl:cleft":                                      "comp:cleft",
    "dep*":                                             "unk*",
    "fixed":                                            "unk@fixed",
    "expl*":                                            "unk@expl",
    "expl:subj":                                        "subj@expl",
    "expl:pass":                                        "comp@pass",
    "expl:comp":                                        "comp@expl",
})

# These come first, by what the dependent is: its UPOS, or for a VERB or AUX its VerbForm.
SUD_NAME_BY_DEPENDENT = by_label({
    "nmod* acl*":           {"ADP": "udep*", "SCONJ": "udep*"},
    "ccomp*":               {"ADP": "comp:obl*"},
    "ccomp:obj ccomp:obl":  {},
    "xcomp*":               {"ADP": "comp:obl@x", "Inf": "comp:obj@x", "Part": "comp:pred@x",
                             "VERB": "xcomp*", "AUX": "xcomp*"},
})
# fmt: on
MAY_BE_OBLIQUE = by_label({"ccomp*": True, "ccomp:obj ccomp:obl": False})


def forward(draft: Draft) -> None:
    """A function word whose step is not taken keeps its UD label."""
    labels, heads, old = draft.labels, draft.heads, draft.labels.copy()
    kept = FUNCTION_RELATIONS - draft.steps
    for word, label in enumerate(old):
        if names := SUD_NAME_BY_DEPENDENT(label):
            tag = draft.upos[word]
            verb_form = draft.verb_form(word) if tag in ("VERB", "AUX") else ""
            labels[word] = _named(label, names.get(verb_form) or names.get(tag))
        elif not kept or relation(label) not in kept:
            labels[word] = _named(label)

    # A head has one direct object, so a `ccomp` beside one is oblique. Of several, the last is direct.
    if clauses := [word for word, label in enumerate(old) if MAY_BE_OBLIQUE(label)]:
        objects = {
            heads[word]
            for word, label in enumerate(labels)
            if label.startswith("comp:obj") and not MAY_BE_OBLIQUE(old[word])
        }
        for word in reversed(clauses):
            if heads[word] in objects:
                labels[word] = _named(old[word], "comp:obl*")
            elif labels[word].startswith("comp:obj"):
                objects.add(heads[word])
    # It also has one subject, so beside an expletive one the other is an object.
    if "expl:subj" in old:
        impersonal = {head for head, label in zip(heads, old, strict=True) if label == "expl:subj"}
        for word, label in enumerate(old):
            if heads[word] in impersonal and relation(label) in ("nsubj", "csubj"):
                labels[word] = "comp:obj@pass" if label.endswith(":pass") else "comp:obj@agent"


def back(draft: Draft) -> None:
    """A label that may stand for several of UD's is left to `LabelGuesses`."""
    while "conj:emb" in draft.labels:  # SUD 2.6 spells the suffix so.
        word = draft.labels.index("conj:emb")
        draft.labels[word], draft.suffixes[word] = "conj", draft.suffixes[word] + EMBEDDED
    draft.labels = list(map(plain_label, draft.labels))


@cache
def _named(label: str, name: str | None = None) -> str:
    stem, _, subtype = label.partition(":")
    name = name or SUD_NAME(label) or f"{stem}*"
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
    guess=partial(LabelGuesses, forward),
    moves_heads=False,
)
