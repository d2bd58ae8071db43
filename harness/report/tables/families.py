"""The table of score differences between two annotation schemes, pooled over language families or genera."""

from collections.abc import Iterator
from dataclasses import replace

from ...analysis.families import POOLED_BY_FAMILY
from ...analysis.findings import SchemePair
from ...render.grid import Column
from ...render.table import Table
from .base import study_table
from .columns import EFFECT, METRIC, PARSER, PREDICTION
from .notes import BOLD, gain_note, seed_notes
from .registry import register

PLURALS = {"family": "language families", "genus": "language genera"}


def _tables(pair: SchemePair) -> Iterator[Table]:
    rows, (level, names) = pair[POOLED_BY_FAMILY], pair.record.clusters
    columns = [
        *(PARSER, METRIC, Column("families", PLURALS[level].split()[1].title(), "d"), *EFFECT),
        *map(Column, ("level", "treebanks", "seed_noise_counted")),
        replace(PREDICTION, heading=f"New {level}"),
    ]
    notes = [
        gain_note(pair),
        f"Each {level} counts once, with the plain mean of its treebanks: "
        f"{', '.join(sorted(set(names.values())))}.",
        BOLD,
        *seed_notes(rows),
    ]
    title = f"The difference pooled over {PLURALS[level]}"
    yield study_table(pair, "pooled-by-family", title, columns, rows, notes, keys=2)


register(POOLED_BY_FAMILY, pair_tables=_tables)
