"""Scheme against scheme, pooled over language families: related treebanks are not separate evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from ...eval.scores import METRICS
from ..render.grid import Column
from ..render.table import Table
from ..study.system import Contrast
from .base import METRIC, PARSER, Analysis, SchemePair, Scope
from .comparisons import POOLED
from .effects import BOLD, EFFECT, PREDICTION, Effect, by_family, measured, seed_notes
from .results import Results, Schemes

FEWEST_FAMILIES = 3
PLURALS = {"family": "language families", "genus": "language genera"}


@dataclass(frozen=True, kw_only=True)
class FamilyPooled(Effect):
    schemes: Schemes
    parser: str
    metric: str
    families: int
    level: Literal["family", "genus"]
    """Genera stand in for families where nearly all treebanks are of one."""


def _rows(found: Scope, results: Sequence[Results]) -> Iterator[FamilyPooled]:
    level, names = found.record.clusters
    for schemes, parser, metric in product(found.record.contrasts, found.parsers, METRICS):
        gaps = measured(results, Contrast.of_schemes(schemes, parser), metric)
        if (families := len({names[treebank] for treebank in gaps})) >= FEWEST_FAMILIES:
            yield FamilyPooled(
                **vars(by_family(found.record, gaps)),
                schemes=schemes,
                parser=parser,
                metric=metric,
                families=families,
                level=level,
            )


def by_parser(pair: SchemePair, metric: str = "las") -> Mapping[str, Effect]:
    """Each parser's difference over all treebanks: by family, where there are enough families."""
    plain = {row.name: row for row in pair[POOLED] if (row.by, row.metric) == ("parser", metric)}
    return plain | {row.parser: row for row in pair[POOLED_BY_FAMILY] if row.metric == metric}


def has_relatives(found: Scope) -> bool:
    """Whether pooling by family is anything other than pooling by treebank."""
    return any(row.families < row.treebanks for row in found[POOLED_BY_FAMILY])


def unit_name(found: Scope) -> str:
    """What counts once in the pooled difference that the verdict rests on."""
    return f"language {found.record.clusters.level}" if has_relatives(found) else "treebank"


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


POOLED_BY_FAMILY = Analysis(
    "pooled_by_family", _rows, "size", pair_tables=_tables, family=lambda _, row: (row.metric, row.schemes)
)
ANALYSES = [POOLED_BY_FAMILY]
