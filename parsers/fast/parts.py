"""A tree's score is a sum over its parts: arcs, siblings, grandparents and crossings.

Parts are first noted, which finds their weights and asks for them. Only then are the weights added up or
moved, so the waits for memory overlap, and scoring and learning cannot come to differ.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from .designs import PartTemplates
from .instructions import prefetch
from .jit import int64, kernel
from .learner import place_of
from .templates import Atoms, bucket, key_of

ROLES = ("h", "d", "x")
_ARC, _BETWEEN, _SIBLING, _GRANDPARENT, _CROSSING, _PAIR, _COARSE, _ARC_LABEL = range(
    len(PartTemplates._fields)
)
_SALT = np.uint64(0x9E37_79B9_7F4A_7C15)

Part: TypeAlias = tuple[int, int, int, int, int, int, int]
"""Its kind, the words in its roles, its class, a variety from 0 to 6, and a number that joins its keys.

A feature counts twice: under the class, which tells directions apart, and under one of the next seven.
"""


class Parts(NamedTuple):
    """All that scoring needs."""

    values: np.ndarray
    places: int
    keys: np.ndarray
    """What each word adds to each template's key in each role."""
    bounds: np.ndarray
    """Where each kind of part's templates begin, and then where the last end."""
    labels: np.ndarray
    """Each arc's likeliest label, by dependent and head."""
    notes: np.ndarray
    """The places of the weights that have been noted."""
    pair_reach: int


@kernel
def fill_keys(
    keys: np.ndarray, words: np.ndarray, atoms: Atoms, table: np.ndarray, values: np.ndarray
) -> None:
    for word in range(len(words)):
        for role in range(len(ROLES)):
            for atom in range(1, len(values)):
                value = np.uint64(words[word, atoms.columns[atom]]) + np.uint64(1)
                values[atom] = value * atoms.multipliers[atom] * np.uint64(atoms.slots[atom] == role)
            for template in range(len(table)):
                keys[role, word, template] = key_of(table, template, values)


@kernel
def arc(head: int, word: int) -> Part:
    return int64(_ARC), head, word, word, 8 * (head < word), bucket(abs(head - word)), int64(0)


@kernel
def between(head: int, word: int, other: int) -> Part:
    return int64(_BETWEEN), head, word, other, 8 * (head < word), bucket(abs(head - word)), int64(0)


@kernel
def sibling(head: int, inner: int, outer: int, nobody: int) -> Part:
    """Adjacent dependents on one side. `inner` is the head before the first, `outer` after the last."""
    class_, length = 16 + 8 * (head < outer), bucket(abs(inner - outer))
    if outer == 0 or outer == nobody:
        outer, length = nobody, bucket(abs(inner - head) + 1)
    return int64(_SIBLING), head, outer, nobody if inner == head else inner, class_, length, int64(0)


@kernel
def grandparent(top: int, head: int, word: int) -> Part:
    class_ = 32 + 16 * (head < word) + 8 * (top < head)
    return int64(_GRANDPARENT), head, word, top, class_, bucket(abs(top - head)), int64(0)


@kernel
def crossing(head: int, word: int) -> Part:
    """What an arc pays for each arc that it crosses."""
    return int64(_CROSSING), head, word, word, 64 + 8 * (head < word), bucket(abs(head - word)), int64(0)


@kernel
def pair(labels: np.ndarray, head: int, one: int, other: int) -> Part:
    """Any two dependents of a head, with their likeliest labels."""
    first, second = min(one, other), max(one, other)
    both = ((labels[first, head] + 2) << 16) + labels[second, head]
    return int64(_PAIR), head, first, second, int64(0), (head < first) + (head < second), both


@kernel
def coarse_arc(head: int, word: int, nearer: int) -> Part:
    """An arc, for the shortlist. `nearer` counts the words on the way that have the head's tag."""
    class_ = 16 + 16 * min(nearer, 2) + 8 * (head < word)
    return int64(_COARSE), head, word, word, class_, bucket(abs(head - word)), int64(0)


@kernel
def locate_labels(parts: Parts, head: int, word: int, class_: int, places: np.ndarray) -> None:
    """Find the weights of an arc's labels, which begin at some class."""
    part = int64(_ARC_LABEL), head, word, word, class_, int64(0), int64(1)
    for number in range(len(places)):
        places[number] = _place(parts, part, np.uint32(parts.bounds[_ARC_LABEL] + number))
        prefetch(parts.values, places[number])


@kernel
def note(parts: Parts, part: Part, count: int) -> int:
    """Add a part to so many notes, and give their new number."""
    at, further = np.uint64(count), np.uint64(1 + part[5])
    for template in range(parts.bounds[np.uint64(part[0])], parts.bounds[np.uint64(part[0] + 1)]):
        place = _place(parts, part, template)
        prefetch(parts.values, place)
        parts.notes[at], parts.notes[at + np.uint64(1)] = place, place + further
        at += np.uint64(2)
    return int64(at)


@kernel
def total(parts: Parts, first: int, end: int) -> int:
    """The score of some of the notes."""
    value = 0
    for at in range(np.uint64(first), np.uint64(end), np.uint64(2)):
        value += parts.values[parts.notes[at]] + parts.values[parts.notes[at + np.uint64(1)]]
    return int64(value)


@kernel
def score(parts: Parts, part: Part) -> int:
    return total(parts, int64(0), note(parts, part, int64(0)))


@kernel
def _place(parts: Parts, part: Part, template: int | np.uint32) -> np.uint64:
    keys, head, word, third = parts.keys, np.uint64(part[1]), np.uint64(part[2]), np.uint64(part[3])
    key = keys[0, head, template] + keys[1, word, template] + keys[2, third, template]
    return place_of(parts.places, key + np.uint64(part[6]) * _SALT, part[4])
