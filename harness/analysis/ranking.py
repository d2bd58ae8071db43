"""Ranking three or more schemes by their gain over the study's first scheme.

A scheme is an annotation scheme, and its gain is its LAS minus the first scheme's, pooled (averaged) over
treebanks. A claim is the conclusion on one pair of schemes with one parser: their difference, and whether it
is significant.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .claims import CLAIMS, Claim
from .findings import Analysis, Findings
from .results import Results
from .scheme_pairs import SCHEME_PAIRS


@dataclass(frozen=True)
class RankedScheme:
    """One scheme's place in one parser's ranking by pooled LAS."""

    scheme: str
    parser: str
    rank: int
    score: float
    gain: float
    """The gain over the first scheme, with each output scored in its own scheme."""
    gain_converted: float | None
    """The gain after this scheme's output is converted to the first scheme. None if it cannot be."""
    below_best: bool
    """Whether the scheme scores significantly lower than the scheme of rank 1."""
    treebank: None = None
    metric: str = "las"


def ranked_claims(findings: Findings) -> dict[str, dict[str, Claim]]:
    """Return the claims on each scheme against the first: by parser, then by scheme from the best down.

    The result is empty unless the study has three schemes or more.
    """
    contrasts = findings.record.contrasts
    if sum(a == contrasts[0][0] for a, _ in contrasts) < 2:
        return {}
    against_first = [claim for claim in findings[CLAIMS] if claim.schemes[0] == contrasts[0][0]]
    ranked: dict[str, dict[str, Claim]] = {parser: {} for parser in findings.parsers}
    for claim in sorted(against_first, key=lambda claim: -claim.gain):
        ranked[claim.parser][claim.schemes[1]] = claim
    return {parser: claims for parser, claims in ranked.items() if claims}


def _ranking(findings: Findings, results: Sequence[Results]) -> Iterator[RankedScheme]:
    for parser, claims in ranked_claims(findings).items():
        first = findings.record.contrasts[0][0]
        most_complete = max(claims.values(), key=lambda claim: claim.treebanks)
        gains = {first: 0.0} | {scheme: claim.gain for scheme, claim in claims.items()}
        order = sorted(gains, key=lambda scheme: -gains[scheme])
        below = _below(findings, parser, order[0], claims)
        for scheme in order:
            claim = claims.get(scheme)
            back_converted = claim.column(first) if claim else None
            converted = back_converted.gain if back_converted else None
            yield RankedScheme(
                scheme,
                parser,
                rank=1 + sum(gain > gains[scheme] for gain in gains.values()),
                score=claim.b if claim else most_complete.a,
                gain=gains[scheme],
                gain_converted=0.0 if scheme == first else converted,
                below_best=scheme in below,
            )


def _below(findings: Findings, parser: str, best: str, claims: Mapping[str, Claim]) -> set[str]:
    """Return the schemes that score significantly lower than `best`."""
    tests = {test.schemes: test for test in findings[SCHEME_PAIRS] if test.parser == parser}
    # A comparison with the first scheme has its claim, which the ranking must not contradict.
    all_tests = tests | {claim.schemes: claim for claim in claims.values()}
    won = [schemes for schemes, test in all_tests.items() if test.ahead(schemes) == best]
    return {scheme for schemes in won for scheme in schemes} - {best}


RANKING = Analysis("ranking", _ranking)


def ranking_comes_first(findings: Findings) -> bool:
    """Return whether a report opens with the ranking. With a scheme in focus, it opens with that scheme."""
    return bool(findings[RANKING]) and not findings.focus_scheme
