"""What may be said of each pair of schemes. The terminal, the page and the paper only word it.

A scheme is learned better only if the parser trained on it leads both when the two outputs are scored as the
one scheme and when they are scored as the other. Converting a faulty parse changes its score, so neither of
these two columns is neutral, but a parse that was merely converted ties in one of them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from ...eval.stats.inference import holm
from ..measures.measuring import REVISION
from ..render.grid import Column, Marked
from ..render.table import Table
from ..render.wording import signed
from ..store.record import Record
from .base import PARSER, Analysis, Scope, grouped
from .comparisons import by_parser
from .effects import BOLD, EFFECT, Effect, hiding_empty, plain_effect, pooling_notes, seed_notes
from .results import Results, Schemes
from .scheme_pairs import SCHEME_PAIRS
from .yardsticks import LEAST_COVERAGE, YARDSTICKS, YardstickGap, reads_unseen_tags

BOTH = "Gain if both scored as"
TOO_FAR = f"Under {LEAST_COVERAGE}% of words convert exactly, which is too few to tell."
BRIEF_NOTE = "Gains in LAS ± 95% interval. Bold: beyond chance, given the number of tests."

Row = TypeVar("Row", bound=Effect)
Unmet = Literal[
    "doubted_output",
    "not_rescored",
    "no_conversion",
    "one_way",
    "too_far_apart",
    "no_lead",
    "one_seed",
    "two_folds",
    "short_budget",
    "unseen_tags",
]


@dataclass(frozen=True, kw_only=True)
class Claim(Effect):
    """Its own estimate is the difference in LAS, with each scheme in its own terms."""

    schemes: Schemes
    parser: str
    metric: str = "las"
    kind: Literal["higher", "learned_better", "undetected"]
    leader: str | None
    scored_as: list[YardstickGap]
    """The difference when both outputs are scored as each of the two schemes, as far as conversions go."""
    unmet: list[Unmet]
    """What stands in the way of `learned_better`, with the most basic first."""

    def column(self, scheme: str) -> YardstickGap | None:
        return next((gap for gap in self.scored_as if gap.yardstick == scheme), None)


def _claims(found: Scope, results: Sequence[Results]) -> Iterator[Claim]:
    record = found.record
    pooled = {(pair.schemes, name): row for pair in found.pairs for name, row in by_parser(pair).items()}
    over_all_pairs = {(test.schemes, test.parser): test.p_adjusted for test in found[SCHEME_PAIRS]}
    gaps = [
        gap
        for gap in found[YARDSTICKS]
        if (gap.treebank, gap.metric) == (None, "las") and gap.yardstick in gap.schemes
    ]
    columns = [
        _as_one_family(record, {(g.schemes, g.parser): g for g in gaps if g.yardstick == g.schemes[side]})
        for side in (0, 1)
    ]
    for (schemes, parser), row in pooled.items():
        own = replace(row, p_adjusted=max(row.p_adjusted, over_all_pairs.get((schemes, parser), 0)))
        scored_as = [column[schemes, parser] for column in columns if (schemes, parser) in column]
        unmet = _unmet(record, schemes, parser, own, scored_as)
        leader = own.ahead(schemes) if unmet else scored_as[0].ahead(schemes)
        kind = "learned_better" if not unmet else "higher" if leader else "undetected"
        yield Claim(
            **plain_effect(own),
            schemes=schemes,
            parser=parser,
            kind=kind,
            leader=leader,
            scored_as=scored_as,
            unmet=unmet,
        )


def _as_one_family(record: Record, rows: dict[tuple[Schemes, str], Row]) -> dict[tuple[Schemes, str], Row]:
    """Every scheme that is set against the first is one more chance of a false claim. A control is not."""
    family = [key for key in rows if key[0][0] == record.contrasts[0][0]]
    adjusted = zip(family, holm([rows[key].p for key in family]), strict=True)
    return rows | {key: replace(rows[key], p_adjusted=max(rows[key].p_adjusted, p)) for key, p in adjusted}


def _unmet(
    record: Record, schemes: Schemes, parser: str, own: Effect, scored_as: list[YardstickGap]
) -> list[Unmet]:
    [info] = (each for each in record.parsers if each.name == parser)
    leaders = {gap.ahead(schemes) for gap in scored_as}
    own_steps = any(step in record.study.step for name in schemes for step in record.scheme(name).steps)
    faults: dict[Unmet, object] = {
        "doubted_output": info.doubts,
        "not_rescored": record.measures < REVISION and (own_steps or len(scored_as) < 2),
        "no_conversion": not scored_as,
        "one_way": len(scored_as) == 1,
        "too_far_apart": not all(gap.reliable for gap in scored_as),
        "no_lead": None in leaders or len(leaders) > 1,
        "one_seed": not own.seed_noise_counted,
        "two_folds": record.folds == 2,
        "short_budget": own.caveat,
        "unseen_tags": reads_unseen_tags(record, schemes, info),
    }
    return [name for name, holds in faults.items() if holds]


def brief_cell(effect: Effect) -> Marked:
    """The gain, with half its interval."""
    too_far = isinstance(effect, YardstickGap) and not effect.reliable
    words = f"{signed(effect.shown_gain)} ±{(effect.ci[1] - effect.ci[0]) / 2:.2f}"
    return Marked(
        effect.gain, effect.significant and not too_far, TOO_FAR if too_far else effect.caveat, words
    )


def brief(key: str, heading: str, group: str, effect: Callable[[Claim], Effect | None]) -> Column:
    def cell(claim: Claim) -> Marked:
        found = effect(claim)
        return brief_cell(found) if found else Marked(None, words="no way back" if claim.scored_as else "")

    return Column(key, heading, "+.2f", group, read=cell)


def _scored_as(side: int) -> Callable[[Claim], Effect | None]:
    return lambda claim: claim.column(claim.schemes[side])


def claim_table(found: Scope, name: str, claims: Sequence[Claim]) -> Table:
    """A line for each claim: the two scores, the gain, and the gain when both are scored as each scheme."""
    title_of, pairs = found.record.title_of, grouped(claims, lambda claim: claim.schemes)
    a, b = map(title_of, claims[0].schemes) if len(pairs) == 1 else ("A", "B")
    columns = [
        *_scheme_columns(found, shown=len(pairs) > 1),
        *(PARSER, Column("a", a, ".2f", "LAS"), Column("b", b, ".2f", "LAS")),
        brief("gain", "Gain", "", lambda claim: claim),
        *hiding_empty(
            [brief("gain_as_a", a, BOTH, _scored_as(0)), brief("gain_as_b", b, BOTH, _scored_as(1))], claims
        ),
        *(column.hidden() for column in EFFECT if column.key != "gain"),
        *map(Column, ("kind", "leader")),
    ]
    title = "Every contrast: the gain of B over A" if len(pairs) > 1 else f"Gain of {b} over {a}"
    notes = [BRIEF_NOTE, *pooling_notes(found)]
    return found.table(name, title, columns, claims, notes, keys=3 if len(pairs) > 1 else 1)


def _scheme_columns(found: Scope, shown: bool) -> list[Column]:
    def column(key: str, heading: str, side: int) -> Column:
        def cell(row: Claim | YardstickGap) -> Marked:
            return Marked(row.schemes[side], words=found.record.title_of(row.schemes[side]))

        return Column(key, heading if shown else None, read=cell)

    return [column("scheme_a", "A", 0), column("scheme_b", "B", 1)]


def _tables(found: Scope) -> Iterator[Table]:
    yield claim_table(found, "contrasts", found[CLAIMS])
    if not (gaps := [gap for claim in found[CLAIMS] for gap in claim.scored_as]):
        return
    title_of, several = found.record.title_of, len({gap.schemes for gap in gaps}) > 1
    a, b = ("A", "B") if several else map(title_of, gaps[0].schemes)
    columns = [
        *_scheme_columns(found, shown=several),
        PARSER,
        Column(
            "yardstick", "Scored as", read=lambda gap: Marked(gap.yardstick, words=title_of(gap.yardstick))
        ),
        *(Column("a", a, ".2f", "Trained as"), Column("b", b, ".2f", "Trained as"), *EFFECT),
        Column("coverage", "Words scored", "{:.1f}%".format),
    ]
    notes = [
        f"LAS, on the words whose gold head and label convert exactly. Gain: trained as {b}, less "
        f"trained as {a}.",
        BOLD,
        *pooling_notes(found),
        *seed_notes(gaps),
    ]
    yield found.table("scored-as", "Trained as, scored as", columns, gaps, notes, keys=4 if several else 2)


CLAIMS = Analysis("claims", _claims, "learning", _tables)
ANALYSES = [CLAIMS]
