"""The verdict of a study that trains on one treebank and tests on another.

The verdict is the paragraph that states the study's result. A source is the treebanks that a model is trained
on, a target is a treebank that it is tested on, and a pair is one of each. A setting groups pairs by how the
two are related. A scheme is an annotation scheme, and a claim is the conclusion on two schemes with one
parser.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...data.errors import counted
from ..analysis.base import grouped
from ..analysis.findings import Findings
from ..analysis.headline import transfer_headline
from ..analysis.transfer import (
    TRANSFER,
    TRANSFER_CLAIMS,
    TRANSFER_INTERACTIONS,
    TRANSFER_POOLED,
    PooledTransfer,
    Setting,
    TransferClaim,
)
from ..render.wording import listed, signed
from .claim_wording import by_score, describe_learning, format_scores, with_data_notes
from .counter_evidence import NAMED_BELOW, describe_treebanks
from .source_verdict import describe_sources
from .tables.columns import displayed_gain
from .tables.transfer import displayed_change

TRAINED: dict[Setting, str] = {
    "same_treebank": "Within a treebank",
    "same_language": "Trained on another treebank of the same language",
    "other_language": "Trained on another language",
    "joint": "Trained on the test treebank together with another",
}
_WHERE: dict[Setting, str] = {
    "same_language": "between treebanks of one language",
    "other_language": "across languages",
    "joint": "in joint training",
}


def describe_transfer(findings: Findings) -> list[str]:
    """Return the verdict's sentences: on the schemes if the study compares any, and else on the sources."""
    if claim := transfer_headline(findings):
        return list(_describe_schemes(findings, claim))
    if len(findings.record.compared) > 1:
        return ["No parser has results in both schemes under transfer, so nothing is compared."]
    return [*describe_sources(findings), *_describe_transformations(findings)]


def _describe_schemes(findings: Findings, main: TransferClaim) -> Iterator[str]:
    """Yield the result in each setting for the schemes and parser of `main`, and whatever contradicts it."""
    claims: dict[Setting, TransferClaim] = {
        claim.setting: claim
        for claim in findings[TRANSFER_CLAIMS]
        if (claim.schemes, claim.parser) == (main.schemes, main.parser)
    }
    within = claims.pop("same_treebank", None)
    yield f"{with_data_notes(_describe_outcome(findings, within, list(claims.values())), findings.record)}."
    for claim in filter(None, [within, *claims.values()]):
        yield (
            f"{TRAINED[claim.setting]}, "
            f"{_describe_scores(findings, claim)}{_describe_change(findings, claim)}."
        )
        if claim is main:
            yield from _describe_pairs(findings, main)
            yield f"{describe_learning(findings, main)}."
    yield from _describe_other_results(findings, main, claims)


def _describe_outcome(
    findings: Findings, within: TransferClaim | None, claims: Sequence[TransferClaim]
) -> str:
    """Return the verdict's first sentence, without its full stop, on the settings of `claims`.

    If a scheme is significantly ahead `within` a treebank, the sentence says whether that gain holds.
    """
    titles = list(map(findings.record.title_of, claims[0].schemes))
    leader = within and within.ahead(titles)
    clauses = []
    for ahead, group in grouped(claims, lambda claim: claim.ahead(titles)).items():
        if leader:
            outcome = "holds" if ahead == leader else "is reversed" if ahead else "is not shown to hold"
        else:
            outcome = f"{ahead} scores higher" if ahead else f"{listed(titles)} do not differ significantly"
        clauses.append(f"{outcome} {listed(_WHERE[claim.setting] for claim in group)}")
    opening = f"Under transfer with {claims[0].parser},"
    if leader:
        [other] = set(titles) - {leader}
        opening += f" the gain of {leader} over {other}"
    return f"{opening} {listed(clauses)}"


def _describe_scores(findings: Findings, claim: TransferClaim) -> str:
    """Return a clause on which scheme scores higher in the claim's setting, and over how many pairs."""
    higher, lower = map(findings.record.title_of, by_score(claim))
    count = counted(claim.pairs, "treebank" if claim.setting == "same_treebank" else "pair")
    over = f" on average over {count}" if claim.pairs > 1 else ""
    if claim.significant:
        return f"{higher} scores higher{over}: {format_scores(claim, lower)}"
    return f"there is no significant difference{over}: {higher} scores {format_scores(claim, lower)}"


