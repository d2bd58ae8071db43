"""The mutable tree that transformations rewrite, and helpers for labels and their suffixes.

A step is one transformation of UD trees, and back-conversion is its inverse. A suffix, such as `@shared`, is
a marker that a step appends to a word's label where back-conversion could not otherwise recover the UD tree.
Some steps promote function words to form a chain of heads above their content word (will -> have -> left).
Others chain the members of a coordination or name, each to the previous member. A release is a release of
SUD.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeVar

from ..sentence import Sentence
from ..trees import is_tree, piece_tops

T = TypeVar("T")

Release = Literal["2.6", "2.17"]
"""A release of SUD whose conversion rules are implemented."""
RELEASES: tuple[Release, ...] = ("2.6", "2.17")


class Rules(NamedTuple):
    """The version of SUD's conversion rules that the transformations follow."""

    release: Release
    """The SUD release, which selects the entry in each table of rules."""
    plain_comp: bool = False
    """Whether `comp:obj` below a function word is written `comp`, as it is from release 2.19 on."""


DEFAULT_RULES = Rules("2.17")

# A step appends a suffix to a label where back-conversion could not otherwise recover the word's UD head.
OWN = "@own"
"""Suffix for a dependent of a function word that depends on that function word in UD too."""
SHARED = "@shared"
"""Suffix for a word that was reattached from a coordination's first conjunct to a later conjunct."""
EMBEDDED = "@emb"
"""Suffix for a member of a chain that is nested in another chain, such as a nested coordination."""
CHAINED = "@chained"
"""Suffix for a `flat` word reattached to the previous word of its expression, in releases after 2.6.

It tells back-conversion which rules made the chain, since those of 2.6 chain only some subtypes of `flat`.
"""
COUNTED = "@counted"
"""Suffix for a word that now depends on its classifier, but is the classifier's head in UD."""
RISEN = "@risen"
"""Suffix for a word moved from a content word to its function word, despite a label such as `fixed`.

Without it, back-conversion would take the word for a part of the function word, and leave it there.
"""
DETERMINED = "@noun"
"""Suffix for a noun that now depends on its determiner, but is the determiner's head in UD."""
OF_DETERMINER = "@det"
"""Suffix for a dependent of a determiner that depends on that determiner in UD too."""
LEFTWARD = "@left"
"""Suffix for a conjunct that already precedes its head in UD, and not because a step moved it."""
JOINED = "@joined"
"""Suffix for the conjunct that heads the conjunction in UD, if it is not the usual one.

The usual one is the next conjunct after the conjunction, or else the last. The step that makes conjunctions
heads adds this suffix.
"""
SUFFIXES = (OWN, SHARED, EMBEDDED, CHAINED, COUNTED, RISEN, DETERMINED, OF_DETERMINER, LEFTWARD, JOINED)

_SUFFIXED = re.compile(f"(.+?)((?:{'|'.join(SUFFIXES)})*)")


@cache
def relation(label: str) -> str:
    """Return a UD label without its subtype: `obl` for `obl:tmod`."""
    return label.partition(":")[0]


def by_label(table: Mapping[str, T]) -> Callable[[str], T | None]:
    """Return a cached function that looks up a label in `table`, giving None if there is no entry.

    Each key is a space-separated list of labels. `obl` matches only that label, and `obl*` matches it with
    any subtype or none. An exact match wins.
    """
    rows = {label: row for labels, row in table.items() for label in labels.split()}
    return cache(lambda label: rows.get(label, rows.get(f"{relation(label)}*")))


def is_among(label: str, labels: str) -> bool:
    """Return whether `label` matches a list such as `nsubj obl* -obl:arg`.

    `obl*` matches `obl` with any subtype or none, and `-obl:arg` excludes that label.
    """
    listed = labels.split()
    return f"-{label}" not in listed and (label in listed or f"{relation(label)}*" in listed)


@lru_cache(maxsize=4096)
def _split_suffixes(label: str) -> tuple[str, str]:
    match = _SUFFIXED.fullmatch(label)
    return (match[1], match[2]) if match else (label, "")


class MutableTree:
    """A sentence's heads and labels, as lists that transformations change in place.

    The lists are indexed by word ID, and entry 0 stands for the root. Suffixes such as `@shared` are kept
    apart from `labels`, in `suffixes`.

    A parser's output may not be a tree. Arcs that close a cycle or leave the sentence are then cut, so that
    transformations see only trees. `final_heads` puts them back: conversion never repairs a parse.
    """

    def __init__(self, sentence: Sentence, steps: frozenset[str], rules: Rules) -> None:
        self.sentence = sentence
        self.plain_comp = rules.plain_comp
        self.release: Release = rules.release
        self.steps = steps
        """The names of all steps being applied together, since one step's effect may depend on another."""
        self.upos = ["", *sentence.upos]
        """Each word's UPOS. In releases after 2.6, the head of a fixed expression has its ExtPos instead."""
        if self.release != "2.6" and "ExtPos=" in "".join(sentence.feats):
            self.upos[1:] = [self.feature(word, "ExtPos") or tag for word, tag in enumerate(sentence.upos, 1)]
        self.content: dict[int, int] = {}
        """For the top word of each chain of promoted function words, the content word at its bottom."""
        self.heads = [0, *sentence.heads]
        self.labels = ["", *sentence.deprels]
        self.suffixes = [""] * len(self.heads)
        if "@" in "".join(sentence.deprels):
            for word, label in enumerate(self.labels):
                self.labels[word], self.suffixes[word] = _split_suffixes(label)
        tops = () if is_tree(sentence.heads) else piece_tops(sentence.heads)
        self._cut = {top: self.heads[top] for top in tops}
        for top in self._cut:
            self.heads[top] = 0

    def dependents(self) -> list[list[int]]:
        """Return each word's current dependents, from left to right."""
        dependents: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads[1:], 1):
            dependents[head].append(word)
        return dependents

    def take_suffix(self, word: int, suffix: str) -> bool:
        """Remove a suffix from the word's label, and return whether the label had it."""
        had = suffix in self.suffixes[word]
        self.suffixes[word] = self.suffixes[word].replace(suffix, "")
        return had

    def form(self, word: int) -> str:
        """Return the word's form in lower case."""
        return self.sentence.forms[word - 1].lower()

    def lemma(self, word: int) -> str:
        return self.sentence.lemmas[word - 1]

    def feature(self, word: int, name: str) -> str:
        """Return the value of a feature in the word's FEATS, or "" if the word lacks it."""
        features = "|" + self.sentence.feats[word - 1]
        return features.partition(f"|{name}=")[2].partition("|")[0]

    def verb_form(self, word: int) -> str:
        return self.feature(word, "VerbForm")

    def had(self, word: int, *labels: str) -> list[int]:
        """Return the word's dependents with any of these labels in the original, untransformed sentence.

        For the top of a chain of promoted function words, the content word's dependents are returned.
        """
        word = self.content.get(word, word)
        heads, deprels = self.sentence.heads, self.sentence.deprels
        if word not in heads:
            return []
        return [child for child, head in enumerate(heads, 1) if head == word and deprels[child - 1] in labels]

    def final_heads(self) -> list[int]:
        """Return the heads as `Sentence` stores them, restoring any arcs cut from an invalid tree."""
        heads = self.heads[1:]
        for word, head in self._cut.items():
            while self.heads[word]:
                word = self.heads[word]
            heads[word - 1] = head
        return heads
