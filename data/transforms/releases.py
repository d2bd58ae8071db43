"""Inferring from SUD trees which release of SUD's conversion rules produced them."""

from collections import Counter
from collections.abc import Iterable

from ..errors import unknown
from ..sentence import Sentence
from .mutable_tree import RELEASES, Release, Rules
from .spellings import FUNCTION_WORDS

SAMPLE = 500
"""The number of sentences, from the start of the input, that are read to infer the release."""

_EVIDENCE_FOR = {
    **dict.fromkeys(("unk@fixed", "conj:emb", "xcomp", "comp:obj@x", "comp:obl@x", "comp:pred@x"), "2.6"),
    **dict.fromkeys(("conj:coord", "conj:appos", "mod:poss", "mod:clf"), "2.17"),
    **dict.fromkeys(("conj", "appos"), "before 2.17"),
}.get


def release_named(name: object) -> Release:
    """Return the release of SUD's rules with this name, or raise an error if there is none."""
    for release in RELEASES:
        if str(name) == release:
            return release
    raise unknown("release of SUD's rules", str(name), RELEASES)


def rules_of(sentences: Iterable[Sentence]) -> Rules:
    """Infer the rules that produced these SUD trees from their labels. Without evidence, return 2.17's."""
    evidence: Counter[str] = Counter()
    for sentence in sentences:
        arcs = list(zip(sentence.heads, sentence.deprels, strict=True))
        evidence.update(filter(None, map(_EVIDENCE_FOR, sentence.deprels)))
        flat = [head for head, label in arcs if label == "flat"]
        evidence["2.6"] += len(flat) - len(set(flat))
        evidence.update(
            label
            for head, label in arcs
            if label in ("comp", "comp:obj") and sentence.upos[head - 1] in FUNCTION_WORDS
        )
    is_old = (evidence["2.6"], evidence["before 2.17"]) > (evidence["2.17"], 0)
    return Rules("2.6" if is_old else "2.17", evidence["comp"] > evidence["comp:obj"])
