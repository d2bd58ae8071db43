"""Promoting function words to heads, and demoting them again: the steps `case`, `mark`, `aux` and `cop`.

A content word's function words form a chain above it: "will have left" becomes will -> have -> left. Each
function word heads the word below it by an *inverted* arc, which has the function word's UD label. The top of
the chain takes over the content word's head and label.

A step is a tree transformation, and each of these four promotes the words with the UD relation of its name. A
release is the release of SUD, 2.6 or 2.17, whose rules are followed. A dependent of the content word is
lifted if it is reattached to a function word of the chain.
"""

from bisect import bisect
from collections.abc import Callable
from itertools import compress, count

from .lifting import lifted_dependents
from .mutable_tree import COUNTED, OWN, RISEN, MutableTree, Release, by_label, relation

FUNCTION_RELATIONS = frozenset(("case", "mark", "aux", "cop"))

Ranks = Callable[[str], int | None]
NEAREST_FIRST = by_label({"case* cop* aux* mark*": 1})
RANKS: dict[Release, Ranks] = {
    "2.6": by_label({"aux:pass": 1, "case*": 2, "cop*": 3, "aux:caus": 4, "aux*": 5, "mark*": 6}),
    "2.17": NEAREST_FIRST,
}
"""For each release, a function from a label to its rank in the chain. Rank 1 is nearest the content word."""

COUNTS = by_label({"nummod amod advmod advcl nmod acl obl:mod": True})
"""A test for the labels of words, such as numerals, that become dependents of their own classifier.

The step `case` inverts their `clf` arcs, but only in releases after 2.6.
"""

PARTS_OF_A_WORD = {"fixed", "goeswith", "flat", "compound", "reparandum"}
"""Relations that build a complex word.

A function word's dependents with these relations are assumed to be its own, and not lifted from the content
word. So they need no `@own`, the label suffix that says this of its other dependents.
"""


def promote(tree: MutableTree) -> None:
    """Promote, in place, the function words whose relation is among the steps being applied, `tree.steps`.

    In releases after 2.6, the step `case` also makes a classifier the head of its numeral or other modifier.
    """
    _promote_function_words(tree)
    if "case" in tree.steps and tree.release != "2.6" and "clf" in tree.labels:
        heads, labels = tree.heads, tree.labels
        classifiers = {heads[word]: word for word, label in enumerate(labels) if label == "clf"}
        for word in [word for word in classifiers if COUNTS(labels[word]) and heads[word]]:
            invert_arc(tree, classifiers[word])
            tree.suffixes[word] += COUNTED


def demote(tree: MutableTree) -> None:
    """Invert `promote` in place, making content words the heads of their function words again.

    Any tree remains a tree, even a parser's output with malformed chains.
    """
    if "case" in tree.steps and any(tree.suffixes):
        for word in [word for word, suffixes in enumerate(tree.suffixes) if COUNTED in suffixes]:
            if tree.heads[word]:
                invert_arc(tree, word)
    _demote_function_words(tree)


def invert_arc(tree: MutableTree, word: int) -> None:
    """Invert the arc between a word and its head. The word takes over the head's own head and label."""
    head = tree.heads[word]
    tree.heads[word], tree.heads[head] = tree.heads[head], word
    for column in (tree.labels, tree.suffixes):
        column[word], column[head] = column[head], column[word]


