"""Tables that compare parsers, and that test whether the annotation scheme's effect depends on the parser."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...analysis.effects import Effect
from ...analysis.findings import Findings, SchemePair
from ...analysis.parsers import INTERACTIONS, PARSER_COMPARISONS, Interaction, distinct_interactions
from ...render.grid import Column, StyledCell
from ...render.table import Table
from ...render.wording import signed
from .base import effect_tables
from .columns import EFFECT, METRIC, PREDICTION, SCHEME, TEST, displayed_gain
from .notes import BOLD, seed_notes
from .registry import register


def _columns(first: Column, sides: Sequence[Column], difference: Sequence[Column]) -> list[Column]:
    names = [
        Column("parser_a", "A", read=lambda row: row.names[0]),
        Column("parser_b", "B", read=lambda row: row.names[1]),
    ]
    return [first, *names, METRIC, *sides, *difference, Column("treebanks"), Column("seed_noise_counted")]


def _bold_note(rows: Sequence[Effect]) -> str:
    one_seed = (
        "Nothing is bold where there is one seed, "
        "since two seeds of one parser would often differ significantly."
    )
    return f"{BOLD} {one_seed}" if seed_notes(rows) else BOLD


def _comparison_tables(findings: Findings) -> Iterator[Table]:
    rows, sides = findings[PARSER_COMPARISONS], [Column(side, side.upper(), ".2f", "Score") for side in "ab"]
    columns, notes = _columns(SCHEME, sides, [*EFFECT, PREDICTION]), ["Gain: B minus A.", _bold_note(rows)]
    return effect_tables(findings, "parsers", "Parser against parser", columns, rows, notes, keys=4)


def _interaction_cell(row: Interaction) -> StyledCell:
    return StyledCell(row.delta, row.significant, row.caveat, signed(-displayed_gain(row)))


def _interaction_tables(pair: SchemePair) -> Iterator[Table]:
    rows, title = distinct_interactions(pair), "Whether the scheme's effect depends on the parser"
    sides = [Column(side, side.upper(), "+.2f", f"Gain of {pair.b}", sign_flipped=True) for side in "ab"]
    difference = [
        Column("delta", "B − A", "+.2f", read=_interaction_cell),
        Column("gain"),
        *TEST,
        replace(PREDICTION, sign_flipped=False),
    ]
    notes = [f"Above zero, {pair.b} gains more over {pair.a} with B than with A.", _bold_note(rows)]
    return effect_tables(
        pair, "interactions", title, _columns(Column("by"), sides, difference), rows, notes, keys=3
    )


register(PARSER_COMPARISONS, "scores", study_tables=_comparison_tables)
register(INTERACTIONS, "parsers", pair_tables=_interaction_tables)
