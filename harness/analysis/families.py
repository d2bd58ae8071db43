"""The parsers' pooled differences again, for the studies that pool by language family."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..render.grid import Column
from ..render.table import Table
from .base import METRIC, PARSER, Analysis, SchemePair, Scope
from .comparisons import POOLED
from .effects import BOLD, EFFECT, PREDICTION, Effect, plain_effect, seed_notes
from .results import Results, Schemes

PLURALS = {"family": "language families", "genus": "language genera"}


@dataclass(frozen=True, kw_only=True)
class FamilyPooled(Effect):
    schemes: Schemes
    parser: str
    metric: str
    level: Literal["family", "genus"]
    """Genera stand in for families where nearly all treebanks are of one."""


def _rows(found: Scope, results: Sequence[Results]) -> Iterator[FamilyPooled]:
    level = found.record.clusters.level
    for row in found[POOLED]:
        if row.by == "parser" and row.families:
            yield FamilyPooled(
                **plain_effect(row), schemes=row.schemes, parser=row.name, metric=row.metric, level=level
            )


def _tables(pair: SchemePair) -> Iterator[Table]:
    rows, (level, names) = pair[POOLED_BY_FAMILY], pair.record.clusters
    columns = [
        *(PARSER, METRIC, Column("families", PLURALS[level].split()[1].title(), "d"), *EFFECT),
        *map(Column, ("level", "treebanks", "seed_noise_counted")),
        replace(PREDICTION, heading=f"A further {level}"),
    ]
    notes = [
        pair.gain_note,
        f"Each {level} counts once, with the plain mean of its treebanks: "
        f"{', '.join(sorted(set(names.values())))}.",
        BOLD,
        *seed_notes(rows),
    ]
    title = f"The difference pooled over {PLURALS[level]}"
    yield pair.table("pooled-by-family", title, columns, rows, notes, keys=2)


POOLED_BY_FAMILY = Analysis("pooled_by_family", _rows, pair_tables=_tables)
ANALYSES = [POOLED_BY_FAMILY]
