"""A tree while steps rewrite it, and the parts of a label."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TypeVar

from ..sentence import Sentence
from ..trees import is_tree, piece_tops

T = TypeVar("T")

# A step appends a suffix to a label where the way back could not guess where the word came from.
OWN = "@own"
"""The word depends on a function word in UD too."""
SHARED = "@shared"
"""The word moved from a coordination's first member to a later one."""
EMBEDDED = "@emb"
"""The word is a member of a chain within a chain."""
SUFFIXES = (OWN, SHARED, EMBEDDED)

_SUFFIXED = re.compile(f"(.+?)((?:{'|'.join(SUFFIXES)})*)")


@cache
def relation(label: str) -> str:
    """A UD label without its subtype."""
    return label.partition(":")[0]


def by_label(table: Mapping[str, T]) -> Callable[[str], T | None]:
    """Look labels up in a table whose keys list them: `obl` is that label alone, `obl*` has any subtype."""
    rows = {label: row for labels, row in table.items() for label in labels.split()}
    return cache(lambda label: rows.get(label, rows.get(f"{relation(label)}*")))


@lru_cache(maxsize=4096)
def _split_suffixes(label: str) -> tuple[str, str]:
    match = _SUFFIXED.fullmatch(label)
    return (match[1], match[2]) if match else (label, "")


class Draft:
    """A sentence's arcs, open to change. Columns are indexed by word id, and entry 0 stands for the root.

    A parser's output may be no tree. Arcs that close a cycle or leave the sentence are then cut, so that
    steps see only trees, and are put back at the end: converting never mends a parse.
    """

    def __init__(self, sentence: Sentence, steps: frozenset[str]) -> None:
        self.sentence = sentence
        self.steps = steps
        """The names of all the steps that are taken together, since what one does may depend on another."""
        self.upos = ("", *sentence.upos)
        self.heads = [0, *sentence.heads]
        labels, suffixes = zip(("", ""), *map(_split_suffixes, sentence.deprels), strict=True)
        self.labels: list[str] = list(labels)
        self.suffixes: list[str] = list(suffixes)
        tops = () if is_tree(sentence.heads) else piece_tops(sentence.heads)
        self._cut = {top: self.heads[top] for top in tops}
        for top in self._cut:
            self.heads[top] = 0

    def dependents(self) -> list[list[int]]:
        """Each word's dependents, from left to right."""
        found: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads[1:], 1):
            found[head].append(word)
        return found

    def form(self, word: int) -> str:
        return self.sentence.forms[word - 1].lower()

    def lemma(self, word: int) -> str:
        return self.sentence.lemmas[word - 1]

    def verb_form(self, word: int) -> str:
        features = "|" + self.sentence.feats[word - 1]
        return features.partition("|VerbForm=")[2].partition("|")[0]

    def final_heads(self) -> list[int]:
        heads = self.heads[1:]
        for word, head in self._cut.items():
            while self.heads[word]:
                word = self.heads[word]
            heads[word - 1] = head
        return heads
