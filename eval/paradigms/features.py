"""Four measures of the depth and width of a dependency or constituency tree.

The measures, or features, are the tree's depth, the mean and the maximum length of its arcs or phrases, and
its mean clause length. A measure is 0 if the tree has nothing to measure, such as no clause.
"""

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
"""The UPOS tags of words that count as predicates when they have a copula."""


class Features(NamedTuple):
    """A tree's depth, the mean and maximum length of its arcs or phrases, and its mean clause length."""

    max_depth: float
    avg_len: float
    max_len: float
    avg_cl_len: float


@dataclass(frozen=True)
class PhraseRules:
    """Settings for measuring constituency trees, which Alzetta et al. (2025) vary by language."""

    clauses: tuple[str, ...] = ("S",)
    """The node labels that count as clauses."""
    count_traces: bool = False
    """Whether empty elements count as words."""
    clause_length: Literal["mean", "ratio"] = "mean"
    """`mean` averages the words under each clause node. `ratio` divides all words by the clauses."""


class PhraseCounts(NamedTuple):
    """The counts from which a constituency tree's features are computed. Keys are node indices."""

    words: int
    depths: dict[int, int]
    """The depth of each preterminal (POS) node."""
    phrases: dict[int, int]
    """The number of words under each phrase node."""
    clauses: dict[int, int]
    """The number of words under each clause node."""


def predicates(sentence: Sentence) -> list[int]:
    """Return the IDs of the predicates: verbs, and words in `COPULAR_HEADS` that have a copula."""
    arcs = zip(sentence.heads, sentence.deprels, strict=True)
    copular = {head for head, label in arcs if label.partition(":")[0] == "cop"}
    words = enumerate(sentence.upos, 1)
    return [word for word, tag in words if tag == "VERB" or (tag in COPULAR_HEADS and word in copular)]


def arc_lengths(sentence: Sentence, tagged: Sentence) -> dict[int, int]:
    """Return each arc's length by dependent ID, without the root and words that are PUNCT in `tagged`.

    `tagged` has the same words as `sentence`, and supplies only their UPOS.
    """
    arcs = enumerate(zip(sentence.heads, tagged.upos, strict=True), 1)
    return {word: abs(head - word) for word, (head, tag) in arcs if head and tag != "PUNCT"}


def dependency_features(sentence: Sentence, tagged: Sentence | None = None) -> Features:
    """Return the four features of a dependency tree.

    Args:
        sentence: The tree to measure.
        tagged: The same words in another scheme, in which to identify punctuation and predicates.
    """
    tagged = tagged or sentence
    lengths = arc_lengths(sentence, tagged).values()
    return Features(
        max(depths(sentence.heads)),
        _ratio(sum(lengths), len(lengths)),
        max(lengths, default=0),
        _ratio(len(sentence), len(predicates(tagged))),
    )


def phrase_counts(tree: PhraseTree, rules: PhraseRules) -> PhraseCounts:
    """Count the words under each phrase and clause of a tree, and the depth of each preterminal.

    A phrase is any node but the root and the preterminals. A node with no word below it is not counted.
    """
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
    """Return the four features of a constituency tree."""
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
    """Return whether a node's label is one of `clauses`, ignoring function tags and indices after it.

    For example, `S` matches `S-TPC-1` but not `SBAR`. A clause label that starts with a plus, such as `+fcl`,
    may also follow a function label.
    """
    return any(
        re.search(rf"{'' if clause.startswith('+') else '^'}{re.escape(clause)}(?:$|[-=+#:|.])", label)
        for clause in clauses
    )


def _ratio(total: int, count: int) -> float:
    return total / count if count else 0.0
