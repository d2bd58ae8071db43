"""The step `prague`, after the Prague Dependency Treebank (Hajič 1998).

Shared dependents stay on the first conjunct, since UD does not mark them as shared. A coordination with no
conjunction stays as it is.

A step is a transformation of UD trees. This one makes the conjunction the head of a coordination.
"""

from collections.abc import Iterable

from ..transforms.chains import later_members
from ..transforms.mutable_tree import JOINED, LEFTWARD, MutableTree, relation
from ..transforms.step import Step, example
from ..trees import depths
from .conj import COORDINATION


def forward(tree: MutableTree) -> None:
    """Make each coordination's last conjunction the head of all its conjuncts, in place.

    The conjunction takes over the first conjunct's head and label, and the first conjunct becomes a `conj`. A
    coordination is left as it is if it has no conjunction, or if a conjunct precedes its head.
    """
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    coordinations = _conjuncts(tree)
    for first, later in coordinations.items():
        for word in later:
            suffixes[word] += LEFTWARD * (word < first)
    dependents = tree.dependents()
    for first in _from_the_top(tree, coordinations):
        later = coordinations[first]
        joining = [
            word
            for conjunct in later
            for word in dependents[conjunct]
            if (labels[word], suffixes[word]) == ("cc", "") and word > first and word not in coordinations
        ]
        if later[0] < first or not joining:
            continue
        conjunction = joining[-1]
        suffixes[heads[conjunction]] += JOINED * (heads[conjunction] != _beside(conjunction, later))
        _replace(tree, first, conjunction, conjunction, "conj")
        for word in later:
            heads[word] = conjunction


def back(tree: MutableTree) -> None:
    """Make the first conjunct the head of each coordination again, and the conjunction a `cc` dependent."""
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    for conjunction in reversed(_from_the_top(tree, _conjuncts(tree))):
        conjuncts = [
            word
            for word, head in enumerate(heads)
            if head == conjunction and relation(labels[word]) == "conj"
        ]
        if not conjuncts or conjuncts[0] > conjunction or LEFTWARD in suffixes[conjuncts[0]]:
            continue
        first, *later = conjuncts
        joined = [word for word in later if tree.take_suffix(word, JOINED)]
        host = joined[0] if joined else _beside(conjunction, later or [first])
        _replace(tree, conjunction, first, host, "cc")
        for word in later:
            heads[word] = first
    for word in range(len(heads)):
        tree.take_suffix(word, LEFTWARD)


def _replace(tree: MutableTree, old: int, new: int, head: int, label: str) -> None:
    """Give the word `new` the incoming arc of the word `old`, and attach `old` to `head` with `label`."""
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    heads[new], labels[new], suffixes[new] = heads[old], labels[old], suffixes[old]
    heads[old], labels[old], suffixes[old] = head, label, ""


def _conjuncts(tree: MutableTree) -> dict[int, list[int]]:
    """Map each word that has `conj` dependents to those dependents, from left to right."""
    return {head: words for (head, _), words in later_members(tree, COORDINATION).items()}


def _from_the_top(tree: MutableTree, words: Iterable[int]) -> list[int]:
    """Sort words by their depth in the tree, shallowest first."""
    depth = depths(tree.heads[1:])
    return sorted(words, key=lambda word: depth[word - 1])


def _beside(conjunction: int, conjuncts: list[int]) -> int:
    """Return the conjunct that UD usually attaches a conjunction to: the next one, or else the last."""
    return next((word for word in conjuncts if word > conjunction), conjuncts[-1])


STEP = Step(
    name="prague",
    description="The conjunction heads a coordination",
    example=example("Buy figs and pears", "VERB NOUN CCONJ NOUN", (0, 1, 4, 2), "root obj cc conj"),
    forward=forward,
    back=back,
)
