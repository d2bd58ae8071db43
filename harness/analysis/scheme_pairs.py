"""Every two of the schemes that a study ranks, tested in LAS and adjusted as one family.

The best scheme is known only after the results are seen, so any pair might be the one that is reported.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from ..study.system import Contrast
from .base import Analysis, Scope
from .effects import Effect, measured, pooled_effect
from .results import Results, Schemes


@dataclass(frozen=True, kw_only=True)
class SchemePairTest(Effect):
    schemes: Schemes
    parser: str
    metric: str = "las"


def ranked_schemes(scope: Scope) -> list[str]:
    """Return the study's first scheme and those that are compared with it, which leaves out the controls."""
    contrasts = scope.record.contrasts
    return [contrasts[0][0], *(b for a, b in contrasts if a == contrasts[0][0])] if contrasts else []


def _scheme_pairs(scope: Scope, results: Sequence[Results]) -> Iterator[SchemePairTest]:
    for schemes, parser in product(combinations(ranked_schemes(scope), 2), scope.parsers):
        if parts := measured(results, Contrast.of_schemes(schemes, parser), "las"):
            effect = pooled_effect(scope.pooling(parts), parts)
            yield SchemePairTest(**vars(effect), schemes=schemes, parser=parser)


SCHEME_PAIRS = Analysis("scheme_pairs", _scheme_pairs, family=lambda record, row: None)
ANALYSES = [SCHEME_PAIRS]