def _promote_function_words(tree: MutableTree) -> None:
    """Chain each content word's function words above it, and then reattach the dependents that move up."""
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    promoted = _function_words(tree)
    if not promoted:
        return
    dependents, roles = tree.dependents(), labels.copy()
    chains = {
        content: _chain_order(content, dependents, roles, promoted, RANKS[tree.release])
        for content in {heads[word] for word in promoted} - promoted
    }

    # Among its head's dependents, a word with a chain is from now on represented by the chain's top.
    tops = {}
    for content, chain in chains.items():
        head, top = heads[content], content
        for word, nesting in chain:
            if word in promoted:
                heads[top], labels[top], suffixes[top] = word, roles[word], OWN * nesting
                top = word
        heads[top], labels[top], tops[content] = head, roles[content], top
        tree.content[top] = content

    for content, chain in chains.items():
        free = {tops.get(word, word) for word in dependents[content] if not NEAREST_FIRST(roles[word])}
        below, bound = content, []
        for word, _ in chain:
            if word not in promoted:
                bound.append(tops.get(word, word))
                heads[bound[-1]] = below
                continue
            free = lifted_dependents(tree, below, word, roles[word], free, bound) if free else free
            for lifted in free:
                heads[lifted] = word
                if relation(labels[lifted]) in PARTS_OF_A_WORD:
                    suffixes[lifted] = RISEN
            function_dependents = [
                tops.get(other, other) for other in dependents[word] if other not in promoted
            ]
            for other in function_dependents:
                if relation(labels[other]) not in PARTS_OF_A_WORD:
                    suffixes[other] = OWN
            below, bound = word, [below, *function_dependents]


def _demote_function_words(tree: MutableTree) -> None:
    """Make each chain's content word the head again, and return the lifted dependents to it."""
    heads, labels, suffixes = tree.heads, tree.labels, tree.suffixes
    below: dict[int, int] = {}
    for word in sorted(_function_words(tree), key=lambda word: (abs(word - heads[word]), word)):
        if below.setdefault(heads[word], word) != word:
            labels[word] = "dep"
    if not below:
        return

    content_of, inverted = {}, set(below.values())
    for top in below.keys() - inverted:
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
            stays = is_part or OWN in suffixes[word]
            heads[word] = head if stays else content_of[head]


def _function_words(tree: MutableTree) -> set[int]:
    """Return the non-root words whose relation (`case`, `mark`, `aux`, `cop`) is one of the tree's steps."""
    heads, steps = tree.heads, FUNCTION_RELATIONS & tree.steps
    named = compress(count(), map(steps.__contains__, map(relation, tree.labels)))
    return {word for word in named if heads[word]}


def _chain_order(
    content: int, dependents: list[list[int]], roles: list[str], promoted: set[int], ranks: Ranks
) -> list[tuple[int, int]]:
    """Return a content word's function words from the innermost outwards, as (word, nesting depth) pairs.

    The depth is 0 for a dependent of the content word, 1 for a dependent of such a function word, and so on.
    Function words outside `promoted` are listed too, since they attach to the chain at their place in this
    order. `roles` holds the UD labels.
    """
    chain = []
    waiting = [(word, 0) for word in reversed(_inside_out(content, dependents[content], roles, ranks))]
    while waiting:
        word, nesting = entry = waiting.pop()
        chain.append(entry)
        if word in promoted and dependents[word]:
            nested = _inside_out(word, dependents[word], roles, ranks)
            waiting += [(other, nesting + 1) for other in reversed(nested) if other in promoted]
    return chain


def _inside_out(head: int, dependents: list[int], roles: list[str], ranks: Ranks) -> list[int]:
    """Return the function words among a head's `dependents`, ordered from the head outwards by rank.

    Within a rank, the words to the right of the last word placed come first, and then those to its left, each
    nearest first.
    """
    functions = [word for word in dependents if ranks(roles[word])]
    if len(functions) < 2:
        return functions
    # The ranks do not cover a copula whose predicate is a clause: "the trouble is that it has rained".
    if any(roles[word].endswith("subj:outer") for word in dependents):
        ranks = NEAREST_FIRST
    ordered = [head]
    for rank in sorted({ranks(roles[word]) or 0 for word in functions}):
        peers = [word for word in functions if ranks(roles[word]) == rank]
        split = bisect(peers, ordered[-1])
        ordered += peers[split:] + peers[:split][::-1]
    return ordered[1:]
