"""Tables of the best treebank to train on for each test treebank, and of the gain from adding one.

A source is the treebanks that a model is trained on. It is zero-shot if it does not include the test
treebank.
"""

from ...analysis.findings import Findings
from ...analysis.sources import ADDED_SOURCES, BEST_SOURCES, BestSource
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import study_table
from .claims import BRIEF_NOTE, brief_cell
from .columns import EFFECT, PARSER, SCHEME, TRAIN_ON, hiding_empty, hiding_if_long
from .registry import register

_TESTED_ON = Column("treebank", "Tested on")


def _keys(findings: Findings) -> list[Column]:
    return [_TESTED_ON, PARSER] if len(findings.parsers) > 1 else [_TESTED_ON, PARSER.hidden()]


def _tied(row: BestSource) -> StyledCell:
    """Return the cell that names the sources that tie with the best, or counts them if they are several."""
    count = f"{len(row.tied)} of {row.sources - 1}" if row.tied else "none"
    return StyledCell(", ".join(row.tied), words=row.tied[0] if len(row.tied) == 1 else count)


def best_source_table(findings: Findings) -> Table:
    """Return a row for each test treebank and parser, with its best zero-shot source."""
    rows = findings[BEST_SOURCES]
    has_choice = any(row.sources > 1 for row in rows)
    has_tests = has_choice and any(row.seed_noise_counted for row in rows)
    columns = [
        *_keys(findings),
        SCHEME.hidden(),
        Column("train_on", "Best source" if has_choice else "Source"),
        Column("las", "LAS", ".2f", read=lambda row: StyledCell(row.las, note=row.caveat)),
        *hiding_empty([Column("own_las", "Own data", ".2f")], rows),
        Column("tied", "Tied" if has_tests else None, read=_tied),
    ]
    notes = ["Own data: LAS when trained on the test treebank."] * any(
        row.own_las is not None for row in rows
    )
    notes += [
        "Tied: other sources that are not significantly worse, corrected over all pairs of sources."
    ] * has_tests
    subject = "The best other treebank to train on" if has_choice else "Training on another treebank"
    title = f"{subject}, in {findings.record.title_of(rows[0].scheme)}"
    return study_table(
        findings, "best-sources", title, columns, rows, notes, keys=min(len(findings.parsers), 2)
    )


def added_source_table(findings: Findings) -> Table:
    """Return a row for each joint source, against the test treebank's own data alone."""
    rows = findings[ADDED_SOURCES]
    columns = [
        *_keys(findings),
        TRAIN_ON,
        SCHEME.hidden(),
        *(Column("a", "Own data", ".2f", "LAS"), Column("b", "Joint", ".2f", "LAS")),
        Column("gain", "Gain", "+.2f", read=brief_cell),
        *(column.hidden() for column in EFFECT if column.key != "gain"),
    ]
    columns = hiding_if_long(columns, rows)
    notes = [BRIEF_NOTE]
    if not all(row.seed_noise_counted for row in rows):
        notes.append("With one seed no gain is significant, since two trainings on the same data differ too.")
    title = (
        f"Gain from adding a source to a treebank's own data, in {findings.record.title_of(rows[0].scheme)}"
    )
    return study_table(
        findings, "added-sources", title, columns, rows, notes, keys=min(len(findings.parsers), 2) + 1
    )


register(BEST_SOURCES, "sources", study_tables=lambda findings: [best_source_table(findings)])
register(ADDED_SOURCES, "sources", study_tables=lambda findings: [added_source_table(findings)])
