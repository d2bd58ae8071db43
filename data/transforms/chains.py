"""Converting between UD's bouquets and SUD's chains, for the steps `conj` and `flat`.

In a bouquet, every later member of a coordination or name attaches to the first member. In a chain, each
member attaches to the previous member.

A step is a tree transformation. Members form one chain only if their labels are of the same kind, such as
`conj` or `fixed`. `kind_of` gives a label's kind, or None for a label that forms no chain.
"""

from collections.abc import Callable

from .mutable_tree import EMBEDDED, MutableTree

Kinds = Callable[[str], str | None]
"""A function from a label to the kind of chain that it forms, or to None if it forms no chain."""


def chain(tree: MutableTree, kind_of: Kinds) -> None:
    """Attach each member to the previous member. A nested chain is inserted whole, after its first member."""
    members = later_members(tree, kind_of)
    firsts = [(head, kind) for head, kind in members if not is_member(tree, head, kind, kind_of)]
    for previous, kind in firsts:
        waiting = [(word, 0) for word in reversed(members[previous, kind])]
        while waiting:
            word, nesting = waiting.pop()
            tree.heads[word], previous = previous, word
            tree.suffixes[word] += EMBEDDED * nesting
            waiting += [(inner, nesting + 1) for inner in reversed(members.get((word, kind), ()))]


def unchain(tree: MutableTree, kind_of: Kinds) -> None:
    """Invert `chain`. Words are reattached only to their ancestors, so any tree remains a tree."""
    heads, suffixes = tree.heads, tree.suffixes
    nesting = {word: suffixes[word].count(EMBEDDED) for word, _ in _with_kinds(tree, kind_of)}
    for word, depth in nesting.items():
        head, kind = heads[word], kind_of(tree.labels[word])
        while is_member(tree, head, kind, kind_of) and nesting[head] >= depth:
            head = heads[head]
        heads[word] = head


def is_member(tree: MutableTree, word: int, kind: str | None, kind_of: Kinds) -> bool:
    """Return whether the word is a non-initial member of a chain of this kind."""
    return kind_of(tree.labels[word]) == kind and tree.heads[word] != 0


def later_members(tree: MutableTree, kind_of: Kinds) -> dict[tuple[int, str], list[int]]:
    """Map each (head, kind of chain) to the head's dependents of that kind, from left to right."""
    members: dict[tuple[int, str], list[int]] = {}
    for word, kind in _with_kinds(tree, kind_of):
        if head := tree.heads[word]:
            members.setdefault((head, kind), []).append(word)
    return members


def _with_kinds(tree: MutableTree, kind_of: Kinds) -> list[tuple[int, str]]:
    kinds = list(map(kind_of, tree.labels))
    return [(word, kind) for word, kind in enumerate(kinds) if kind] if any(kinds) else []
