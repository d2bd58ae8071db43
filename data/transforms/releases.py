"""Telling from the trees which release of UD or SUD a text follows."""

from collections import Counter
from collections.abc import Iterable

from ..errors import unknown
from ..sentence import Sentence
from .draft import RELEASES, Release, Rules
from .spellings import FUNCTION_WORDS

SAMPLE = 500
"""Sentences that are enough to tell."""

_SIGN_OF = {
    **dict.fromkeys(("unk@fixed", "conj:emb", "xcomp", "comp:obj@x", "comp:obl@x", "comp:pred@x"), "2.6"),
    **dict.fromkeys(("conj:coord", "conj:appos", "mod:poss", "mod:clf"), "2.17"),
    **dict.fromkeys(("conj", "appos"), "before 2.17"),
}.get


def release_named(name: object) -> Release:
    for release in RELEASES:
        if str(name) == release:
            return release
    raise unknown("release of SUD's rules", str(name), RELEASES)


def rules_of(sentences: Iterable[Sentence]) -> Rules:
    """What some SUD trees show of the rules that made them. With no sign either way, they are today's."""
    signs: Counter[str] = Counter()
    for s in sentences:
        arcs = list(zip(s.heads, s.deprels, strict=True))
        signs.update(filter(None, map(_SIGN_OF, s.deprels)))
        flat = [head for head, label in arcs if label == "flat"]
        signs["2.6"] += len(flat) - len(set(flat))
        signs.update(
            x for head, x in arcs if x in ("comp", "comp:obj") and s.upos[head - 1] in FUNCTION_WORDS
        )
    is_old = (signs["2.6"], signs["before 2.17"]) > (signs["2.17"], 0)
    return Rules("2.6" if is_old else "2.17", signs["comp"] > signs["comp:obj"])
