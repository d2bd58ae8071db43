"""Sentences that a verdict must include: results that contradict it, and per-treebank results if few.

A result contradicts the verdict's first sentence if it is significant, and its leader is not the leader
that the sentence names. So a significant lead for either system contradicts "no significant difference".

The verdict is the paragraph that states the study's result. A claim is the conclusion on one pair of schemes
with one parser. A system is an annotation scheme or a parser, and the leader is the one that is significantly
ahead. A ranking is a comparison of three or more schemes. A control is a scheme with its labels merged or
removed.
"""

from collections.abc import Iterator, Sequence

from ..analysis.base import grouped
from ..analysis.claims import CLAIMS, Claim
from ..analysis.comparisons import COMPARISONS, by_parser
from ..analysis.effects import Effect
from ..analysis.findings import Findings, SchemePair
from ..analysis.ranking import RANKING, ranking_comes_first
from ..analysis.scheme_pairs import SCHEME_PAIRS
from ..render.wording import listed, signed
from .tables.columns import displayed_gain

NAMED_BELOW = 5
"""With fewer treebanks than this, the verdict gives the result on each."""


def describe_treebanks(
    rows: Sequence[Effect], systems: Sequence[str], leader: str | None, opening: str, *, every: bool
) -> Iterator[str]:
    """Yield at most one sentence on which system leads on which treebank, if there are several treebanks.

    Args:
        rows: One comparison on each treebank.
        systems: The names of the two systems compared.
        leader: The system that the verdict puts ahead over all treebanks, if either.
        opening: The sentence's first words.
        every: Give every result if the treebanks are few, and not only those that contradict `leader`.
    """
    if len(rows) < 2:
        return
    gives_all = every and len(rows) < NAMED_BELOW
    by_leader = grouped(rows, lambda row: row.ahead(systems))
    clauses = [
        f"{system} is significantly ahead on {_name_leads(group, len(rows))}"
        for system, group in by_leader.items()
        if system and (gives_all or system != leader)
    ]
    if gives_all and None in by_leader:
        gains = (
            f"{row.treebank} ({signed(displayed_gain(row))} for {systems[1]})" for row in by_leader[None]
        )
        clauses.append(f"there is no significant difference on {listed(gains, 'or')}")
    if clauses:
        yield f"{opening}, {'; '.join(clauses)}."


def _name_leads(rows: Sequence[Effect], total: int) -> str:
    """List the treebanks in `rows` with the lead on each, or count them out of `total` if they are many."""
    if len(rows) >= NAMED_BELOW:
        return f"{len(rows)} of the {total} treebanks"
    return listed(f"{row.treebank} (by {abs(displayed_gain(row)):.2f})" for row in rows)


def qualify_claim(findings: Findings, claim: Claim) -> Iterator[str]:
    """Yield sentences on per-treebank results, and on significant results that contradict `claim`.

    `claim` is the conclusion that the verdict opens with.
    """
    [pair] = (pair for pair in findings.pairs if pair.schemes == claim.schemes)
    titles = pair.a, pair.b
    opens_with_ranking = ranking_comes_first(findings)
    for parser_claim in sorted(pair[CLAIMS], key=lambda other: other != claim):
        parser = parser_claim.parser
        rows = [row for row in pair[COMPARISONS] if (row.parser, row.metric) == (parser, "las")]
        # The first sentence of a ranking speaks of one parser only.
        leader = (claim if opens_with_ranking else parser_claim).ahead(titles)
        opening = f"By treebank with {parser}"
        yield from describe_treebanks(rows, titles, leader, opening, every=parser_claim == claim)
    yield from _describe_uas(pair)
    yield from _describe_other_parsers_in_a_common_scheme(pair, claim)
    yield from _describe_controls(findings, claim)
    if opens_with_ranking:
        yield from _describe_other_rankings(findings, claim)


def _describe_uas(pair: SchemePair) -> Iterator[str]:
    """Yield a sentence for each scheme that leads significantly in UAS with a parser, but not in LAS."""
    titles = pair.a, pair.b
    las_leaders = {claim.parser: claim.ahead(titles) for claim in pair[CLAIMS]}
    rows = [
        row
        for parser, row in by_parser(pair, "uas").items()
        if row.ahead(titles) not in (None, las_leaders[parser])
    ]
    for leader, group in grouped(rows, lambda row: row.ahead(titles)).items():
        gains = listed(f"by {abs(displayed_gain(row)):.2f} with {row.name}" for row in group)
        yield f"In UAS, {leader} is significantly ahead, {gains}."


def _describe_other_parsers_in_a_common_scheme(pair: SchemePair, claim: Claim) -> Iterator[str]:
    """Yield a sentence for each lead that contradicts `claim` when both outputs are scored in one scheme.

    Results are skipped if the conversion to that scheme is unreliable. So is the claim's own parser, because
    the verdict's second sentence gives its results.
    """
    titles = pair.a, pair.b
    for other in pair[CLAIMS]:
        if other == claim:
            continue
        for row in other.scored_as:
            if row.reliable and row.ahead(titles) not in (None, claim.ahead(titles)):
                yield (
                    f"With {other.parser} and both outputs scored as {pair.record.title_of(row.yardstick)} "
                    f"trees, {row.ahead(titles)} is significantly ahead, by {abs(displayed_gain(row)):.2f}."
                )


def _describe_controls(findings: Findings, claim: Claim) -> Iterator[str]:
    """Yield a sentence for each control, such as unlabelled trees, whose result contradicts `claim`."""
    record = findings.record
    leader = claim.ahead(claim.schemes)
    for control in findings[CLAIMS]:
        uncontrolled = tuple(record.scheme(name).uncontrolled.name for name in control.schemes)
        is_control = control.schemes != claim.schemes and uncontrolled == claim.schemes
        if is_control and control.ahead(uncontrolled) not in (None, leader):
            yield f"Under a control, {_describe_lead(findings, control, control.schemes, control.parser)}."


def _describe_other_rankings(findings: Findings, claim: Claim) -> Iterator[str]:
    """Yield sentences on schemes that significantly beat the one ranked best with `claim`'s parser.

    They may do so with another parser, or on a single treebank. Yield nothing if there is no ranking.
    """
    best = next((row.scheme for row in findings[RANKING] if row.parser == claim.parser), None)
    for test in findings[SCHEME_PAIRS]:
        if best in test.schemes and test.ahead(test.schemes) not in (None, best):
            yield f"However, {_describe_lead(findings, test, test.schemes, test.parser)}."
    for pair in findings.pairs:
        if best and best in pair.schemes and pair.schemes != claim.schemes:
            rows = [row for row in pair[COMPARISONS] if (row.parser, row.metric) == (claim.parser, "las")]
            title = findings.record.title_of(best)
            yield from describe_treebanks(rows, (pair.a, pair.b), title, f"Against {title}", every=False)


def _describe_lead(findings: Findings, effect: Effect, schemes: Sequence[str], parser: str) -> str:
    """Return a clause on which of two `schemes` leads, given a significant `effect` between them."""
    leader, other = map(findings.record.title_of, schemes if effect.delta > 0 else reversed(schemes))
    return f"{leader} is significantly ahead of {other} with {parser}, by {abs(displayed_gain(effect)):.2f}"
