"""The step `plain`, which removes label subtypes, leaving what the CoNLL 2018 shared task scored.

A step is a transformation of UD trees. Its back-conversion guesses each word's subtype from counts in
training trees, by the word's context: its relation, UPOS and form, or only its relation and UPOS.
"""

from collections import Counter

from ..transforms.mutable_tree import MutableTree, Release, relation
from ..transforms.step import Guessing, Observation, Rewrite, Step, example


def forward(tree: MutableTree) -> None:
    tree.labels = [relation(label) or label for label in tree.labels]


def _contexts(tree: MutableTree, word: int) -> list[tuple[str, ...]]:
    """Return the keys that predict a word's subtype: (relation, UPOS, form), and then (relation, UPOS)."""
    known = relation(tree.labels[word]), tree.upos[word]
    return [(*known, tree.form(word)), known]


def observe(tree: MutableTree, back: Rewrite) -> list[Observation]:
    """Return a (context, full label) pair for each context of each word in a training tree."""
    return [
        (context, label)
        for word, label in enumerate(tree.labels)
        if word
        for context in _contexts(tree, word)
    ]


def guess(seen: Counter[Observation], back: Rewrite, release: Release) -> Rewrite:
    """Return a back-conversion that restores subtypes from the training counts `seen`, then calls `back`.

    A word gets the label that is most frequent for its relation, UPOS and form, or else for its relation and
    UPOS.
    """
    commonest = dict(pair for pair, _ in reversed(seen.most_common()))

    def restore(tree: MutableTree) -> None:
        for word in range(1, len(tree.heads)):
            known = filter(None, map(commonest.get, _contexts(tree, word)))
            tree.labels[word] = next(known, tree.labels[word])
        back(tree)

    return restore


STEP = Step(
    name="plain",
    description="Labels have no subtypes",
    example=example(
        "My aunt rang yesterday", "PRON NOUN VERB NOUN", (2, 3, 0, 3), "nmod:poss nsubj root obl:tmod"
    ),
    forward=forward,
    back=lambda tree: None,
    guessing=Guessing(observe, guess),
    moves_heads=False,
)
