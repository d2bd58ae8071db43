"""For `conj` and `flat`: members that all hang on the first come to hang each on the one before."""

from collections.abc import Callable

from .draft import EMBEDDED, MutableTree

Kinds = Callable[[str], str | None]
"""Gives the labels of one chain's members the same name, and any other label None."""


def chain(draft: MutableTree, kind_of: Kinds) -> None:
    """Hang each member on the one before. A nested chain comes whole, right after its first member."""
    members = later_members(draft, kind_of)
    firsts = [(head, kind) for head, kind in members if not is_member(draft, head, kind, kind_of)]
    for previous, kind in firsts:
        waiting = [(word, 0) for word in reversed(members[previous, kind])]
        while waiting:
            word, nesting = waiting.pop()
            draft.heads[word], previous = previous, word
            draft.suffixes[word] += EMBEDDED * nesting
            waiting += [(inner, nesting + 1) for inner in reversed(members.get((word, kind), ()))]


def unchain(draft: MutableTree, kind_of: Kinds) -> None:
    """Undo `chain`. Words move only to their ancestors, so any tree gives a tree."""
    heads, suffixes = draft.heads, draft.suffixes
    nesting = {word: suffixes[word].count(EMBEDDED) for word, _ in _with_kinds(draft, kind_of)}
    for word, depth in nesting.items():
        head, kind = heads[word], kind_of(draft.labels[word])
        while is_member(draft, head, kind, kind_of) and nesting[head] >= depth:
            head = heads[head]
        heads[word] = head


def is_member(draft: MutableTree, word: int, kind: str | None, kind_of: Kinds) -> bool:
    return kind_of(draft.labels[word]) == kind and draft.heads[word] != 0


def later_members(draft: MutableTree, kind_of: Kinds) -> dict[tuple[int, str], list[int]]:
    """The later members of each chain from left to right, by its first member and its kind."""
    members: dict[tuple[int, str], list[int]] = {}
    for word, kind in _with_kinds(draft, kind_of):
        if head := draft.heads[word]:
            members.setdefault((head, kind), []).append(word)
    return members


def _with_kinds(draft: MutableTree, kind_of: Kinds) -> list[tuple[int, str]]:
    kinds = list(map(kind_of, draft.labels))
    return [(word, kind) for word, kind in enumerate(kinds) if kind] if any(kinds) else []
