"""The parts (factors) whose scores add up to a tree's score: arcs, siblings, grandparents and crossings.

Scoring a part takes two steps. `gather` lists the buckets of the part's weights and prefetches them. Then
`total` adds the weights up, or `update` changes them. So the waits for memory overlap, and scoring and
training always use the same features.

A feature template, such as `h.upos d.form`, names properties of the words in a part's roles: head (h),
dependent (d) and a third word (x). Their values are hashed to a key, which picks a bucket: an index in the
table of weights. The weight for class c lies c buckets further on.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from .config import PartTemplates
from .instructions import prefetch
from .jit import int64, kernel
from .learner import bucket_of
from .templates import Atoms, distance_bin, key_of

ROLES = ("h", "d", "x")
"""The names that templates use for a part's words: the head, the dependent, and a third word."""
_ARC, _BETWEEN, _SIBLING, _GRANDPARENT, _CROSSING, _PAIR, _COARSE, _ARC_LABEL = range(
    len(PartTemplates._fields)
)
_SALT = np.uint64(0x9E37_79B9_7F4A_7C15)

Part: TypeAlias = tuple[int, int, int, int, int, int, int]
"""One part of a tree, as (kind, h, d, x, class, variant, salt).

h, d and x are the positions of the words in `ROLES`. The class encodes arc directions, the variant (0 to 6)
is usually a distance bin, and the salt is mixed into the features' keys. Each feature has two weights: one
for the class, and one for the class and variant together, at class + 1 + variant.
"""


class Parts(NamedTuple):
    """The weights, feature keys and scratch space for scoring the parts of one sentence."""

    values: np.ndarray
    n_buckets: int
    keys: np.ndarray
    """An array of roles × words × templates: what a word in a role adds to a template's hash key."""
    bounds: np.ndarray
    """The index of the first template of each kind of part, followed by the total number of templates."""
    labels: np.ndarray
    """Each arc's likeliest label, by dependent and head."""
    gathered: np.ndarray
    """Scratch space, in which `gather` lists the buckets of the weights to add up or update."""
    pair_reach: int


@kernel
def fill_keys(
    keys: np.ndarray, words: np.ndarray, atoms: Atoms, table: np.ndarray, values: np.ndarray
) -> None:
    """Compute `Parts.keys` for a sentence's `words`. `values` is scratch space."""
    for word in range(len(words)):
        for role in range(len(ROLES)):
            for atom in range(1, len(values)):
                value = np.uint64(words[word, atoms.columns[atom]]) + np.uint64(1)
                values[atom] = value * atoms.multipliers[atom] * np.uint64(atoms.slots[atom] == role)
            for template in range(len(table)):
                keys[role, word, template] = key_of(table, template, values)


@kernel
def arc(head: int, word: int) -> Part:
    return int64(_ARC), head, word, word, 8 * (head < word), distance_bin(abs(head - word)), int64(0)


@kernel
def between(head: int, word: int, other: int) -> Part:
    """Return the part for an arc and a word, `other`, that lies between the arc's two ends."""
    return int64(_BETWEEN), head, word, other, 8 * (head < word), distance_bin(abs(head - word)), int64(0)


@kernel
def sibling(head: int, inner: int, outer: int, no_word: int) -> Part:
    """Return the part for two adjacent dependents on the same side of `head`.

    For the dependent nearest to the head, `inner` is the head itself. Beyond the furthest dependent, `outer`
    is a boundary row of the sentence: 0 or `no_word`.
    """
    class_, length = 16 + 8 * (head < outer), distance_bin(abs(inner - outer))
    if outer == 0 or outer == no_word:
        outer, length = no_word, distance_bin(abs(inner - head) + 1)
    return int64(_SIBLING), head, outer, no_word if inner == head else inner, class_, length, int64(0)


@kernel
def grandparent(top: int, head: int, word: int) -> Part:
    """Return the part for the chain of two arcs `top` → `head` → `word`."""
    class_ = 32 + 16 * (head < word) + 8 * (top < head)
    return int64(_GRANDPARENT), head, word, top, class_, distance_bin(abs(top - head)), int64(0)


@kernel
def crossing(head: int, word: int) -> Part:
    """Return the part that an arc scores once for each other arc that it crosses."""
    return (
        int64(_CROSSING),
        head,
        word,
        word,
        64 + 8 * (head < word),
        distance_bin(abs(head - word)),
        int64(0),
    )


@kernel
def pair(labels: np.ndarray, head: int, one: int, other: int) -> Part:
    """Return the part for any two dependents of `head`, adjacent or not, with their likeliest labels."""
    first, second = min(one, other), max(one, other)
    both = ((labels[first, head] + 2) << 16) + labels[second, head]
    return int64(_PAIR), head, first, second, int64(0), (head < first) + (head < second), both


@kernel
def coarse_arc(head: int, word: int, nearer: int) -> Part:
    """Return the cheap part that scores an arc for pruning.

    `nearer` is the number of words between `word` and `head` that have the same UPOS as `head`.
    """
    class_ = 16 + 16 * min(nearer, 2) + 8 * (head < word)
    return int64(_COARSE), head, word, word, class_, distance_bin(abs(head - word)), int64(0)


@kernel
def locate_labels(parts: Parts, head: int, word: int, class_: int, buckets: np.ndarray) -> None:
    """Fill `buckets` with the table indices of an arc's label features. `class_` is that of label 0."""
    part = int64(_ARC_LABEL), head, word, word, class_, int64(0), int64(1)
    for number in range(len(buckets)):
        buckets[number] = _feature_bucket(parts, part, np.uint32(parts.bounds[_ARC_LABEL] + number))
        prefetch(parts.values, buckets[number])


@kernel
def gather(parts: Parts, part: Part, count: int) -> int:
    """Write a part's buckets into `parts.gathered` from index `count` on, and return the new count."""
    at, further = np.uint64(count), np.uint64(1 + part[5])
    for template in range(parts.bounds[np.uint64(part[0])], parts.bounds[np.uint64(part[0] + 1)]):
        bucket = _feature_bucket(parts, part, template)
        prefetch(parts.values, bucket)
        parts.gathered[at], parts.gathered[at + np.uint64(1)] = bucket, bucket + further
        at += np.uint64(2)
    return int64(at)


@kernel
def total(parts: Parts, first: int, end: int) -> int:
    """Return the sum of the weights whose buckets are in `parts.gathered[first:end]`."""
    value = 0
    for at in range(np.uint64(first), np.uint64(end), np.uint64(2)):
        value += parts.values[parts.gathered[at]] + parts.values[parts.gathered[at + np.uint64(1)]]
    return int64(value)


@kernel
def score(parts: Parts, part: Part) -> int:
    """Return the score of a single part. This overwrites the start of `parts.gathered`."""
    return total(parts, int64(0), gather(parts, part, int64(0)))


@kernel
def _feature_bucket(parts: Parts, part: Part, template: int | np.uint32) -> np.uint64:
    """Return the table index of the weight that one template gives a part, for the part's class."""
    keys, head, word, third = parts.keys, np.uint64(part[1]), np.uint64(part[2]), np.uint64(part[3])
    key = keys[0, head, template] + keys[1, word, template] + keys[2, third, template]
    return bucket_of(parts.n_buckets, key + np.uint64(part[6]) * _SALT, part[4])
