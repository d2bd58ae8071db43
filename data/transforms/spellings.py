"""Normalising the labels that differ between SUD's releases, and in its natively annotated treebanks."""

from ..sentence import Sentence
from .function_words import invert_arc
from .mutable_tree import COUNTED, EMBEDDED, MutableTree

FUNCTION_WORDS = {"ADP", "SCONJ", "PART", "ADV", "CCONJ"}
_UNUSUAL = frozenset(("conj:emb", "comp", "mod:poss", "mod:clf", "conj:dicto"))


def respell(tree: MutableTree) -> None:
    """Rewrite, in place, SUD labels that only some releases or treebanks use, ready for conversion to UD.

    For example, `mod:poss` becomes `mod@poss`. Heads change only for `conj:dicto`, whose arc is reversed and
    labelled `reparandum`.
    """
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    if _UNUSUAL.isdisjoint(labels):
        return
    dependents = tree.dependents()
    for word, label in enumerate(labels):
        if label == "conj:emb":  # 2.6
            labels[word], suffixes[word] = "conj", suffixes[word] + EMBEDDED
        elif label == "comp" and tree.plain_comp and tree.upos[heads[word]] in FUNCTION_WORDS:
            labels[word] = "comp:obj"
        elif label == "mod:poss":  # 2.19
            labels[word] = "mod@poss"
        elif label == "mod:clf":  # 2.19
            counted = [other for other in dependents[word] if labels[other] in ("mod", "det", "det:num")]
            labels[word] = "mod" if counted else "clf"
            if counted:
                suffixes[min(counted, key=lambda other: abs(other - word))] += COUNTED
    _reverse_repairs(tree)


def _reverse_repairs(tree: MutableTree) -> None:
    """Turn each `conj:dicto` arc into a `reparandum` arc in the opposite direction.

    In a speech repair, native SUD makes the first attempt the head, and UD the last.
    """
    for word in [word for word, label in enumerate(tree.labels) if label == "conj:dicto"]:
        if tree.heads[word] and tree.labels[word] == "conj:dicto":
            first = tree.heads[word]
            invert_arc(tree, word)
            tree.labels[first] = "reparandum"


def with_explicit_labels(sentence: Sentence) -> Sentence:
    """Return the SUD sentence with fixed expressions labelled `unk@fixed`, and classifiers `mod:clf`.

    In releases after 2.6, only FEATS or MISC distinguish these from other uses of `unk` and `mod`.
    """
    all_features = "".join(sentence.feats)
    if "unk" not in sentence.deprels and "NounType=Clf" not in all_features:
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
