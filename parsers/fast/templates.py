"""Feature templates, from their written form to hashed keys.

A template such as `s0.form s1.upos distance` joins up to four atoms. An atom names a slot, which
the parser fills, and, when the slot holds a word, one of that word's columns. A feature's key is the
sum of its atoms' values, each times a random odd number: a universal hash whose parts can be reused.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from .corpus import COLUMNS
from .jit import kernel

WIDTH = 4
"""The most atoms that a template may have."""
NUMBER = 255
"""The value in `Atoms.columns` for an atom whose slot holds a number, such as a distance, not a word."""

_OPTIONAL_INPUTS = ("lemma", "xpos", "feats")
_DROPOUT_DRAWS = 251


class Atoms(NamedTuple):
    """The slot, word column and hash multiplier of each atom.

    Atom 0 is always zero, and pads short templates.
    """

    slots: np.ndarray
    columns: np.ndarray
    multipliers: np.ndarray


def compile_templates(
    groups: Sequence[str], slots: Sequence[str], inputs: Sequence[str], columns: Sequence[str] = COLUMNS
) -> tuple[Atoms, list[np.ndarray]]:
    """Parse groups of comma-separated templates, and return their atoms and one table per group.

    A table has a row per template, which holds the numbers of the template's atoms.

    Args:
        slots: The names of the slots, in the order in which the parser fills them.
        inputs: The CoNLL-U columns available. Templates that need a missing LEMMA, XPOS or FEATS are left
            out.
        columns: The names of the corpus's word features.
    """
    absent = tuple(f".{name}" for name in _OPTIONAL_INPUTS if name not in inputs)
    numbers: dict[str, int] = {}
    tables = []
    for group in groups:
        templates = [text.split() for text in group.split(",") if text.strip()]
        templates = [atoms for atoms in templates if not any(atom.endswith(absent) for atom in atoms)]
        table = np.zeros((len(templates), WIDTH), np.uint8)
        for row, atoms in zip(table, templates, strict=True):
            row[: len(atoms)] = [numbers.setdefault(atom, len(numbers) + 1) for atom in atoms]
        tables.append(table)
    names = [atom.partition(".") for atom in numbers]
    hashes = [int.from_bytes(blake2b(atom.encode(), digest_size=8).digest()) for atom in numbers]
    atom_slots = [slots.index(slot) for slot, _, _ in names]
    atom_columns = [columns.index(name) if name else NUMBER for _, _, name in names]
    multipliers = [value | 1 for value in hashes]
    return Atoms(
        np.array([0, *atom_slots], np.uint8),
        np.array([NUMBER, *atom_columns], np.uint8),
        np.array([0, *multipliers], np.uint64),
    ), tables


def drop_out(table: np.ndarray, share: float, rng: np.random.Generator | None) -> np.ndarray:
    """Return many variants of a template table, each without a random `share` of the templates.

    Training sentences use the variants in turn. With no `rng`, as in parsing, the only variant is the whole
    table.
    """
    if rng is None:
        return table[np.newaxis]
    kept = max(1, round(len(table) * (1 - share)))
    return table[np.argsort(rng.random((_DROPOUT_DRAWS, len(table))))[:, :kept]]


@kernel
def read_atoms(atoms: Atoms, words: np.ndarray, slots: np.ndarray, values: np.ndarray) -> None:
    """Fill `values` with each atom's hashed value, given the word positions or numbers in `slots`."""
    for atom in range(len(values)):
        value, column = slots[atoms.slots[atom]], atoms.columns[atom]
        if column != NUMBER:
            value = words[value, column]
        values[atom] = (np.uint64(value) + np.uint64(1)) * atoms.multipliers[atom]


@kernel
def key_of(table: np.ndarray, template: int, values: np.ndarray) -> np.uint64:
    """Return the hash key of the feature that row `template` of `table` makes from the atoms' `values`."""
    key = np.uint64(0)
    for position in range(WIDTH):
        key += np.uint64(values[table[template, position]])
    return key


def tag_bits(tags: np.ndarray) -> np.ndarray:
    """Map each hashed UPOS tag to one of 54 bits, for building sets. No two universal tags share a bit."""
    return 1 << tags.astype(np.int64) % 54


@kernel
def distance_bin(distance: int) -> int:
    """Return the bin, from 0 to 6, of a distance of 1, 2, 3, 4, 5 to 6, 7 to 10, or more."""
    return min(distance, 5) - 1 + (distance > 6) + (distance > 10)
