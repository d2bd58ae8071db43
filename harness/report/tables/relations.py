"""The table of each dependency relation's precision, recall and commonest confusions."""

from collections.abc import Iterator
from dataclasses import replace

from ...analysis.base import grouped
from ...analysis.findings import Findings
from ...analysis.relations import RELATIONS, RelationErrors
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import study_table
from .columns import PARSER, SCHEME, TREEBANK
from .registry import register

TITLE = "Each relation's precision, recall and commonest confusions"
NOTE = (
    "Precision and recall need the right head and label. The last two columns are percentages of the "
    "relation's gold words: those with the right label and a wrong head, and those given other labels."
)


def _confusions(row: RelationErrors) -> str:
    return ", ".join(f"{label} {share:.1f}" for label, share in row.confusions.items())


RELATION = Column("relation", "Relation")
SCORES = [
    Column("words", "Words", ",d"),
    Column("precision", "Precision", ".2f"),
    Column("recall", "Recall", ".2f"),
    Column("wrong_head", "Wrong head", ".1f"),
    Column("confusions", "Taken for", read=_confusions),
]


def _tables(findings: Findings) -> Iterator[Table]:
    # A relation's rows stand together, so that the parsers can be compared on it.
    by_relation = grouped(findings[RELATIONS], lambda row: (row.treebank, row.scheme, row.relation))
    rows = [row for rows in by_relation.values() for row in rows]
    treebank = TREEBANK if findings.several_treebanks else TREEBANK.hidden()
    parser = replace(PARSER, read=lambda row: StyledCell(row.parser, note=row.caveat))
    columns = [treebank, RELATION, SCHEME, parser, *SCORES]
    yield study_table(findings, "relations", TITLE, columns, rows, [NOTE], 3 + findings.several_treebanks)


register(RELATIONS, "errors", study_tables=_tables)
