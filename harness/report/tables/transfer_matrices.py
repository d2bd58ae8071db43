"""Scores and gains under transfer as matrices, with a row for each source and a column for each target.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. A gain
is the second annotation scheme's score minus the first's. The page draws the same matrices as heat maps.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ....data.languages import lineage
from ...analysis.findings import Findings
from ...analysis.headline import main_parser, transfer_headline
from ...analysis.results import Schemes
from ...analysis.scores import SystemScores
from ...analysis.transfer import TRANSFER, TRANSFER_SCORES, Transfer
from ...render.grid import Column, StyledCell
from ...render.table import Table
from ...store.record import Record
from .base import CellRow, study_table
from .columns import GAIN, TRAIN_ON
from .notes import seed_notes

Position = tuple[str, str]
"""The names of a source and a target."""


def score_matrix(findings: Findings, parser: str, scheme: str) -> dict[Position, SystemScores]:
    """Return one system's scores on each pair of a source and a target that has any."""
    rows = (row for row in findings[TRANSFER_SCORES] if (row.parser, row.scheme) == (parser, scheme))
    return {(row.train_on, row.treebank): row for row in rows if row.las is not None}


def gain_matrix(findings: Findings, parser: str, schemes: Schemes) -> dict[Position, Transfer]:
    """Return one parser's difference in LAS on each pair, with each output scored in its own scheme."""
    rows = (row for row in findings[TRANSFER] if (row.parser, row.schemes) == (parser, schemes))
    return {
        (row.train_on, row.treebank or ""): row
        for row in rows
        if (row.metric, row.scored_as) == ("las", None)
    }


def by_family(record: Record, names: Iterable[str]) -> dict[str, str]:
    """Return the names ordered by language family and genus, each with its family, or "" if it is unknown.

    Sources such as `self` and `self+NAME` follow the single treebanks, in the order given.
    """
    lineages = {data.name: lineage(record.language_of(data.name)) for data in record.treebanks}
    known = {data.name for data in record.treebanks if data.group}
    distinct = list(dict.fromkeys(names))
    treebanks = sorted(
        (name for name in distinct if name in lineages), key=lambda name: (lineages[name], name)
    )
    families = {name: lineages[name].family if name in known else "" for name in treebanks}
    return families | {name: "" for name in distinct if name not in lineages}


def matrix_tables(findings: Findings) -> Iterator[Table]:
    """Yield the matrices of the parser and the schemes that the verdict opens with."""
    record, claim = findings.record, transfer_headline(findings)
    parser, scheme = main_parser(findings), record.compared[0]
    scores = {
        position: StyledCell(row.las, note=row.caveat)
        for position, row in score_matrix(findings, parser, scheme).items()
    }
    yield _table(
        findings, "transfer-scores", f"LAS of {parser} in {record.title_of(scheme)}", scores, ".2f", []
    )
    if claim:
        rows = gain_matrix(findings, parser, claim.schemes)
        a, b = map(record.title_of, claim.schemes)
        gains = {position: GAIN.of(row) for position, row in rows.items()}
        notes = ["Bold: significant after Holm's correction.", *seed_notes(rows.values())]
        yield _table(
            findings, "transfer-gains", f"Gain in LAS of {b} over {a} with {parser}", gains, "+.2f", notes
        )


def _table(
    findings: Findings,
    name: str,
    title: str,
    cells: Mapping[Position, Any],
    number_format: str,
    notes: list[str],
) -> Table:
    sources, targets = (by_family(findings.record, (position[side] for position in cells)) for side in (0, 1))
    columns = [TRAIN_ON, *(Column(f"on {target}", target, number_format) for target in targets)]
    rows = [
        CellRow({"train_on": source} | {f"on {target}": cells.get((source, target)) for target in targets})
        for source in sources
    ]
    return study_table(findings, name, f"{title}, by source and test treebank", columns, rows, notes)
