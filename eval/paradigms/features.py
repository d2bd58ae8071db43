"""Four measures of a tree's depth and width, in both paradigms. With nothing to measure, each is 0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from ...data.constituency.tree import PhraseTree
from ...data.sentence import Sentence
from ...data.trees import depths

FEATURES = ("max-depth", "avg-len", "max-len", "avg-cl-len")
COPULAR_HEADS = frozenset({"ADJ", "NOUN", "PRON", "ADV"})


class Features(NamedTuple):
    max_depth: float
    avg_len: float
    max_len: float
    avg_cl_len: float


@dataclass(frozen=True)
class PhraseRules:
    """The choices that the paper makes differently from one language to another."""

    clauses: tuple[str, ...] = ("S",)
    count_traces: bool = False
    clause_length: Literal["mean", "ratio"] = "mean"
    """The mean of the words under each clause node, or the sentence's words ÷ its clauses."""


class PhraseCounts(NamedTuple):
    """What the features of a phrase tree are made of. Each mapping is by node."""

    words: int
    depths: dict[int, int]
    """Of the parts of speech."""
    phrases: dict[int, int]
    """The words in each."""
    clauses: dict[int, int]


def predicates(sentence: Sentence) -> list[int]:
    """Their IDs."""
    arcs = zip(sentence.heads, sentence.deprels, strict=True)
    copular = {head for head, label in arcs if label.partition(":")[0] == "cop"}
    words = enumerate(sentence.upos, 1)
    return [word for word, tag in words if tag == "VERB" or (tag in COPULAR_HEADS and word in copular)]


def arc_lengths(sentence: Sentence, tagged: Sentence) -> dict[int, int]:
    """By the ID of the dependent, leaving out the root and punctuation."""
    arcs = enumerate(zip(sentence.heads, tagged.upos, strict=True), 1)
    return {word: abs(head - word) for word, (head, tag) in arcs if head and tag != "PUNCT"}


def dependency_features(sentence: Sentence, tagged: Sentence | None = None) -> Features:
    """Punctuation and predicates are found in `tagged`, the same words in another scheme, if it is given."""
    tagged = tagged or sentence
    lengths = arc_lengths(sentence, tagged).values()
    return Features(
        max(depths(sentence.heads)),
        _ratio(sum(lengths), len(lengths)),
        max(lengths, default=0),
        _ratio(len(sentence), len(predicates(tagged))),
    )


def phrase_counts(tree: PhraseTree, rules: PhraseRules) -> PhraseCounts:
    """A phrase is any node but the root and the parts of speech. One with no word below it isn't counted."""
    nodes = range(len(tree.labels))
    words, depth = [0] * len(nodes), [0] * len(nodes)
    for host in tree.hosts:
        words[host] += 1
    if not rules.count_traces:
        for leaf in tree.traces:
            words[tree.hosts[leaf]] -= 1
    for node in nodes[1:]:
        depth[node] = depth[tree.parents[node]] + 1
    for node in reversed(nodes[1:]):
        words[tree.parents[node]] += words[node]
    hosts = set(tree.hosts)
    branches = [node for node in nodes if words[node] and node not in hosts]
    return PhraseCounts(
        words[0],
        {host: depth[host] for host in tree.hosts if words[host]},
        {node: words[node] for node in branches if node != 0},
        {node: words[node] for node in branches if is_clause(tree.labels[node], rules.clauses)},
    )


def constituency_features(tree: PhraseTree, rules: PhraseRules) -> Features:
    counts = phrase_counts(tree, rules)
    phrases, clauses = counts.phrases.values(), counts.clauses.values()
    return Features(
        max(counts.depths.values()),
        _ratio(sum(phrases), len(phrases)),
        max(phrases, default=0),
        _ratio(sum(clauses) if rules.clause_length == "mean" else counts.words, len(clauses)),
    )


@cache
def is_clause(label: str, clauses: Sequence[str]) -> bool:
    """Function tags and indices may follow a clause label. One such as `+fcl` may follow a function."""
    return any(
        re.search(rf"{'' if clause.startswith('+') else '^'}{re.escape(clause)}(?:$|[-=+#:|.])", label)
        for clause in clauses
    )


def _ratio(total: int, count: int) -> float:
    return total / count if count else 0.0
