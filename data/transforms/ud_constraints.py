"""Where UD does not allow a label: the validator's tests of relations, and one rule of the guidelines.

The tests are those of levels 2 and 3 in https://github.com/UniversalDependencies/tools that concern a label.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..caveats import UD_RELATIONS
from ..sentence import BLANK, Sentence
from .mutable_tree import relation

WELL_FORMED = re.compile(r"[a-z]+(:[a-z]+)?")
UNKNOWN_LABEL = "a label that UD lacks"
WRONG_UPOS = "a relation on a UPOS that cannot have it"
NMOD_OF_VERB = "nmod under a verb"
OBL_OF_NOMINAL = "obl under a nominal"

_ONLY_ON = {
    "det": "DET PRON",
    "nummod": "NUM NOUN SYM",
    "advmod": "ADV ADJ CCONJ DET PART SYM",
    "expl": "PRON DET PART",
    "aux": "AUX",
    "cop": "AUX PRON DET SYM",
    "punct": "PUNCT",
}
_NEVER_ON = {
    "case": "PROPN ADJ PRON DET NUM AUX",
    "mark": "NOUN PROPN ADJ PRON DET NUM AUX INTJ",
    "cc": "NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ",
    "fixed": "PROPN",
}
_OF_ANY_WORD = {"goeswith", "fixed", "reparandum", "conj", "punct"}
_DEPENDENTS_OF_FUNCTION_WORD = {
    **dict.fromkeys(("case", "mark", "clf"), _OF_ANY_WORD | {"cc", "advmod", "obl"}),
    **dict.fromkeys(("aux", "cop"), _OF_ANY_WORD | {"cc"}),
    "det": _OF_ANY_WORD
    | {"cc", "advmod", "obl", "det", "case", "clf", "flat", "compound", "discourse", "parataxis"},
    "cc": _OF_ANY_WORD,
    "fixed": _OF_ANY_WORD - {"fixed"},
    "goeswith": set(),
    "punct": {"punct"},
}
_HEAD_FIRST = {"conj", "fixed", "flat", "goeswith", "appos"}
_CORE_ARGUMENTS = {"nsubj": "subject", "csubj": "subject", "obj": "object"}
_NOMINAL_RELATIONS = {"nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod"}


class Violation(NamedTuple):
    """A label that UD does not allow in its context. `kind` describes the broken constraint."""

    word: int
    """The index, from 0, of the word whose label is not allowed."""
    kind: str


def external_upos(sentence: Sentence, word: int) -> str:
    """Return the word's ExtPos, which is the POS of a whole fixed expression, or else its UPOS."""
    features = sentence.feats[word]
    if "ExtPos=" not in features:
        return sentence.upos[word]
    return features.partition("ExtPos=")[2].partition("|")[0]


def dependent_relations(sentence: Sentence, word: int) -> set[str]:
    """Return the relations of the dependents of the word at this index."""
    arcs = zip(sentence.heads, sentence.deprels, strict=True)
    return {relation(label) for head, label in arcs if head == word + 1}


def violations(sentence: Sentence) -> Iterator[Violation]:
    """Yield each label that UD does not allow where it stands. The sentence need not be a tree."""
    relations = list(map(relation, sentence.deprels))
    filled_roles: set[tuple[int, str]] = set()
    for word, (head_id, label) in enumerate(zip(sentence.heads, sentence.deprels, strict=True)):
        if not 0 < head_id <= len(relations):
            continue
        name, head = relations[word], head_id - 1
        if kind := _label_violation(label, external_upos(sentence, word)):
            is_split_adverb = name == "advmod" and "goeswith" in dependent_relations(sentence, word)
            if kind == UNKNOWN_LABEL or not is_split_adverb:
                yield Violation(word, kind)
        if name == "nmod" and _modifies_verb(sentence, label, head):
            yield Violation(word, NMOD_OF_VERB)
        elif name == "obl" and _is_plain_nominal(sentence, head):
            yield Violation(word, OBL_OF_NOMINAL)
        elif name == "fixed" and external_upos(sentence, head) == "PROPN":
            yield Violation(word, WRONG_UPOS)
        elif name in _CORE_ARGUMENTS and not label.endswith("subj:outer"):
            role = _CORE_ARGUMENTS[name]
            if (head, role) in filled_roles:
                yield Violation(word, f"a second {role} of one predicate")
            filled_roles.add((head, role))
        if name in _HEAD_FIRST and word < head:
            yield Violation(word, "a head-initial relation that points left")
        if relations[head] in _DEPENDENTS_OF_FUNCTION_WORD and not _suits_function_word(sentence, word, head):
            yield Violation(word, "a dependent that a function word cannot have")


@cache
def _label_violation(label: str, upos: str) -> str | None:
    """Return the kind of violation that the label and the word's UPOS alone show, or None for none."""
    name = relation(label)
    if name not in UD_RELATIONS or not WELL_FORMED.fullmatch(label):
        return UNKNOWN_LABEL
    if upos == BLANK:
        return None
    if upos not in _ONLY_ON.get(name, upos).split() or upos in _NEVER_ON.get(name, "").split():
        return WRONG_UPOS
    return WRONG_UPOS if upos == "PUNCT" and name not in ("punct", "root") else None


def _modifies_verb(sentence: Sentence, label: str, head: int) -> bool:
    """Return whether an `nmod` depends on a non-nominalised verb. The validator does not test this."""
    if external_upos(sentence, head) not in ("VERB", "AUX") or label == "nmod:poss":
        return False
    has_nominal_role = relation(sentence.deprels[head]) in _NOMINAL_RELATIONS
    return not has_nominal_role and dependent_relations(sentence, head).isdisjoint(("det", "case"))


def _is_plain_nominal(sentence: Sentence, word: int) -> bool:
    """Return whether the word is a noun or pronoun that is not used as a predicate.

    It must have a nominal's relation, such as `obj` or `nmod`, and neither a copula nor a subject.
    """
    return (
        sentence.upos[word] in ("NOUN", "PROPN", "PRON")
        and relation(sentence.deprels[word]) in _NOMINAL_RELATIONS
        and dependent_relations(sentence, word).isdisjoint(("cop", "nsubj", "csubj"))
    )


def _suits_function_word(sentence: Sentence, word: int, head: int) -> bool:
    """Return whether the function word at `head` may have this dependent."""
    name, head_relation = relation(sentence.deprels[word]), relation(sentence.deprels[head])
    if name in _DEPENDENTS_OF_FUNCTION_WORD[head_relation]:
        return True
    if name == "advmod" and head_relation != "punct":
        return sentence.upos[word] in ("PART", "ADV") and "Polarity=Neg" in sentence.feats[word]
    return head_relation == "det" and "Poss=Yes" in sentence.feats[head] and name in ("appos", "acl", "nmod")
