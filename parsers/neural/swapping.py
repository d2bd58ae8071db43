"""The arc-standard transition system with swap (Nivre 2009), which can build any tree, and its oracle."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

ACTIONS = SHIFT, SWAP, LEFT, RIGHT = range(4)
"""LEFT makes the second word on the stack a dependent of the top one, and RIGHT does the reverse."""
NOBODY = -1
SLOTS = 8


class Subtree(NamedTuple):
    word: int
    left: int = NOBODY
    """The latest dependent on that side."""
    right: int = NOBODY

    def adopt(self, dependent: int) -> "Subtree":
        if dependent < self.word:
            return Subtree(self.word, dependent, self.right)
        return Subtree(self.word, self.left, dependent)


_EMPTY = Subtree(NOBODY)


class Configuration(NamedTuple):
    stack: tuple[Subtree, ...]
    buffer: tuple[Subtree, ...]
    arcs: tuple[tuple[int, int], ...] = ()
    """Each is a dependent and its head."""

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
        """The words that a choice of action may look at. The stack's top two come first."""
        third, second, top = (_EMPTY, _EMPTY, *self.stack[-3:])[-3:]
        following = self.buffer[0] if self.buffer else _EMPTY
        return top.word, second.word, third.word, following.word, *top[1:], *second[1:]

    def legal(self) -> tuple[bool, bool, bool, bool]:
        """For each action. The root takes its dependent last, and so takes only one."""
        stack, waiting = self.stack, bool(self.buffer)
        if len(stack) > 2:
            return waiting, stack[-2].word < stack[-1].word, True, True
        return waiting, False, False, len(stack) == 2 and not waiting

    def features(self) -> tuple[int, ...]:
        return *self.slots(), *self.legal()

    def after(self, action: int) -> "Configuration":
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
    """The transitions that build a tree, swapping as late as possible (Nivre, Kuhlmann and Hall 2009)."""
    head_of = dict(enumerate(heads, 1))
    rank = {word: place for place, word in enumerate(_projective_order(heads))}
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
    """They end early, at an action that is not legal, if a swap is needed and not made."""
    missing = Counter(head_of.values())
    state = Configuration.start(len(head_of))
    while not state.is_final:
        top, second, _, following, *_ = state.slots()
        if head_of.get(second) == top and not missing[second]:
            action, missing[top] = LEFT, missing[top] - 1
        elif head_of.get(top) == second and not missing[top]:
            action, missing[second] = RIGHT, missing[second] - 1
        else:
            action = SWAP if top and must_swap(second, top, following) else SHIFT
        yield state, action
        if not state.legal()[action]:
            return
        state = state.after(action)


def _projective_order(heads: Sequence[int]) -> list[int]:
    """The words as an in-order walk meets them, which is an order with no crossing arc."""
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
