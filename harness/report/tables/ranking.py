"""The table that ranks three or more annotation schemes by LAS, with their gains over the study's first."""

from collections.abc import Iterator
from dataclasses import replace

from ...analysis.findings import Findings
from ...analysis.ranking import RANKING, RankedScheme, ranked_claims
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import study_table
from .claims import BOTH, BRIEF_NOTE, brief
from .columns import PARSER, hiding_empty
from .notes import pooling_notes
from .registry import register

TIED = "Not significantly worse than the best."


def ranking_tables(findings: Findings) -> Iterator[Table]:
    claims, first = ranked_claims(findings), findings.record.contrasts[0][0]
    title = findings.record.title_of(first)

    def of_claim(column: Column) -> Column:
        def cell(row: RankedScheme) -> StyledCell:
            claim = claims[row.parser].get(row.scheme)
            return column.of(claim) if claim else StyledCell(0.0, words=" ")

        return replace(column, read=cell)

    def name(row: RankedScheme) -> StyledCell:
        tied = row.rank > 1 and not row.below_best
        return StyledCell(row.scheme, note=TIED if tied else "", words=findings.record.title_of(row.scheme))

    def learned(row: RankedScheme) -> StyledCell:
        claim = claims[row.parser].get(row.scheme)
        leader = claim.leader if claim and claim.kind == "learned_better" else None
        return StyledCell(leader, words={None: " ", first: "worse"}.get(leader, "better"))

    columns = [
        PARSER if len(claims) > 1 else PARSER.hidden(),
        *(Column("scheme", "Scheme", read=name), Column("rank"), Column("score", "LAS", ".2f")),
        of_claim(brief("gain", "Gain", "", lambda claim: claim)),
        of_claim(brief("gain_converted", title, BOTH, lambda claim: claim.column(first))),
        of_claim(brief("gain_as_itself", "itself", BOTH, lambda claim: claim.column(claim.schemes[1]))),
        *hiding_empty([Column("learned_better", "Learned", read=learned)], findings[RANKING]),
        Column("below_best"),
    ]
    notes = [BRIEF_NOTE, "Only a gain that is bold when scored both ways shows better learning."]
    heading = f"The schemes by their gain over {title}"
    yield study_table(
        findings,
        "ranking",
        heading,
        columns,
        findings[RANKING],
        notes + pooling_notes(findings),
        min(len(claims), 2),
    )


register(RANKING, "size", study_tables=ranking_tables)
