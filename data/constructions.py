"""Syntactic constructions, as the words of a UD tree that take part in them.

A construction holds every word whose attachment depends on how the construction is annotated. UD attaches
"in" to "Rome" and "Rome" to a verb, while SUD attaches "in" to the verb and "Rome" to "in". An adpositional
phrase therefore holds both words, so that it covers the same decisions in either scheme. A word can take part
in several constructions.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .sentence import Sentence
from .transforms.mutable_tree import relation
from .trees import crossing_arcs


class _Tree:
    """A UD tree whose words can be looked up by relation. Words are given by their IDs."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._by_relation: dict[str, list[int]] = defaultdict(list)
        for word, label in enumerate(sentence.deprels, 1):
            self._by_relation[relation(label)].append(word)

    def labelled(self, *relations: str) -> set[int]:
        """Return the words with one of `relations`, whatever its subtype."""
        return {word for name in relations for word in self._by_relation.get(name, ())}

    def heads_of(self, words: set[int]) -> set[int]:
        return {self.sentence.heads[word - 1] for word in words} - {0}

    def governed(self, words: set[int], heads: set[int]) -> set[int]:
        """Return those of `words` that depend on one of `heads`."""
        return {word for word in words if self.sentence.heads[word - 1] in heads}


class Construction(NamedTuple):
    """A construction's definition in words, and the function that finds the words that take part in it."""

    meaning: str
    words: Callable[[_Tree], set[int]]


def _arcs(relations: tuple[str, ...], tree: _Tree) -> set[int]:
    """Return the words at both ends of the arcs with one of `relations`."""
    dependents = tree.labelled(*relations)
    return dependents | tree.heads_of(dependents)


def _relative_clauses(tree: _Tree) -> set[int]:
    """Return the predicates of relative clauses, with their function words and relative pronouns.

    In a treebank without the subtype `relcl`, a relative clause is an `acl` that governs a relative pronoun.
    """
    pronouns = {word for word, features in enumerate(tree.sentence.feats, 1) if _is_relative(features)}
    predicates = {word for word, label in enumerate(tree.sentence.deprels, 1) if ":relcl" in label}
    predicates |= tree.labelled("acl") & tree.heads_of(pronouns)
    return predicates | tree.governed(pronouns | tree.labelled("aux", "cop", "mark"), predicates)


def _is_relative(features: str) -> bool:
    return "Rel" in features.partition("PronType=")[2].partition("|")[0].split(",")


def _copular_clauses(tree: _Tree) -> set[int]:
    copulas = tree.labelled("cop")
    predicates = tree.heads_of(copulas)
    return copulas | predicates | tree.governed(tree.labelled("nsubj", "csubj"), predicates)


def _crossing_arcs(tree: _Tree) -> set[int]:
    return {word for word, crosses in enumerate(crossing_arcs(tree.sentence.heads), 1) if crosses}


CONSTRUCTIONS = {
    "coordination": Construction(
        "The conjuncts (conj, and the first conjunct) and the conjunctions (cc).",
        partial(_arcs, ("conj", "cc")),
    ),
    "relative clauses": Construction(
        "The clause's predicate, with its relative pronoun, auxiliaries, copula and marker.",
        _relative_clauses,
    ),
    "copular clauses": Construction("The copula (cop), the predicate and the subject.", _copular_clauses),
    "adpositional phrases": Construction(
        "The adposition (case), and the nominal that it marks.", partial(_arcs, ("case",))
    ),
    "auxiliaries": Construction("The auxiliary (aux), and its main predicate.", partial(_arcs, ("aux",))),
    "subordinate clauses": Construction(
        "The marker (mark), and the predicate of the clause that it introduces.", partial(_arcs, ("mark",))
    ),
    "multiword expressions": Construction(
        "The words that fixed, flat or compound joins.", partial(_arcs, ("fixed", "flat", "compound"))
    ),
    "crossing arcs": Construction("The words whose arc in UD crosses another arc.", _crossing_arcs),
}


def construction_words(sentence: Sentence) -> dict[str, set[int]]:
    """Return, for each construction, the IDs of the words of a UD tree that take part in it."""
    tree = _Tree(sentence)
    return {name: construction.words(tree) for name, construction in CONSTRUCTIONS.items()}
