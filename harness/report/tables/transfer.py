"""Tables of the difference between schemes when parsers are trained on one treebank and tested on another.

A source is the treebanks that a model is trained on, a target is a treebank that it is tested on, and a pair
is one of each. A setting groups pairs by how the two are related. A scheme is an annotation scheme, and a
gain is the second scheme's score minus the first's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...analysis.findings import Findings
from ...analysis.transfer import (
    TRANSFER,
    TRANSFER_BASELINES,
    TRANSFER_CLAIMS,
    TRANSFER_INTERACTIONS,
    TRANSFER_POOLED,
    TRANSFER_SCORES,
    PooledTransfer,
    Setting,
    TransferEffect,
    TransferInteraction,
)
from ...render.grid import Column, StyledCell, gain_cell
from ...render.table import Table
from ...render.wording import rounded_gain, signed
from .base import study_table
from .claims import BOTH, BRIEF_NOTE, TOO_FAR, brief_cell
from .columns import EFFECT, METRIC, PARSER, TEST, TRAIN_ON, TREEBANK, hiding_if_long
from .notes import BOLD, seed_notes
from .registry import register
from .transfer_matrices import matrix_tables

SETTING_TITLES: dict[Setting, str] = {
    "same_treebank": "Same treebank",
    "same_language": "Same language",
    "other_language": "Other language",
    "joint": "Joint training",
}
POOLING_NOTE = (
    "Scores are macro-averages over pairs of a source and a test treebank. Intervals allow for pairs that "
    "share a model or a test set."
)
_SETTING = Column(
    "setting", "Source", read=lambda row: StyledCell(row.setting, words=SETTING_TITLES[row.setting])
)


def displayed_change(row: TransferInteraction) -> float:
    """Return the gain in the second setting minus that in the first, each as the tables display it."""
    first, second = (rounded_gain(*scores) for scores in row.scores)
    return second - first


def _scheme_titles(findings: Findings, rows: Sequence[Any]) -> tuple[str, str]:
    """Return the names of the rows' two schemes, or "A" and "B" if they are on several pairs of schemes."""
    pairs = {row.schemes for row in rows}
    first, second = map(findings.record.title_of, pairs.pop()) if len(pairs) == 1 else ("A", "B")
    return first, second


def _system_columns(findings: Findings, rows: Sequence[Any]) -> list[Column]:
    """Return columns for the two schemes and the parser, each displayed only if the rows differ in it."""

    def scheme(key: str, heading: str, side: int) -> Column:
        def cell(row: TransferEffect) -> StyledCell:
            return StyledCell(row.schemes[side], words=findings.record.title_of(row.schemes[side]))

        return Column(key, heading if len({row.schemes for row in rows}) > 1 else None, read=cell)

    parser = PARSER if len({row.parser for row in rows}) > 1 else PARSER.hidden()
    return [scheme("scheme_a", "A", 0), scheme("scheme_b", "B", 1), parser]


def _scored_as(findings: Findings) -> Column:
    def cell(row: TransferEffect) -> StyledCell:
        return StyledCell(
            row.scored_as, words=findings.record.title_of(row.scored_as) if row.scored_as else "Native"
        )

    return Column("scored_as", "Scored as", read=cell)


def _table(
    findings: Findings,
    name: str,
    title: str,
    keys: list[Column],
    columns: list[Column],
    rows: Sequence[Any],
    notes: Sequence[str],
) -> Table:
    """Return a table whose columns `keys` name a row. A very long one is written only as CSV and JSON."""
    keys, columns = hiding_if_long(keys, rows), hiding_if_long(columns, rows)
    shown_keys = sum(column.heading is not None for column in keys)
    return study_table(findings, name, title, [*keys, *columns], rows, notes, shown_keys)


def summary_rows(findings: Findings) -> list[PooledTransfer]:
    """Return the pooled differences in native LAS, without the leave-one-out tests of an ablation."""
    rows = findings[TRANSFER_POOLED]
    return [
        row for row in rows if (row.metric, row.scored_as) == ("las", None) and row.question != "step last"
    ]


def summary_table(findings: Findings, rows: Sequence[PooledTransfer]) -> Table:
    """Return some of `summary_rows`: both schemes' LAS, the gain, and the gain when scored in each scheme."""
    in_las = (row for row in findings[TRANSFER_POOLED] if row.metric == "las")
    converted = {(row.schemes, row.parser, row.setting, row.scored_as): row for row in in_las}
    a, b = _scheme_titles(findings, rows)

    def gain_as(key: str, heading: str, side: int) -> Column:
        def cell(native: PooledTransfer) -> StyledCell | None:
            row = converted.get((native.schemes, native.parser, native.setting, native.schemes[side]))
            return row and (
                brief_cell(row) if row.reliable else replace(brief_cell(row), bold=False, note=TOO_FAR)
            )

        return Column(key, heading if any(map(cell, rows)) else None, "+.2f", BOTH, read=cell)

    columns = [
        Column("pairs", "Pairs", ",d"),
        *(Column("a", a, ".2f", "LAS"), Column("b", b, ".2f", "LAS")),
        Column("gain", "Gain", "+.2f", read=brief_cell),
        *(gain_as("gain_as_a", a, 0), gain_as("gain_as_b", b, 1)),
    ]
    title = f"Gain of {b} over {a}, by the source of the training data"
    keys = [*_system_columns(findings, rows), _SETTING]
    return _table(findings, "transfer-summary", title, keys, columns, rows, [BRIEF_NOTE, POOLING_NOTE])


