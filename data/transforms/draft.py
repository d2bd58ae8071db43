"""A tree while steps rewrite it, and the parts of a label."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeVar

from ..sentence import Sentence
from ..trees import is_tree, piece_tops

T = TypeVar("T")

Release = Literal["2.6", "2.17"]
RELEASES: tuple[Release, ...] = ("2.6", "2.17")


class Rules(NamedTuple):
    """Which SUD the steps make."""

    release: Release
    """Each table of rules has a part for each release."""
    plain_comp: bool = False
    """Below a function word, `comp:obj` is written `comp`, as since release 2.19."""


DEFAULT_RULES = Rules("2.17")

# A step appends a suffix to a label where the way back could not guess where the word came from.
OWN = "@own"
"""The word depends on a function word in UD too."""
SHARED = "@shared"
"""The word moved from a coordination's first member to a later one."""
EMBEDDED = "@emb"
"""The word is a member of a chain within a chain."""
CHAINED = "@chained"
"""The word moved along a chain of `flat`, which the rules of 2.6 might have left alone."""
COUNTED = "@counted"
"""The word heads its classifier in UD."""
RISEN = "@risen"
"""The word rose to a function word, by a relation that is otherwise the function word's own."""
DETERMINED, OF_DETERMINER = "@noun", "@det"
"""The word heads its determiner in UD; the word depends on a determiner in UD too."""
LEFTWARD, JOINED = "@left", "@joined"
"""The conjunct precedes its head in UD too; in UD it heads a conjunction that is not before it."""
SUFFIXES = (OWN, SHARED, EMBEDDED, CHAINED, COUNTED, RISEN, DETERMINED, OF_DETERMINER, LEFTWARD, JOINED)

_SUFFIXED = re.compile(f"(.+?)((?:{'|'.join(SUFFIXES)})*)")


@cache
def relation(label: str) -> str:
    """A UD label without its subtype."""
    return label.partition(":")[0]


def by_label(table: Mapping[str, T]) -> Callable[[str], T | None]:
    """Look labels up in a table whose keys list them: `obl` is that label alone, `obl*` has any subtype."""
    rows = {label: row for labels, row in table.items() for label in labels.split()}
    return cache(lambda label: rows.get(label, rows.get(f"{relation(label)}*")))


def is_among(label: str, labels: str) -> bool:
    """`labels` lists them as `by_label` does, and `-obl:arg` leaves one out."""
    listed = labels.split()
    return f"-{label}" not in listed and (label in listed or f"{relation(label)}*" in listed)


@lru_cache(maxsize=4096)
def _split_suffixes(label: str) -> tuple[str, str]:
    match = _SUFFIXED.fullmatch(label)
    return (match[1], match[2]) if match else (label, "")


class MutableTree:
    """A sentence's arcs, open to change. Columns are indexed by word id, and entry 0 stands for the root.

    A parser's output may be no tree. Arcs that close a cycle or leave the sentence are then cut, so that
    steps see only trees, and are put back at the end: converting never mends a parse.
    """

    def __init__(self, sentence: Sentence, steps: frozenset[str], rules: Rules) -> None:
        self.sentence, self.plain_comp = sentence, rules.plain_comp
        self.release: Release = rules.release
        self.steps = steps
        """The names of all the steps that are taken together, since what one does may depend on another."""
        self.upos = ["", *sentence.upos]
        """Since 2.6, a fixed expression goes by the word class that it has as a whole."""
        if self.release != "2.6" and "ExtPos=" in "".join(sentence.feats):
            self.upos[1:] = [self.feature(w, "ExtPos") or tag for w, tag in enumerate(sentence.upos, 1)]
        self.content: dict[int, int] = {}
        """For the top word of each stack, the word at its bottom."""
        self.heads = [0, *sentence.heads]
        self.labels, self.suffixes = ["", *sentence.deprels], [""] * len(self.heads)
        if "@" in "".join(sentence.deprels):
            for word, label in enumerate(self.labels):
                self.labels[word], self.suffixes[word] = _split_suffixes(label)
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

    def take_suffix(self, word: int, suffix: str) -> bool:
        """Remove it, and say whether the word had it."""
        had, self.suffixes[word] = suffix in self.suffixes[word], self.suffixes[word].replace(suffix, "")
        return had

    def form(self, word: int) -> str:
        return self.sentence.forms[word - 1].lower()

    def lemma(self, word: int) -> str:
        return self.sentence.lemmas[word - 1]

    def feature(self, word: int, name: str) -> str:
        features = "|" + self.sentence.feats[word - 1]
        return features.partition(f"|{name}=")[2].partition("|")[0]

    def verb_form(self, word: int) -> str:
        return self.feature(word, "VerbForm")

    def had(self, word: int, *labels: str) -> list[int]:
        """The dependents with these labels that a word, or the one at the bottom of its stack, began with."""
        word = self.content.get(word, word)
        heads, deprels = self.sentence.heads, self.sentence.deprels
        if word not in heads:
            return []
        return [x for x, head in enumerate(heads, 1) if head == word and deprels[x - 1] in labels]

    def final_heads(self) -> list[int]:
        heads = self.heads[1:]
        for word, head in self._cut.items():
            while self.heads[word]:
                word = self.heads[word]
            heads[word - 1] = head
        return heads
