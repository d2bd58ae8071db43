"""Syntactic constructions, as the words of a UD tree that take part in them.

A construction holds every word whose attachment depends on how the construction is annotated. UD attaches
"in" to "Rome" and "Rome" to a verb, while SUD attaches "in" to the verb and "Rome" to "in". An adpositional
phrase therefore holds both words, so that it covers the same decisions in either scheme. A word can take part
in several constructions.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from .sentence import Sentence
from .transforms.mutable_tree import is_among
from .trees import crossing_arcs


class Construction(NamedTuple):
    """A construction's definition in words, and the function that finds it."""

    meaning: str
    words: Callable[[Sentence], set[int]]
    """A function that returns the IDs of a UD tree's words that take part in the construction."""


def _labelled(tree: Sentence, labels: str) -> set[int]:
    """Return the IDs of the words with one of `labels`, a list such as `conj* cc*`."""
    matching = {label for label in set(tree.deprels) if is_among(label, labels)}
    return {word for word, label in enumerate(tree.deprels, 1) if label in matching}


def _heads_of(tree: Sentence, words: set[int]) -> set[int]:
    return {tree.heads[word - 1] for word in words} - {0}


def _dependents_of(tree: Sentence, heads: set[int], labels: str) -> set[int]:
    return {word for word in _labelled(tree, labels) if tree.heads[word - 1] in heads}


def _arcs(labels: str, tree: Sentence) -> set[int]:
    """Return the words at both ends of the arcs with one of `labels`."""
    dependents = _labelled(tree, labels)
    return dependents | _heads_of(tree, dependents)


def _relative_clauses(tree: Sentence) -> set[int]:
    """Return the predicates of relative clauses, with their function words and relative pronouns.

    In a treebank without the subtype `relcl`, a relative clause is an `acl` that governs a relative pronoun.
    """
    pronouns = set(_relative_pronouns(tree))
    predicates = {word for word, label in enumerate(tree.deprels, 1) if ":relcl" in label}
    predicates |= _labelled(tree, "acl*") & _heads_of(tree, pronouns)
    own_pronouns = {word for word in pronouns if tree.heads[word - 1] in predicates}
    return predicates | own_pronouns | _dependents_of(tree, predicates, "aux* cop* mark*")


def _relative_pronouns(tree: Sentence) -> Iterator[int]:
    for word, features in enumerate(tree.feats, 1):
        if "Rel" in features.partition("PronType=")[2].partition("|")[0].split(","):
            yield word


def _copular_clauses(tree: Sentence) -> set[int]:
    copulas = _labelled(tree, "cop*")
    predicates = _heads_of(tree, copulas)
    return copulas | predicates | _dependents_of(tree, predicates, "nsubj* csubj*")


def _crossing_arcs(tree: Sentence) -> set[int]:
    return {word for word, crosses in enumerate(crossing_arcs(tree.heads), 1) if crosses}


CONSTRUCTIONS = {
    "coordination": Construction(
        "The conjuncts (conj, and the first conjunct) and the conjunctions (cc).",
        partial(_arcs, "conj* cc*"),
    ),
    "relative clauses": Construction(
        "The clause's predicate, with its relative pronoun, auxiliaries, copula and marker.",
        _relative_clauses,
    ),
    "copular clauses": Construction("The copula (cop), the predicate and the subject.", _copular_clauses),
    "adpositional phrases": Construction(
        "The adposition (case), and the nominal that it marks.", partial(_arcs, "case*")
    ),
    "auxiliaries": Construction("The auxiliary (aux), and its main predicate.", partial(_arcs, "aux*")),
    "subordinate clauses": Construction(
        "The marker (mark), and the predicate of the clause that it introduces.", partial(_arcs, "mark*")
    ),
    "multiword expressions": Construction(
        "The words that fixed, flat or compound joins.", partial(_arcs, "fixed* flat* compound*")
    ),
    "crossing arcs": Construction("The words whose arc in UD crosses another arc.", _crossing_arcs),
}
