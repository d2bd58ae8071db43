"""The step `prague`, after the Prague Dependency Treebank (Hajič 1998).

Shared dependents stay on the first conjunct, since UD does not tell them from its own. A coordination with no
conjunction stays as it is.
"""

from collections.abc import Iterable

from ..transforms.chains import later_members
from ..transforms.draft import JOINED, LEFTWARD, MutableTree, relation
from ..transforms.step import Step, example
from ..trees import depths
from .conj import COORDINATION


def forward(draft: MutableTree) -> None:
    """The last conjunction takes the first conjunct's place, so `conj` comes to point leftwards too."""
    heads, labels, suffixes = draft.heads, draft.labels, draft.suffixes
    coordinations = _conjuncts(draft)
    for first, later in coordinations.items():
        for word in later:
            suffixes[word] += LEFTWARD * (word < first)
    dependents = draft.dependents()
    for first in _from_the_top(draft, coordinations):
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
        _replace(draft, first, conjunction, conjunction, "conj")
        for word in later:
            heads[word] = conjunction


def back(draft: MutableTree) -> None:
    heads, labels, suffixes = draft.heads, draft.labels, draft.suffixes
    for conjunction in reversed(_from_the_top(draft, _conjuncts(draft))):
        conjuncts = [
            w for w, head in enumerate(heads) if head == conjunction and relation(labels[w]) == "conj"
        ]
        if not conjuncts or conjuncts[0] > conjunction or LEFTWARD in suffixes[conjuncts[0]]:
            continue
        first, *later = conjuncts
        joined = [word for word in later if draft.take_suffix(word, JOINED)]
        host = joined[0] if joined else _beside(conjunction, later or [first])
        _replace(draft, conjunction, first, host, "cc")
        for word in later:
            heads[word] = first
    for word in range(len(heads)):
        draft.take_suffix(word, LEFTWARD)


def _replace(draft: MutableTree, old: int, new: int, head: int, label: str) -> None:
    """`new` takes the arc of `old`, which gets this head and label."""
    draft.heads[new], draft.labels[new], draft.suffixes[new] = (
        draft.heads[old],
        draft.labels[old],
        draft.suffixes[old],
    )
    draft.heads[old], draft.labels[old], draft.suffixes[old] = head, label, ""


def _conjuncts(draft: MutableTree) -> dict[int, list[int]]:
    return {head: words for (head, _), words in later_members(draft, COORDINATION).items()}


def _from_the_top(draft: MutableTree, words: Iterable[int]) -> list[int]:
    depth = depths(draft.heads[1:])
    return sorted(words, key=lambda word: depth[word - 1])


def _beside(conjunction: int, conjuncts: list[int]) -> int:
    """The conjunct that a conjunction usually hangs on: the next, or else the last."""
    return next((word for word in conjuncts if word > conjunction), conjuncts[-1])


STEP = Step(
    name="prague",
    description="The conjunction heads a coordination",
    example=example("Buy figs and pears", "VERB NOUN CCONJ NOUN", (0, 1, 4, 2), "root obj cc conj"),
    forward=forward,
    back=back,
)
