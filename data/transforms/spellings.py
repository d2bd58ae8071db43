"""What SUD's releases and its natively annotated treebanks write differently, brought into one spelling."""

from ..sentence import Sentence
from .draft import COUNTED, EMBEDDED, MutableTree
from .stacks import change_places

FUNCTION_WORDS = {"ADP", "SCONJ", "PART", "ADV", "CCONJ"}
_UNUSUAL = frozenset(("conj:emb", "comp", "mod:poss", "mod:clf", "conj:dicto"))


def respell(draft: MutableTree) -> None:
    """The way back does this first."""
    heads, labels, suffixes = draft.heads, draft.labels, draft.suffixes
    if _UNUSUAL.isdisjoint(labels):
        return
    dependents = draft.dependents()
    for word, label in enumerate(labels):
        if label == "conj:emb":  # 2.6
            labels[word], suffixes[word] = "conj", suffixes[word] + EMBEDDED
        elif label == "comp" and draft.plain_comp and draft.upos[heads[word]] in FUNCTION_WORDS:
            labels[word] = "comp:obj"
        elif label == "mod:poss":  # 2.19
            labels[word] = "mod@poss"
        elif label == "mod:clf":  # 2.19
            counted = [other for other in dependents[word] if labels[other] in ("mod", "det", "det:num")]
            labels[word] = "mod" if counted else "clf"
            if counted:
                suffixes[min(counted, key=lambda other: abs(other - word))] += COUNTED
    _reverse_repairs(draft)


def _reverse_repairs(draft: MutableTree) -> None:
    """Native SUD heads a repair by its first attempt, and UD by its last."""
    for word in [word for word, label in enumerate(draft.labels) if label == "conj:dicto"]:
        if draft.heads[word] and draft.labels[word] == "conj:dicto":
            first = draft.heads[word]
            change_places(draft, word)
            draft.labels[first] = "reparandum"


def with_marks(sentence: Sentence) -> Sentence:
    """Since 2.6, only FEATS or MISC tell a fixed expression from other `unk`, and a classifier from `mod`."""
    marks = "".join(sentence.feats)
    if "unk" not in sentence.deprels and "NounType=Clf" not in marks:
        return sentence
    labels, feats = list(sentence.deprels), sentence.feats
    for word, (head, label) in enumerate(zip(sentence.heads, labels, strict=True)):
        if label == "unk" and 0 < head <= word:
            follows_on = head == word and ("ExtPos=" in feats[head - 1] or labels[head - 1] == "unk@fixed")
            if follows_on or "InIdiom=Yes" in sentence.misc[word] + feats[word]:
                labels[word] = "unk@fixed"
        elif label == "mod" and "NounType=Clf" in feats[word]:
            counts = (word + 1, "mod") in zip(sentence.heads, labels, strict=True)
            labels[word] = "mod:clf" if counts else label
    return sentence.with_arcs(sentence.heads, labels)
