"""Three schemes or more, in the order of their gain over the first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..render.grid import Column, Marked
from ..render.table import Table
from .base import PARSER, Analysis, Scope, grouped
from .claims import BOTH, BRIEF_NOTE, CLAIMS, Claim, brief
from .effects import hiding_empty, pooling_notes
from .results import Results
from .scheme_pairs import SCHEME_PAIRS

TIED = "Not shown to score lower than the best."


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


def ranked_claims(found: Scope) -> dict[str, dict[str, Claim]]:
    """By parser, and then by scheme from the best down: the claims on each scheme against the first."""
    contrasts = found.record.contrasts
    if sum(a == contrasts[0][0] for a, _ in contrasts) < 2:
        return {}
    claims = sorted((c for c in found[CLAIMS] if c.schemes[0] == contrasts[0][0]), key=lambda c: -c.gain)
    by_parser = grouped(claims, lambda claim: claim.parser)
    return {name: {c.schemes[1]: c for c in by_parser[name]} for name in found.parsers if name in by_parser}


def _ranking(found: Scope, results: Sequence[Results]) -> Iterator[RankedScheme]:
    for parser, claims in ranked_claims(found).items():
        first, fullest = found.record.contrasts[0][0], max(claims.values(), key=lambda claim: claim.treebanks)
        gains = {first: 0.0} | {scheme: claim.gain for scheme, claim in claims.items()}
        order = sorted(gains, key=lambda scheme: -gains[scheme])
        below = _below(found, parser, order[0], claims)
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


def _below(found: Scope, parser: str, best: str, claims: Mapping[str, Claim]) -> set[str]:
    """Return the schemes that score significantly lower than `best`."""
    tests = {test.schemes: test for test in found[SCHEME_PAIRS] if test.parser == parser}
    # A comparison with the first scheme has its claim, which the ranking must not contradict.
    all_tests = tests | {claim.schemes: claim for claim in claims.values()}
    won = [schemes for schemes, test in all_tests.items() if test.ahead(schemes) == best]
    return {scheme for schemes in won for scheme in schemes} - {best}


def ranking_tables(found: Scope) -> Iterator[Table]:
    claims, first = ranked_claims(found), found.record.contrasts[0][0]
    title = found.record.title_of(first)

    def of_claim(column: Column) -> Column:
        def cell(row: RankedScheme) -> Marked:
            claim = claims[row.parser].get(row.scheme)
            return column.of(claim) if claim else Marked(0.0, words=" ")

        return replace(column, read=cell)

    def name(row: RankedScheme) -> Marked:
        tied = row.rank > 1 and not row.below_best
        return Marked(row.scheme, note=TIED if tied else "", words=found.record.title_of(row.scheme))

    def learned(row: RankedScheme) -> Marked:
        claim = claims[row.parser].get(row.scheme)
        leader = claim.leader if claim and claim.kind == "learned_better" else None
        return Marked(leader, words={None: " ", first: "worse"}.get(leader, "better"))

    columns = [
        PARSER if len(claims) > 1 else PARSER.hidden(),
        *(Column("scheme", "Scheme", read=name), Column("rank"), Column("score", "LAS", ".2f")),
        of_claim(brief("gain", "Gain", "", lambda claim: claim)),
        of_claim(brief("gain_converted", title, BOTH, lambda claim: claim.column(first))),
        of_claim(brief("gain_as_itself", "itself", BOTH, lambda c: c.column(c.schemes[1]))),
        *hiding_empty([Column("learned_better", "Learned", read=learned)], found[RANKING]),
        Column("below_best"),
    ]
    notes = [BRIEF_NOTE, "Only a gain that is bold when scored both ways shows better learning."]
    heading = f"The schemes by their gain over {title}"
    yield found.table(
        "ranking", heading, columns, found[RANKING], notes + pooling_notes(found), min(len(claims), 2)
    )


RANKING = Analysis("ranking", _ranking, "size", ranking_tables)
ANALYSES = [RANKING]
