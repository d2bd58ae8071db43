"""Table columns that several reports share, mostly for score differences and their tests.

An `Effect` is the difference between two systems' scores, with its interval and p-value. Its gain is the
second score minus the first. A caveat warns that a system got fewer hyperparameter trials or seeds than were
asked for. A scheme is an annotation scheme, such as UD or SUD.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ...analysis.effects import Effect
from ...analysis.findings import SchemePair
from ...render.grid import Column, StyledCell, p_value, plain_value
from ...render.wording import rounded_gain, signed

MOST_ROWS = 250
"""The most rows of a table on transfer that is displayed. A longer one is written only as CSV and JSON."""

TREEBANK, PARSER, SCHEME = (Column(key, key.title()) for key in ("treebank", "parser", "scheme"))
TRAIN_ON = Column("train_on", "Trained on")
METRIC = Column("metric", "", read=lambda row: row.metric.upper())
INTERVAL = Column("ci", "95% interval", "+.2f", interval=True)
TEST = [INTERVAL, Column("p", "p", p_value), Column("p_adjusted", "Adj. p", p_value)]
PREDICTION = Column("prediction_interval", "New treebank", "+.2f", interval=True, sign_flipped=True)
BY_PERMUTATION = [Column("p_permutation", "p", p_value), Column("p_permutation_adjusted", "Adj. p", p_value)]


def displayed_gain(effect: Effect) -> float:
    """Return the effect's second score minus its first, each rounded to two decimals as in the tables."""
    return rounded_gain(effect.a, effect.b)


def tested_column(key: str, heading: str) -> Column:
    """Return a column that is bold where its row is significant, and carries the row's caveat."""
    return Column(
        key, heading, "+.2f", read=lambda row: StyledCell(getattr(row, key), row.significant, row.caveat)
    )


GAIN = Column(
    "gain",
    "Gain",
    "+.2f",
    read=lambda row: StyledCell(row.gain, row.significant, row.caveat, signed(displayed_gain(row))),
)
GAIN_INTERVAL = replace(INTERVAL, sign_flipped=True)
EFFECT = [Column("delta"), GAIN, GAIN_INTERVAL, *TEST[1:]]


def hiding_unadjusted_p(columns: Iterable[Column]) -> list[Column]:
    """Hide the unadjusted p-value from displayed tables, to save room. It stays in CSV and JSON."""
    return [column.hidden() if column.key == "p" else column for column in columns]


def columns_within(field: str, group: str, columns: Iterable[Column] = EFFECT) -> list[Column]:
    """Return copies of `columns` that read from the `Effect` in each row's attribute `field`.

    Their keys get the prefix `<field>_`, and they stand under the heading `group`. The unadjusted p is
    hidden.
    """

    def reader(column: Column) -> Callable[[Any], Any]:
        return lambda row: column.of(getattr(row, field))

    shown = hiding_unadjusted_p(columns)
    return [
        replace(column, key=f"{field}_{column.key}", group=group, read=reader(column)) for column in shown
    ]


def hiding_empty(columns: Iterable[Column], rows: Sequence[Any]) -> list[Column]:
    """Hide empty columns from displayed tables. They stay in CSV and JSON."""
    return [
        column
        if any(plain_value(column.of(row)) is not None for row in rows)
        else replace(column, heading=None)
        for column in columns
    ]


def hiding_if_long(columns: Iterable[Column], rows: Sequence[Any]) -> list[Column]:
    """Hide every column if there are over `MOST_ROWS` rows, so that the table is only in CSV and JSON."""
    return [column.hidden() if len(rows) > MOST_ROWS else column for column in columns]


def scheme_columns(pair: SchemePair, key: str, number_format: str, group: str = "") -> list[Column]:
    """Return two columns for the field `key`, which holds one value for each scheme of the pair."""
    return [
        Column(f"{key}_a", pair.a, number_format, group, read=lambda row: getattr(row, key)[0]),
        Column(f"{key}_b", pair.b, number_format, group, read=lambda row: getattr(row, key)[1]),
    ]
