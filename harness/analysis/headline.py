"""Choosing the claim that a study's report opens with.

A claim is the conclusion on one pair of annotation schemes with one parser.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import TypeVar

from .base import grouped
from .claims import CLAIMS, Claim
from .findings import Findings
from .ranking import ranked_claims
from .scores import mean_scores
from .transfer import TRANSFER_CLAIMS, TRANSFER_SCORES, TransferClaim

Row = TypeVar("Row", bound=Claim)
_KINDS = ("undetected", "higher", "learned_better")
"""The kinds of claim, weakest first: no significant difference, a significant one, and better learning."""


def headline(findings: Findings) -> Claim | None:
    """Return the claim that the verdict opens with, or None if no schemes were compared.

    Each parser offers one claim: on the study's first pair of schemes or, with three or more schemes, on the
    best of the others against the first. A claim of better learning is preferred, then a significant
    difference, and ties go to the parser with the highest LAS over the two schemes. If the study has a focus,
    only the claims on that scheme or parser are offered.
    """
    ranked = [claim for claims in ranked_claims(findings).values() for claim in claims.values()]
    offered: dict[str, Claim] = {}
    for claim in _in_focus(findings, [*ranked, *findings[CLAIMS]]):
        offered.setdefault(claim.parser, claim)
    return max(offered.values(), key=strength, default=None)


def _in_focus(findings: Findings, claims: Sequence[Row]) -> list[Row]:
    """Return the claims on the study's focus or, if there are none, those against its first scheme."""
    against_first = [claim for claim in claims if claim.schemes[0] == findings.record.compared[0]]
    on_scheme = [claim for claim in claims if findings.focus_scheme in claim.schemes]
    on_parser = [claim for claim in against_first if claim.parser == findings.focus_parser]
    return on_scheme or on_parser or against_first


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
        claims = _in_focus(
            findings, [claim for claim in findings[TRANSFER_CLAIMS] if claim.setting == setting]
        )
        matching = [
            claim
            for claim in claims
            if within and (claim.schemes, claim.parser) == (within.schemes, within.parser)
        ]
        if claims:
            return max(matching or claims, key=strength)
    return None


def main_parser(findings: Findings) -> str:
    """Return the parser that the report opens with.

    It is the study's focus, or that of its main claim, or else the parser with the highest mean LAS.
    """
    if findings.focus_parser:
        return findings.focus_parser
    if claim := transfer_headline(findings) or headline(findings):
        return claim.parser
    if not findings.record.transfers:
        means = mean_scores(findings, findings.record.compared[0])
    else:
        scored = grouped(
            (row for row in findings[TRANSFER_SCORES] if row.las is not None), lambda row: row.parser
        )
        means = {name: fmean(row.las or 0 for row in rows) for name, rows in scored.items()}
    return max(means, key=means.__getitem__, default=findings.parsers[0])