def _pooled_tables(findings: Findings) -> Iterator[Table]:
    yield summary_table(findings, summary_rows(findings))
    rows = findings[TRANSFER_POOLED]
    a, b = _scheme_titles(findings, rows)
    columns = [
        *(Column("pairs", "Pairs", ",d"), Column("treebanks")),
        *(Column("a", a, ".2f", "Trained as"), Column("b", b, ".2f", "Trained as"), *EFFECT),
        Column("coverage", "Words scored", "{:.1f}%".format),
    ]
    keys = [*_system_columns(findings, rows), METRIC, _scored_as(findings), _SETTING]
    notes = [f"Gain: {b} minus {a}.", POOLING_NOTE, BOLD, *seed_notes(rows)]
    yield _table(findings, "transfer-pooled", "Transfer, pooled by setting", keys, columns, rows, notes)


def _pair_tables(findings: Findings) -> Iterator[Table]:
    rows = findings[TRANSFER]
    a, b = _scheme_titles(findings, rows)
    columns = [
        _SETTING.hidden(),
        Column("a", a, ".2f", "Trained as"),
        Column("b", b, ".2f", "Trained as"),
        *EFFECT,
    ]
    keys = [
        TRAIN_ON,
        replace(TREEBANK, heading="Tested on"),
        *_system_columns(findings, rows),
        METRIC,
        _scored_as(findings),
    ]
    notes = [f"Gain: {b} minus {a}.", BOLD, *seed_notes(rows)]
    yield _table(
        findings, "transfer", "Transfer, pair by pair", keys, [*columns, Column("coverage")], rows, notes
    )


def _interaction_tables(findings: Findings) -> Iterator[Table]:
    rows = findings[TRANSFER_INTERACTIONS]
    a, b = _scheme_titles(findings, rows)

    def setting(key: str, heading: str, side: int) -> Column:
        return Column(
            key,
            heading,
            read=lambda row: StyledCell(row.settings[side], words=SETTING_TITLES[row.settings[side]]),
        )

    def change(row: TransferInteraction) -> StyledCell:
        return StyledCell(row.delta, row.significant, row.caveat, signed(displayed_change(row)))

    columns = [
        Column("treebanks", "Test sets", "d"),
        Column("gain_first", "First", "+.2f", "Gain", read=lambda row: gain_cell(*row.scores[0])),
        Column("gain_second", "Second", "+.2f", "Gain", read=lambda row: gain_cell(*row.scores[1])),
        Column("delta", "Change", "+.2f", read=change),
        *TEST,
    ]
    keys = [
        *_system_columns(findings, rows),
        METRIC,
        _scored_as(findings),
        setting("first", "First", 0),
        setting("second", "Second", 1),
    ]
    notes = [
        f"Gain: {b} minus {a}, on the test treebanks that have both settings. Change: second minus first.",
        BOLD,
    ]
    yield _table(
        findings,
        "transfer-interactions",
        "Does the gain differ between settings?",
        keys,
        columns,
        rows,
        notes,
    )


def _baseline_tables(findings: Findings) -> Iterator[Table]:
    rows = [row for row in findings[TRANSFER_BASELINES] if row.treebank is None]
    a, b = _scheme_titles(findings, rows)
    gain = Column("gain", "Gain", "+.2f", read=lambda row: gain_cell(row.a, row.b))
    keys = [*_system_columns(findings, rows), METRIC, _SETTING]
    notes = ["This parser only counts UPOS pairs and distances in the source's training trees."]
    columns = [Column("a", a, ".2f"), Column("b", b, ".2f"), gain]
    yield _table(
        findings, "transfer-baselines", "The counting baseline under transfer", keys, columns, rows, notes
    )


register(TRANSFER_SCORES, "sources", study_tables=matrix_tables, in_json=False)
register(TRANSFER_POOLED, "transfer", study_tables=_pooled_tables)
register(TRANSFER_INTERACTIONS, "transfer", study_tables=_interaction_tables)
register(TRANSFER, "transfer", study_tables=_pair_tables)
register(TRANSFER_BASELINES, "transfer", study_tables=_baseline_tables)
register(TRANSFER_CLAIMS)
