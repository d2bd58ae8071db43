"""Attaching punctuation that a parser never saw, as UD's guidelines ask."""

from collections.abc import Sequence
from unicodedata import category

from .sentence import Sentence


def with_punctuation_placed(tree: Sentence, marks: Sequence[int]) -> Sentence:
    """The marks, by index, are leaves. Each goes to the highest phrase that it sets off, and crosses no arc.

    Those at the ends of the sentence go to the root word.
    """
    heads, is_mark = list(tree.heads), {word + 1 for word in marks}
    words = [word for word in range(1, len(tree) + 1) if word not in is_mark]
    for mark in is_mark:
        before, after = [w for w in words if w < mark][-1:], [w for w in words if w > mark][:1]
        if not (before and after):
            heads[mark - 1] = tree.heads.index(0) + 1
            continue
        left, right = (_highest(tree, word, mark) for word in (*before, *after))
        kind = category(tree.forms[mark - 1][0])
        if kind in ("Pe", "Pf"):
            opened = (
                m
                for m in sorted(marks, reverse=True)
                if m + 1 < mark and category(tree.forms[m][0]) in ("Ps", "Pi")
            )
            heads[mark - 1] = _highest(tree, before[0], mark, next(opened, -1) + 1)
        else:
            heads[mark - 1] = right if kind in ("Ps", "Pi") or 0 < tree.heads[right - 1] < mark else left
    return tree.with_arcs(heads, tree.deprels)


def _highest(tree: Sentence, word: int, mark: int, opened: int = 0) -> int:
    """The word, or its highest ancestor by arcs that lead away from the mark, within any bracket."""
    while (head := tree.heads[word - 1]) and (opened < head < word < mark or mark < word < head):
        word = head
    return word
