"""The steps `case`, `mark`, `aux` and `cop`: a word's function words are stacked above it.

In a stack each function word heads the word below it by a *turned* arc, which has the function word's UD
label. The top word takes the content word's head and label.
"""

from bisect import bisect
from collections.abc import Callable
from itertools import compress, count

from .draft import COUNTED, OWN, RISEN, MutableTree, Release, by_label, relation
from .lifting import risers

FUNCTION_RELATIONS = frozenset(("case", "mark", "aux", "cop"))

Ranks = Callable[[str], int | None]
NEAREST_FIRST = by_label({"case* cop* aux* mark*": 1})
RANKS: dict[Release, Ranks] = {
    "2.6": by_label({"aux:pass": 1, "case*": 2, "cop*": 3, "aux:caus": 4, "aux*": 5, "mark*": 6}),
    "2.17": NEAREST_FIRST,
}
"""A function word's place in the stack, counted from the content word up."""

COUNTS = by_label({"nummod amod advmod advcl nmod acl obl:mod": True})
"""The labels under which, since 2.6, a word gives way to its classifier."""

PARTS_OF_A_WORD = {"fixed", "goeswith", "flat", "compound", "reparandum"}
"""A function word's dependents by these relations are always its own, and need no suffix."""


def stack(draft: MutableTree) -> None:
    """Stack the function words whose relation is one of the draft's steps. Classifiers go with `case`."""
    _stack(draft)
    if "case" in draft.steps and draft.release != "2.6" and "clf" in draft.labels:
        heads, labels = draft.heads, draft.labels
        classifiers = {heads[word]: word for word, label in enumerate(labels) if label == "clf"}
        for word in [word for word in classifiers if COUNTS(labels[word]) and heads[word]]:
            change_places(draft, classifiers[word])
            draft.suffixes[word] += COUNTED


def unstack(draft: MutableTree) -> None:
    """Undo `stack`. Stacks are taken as disjoint paths, so any tree gives a tree."""
    if "case" in draft.steps and any(draft.suffixes):
        for word in [word for word, suffixes in enumerate(draft.suffixes) if COUNTED in suffixes]:
            if draft.heads[word]:
                change_places(draft, word)
    _unstack(draft)


def change_places(draft: MutableTree, word: int) -> None:
    """The word and its head take each other's arcs."""
    head = draft.heads[word]
    draft.heads[word], draft.heads[head] = draft.heads[head], word
    for column in (draft.labels, draft.suffixes):
        column[word], column[head] = column[head], column[word]


def _stack(draft: MutableTree) -> None:
    heads, labels, suffixes = draft.heads, draft.labels, draft.suffixes
    stacked = _named_for_steps(draft)
    if not stacked:
        return
    dependents, roles = draft.dependents(), labels.copy()
    piles = {
        content: _pile(content, dependents, roles, stacked, RANKS[draft.release])
        for content in {heads[word] for word in stacked} - stacked
    }

    # Among its head's dependents, a word with a stack is from now on represented by the top of it.
    tops = {}
    for content, pile in piles.items():
        head, top = heads[content], content
        for word, nesting in pile:
            if word in stacked:
                heads[top], labels[top], suffixes[top] = word, roles[word], OWN * nesting
                top = word
        heads[top], labels[top], tops[content] = head, roles[content], top
        draft.content[top] = content

    for content, pile in piles.items():
        free = {tops.get(word, word) for word in dependents[content] if not NEAREST_FIRST(roles[word])}
        below, bound = content, []
        for word, _ in pile:
            if word not in stacked:
                bound.append(tops.get(word, word))
                heads[bound[-1]] = below
                continue
            free = risers(draft, below, word, roles[word], free, bound) if free else free
            for riser in free:
                heads[riser] = word
                if relation(labels[riser]) in PARTS_OF_A_WORD:
                    suffixes[riser] = RISEN
            own = [tops.get(other, other) for other in dependents[word] if other not in stacked]
            for other in own:
                if relation(labels[other]) not in PARTS_OF_A_WORD:
                    suffixes[other] = OWN
            below, bound = word, [below, *own]


def _unstack(draft: MutableTree) -> None:
    heads, labels, suffixes = draft.heads, draft.labels, draft.suffixes
    below: dict[int, int] = {}
    for word in sorted(_named_for_steps(draft), key=lambda word: (abs(word - heads[word]), word)):
        if below.setdefault(heads[word], word) != word:
            labels[word] = "dep"
    if not below:
        return

    content_of, turned = {}, set(below.values())
    for top in below.keys() - turned:
        path = [top]
        while path[-1] in below:
            path.append(below[path[-1]])
        content = path.pop()
        arc = labels[content], suffixes[content]
        heads[content], labels[content], suffixes[content] = heads[top], labels[top], suffixes[top]
        owners = [(content, -1)]
        for word in reversed(path):
            nesting = arc[1].count(OWN)
            while owners[-1][1] >= nesting:
                owners.pop()
            heads[word], content_of[word] = owners[-1][0], content
            labels[word], arc = arc[0], (labels[word], suffixes[word])
            owners.append((word, nesting))

    for word, head in enumerate(heads):
        if head in content_of and word not in content_of:
            is_part = relation(labels[word]) in PARTS_OF_A_WORD and RISEN not in suffixes[word]
            own = is_part or OWN in suffixes[word]
            heads[word] = head if own else content_of[head]


def _named_for_steps(draft: MutableTree) -> set[int]:
    heads, steps = draft.heads, FUNCTION_RELATIONS & draft.steps
    named = compress(count(), map(steps.__contains__, map(relation, draft.labels)))
    return {word for word in named if heads[word]}


def _pile(
    content: int, dependents: list[list[int]], roles: list[str], stacked: set[int], ranks: Ranks
) -> list[tuple[int, int]]:
    """A word's function words from the innermost out, each with how deep it is nested under another.

    Those whose step is off are listed too, since they hang on the stack at their place in it.
    """
    pile = []
    waiting = [(word, 0) for word in reversed(_inside_out(content, dependents[content], roles, ranks))]
    while waiting:
        word, nesting = entry = waiting.pop()
        pile.append(entry)
        if word in stacked and dependents[word]:
            own = _inside_out(word, dependents[word], roles, ranks)
            waiting += [(other, nesting + 1) for other in reversed(own) if other in stacked]
    return pile


def _inside_out(head: int, dependents: list[int], roles: list[str], ranks: Ranks) -> list[int]:
    """By rank. Within one, the nearest to the right of the word placed last, or else the nearest."""
    functions = [word for word in dependents if ranks(roles[word])]
    if len(functions) < 2:
        return functions
    # Ranks know no copula outside a whole clause, as in "the trouble is that it has rained".
    if any(roles[word].endswith("subj:outer") for word in dependents):
        ranks = NEAREST_FIRST
    ordered = [head]
    for rank in sorted({ranks(roles[word]) or 0 for word in functions}):
        peers = [word for word in functions if ranks(roles[word]) == rank]
        split = bisect(peers, ordered[-1])
        ordered += peers[split:] + peers[:split][::-1]
    return ordered[1:]
