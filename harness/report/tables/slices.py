"""Tables of scores and score differences on slices of the test set, such as its relative clauses.

A key is one way of dividing the test words into slices. A scheme is an annotation scheme, such as UD or SUD.
A gain is the second system's score minus the first's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...analysis.base import grouped
from ...analysis.findings import Findings, SchemePair
from ...analysis.headline import main_parser
from ...analysis.slice_keys import key_meaning
from ...analysis.slice_rows import StudySlice
from ...analysis.slices import PARSER_SLICES, SCHEME_SLICES, SLICE_SCORES, SLICES
from ...render.grid import Column, StyledCell
from ...render.table import Table
from ...render.wording import file_stem
from .base import effect_tables
from .claims import BRIEF_NOTE, brief_cell
from .columns import EFFECT, METRIC, PARSER, SCHEME, hiding_unadjusted_p
from .notes import BOLD, gain_note, seed_notes
from .registry import register

MOST_SUMMARISED = 20
"""The most slices that a table in the terminal shows."""
SIZE = [Column("words", "Words", ",d"), Column("share", "Share", "{:.1f}%".format)]
SLICE_EFFECT = hiding_unadjusted_p(EFFECT)
SCORE = [
    Column("score", "Score", ".2f", read=lambda row: StyledCell(row.score, note=row.caveat)),
    Column("ci", "95% interval", ".2f", interval=True),
]


def slice_columns(key: str) -> list[Column]:
    """Return the columns that name a slice."""
    return [Column("key"), Column("value", key)]


def sum_note(key: str) -> str:
    """Return a note on how the slices of a key relate to the whole test set."""
    if key == "construction":
        return "A word can be in several constructions, so the shares add up to more than 100%."
    return "The rows, weighted by their shares, add up to the result on all words."


def _slice_tables(
    findings: Findings,
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Sequence[Any],
    notes: Sequence[str],
) -> Iterator[Table]:
    """Yield the pooled table of one key's slices and, if there are rows for it, the table by treebank."""
    keys = [column.key for column in columns if column.heading is not None].index("words")
    tables = effect_tables(findings, name, title, columns, rows, [*notes, sum_note(rows[0].key)], keys)
    return (table for table in tables if table.rows)


def _scheme_tables(pair: SchemePair) -> Iterator[Table]:
    for (key, scored_as), rows in grouped(pair[SCHEME_SLICES], lambda row: (row.key, row.scored_as)).items():
        scores = [Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f")]
        hidden = [Column("seed_noise_counted"), Column("scored_as")]
        columns = [*slice_columns(key), PARSER, METRIC, *SIZE, *scores, *SLICE_EFFECT, *hidden]
        name, title = f"slices-{file_stem(key)}", f"The difference by {key_meaning(key)}"
        notes = [gain_note(pair), BOLD, *seed_notes(rows)]
        if key in ("relation", "upos"):
            notes.append(f"The words are grouped by their annotation in {pair.a}.")
        if scored_as:
            name += f"-as-{file_stem(scored_as)}"
            title += f", both scored as {pair.record.title_of(scored_as)}"
            notes.append("Only the words whose gold arcs convert exactly are scored.")
        else:
            notes.append(
                "Where the schemes choose different heads, one hard decision falls on different words."
            )
        yield from _slice_tables(pair, name, title, columns, rows, notes)


def _parser_tables(findings: Findings) -> Iterator[Table]:
    systems = [
        replace(SCHEME, read=lambda row: row.schemes[0]),
        Column("parser_a", "Parser A", read=lambda row: row.parsers[0]),
        Column("parser_b", "Parser B", read=lambda row: row.parsers[1]),
    ]
    scores = [Column("a", "A", ".2f"), Column("b", "B", ".2f")]
    for key, rows in grouped(findings[PARSER_SLICES], lambda row: row.key).items():
        columns = [
            *slice_columns(key),
            *systems,
            METRIC,
            *SIZE,
            *scores,
            *SLICE_EFFECT,
            Column("seed_noise_counted"),
        ]
        notes = ["Gain: parser B minus parser A.", BOLD, *seed_notes(rows)]
        title = f"Parser against parser, by {key_meaning(key)}"
        yield from _slice_tables(findings, f"parser-slices-{file_stem(key)}", title, columns, rows, notes)


def _score_tables(findings: Findings) -> Iterator[Table]:
    for key, rows in grouped(findings[SLICE_SCORES], lambda row: row.key).items():
        columns = [*slice_columns(key), METRIC, *SIZE, *SCORE]
        title = f"Scores by {key_meaning(key)}"
        yield from _slice_tables(findings, f"slices-{file_stem(key)}", title, columns, rows, [])


def slice_summaries(findings: Findings) -> Iterator[Table]:
    """Yield short tables of pooled LAS for each key of `--by`, for the terminal.

    They compare the study's first pair of schemes with the report's main parser, and the parsers in the
    first scheme. A single system gets its scores.
    """
    record, parser = findings.record, main_parser(findings)
    shown = [row for row in findings[SLICES] if (row.treebank, row.metric) == (None, "las")]
    for key, rows in grouped(shown, lambda row: row.key).items():
        by, differences = f"by {key_meaning(key)}", [row for row in rows if isinstance(row, StudySlice)]
        if not differences:
            columns = [Column("value", key), *SIZE, *SCORE]
            yield _summary(f"LAS {by}", columns, list(map(vars, rows)), [])
        for pair in findings.pairs[:1]:
            headings = {None: "Unconverted"} | {name: f"As {record.title_of(name)}" for name in pair.schemes}
            of_schemes = [row for row in differences if (row.schemes, row.parser) == (pair.schemes, parser)]
            if by_scoring := grouped(of_schemes, lambda row, headings=headings: headings[row.scored_as]):
                yield _gain_summary(f"Gain of {pair.b} over {pair.a} with {parser}, {by}", by_scoring)
        of_parsers = [row for row in differences if row.schemes == (record.compared[0],) * 2]
        if by_pair := grouped(of_parsers, lambda row: " over ".join(reversed(row.parsers))):
            yield _gain_summary(
                f"Parser against parser in {record.title_of(record.compared[0])}, {by}", by_pair
            )


def _gain_summary(title: str, by_heading: dict[str, list[Any]]) -> Table:
    """Return a table with a row for each slice of one key, and a column of gains for each heading."""
    cells: dict[str, dict[str, Any]] = {}
    for heading, rows in by_heading.items():
        for row in rows:
            cells.setdefault(row.value, {"value": row.value, "words": row.words, "share": row.share})
            cells[row.value][f"gain {heading}"] = brief_cell(row)
    all_rows = [row for rows in by_heading.values() for row in rows]
    gains = [Column(f"gain {heading}", heading, "+.2f") for heading in by_heading]
    columns = [Column("value", all_rows[0].key), *SIZE, *gains]
    return _summary(title, columns, list(cells.values()), [BRIEF_NOTE, *seed_notes(all_rows)])


def _summary(title: str, columns: Sequence[Column], rows: Sequence[Any], notes: Sequence[str]) -> Table:
    more = [f"{len(rows) - MOST_SUMMARISED:,} smaller slices are in --json."] * (len(rows) > MOST_SUMMARISED)
    return Table("summary", title, columns, rows[:MOST_SUMMARISED], [*notes, *more])


register(SCHEME_SLICES, "slices", pair_tables=_scheme_tables, in_json=False)
register(PARSER_SLICES, "errors", study_tables=_parser_tables, in_json=False)
register(SLICE_SCORES, "errors", study_tables=_score_tables, in_json=False)
register(SLICES)
