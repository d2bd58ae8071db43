"""The tables and the JSON of an error analysis of output files.

An output is a CoNLL-U file of one parser's predictions. A key, such as `upos`, is one way of dividing the
gold words into slices. A gain is the second output's score minus the first's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from ..analysis.base import grouped
from ..analysis.slice_keys import key_meaning
from ..render.grid import Column
from ..render.table import Table
from ..render.wording import file_stem, listed
from ..report.tables import relations
from ..report.tables.columns import METRIC
from ..report.tables.notes import BOLD
from ..report.tables.slices import SCORE, SIZE, SLICE_EFFECT, slice_columns, sum_note
from .errors import ErrorAnalysis, OutputSlice

RECALL_NOTE = "A slice's score is recall: the percentage of its gold words that are aligned and right."


def errors_json(analysis: ErrorAnalysis) -> dict[str, Any]:
    """Return the slices and the relations' scores as JSON data, with each output named by its path."""
    files = list(map(str, analysis.outputs.files))
    slices = [{"file": files[0]} | asdict(row) for row in analysis.scores]
    for row in map(asdict, analysis.differences):
        slices.append({"files": [files[index] for index in row.pop("outputs")]} | row)
    by_relation = [
        {"file": file} | asdict(row)
        for file, rows in zip(files, analysis.relations, strict=True)
        for row in rows
    ]
    return {"slices": slices, "relations": by_relation}


def slices_against_first(analysis: ErrorAnalysis) -> list[OutputSlice]:
    """Return the slices of the output in focus, or else the best, against each other output."""
    first = analysis.outputs.ranked[0]
    return [
        row if row.outputs[0] == first else replace(row.sign_flipped(), outputs=row.outputs[::-1])
        for row in analysis.differences
        if first in row.outputs
    ]


def error_tables(analysis: ErrorAnalysis, metrics: Sequence[str]) -> Iterator[Table]:
    """Yield a table for each key, in `metrics`, and the table of relations if that is one of the keys."""
    outputs = analysis.outputs
    names, first = outputs.names, outputs.ranked[0]
    notes = [RECALL_NOTE] if outputs.is_scored_by_f1 else []
    compared, results = [], SCORE
    if len(names) > 1:
        other = Column("output_b", "B", read=lambda row: names[row.outputs[1]])
        compared = [
            Column("output_a", read=lambda row: names[first]),
            other if len(names) > 2 else other.hidden(),
        ]
        results = [Column("a", "A", ".2f", "Score"), Column("b", "B", ".2f", "Score"), *SLICE_EFFECT]
        second = "" if len(names) > 2 else f", and B is {names[outputs.ranked[1]]}"
        notes = [f"A is {names[first]}{second}. Gain: B minus A.", BOLD, *notes]
    metric = METRIC if len(metrics) > 1 else METRIC.hidden()
    shown = [row for row in (*analysis.scores, *slices_against_first(analysis)) if row.metric in metrics]
    for key, rows in grouped(shown, lambda row: row.key).items():
        naming = [*slice_columns(key), *compared, metric]
        title = f"{listed(map(str.upper, metrics))} by {key_meaning(key)}"
        yield _table(
            analysis,
            f"slices-{file_stem(key)}",
            title,
            naming,
            [*SIZE, *results],
            rows,
            [*notes, sum_note(key)],
        )
    if any(analysis.relations):
        yield _relation_table(analysis)


def _relation_table(analysis: ErrorAnalysis) -> Table:
    """Return the relations' scores, with the outputs' rows for each relation next to each other."""
    outputs = analysis.outputs
    rows = [
        {column.key: column.of(by_output[index]) for column in (relations.RELATION, *relations.SCORES)}
        | {"output": outputs.names[index]}
        for by_output in zip(*analysis.relations, strict=True)
        for index in outputs.ranked
    ]
    several = len(outputs.files) > 1
    columns = [relations.RELATION, Column("output", "Output" if several else None), *relations.SCORES]
    provenance = outputs.synthetic, outputs.signature
    return Table("relations", relations.TITLE, columns, rows, [relations.NOTE], 1 + several, *provenance)


def _table(
    analysis: ErrorAnalysis,
    name: str,
    title: str,
    naming: Sequence[Column],
    results: Sequence[Column],
    rows: Sequence[Any],
    notes: Sequence[str],
) -> Table:
    """Return a table whose columns `naming` identify each row, and whose columns `results` follow them."""
    columns = [*naming, *results]
    cells = [{column.key: column.of(row) for column in columns} for row in rows]
    keys = sum(column.heading is not None for column in naming)
    return Table(
        name, title, columns, cells, notes, keys, analysis.outputs.synthetic, analysis.outputs.signature
    )
