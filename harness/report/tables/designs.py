"""Tables of the annotation schemes that were selected on dev, and of their test gain over plain UD."""

from collections.abc import Iterator
from statistics import fmean

from ...analysis.designs import DESIGNS, DesignGain
from ...analysis.findings import Findings
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import CellRow, effect_tables, study_table
from .columns import EFFECT, METRIC, PARSER, TREEBANK
from .notes import BOLD, seed_notes
from .registry import register


def chosen_cell(row: DesignGain) -> StyledCell:
    agreeing = row.by_fold.count(row.scheme or "")
    share = f" ({agreeing}/{len(row.by_fold)})" if agreeing < len(row.by_fold) else ""
    return StyledCell(row.scheme, words=f"{row.scheme}{share}" if row.scheme else " ")


def _tables(findings: Findings) -> Iterator[Table]:
    columns = [
        *(PARSER, METRIC, Column("scheme", "Chosen on dev", read=chosen_cell), Column("model")),
        *(Column("a", "UD", ".2f", "Trained as"), Column("b", "chosen", ".2f", "Trained as"), *EFFECT),
    ]
    notes = [
        "Both are scored as UD, on test. Gain: the chosen scheme minus UD.",
        BOLD,
        *seed_notes(findings[DESIGNS]),
    ]
    yield from effect_tables(
        findings, "designs", "The gain from the chosen transformations", columns, findings[DESIGNS], notes, 2
    )
    rows = []
    for cell in findings.record.designs:
        for scheme in dict.fromkeys(scheme for choice in cell.choices for scheme in choice.dev):
            dev_las = fmean(choice.dev[scheme] for choice in cell.choices if scheme in choice.dev)
            times_chosen = sum(choice.scheme == scheme for choice in cell.choices)
            rows.append(CellRow({"las": dev_las, "chosen": times_chosen}, cell.treebank, scheme, cell.parser))
    columns = [
        TREEBANK,
        PARSER,
        Column("scheme", "Candidate"),
        Column("las", "LAS", ".2f"),
        Column("chosen", "Chosen", "d"),
    ]
    note = "Selection bias makes these scores overstate the best candidate's gain. Chosen: in how many folds."
    yield study_table(
        findings, "candidates", "Each candidate on dev, scored as UD", columns, rows, [note], keys=3
    )


register(DESIGNS, "design", study_tables=_tables)