def _describe_change(findings: Findings, claim: TransferClaim) -> str:
    """Return a clause on the test of whether the gain in the claim's setting differs from that within."""
    for row in findings[TRANSFER_INTERACTIONS]:
        wanted = claim.schemes, claim.parser, "las", None, ("same_treebank", claim.setting)
        if (row.schemes, row.parser, row.metric, row.scored_as, row.settings) != wanted:
            continue
        if not row.significant:
            return "; that does not differ significantly from the gain within a treebank"
        favoured = findings.record.title_of(claim.schemes[row.delta > 0])
        low, high = sorted(map(abs, row.ci))
        return (
            f"; that is a significant shift of {abs(displayed_change(row)):.2f} ({low:.2f} to {high:.2f}) "
            f"towards {favoured} from the gain within a treebank"
        )
    return ""


def _describe_pairs(findings: Findings, claim: TransferClaim) -> Iterator[str]:
    """Yield a sentence on the single pairs of the claim's setting: each one if few, and otherwise a count."""
    wanted = claim.schemes, claim.parser, "las", None, claim.setting
    rows = [
        row
        for row in findings[TRANSFER]
        if (row.schemes, row.parser, row.metric, row.scored_as, row.setting) == wanted
    ]
    titles = list(map(findings.record.title_of, claim.schemes))
    if len(rows) < NAMED_BELOW:
        named = [replace(row, treebank=f"{row.treebank} from {row.train_on}") for row in rows]
        yield from describe_treebanks(named, titles, claim.ahead(titles), "By pair", every=True)
        return
    leaders = Counter(row.ahead(titles) for row in rows)
    if leaders[None] < len(rows):
        first, second = sorted(titles, key=lambda title: -leaders[title])
        yield (
            f"Of those pairs, {first} is significantly ahead on {leaders[first]}, "
            f"and {second} on {leaders[second] or 'none'}."
        )


def _describe_other_results(
    findings: Findings, main: TransferClaim, claims: dict[Setting, TransferClaim]
) -> Iterator[str]:
    """Yield a sentence for each setting on the significant pooled results that differ from its claim.

    They may have another parser, metric, way of scoring, or pair of schemes.
    """
    record = findings.record
    for setting, claim in claims.items():
        clauses = []
        for row in findings[TRANSFER_POOLED]:
            is_comparable = (row.setting, row.question) == (setting, "scheme") and row.reliable
            is_told = (row.schemes, row.parser, row.metric, setting) == (
                main.schemes,
                main.parser,
                "las",
                main.setting,
            )
            is_minor = row.scored_as is not None and (row.metric == "uas" or row.scored_as not in row.schemes)
            uncontrolled = tuple(record.scheme(name).uncontrolled.name for name in row.schemes)
            leader = row.ahead(uncontrolled)
            if (
                is_comparable
                and not is_told
                and not is_minor
                and leader not in (None, claim.ahead(claim.schemes))
            ):
                clauses.append(_describe_lead(findings, row, claim))
        if clauses:
            yield f"{TRAINED[setting]}, {'; '.join(clauses)}."


def _describe_lead(findings: Findings, row: PooledTransfer, claim: TransferClaim) -> str:
    """Return a clause on a significant lead, which names only what sets `row` apart from `claim`."""
    title = findings.record.title_of
    leader, other = map(title, row.schemes if row.delta > 0 else reversed(row.schemes))
    words = [
        f"{leader} is significantly ahead",
        f"of {other}" if row.schemes != claim.schemes else "",
        "in UAS" if row.metric == "uas" else "",
        f"with {row.parser}" if row.parser != claim.parser else "",
        f"when both outputs are scored as {title(row.scored_as)} trees" if row.scored_as else "",
    ]
    return f"{' '.join(filter(None, words))}, by {abs(displayed_gain(row)):.2f}"


def _describe_transformations(findings: Findings) -> Iterator[str]:
    """Yield a sentence for each setting on `--attribute` and `--design`, if the study has either."""
    rows = (
        row
        for row in findings[TRANSFER_POOLED]
        if row.question in ("step alone", "design") and (row.metric, row.scored_as) == ("las", None)
    )
    for group in grouped(rows, lambda row: row.setting).values():
        changes = [
            f"{_transformation(findings, row)} with {row.parser} ({signed(displayed_gain(row))})"
            for row in group
            if row.significant
        ]
        outcome = (
            f"changes significantly under {listed(changes)}"
            if changes
            else "changes significantly under no transformation"
        )
        yield f"{TRAINED[group[0].setting]}, LAS {outcome}."


def _transformation(findings: Findings, row: PooledTransfer) -> str:
    return (
        "the scheme chosen on dev" if row.question == "design" else findings.record.title_of(row.schemes[1])
    )
