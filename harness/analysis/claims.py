"""The conclusion (claim) on each pair of annotation schemes, which the reports put into words.

A scheme is learned better only if the parser trained on it leads both when the two parsers' outputs are
scored as the one scheme and when they are scored as the other. Each of these two ways of scoring is called a
column. Converting a faulty parse changes its score, so neither column is neutral, but a parse that was merely
converted ties in one of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from ...eval.stats.inference import holm
from ..measures.measuring import REVISION
from ..store.record import Record
from ..study.foreign_files import sharing_a_test_file
from .comparisons import by_parser
from .effects import Effect, plain_effect
from .findings import Analysis, Findings
from .results import Results, Schemes
from .scheme_pairs import SCHEME_PAIRS
from .yardsticks import YARDSTICKS, YardstickDifference, reads_unseen_tags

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
    "shared_test_file",
]
"""The reasons that can keep a scheme from being called learned better, such as having only one seed."""


@dataclass(frozen=True, kw_only=True)
class Claim(Effect):
    """The conclusion on one pair of schemes with one parser.

    The inherited fields hold the pooled difference in LAS, with each output scored in its own scheme.
    """

    schemes: Schemes
    parser: str
    metric: str = "las"
    kind: Literal["higher", "learned_better", "undetected"]
    """`learned_better` if nothing in `unmet` rules it out.

    Otherwise `higher` if the difference in LAS is significant, and `undetected` if it is not.
    """
    leader: str | None
    """The scheme that is significantly ahead, or None."""
    scored_as: list[YardstickDifference]
    """The difference with both outputs scored in each of the two schemes, where a conversion exists."""
    unmet: list[Unmet]
    """The reasons why the claim is not `learned_better`, with the most basic first."""

    def column(self, scheme: str) -> YardstickDifference | None:
        """Return the difference with both outputs scored in `scheme`, or None if there is no conversion."""
        return next((row for row in self.scored_as if row.yardstick == scheme), None)


def _claims(findings: Findings, results: Sequence[Results]) -> Iterator[Claim]:
    """Yield the conclusion for each pair of schemes and each parser."""
    record = findings.record
    pooled = {}
    for pair in findings.pairs:
        pooled |= {(pair.schemes, name): row for name, row in by_parser(pair).items()}
    over_all_pairs = {(test.schemes, test.parser): test.p_adjusted for test in findings[SCHEME_PAIRS]}
    converted = [
        row
        for row in findings[YARDSTICKS]
        if (row.treebank, row.metric) == (None, "las") and row.yardstick in row.schemes
    ]
    columns = []
    for side in (0, 1):
        scored_as_side = {
            (row.schemes, row.parser): row for row in converted if row.yardstick == row.schemes[side]
        }
        columns.append(_as_one_family(record, scored_as_side))
    for (schemes, parser), row in pooled.items():
        native = replace(row, p_adjusted=max(row.p_adjusted, over_all_pairs.get((schemes, parser), 0)))
        scored_as = [column[schemes, parser] for column in columns if (schemes, parser) in column]
        yield conclude(record, schemes, parser, native, scored_as)


def conclude(
    record: Record, schemes: Schemes, parser: str, native: Effect, scored_as: list[YardstickDifference]
) -> Claim:
    """Return the conclusion that follows from a pooled difference in LAS, whose p-values are adjusted.

    `native` has each output scored in its own scheme, and `scored_as` has both scored in each of the schemes.
    """
    unmet = _unmet(record, schemes, parser, native, scored_as)
    if unmet:
        leader = native.ahead(schemes)
        kind = "higher" if leader else "undetected"
    else:
        leader, kind = scored_as[0].ahead(schemes), "learned_better"
    return Claim(
        **plain_effect(native),
        schemes=schemes,
        parser=parser,
        kind=kind,
        leader=leader,
        scored_as=scored_as,
        unmet=unmet,
    )


def _as_one_family(record: Record, rows: dict[tuple[Schemes, str], Row]) -> dict[tuple[Schemes, str], Row]:
    """Return `rows` with Holm's correction applied over all comparisons with the study's first scheme.

    Each such comparison is one more chance of a false claim. No adjusted p-value is lowered. Rows whose pair
    does not start with that scheme are left as they are.
    """
    family = [key for key in rows if key[0][0] == record.contrasts[0][0]]
    adjusted = zip(family, holm([rows[key].p for key in family]), strict=True)
    return rows | {key: replace(rows[key], p_adjusted=max(rows[key].p_adjusted, p)) for key, p in adjusted}


def _unmet(
    record: Record, schemes: Schemes, parser: str, native: Effect, scored_as: list[YardstickDifference]
) -> list[Unmet]:
    """Return the reasons why neither scheme can be called learned better, with the most basic first."""
    [info] = (info for info in record.parsers if info.name == parser)
    leaders = {row.ahead(schemes) for row in scored_as}
    has_user_steps = any(step in record.study.step for name in schemes for step in record.scheme(name).steps)
    conditions: dict[Unmet, object] = {
        "doubted_output": info.doubts,
        "not_rescored": record.measures < REVISION and (has_user_steps or len(scored_as) < 2),
        "no_conversion": not scored_as,
        "one_way": len(scored_as) == 1,
        "too_far_apart": not all(row.reliable for row in scored_as),
        "no_lead": None in leaders or len(leaders) > 1,
        "one_seed": not native.seed_noise_counted,
        "two_folds": record.folds == 2,
        "short_budget": native.caveat,
        "unseen_tags": reads_unseen_tags(record, schemes, info),
        "shared_test_file": sharing_a_test_file(record.study, [data.name for data in record.treebanks]),
    }
    return [name for name, holds in conditions.items() if holds]


CLAIMS = Analysis("claims", _claims)
