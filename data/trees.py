"""Dependency trees as tuples of heads.

`heads[i]` is the ID of the head of the word with ID `i + 1`, and 0 marks the root. No function here is
recursive, so trees may be of any depth.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from .errors import InputError, counted
from .sentence import BLANK, NO_HEAD, Sentence

UNROOTED = -1


def depths(heads: Sequence[int]) -> list[int]:
    """Return each word's depth: 0 for the root word, and `UNROOTED` for a word in or below a cycle."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    word_depths = [UNROOTED] * len(heads)
    level, depth = children[0], 0
    while level:
        for word in level:
            word_depths[word - 1] = depth
        level = [child for word in level for child in children[word]]
        depth += 1
    return word_depths


def is_tree(heads: Sequence[int]) -> bool:
    """Return whether the heads form a single tree with exactly one root."""
    return _is_tree(tuple(heads))


@lru_cache(maxsize=1)  # Each sentence is checked twice in a row: when read, and when used.
def _is_tree(heads: tuple[int, ...]) -> bool:
    if heads.count(0) != 1 or min(heads) < 0 or max(heads) > len(heads):
        return False
    # Walk up from each word to a visited word. If this same walk visited that word, there is a cycle.
    visited_from = [-1] + [0] * len(heads)
    for start in range(1, len(visited_from)):
        word = start
        while not visited_from[word]:
            visited_from[word] = start
            word = heads[word - 1]
        if visited_from[word] == start:
            return False
    return True


def piece_tops(heads: Sequence[int]) -> list[int]:
    """Return, for each word, the ID of the top word of its connected component.

    The top is a root, a word whose head is out of range, or one word of a cycle. A tree has one component:
    the heads `(2, 0, 9)` give `[2, 2, 3]`.
    """
    tops: dict[int, int] = {}
    for start in range(1, len(heads) + 1):
        word, visited = start, set()
        while word not in tops and word not in visited:
            visited.add(word)
            word = head if 0 < (head := heads[word - 1]) <= len(heads) else word
        tops |= dict.fromkeys(visited, tops.get(word, word))
    return [tops[word] for word in range(1, len(heads) + 1)]


def crossing_arcs(heads: Sequence[int]) -> list[bool]:
    """Return, for each word, whether the arc to its head crosses another. The root's arc starts at 0."""
    spans = [(head, word) if head < word else (word, head) for word, head in enumerate(heads, 1)]
    # An arc is crossed when some arc from a word strictly inside it reaches outside it.
    leftmost, rightmost = list(range(len(heads) + 1)), list(range(len(heads) + 1))
    for left, right in spans:
        if left < leftmost[right]:
            leftmost[right] = left
        if right > rightmost[left]:
            rightmost[left] = right
    return [
        right - left > 1
        and (min(leftmost[left + 1 : right]) < left or max(rightmost[left + 1 : right]) > right)
        for left, right in spans
    ]


def missing_head(sentence: Sentence) -> InputError | None:
    """Return an error if a word's HEAD is `_`, which makes the sentence unscorable, and otherwise None."""
    if NO_HEAD not in (heads := sentence.heads):
        return None
    return sentence.error("HEAD is _", "Give every word a head; none is filled in.", heads.index(NO_HEAD))


def head_error(sentence: Sentence) -> InputError | None:
    """Return an error if a HEAD is missing or out of range, and otherwise None."""
    heads = sentence.heads
    if (lowest := min(heads)) < 0:
        negative = sentence.error(
            "HEAD is negative, so out of range", "Correct the HEAD.", heads.index(lowest)
        )
        return missing_head(sentence) or negative
    if (highest := max(heads)) > len(heads):
        cause = f"HEAD {highest} is out of range in a sentence of {counted(len(heads), 'word')}"
        return sentence.error(cause, "Correct the HEAD.", heads.index(highest))
    return None


def in_range(heads: Sequence[int]) -> tuple[int, ...]:
    """Replace each out-of-range head by the word's own ID, which is still wrong and still breaks the tree."""
    return tuple([head if 0 <= head <= len(heads) else word for word, head in enumerate(heads, 1)])


def tree_error(sentence: Sentence) -> InputError | None:
    """Return an error unless the sentence is valid as gold: a single tree, with a label on every word."""
    if error := head_error(sentence):
        return error
    heads, remedy = sentence.heads, "A gold sentence must be one tree: correct its heads."
    if 0 not in heads:
        return sentence.error("the sentence has no root (HEAD 0), so its heads form a cycle", remedy)
    if (roots := heads.count(0)) > 1:
        return sentence.error(f"the sentence has {roots} roots", remedy, heads.index(0, heads.index(0) + 1))
    if not is_tree(heads):
        return sentence.error("the heads form a cycle", remedy, depths(heads).index(UNROOTED))
    if BLANK in sentence.deprels:
        remedy = "Give every gold word a label; `dep` will do in a scheme that has none."
        return sentence.error("DEPREL is _", remedy, sentence.deprels.index(BLANK))
    return None


def require_trees(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yield the sentences, raising an error at the first that is not a valid labelled tree."""
    for sentence in sentences:
        if error := tree_error(sentence):
            raise error
        yield sentence
