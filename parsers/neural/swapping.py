"""The arc-standard transition system with swap (Nivre 2009), which can build any tree, and its oracle."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

ACTIONS = SHIFT, SWAP, LEFT, RIGHT = range(4)
"""The four transitions.

LEFT makes the second word on the stack a dependent of the top word, and RIGHT does the reverse. SWAP moves
the second word back to the buffer.
"""
NO_WORD = -1
SLOTS = 8
"""The number of words that `Configuration.slots` returns."""


class Subtree(NamedTuple):
    """A word on the stack or buffer, with its most recently attached left and right dependents."""

    word: int
    left: int = NO_WORD
    right: int = NO_WORD

    def adopt(self, dependent: int) -> "Subtree":
        """Return this subtree with `dependent` as its latest dependent on that side."""
        if dependent < self.word:
            return Subtree(self.word, dependent, self.right)
        return Subtree(self.word, self.left, dependent)


_EMPTY = Subtree(NO_WORD)


class Configuration(NamedTuple):
    """An immutable parser state: the stack, the buffer and the arcs built so far."""

    stack: tuple[Subtree, ...]
    buffer: tuple[Subtree, ...]
    arcs: tuple[tuple[int, int], ...] = ()
    """The arcs built so far, as (dependent, head)."""

    @classmethod
    def start(cls, length: int) -> Self:
        return cls((Subtree(0),), tuple(map(Subtree, range(1, length + 1))))

    @property
    def is_final(self) -> bool:
        return len(self.stack) == 1 and not self.buffer

    @property
    def heads(self) -> list[int]:
        return [head for _, head in sorted(self.arcs)]

    def slots(self) -> tuple[int, ...]:
        """Return the positions of the words that the classifier sees, with `NO_WORD` for an empty slot.

        They are the stack's top three words, from the top down, the first word of the buffer, and the latest
        left and right dependents of the top two words.
        """
        third, second, top = (_EMPTY, _EMPTY, *self.stack[-3:])[-3:]
        following = self.buffer[0] if self.buffer else _EMPTY
        return top.word, second.word, third.word, following.word, *top[1:], *second[1:]

    def legal(self) -> tuple[bool, bool, bool, bool]:
        """Return whether each of `ACTIONS` is legal.

        The root takes its dependent last, and so takes only one.
        """
        stack, waiting = self.stack, bool(self.buffer)
        if len(stack) > 2:
            return waiting, stack[-2].word < stack[-1].word, True, True
        return waiting, False, False, len(stack) == 2 and not waiting

    def features(self) -> tuple[int, ...]:
        return *self.slots(), *self.legal()

    def after(self, action: int) -> "Configuration":
        """Return the configuration that results from applying `action`."""
        stack, buffer, arcs = self
        if action == SHIFT:
            return Configuration((*stack, buffer[0]), buffer[1:], arcs)
        second, top = stack[-2:]
        if action == SWAP:
            return Configuration((*stack[:-2], top), (second, *buffer), arcs)
        head, dependent = (top, second) if action == LEFT else (second, top)
        joined = head.adopt(dependent.word)
        return Configuration((*stack[:-2], joined), buffer, (*arcs, (dependent.word, head.word)))


def derivation(heads: Sequence[int]) -> Iterator[tuple[Configuration, int]]:
    """Return the oracle's (configuration, action) pairs that build the tree `heads`.

    The oracle swaps as late as possible (Nivre, Kuhlmann and Hall 2009).
    """
    head_of = dict(enumerate(heads, 1))
    rank = {word: position for position, word in enumerate(_projective_order(heads))}
    # A first pass without swaps finds the subtrees that can be finished before any swap.
    *_, (unswapped, _) = _transitions(head_of, lambda *_: False)
    parent = dict(unswapped.arcs)

    def component(word: int) -> int:
        while word in parent:
            word = parent[word]
        return word

    def must_swap(second: int, top: int, following: int) -> bool:
        return rank[top] < rank[second] and component(top) != component(following)

    return _transitions(head_of, must_swap)


def _transitions(
    head_of: Mapping[int, int], must_swap: Callable[[int, int, int], bool]
) -> Iterator[tuple[Configuration, int]]:
    """Yield (configuration, action) pairs that build a tree, swapping whenever `must_swap` says to.

    `must_swap` takes the stack's second and top words and the buffer's first. If a needed swap is not made,
    the sequence ends early with an illegal action.
    """
    missing = Counter(head_of.values())
    state = Configuration.start(len(head_of))
    while not state.is_final:
        top, second, _, following, *_ = state.slots()
        if head_of.get(second) == top and not missing[second]:
            action = LEFT
            missing[top] -= 1
        elif head_of.get(top) == second and not missing[top]:
            action = RIGHT
            missing[second] -= 1
        else:
            action = SWAP if top and must_swap(second, top, following) else SHIFT
        yield state, action
        if not state.legal()[action]:
            return
        state = state.after(action)


def _projective_order(heads: Sequence[int]) -> list[int]:
    """Return the words in the order of an in-order walk of the tree, in which no arcs cross."""
    families = [[word] for word in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        families[head].append(word)
    order, waiting = [], [(0, False)]
    while waiting:
        word, opened = waiting.pop()
        if opened:
            order.append(word)
        else:
            waiting += [(member, member == word) for member in sorted(families[word], reverse=True)]
    return order
