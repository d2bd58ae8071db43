"""Three schemes or more, in the order of their gain over the first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .base import grouped
from .claims import CLAIMS, Claim
from .findings import Analysis, Findings
from .results import Results
from .scheme_pairs import SCHEME_PAIRS


@dataclass(frozen=True)
class RankedScheme:
    scheme: str
    parser: str
    rank: int
    score: float
    gain: float
    """Over the first scheme, each in its own terms."""
    gain_converted: float | None
    """The same when its output is scored as the first scheme. None where there is no way back."""
    below_best: bool
    """Whether it is shown to score lower than the scheme of rank 1."""
    treebank: None = None
    metric: str = "las"


def ranked_claims(findings: Findings) -> dict[str, dict[str, Claim]]:
    """By parser, and then by scheme from the best down: the claims on each scheme against the first."""
    contrasts = findings.record.contrasts
    if sum(a == contrasts[0][0] for a, _ in contrasts) < 2:
        return {}
    claims = sorted((c for c in findings[CLAIMS] if c.schemes[0] == contrasts[0][0]), key=lambda c: -c.gain)
    by_parser = grouped(claims, lambda claim: claim.parser)
    return {
        name: {c.schemes[1]: c for c in by_parser[name]} for name in findings.parsers if name in by_parser
    }


def _ranking(findings: Findings, results: Sequence[Results]) -> Iterator[RankedScheme]:
    for parser, claims in ranked_claims(findings).items():
        first, fullest = (
            findings.record.contrasts[0][0],
            max(claims.values(), key=lambda claim: claim.treebanks),
        )
        gains = {first: 0.0} | {scheme: claim.gain for scheme, claim in claims.items()}
        order = sorted(gains, key=lambda scheme: -gains[scheme])
        below = _below(findings, parser, order[0], claims)
        for scheme in order:
            claim = claims.get(scheme)
            back = claim.column(first) if claim else None
            converted = back.gain if back else None
            yield RankedScheme(
                scheme,
                parser,
                rank=1 + sum(gain > gains[scheme] for gain in gains.values()),
                score=claim.b if claim else fullest.a,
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
