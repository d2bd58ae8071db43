"""Every two of the schemes that a study ranks, tested in LAS and adjusted as one family.

The best scheme is known only after the results are seen, so any pair might be the one that is reported.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .base import Analysis, Scope
from .effects import Effect, measured, pooled_effect
from .results import Results, Schemes


@dataclass(frozen=True, kw_only=True)
class SchemePairTest(Effect):
    schemes: Schemes
    parser: str
    metric: str = "las"


def _scheme_pairs(scope: Scope, results: Sequence[Results]) -> Iterator[SchemePairTest]:
    for contrast in scope.record.contrasts_on("ranking"):
        if parts := measured(results, contrast, "las"):
            effect = pooled_effect(scope.pooling(parts), parts)
            yield SchemePairTest(**vars(effect), schemes=contrast.schemes, parser=contrast.parser)


SCHEME_PAIRS = Analysis("scheme_pairs", _scheme_pairs, family=lambda record, row: None)
ANALYSES = [SCHEME_PAIRS]
