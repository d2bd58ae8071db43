"""The last stage of a conversion to UD: replace the labels that UD forbids, and report those that remain.

A violation is a label that UD does not allow where it stands, such as `advmod` on a NOUN. This stage is
skipped when parsers are scored to compare annotation schemes, because it would correct only the converted
scheme's parses.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ..caveats import UD_RELATIONS
from ..errors import counted
from ..sentence import Sentence
from .mutable_tree import relation
from .ud_constraints import (
    NMOD_OF_VERB,
    OBL_OF_NOMINAL,
    UNKNOWN_LABEL,
    WELL_FORMED,
    WRONG_UPOS,
    Violation,
    dependent_relations,
    external_upos,
    violations,
)
from .ud_labels import NOUNS

# fmt: off
_MODIFIER_RELATIONS = {
    # UPOS:                                 (under a nominal, under any other head)
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "SYM"), ("nmod", "obl")),
    **dict.fromkeys(("VERB", "AUX"),                  ("acl", "advcl")),
    **dict.fromkeys(("ADV", "PART"),                  ("advmod", "advmod")),
    "ADJ":                                            ("amod", "advmod"),
    "DET":                                            ("det", "advmod"),
    "NUM":                                            ("nummod", "obl"),
    "INTJ":                                           ("discourse", "discourse"),
}
# fmt: on
_SUBTYPES_OF_NMOD_AND_OBL = {"tmod", "lmod", "npmod", "unmarked"}


class UdRepair:
    """A post-processor that replaces the labels that UD forbids in converted trees, where a rule can."""

    def __init__(self) -> None:
        self._conventions: set[tuple[str, ...]] = set()

    def learn_from(self, train: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yield the training trees unchanged, recording their violations as conventions of the treebank.

        `relabel` then leaves violations of the same kind, label and UPOS unrepaired.
        """
        for sentence in train:
            self._conventions.update(_pattern(sentence, violation) for violation in violations(sentence))
            yield sentence

    def relabel(self, sentence: Sentence) -> Sentence:
        """Return the sentence with forbidden labels replaced, where a rule gives a replacement.

        A violation is kept, as a convention of the treebank, if the training trees read by `learn_from` have
        one of the same kind, with the same label and UPOS (or ExtPos). Heads never change.
        """
        labels = list(sentence.deprels)
        for violation in violations(sentence):
            if _pattern(sentence, violation) not in self._conventions:
                labels[violation.word] = _replacement(sentence, violation) or labels[violation.word]
        return sentence.with_arcs(sentence.heads, labels)


def report_violations(sentences: Iterable[Sentence], warn: Callable[[str], None]) -> Iterator[Sentence]:
    """Yield UD sentences unchanged, then warn of each kind of violation, with its count and first place."""
    counts: Counter[str] = Counter()
    first_cases: dict[str, str] = {}
    for sentence in sentences:
        for word, kind in violations(sentence):
            counts[kind] += 1
            if kind not in first_cases:
                arc = f"{sentence.deprels[word]} on the {sentence.upos[word]} {sentence.forms[word]!r}"
                first_cases[kind] = f"{arc} at {sentence.place(word)}"
        yield sentence
    for kind, count in counts.most_common():
        words = counted(count, "word")
        warn(f"the output is not valid UD on {words}: {kind}. The first is {first_cases[kind]}.")


def _pattern(sentence: Sentence, violation: Violation) -> tuple[str, ...]:
    """Return the (kind, label, UPOS) under which a violation is compared with those in the training trees."""
    return violation.kind, sentence.deprels[violation.word], external_upos(sentence, violation.word)


def _replacement(sentence: Sentence, violation: Violation) -> str | None:
    """Return a label to replace the violating one, or None if no rule gives one.

    There are rules only for unknown labels, for `nmod` and `obl` under the wrong kind of head, and for some
    relations on the wrong UPOS.
    """
    word, kind = violation
    label, upos = sentence.deprels[word], external_upos(sentence, word)
    if kind == UNKNOWN_LABEL:
        well_formed = WELL_FORMED.match(label)
        return well_formed[0] if well_formed and relation(well_formed[0]) in UD_RELATIONS else "dep"
    if kind == NMOD_OF_VERB:
        return _with_shared_subtype("obl", label)
    if kind == OBL_OF_NOMINAL:
        return _with_shared_subtype("nmod", label)
    # The tags do not decide for a fixed expression, nor where ExtPos and UPOS disagree.
    if kind != WRONG_UPOS or upos != sentence.upos[word] or "fixed" in dependent_relations(sentence, word):
        return None
    if upos == "PUNCT":
        return None if word + 1 in sentence.heads else "punct"
    if relation(label) in ("det", "nummod", "advmod") and upos in _MODIFIER_RELATIONS:
        under_nominal, under_other = _MODIFIER_RELATIONS[upos]
        return under_nominal if external_upos(sentence, sentence.heads[word] - 1) in NOUNS else under_other
    return None


def _with_shared_subtype(name: str, label: str) -> str:
    """Return `name`, which is `nmod` or `obl`, with the label's subtype if both relations have it."""
    subtype = label.partition(":")[2]
    return f"{name}:{subtype}" if subtype in _SUBTYPES_OF_NMOD_AND_OBL else name
