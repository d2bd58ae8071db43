"""Tables of the LAS gain with each output scored in its own scheme, and with both scored in one scheme.

A scheme is an annotation scheme, such as UD or SUD. A claim is the conclusion on one pair of schemes with one
parser. A gain is the second scheme's score minus the first's. An `Effect` is the difference between two
systems' scores, with its interval and p-value.
"""

from collections.abc import Callable, Iterator, Sequence

from ...analysis.base import grouped
from ...analysis.claims import CLAIMS, Claim
from ...analysis.effects import Effect
from ...analysis.findings import Findings
from ...analysis.scheme_pairs import SCHEME_PAIRS
from ...analysis.yardsticks import LEAST_COVERAGE, YardstickDifference
from ...render.grid import Column, StyledCell
from ...render.table import Table
from ...render.wording import signed
from .base import study_table
from .columns import EFFECT, PARSER, displayed_gain, hiding_empty
from .notes import BOLD, pooling_notes, seed_notes
from .registry import register

BOTH = "Gain if both scored as"
TOO_FAR = f"Under {LEAST_COVERAGE}% of words convert exactly, which is too few to tell."
BRIEF_NOTE = "Gains in LAS ± 95% interval. Bold: significant after Holm's correction."


def brief_cell(effect: Effect) -> StyledCell:
    """Return a table cell with the gain and the half-width of its 95% interval, as in “+1.20 ±0.35”."""
    too_far = isinstance(effect, YardstickDifference) and not effect.reliable
    words = f"{signed(displayed_gain(effect))} ±{(effect.ci[1] - effect.ci[0]) / 2:.2f}"
    return StyledCell(
        effect.gain, effect.significant and not too_far, TOO_FAR if too_far else effect.caveat, words
    )


def brief(key: str, heading: str, group: str, effect: Callable[[Claim], Effect | None]) -> Column:
    """Return a column that shows, as in “+1.20 ±0.35”, the gain of the `Effect` that `effect(claim)` gives.

    If that is None, the cell reads "no conversion", or "n/a" if the claim has no converted scores at all.
    """

    def cell(claim: Claim) -> StyledCell:
        estimate = effect(claim)
        return (
            brief_cell(estimate)
            if estimate
            else StyledCell(None, words="no conversion" if claim.scored_as else "")
        )

    return Column(key, heading, "+.2f", group, read=cell)


def _scored_as(side: int) -> Callable[[Claim], Effect | None]:
    return lambda claim: claim.column(claim.schemes[side])


def claim_table(findings: Findings, name: str, claims: Sequence[Claim]) -> Table:
    """Return a row for each claim: the two scores, the gain, and the gain when scored in each scheme."""
    title_of, pairs = findings.record.title_of, grouped(claims, lambda claim: claim.schemes)
    a, b = map(title_of, claims[0].schemes) if len(pairs) == 1 else ("A", "B")
    columns = [
        *_scheme_columns(findings, shown=len(pairs) > 1),
        *(PARSER, Column("a", a, ".2f", "LAS"), Column("b", b, ".2f", "LAS")),
        brief("gain", "Gain", "", lambda claim: claim),
        *hiding_empty(
            [brief("gain_as_a", a, BOTH, _scored_as(0)), brief("gain_as_b", b, BOTH, _scored_as(1))], claims
        ),
        *(column.hidden() for column in EFFECT if column.key != "gain"),
        *map(Column, ("kind", "leader")),
    ]
    title = "Every contrast: the gain of B over A" if len(pairs) > 1 else f"Gain of {b} over {a}"
    notes = [BRIEF_NOTE, *pooling_notes(findings)]
    return study_table(findings, name, title, columns, claims, notes, keys=3 if len(pairs) > 1 else 1)


def _scheme_columns(findings: Findings, shown: bool) -> list[Column]:
    def column(key: str, heading: str, side: int) -> Column:
        def cell(row: Claim | YardstickDifference) -> StyledCell:
            return StyledCell(row.schemes[side], words=findings.record.title_of(row.schemes[side]))

        return Column(key, heading if shown else None, read=cell)

    return [column("scheme_a", "A", 0), column("scheme_b", "B", 1)]


def _tables(findings: Findings) -> Iterator[Table]:
    yield claim_table(findings, "contrasts", findings[CLAIMS])
    if not (differences := [row for claim in findings[CLAIMS] for row in claim.scored_as]):
        return
    title_of, several = findings.record.title_of, len({row.schemes for row in differences}) > 1
    a, b = ("A", "B") if several else map(title_of, differences[0].schemes)
    columns = [
        *_scheme_columns(findings, shown=several),
        PARSER,
        Column(
            "yardstick",
            "Scored as",
            read=lambda row: StyledCell(row.yardstick, words=title_of(row.yardstick)),
        ),
        *(Column("a", a, ".2f", "Trained as"), Column("b", b, ".2f", "Trained as"), *EFFECT),
        Column("coverage", "Words scored", "{:.1f}%".format),
    ]
    notes = [
        f"LAS, on the words whose gold head and label convert exactly. Gain: trained as {b}, minus "
        f"trained as {a}.",
        BOLD,
        *pooling_notes(findings),
        *seed_notes(differences),
    ]
    yield study_table(
        findings, "scored-as", "Trained as, scored as", columns, differences, notes, keys=4 if several else 2
    )


register(SCHEME_PAIRS)
register(CLAIMS, "learning", study_tables=_tables)
