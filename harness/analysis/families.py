"""Each parser's pooled difference between schemes, for studies that pool by language family."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .comparisons import POOLED
from .effects import Effect, plain_effect
from .findings import Analysis, Findings
from .results import Results, Schemes


@dataclass(frozen=True, kw_only=True)
class FamilyPooled(Effect):
    """One parser's difference between two schemes, pooled with equal weight for each language family."""

    schemes: Schemes
    parser: str
    metric: str
    level: Literal["family", "genus"]
    """The unit of pooling: `genus` if nearly all treebanks are of one family, and otherwise `family`."""


def _rows(findings: Findings, results: Sequence[Results]) -> Iterator[FamilyPooled]:
    level = findings.record.clusters.level
    for row in findings[POOLED]:
        if row.by == "parser" and row.families:
            yield FamilyPooled(
                **plain_effect(row), schemes=row.schemes, parser=row.name, metric=row.metric, level=level
            )


POOLED_BY_FAMILY = Analysis("pooled_by_family", _rows)
