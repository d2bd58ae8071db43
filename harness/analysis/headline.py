"""Choosing the claim that a study's report opens with.

A claim is the conclusion on one pair of annotation schemes with one parser.
"""

from statistics import fmean

from .base import grouped
from .claims import CLAIMS, Claim
from .findings import Findings
from .ranking import ranked_claims
from .transfer import TRANSFER_CLAIMS, TRANSFER_SCORES, TransferClaim

_KINDS = ("undetected", "higher", "learned_better")
"""The kinds of claim, weakest first: no significant difference, a significant one, and better learning."""


def headline(findings: Findings) -> Claim | None:
    """Return the claim that the verdict opens with, or None if no schemes were compared.

    Each parser offers one claim: on the study's first pair of schemes or, with three or more schemes, on the
    best of the others against the first. A claim of better learning is preferred, then a significant
    difference, and ties go to the parser with the highest LAS over the two schemes.
    """
    best = [next(iter(claims.values())) for claims in ranked_claims(findings).values()]
    main_claims = findings.pairs[0][CLAIMS] if findings.pairs else []
    claims = best or main_claims
    return max(claims, key=strength, default=None)


def strength(claim: Claim) -> tuple[int, float]:
    """Return a sort key that is larger for a stronger kind of claim, and then for higher scores."""
    return _KINDS.index(claim.kind), claim.a + claim.b


def transfer_headline(findings: Findings) -> TransferClaim | None:
    """Return the main claim under transfer, or None if no schemes were compared with another source.

    It is about the first of the settings `other_language`, `same_language` and `joint` that the study has.
    Its schemes and parser are those of `headline` if there is one, and otherwise those of the strongest claim
    on the study's first scheme.
    """
    within = headline(findings)
    for setting in ("other_language", "same_language", "joint"):
        claims = [
            claim
            for claim in findings[TRANSFER_CLAIMS]
            if claim.setting == setting and claim.schemes[0] == findings.record.compared[0]
        ]
        matching = [
            claim
            for claim in claims
            if within and (claim.schemes, claim.parser) == (within.schemes, within.parser)
        ]
        if claims:
            return max(matching or claims, key=strength)
    return None


def best_parser(findings: Findings) -> str:
    """Return the parser with the highest mean LAS over all sources and targets."""
    scored = grouped(
        (row for row in findings[TRANSFER_SCORES] if row.las is not None), lambda row: row.parser
    )
    return max(
        scored, key=lambda name: fmean(row.las or 0 for row in scored[name]), default=findings.parsers[0]
    )
