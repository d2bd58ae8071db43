"""Tests of LAS between every pair of the schemes that a study ranks, Holm-corrected as one family.

The best scheme is known only after the results are seen, so any pair might be the one that is reported.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .effects import Effect, measured, pooled_effect
from .findings import Analysis, Findings
from .results import Results, Schemes


@dataclass(frozen=True, kw_only=True)
class SchemePairTest(Effect):
    """One parser's pooled difference in LAS between two of the ranked schemes."""

    schemes: Schemes
    parser: str
    metric: str = "las"


def _scheme_pairs(findings: Findings, results: Sequence[Results]) -> Iterator[SchemePairTest]:
    for contrast in findings.record.contrasts_on("ranking"):
        if parts := measured(results, contrast, "las"):
            effect = pooled_effect(findings.pooling(parts), parts)
            yield SchemePairTest(**vars(effect), schemes=contrast.schemes, parser=contrast.parser)


SCHEME_PAIRS = Analysis("scheme_pairs", _scheme_pairs, family=lambda record, row: None)
