"""Tables of tree properties, such as mean dependency length, in each annotation scheme.

They also relate, across treebanks, two schemes' difference in a property to their difference in score.
"""

from collections.abc import Iterator
from itertools import product

from ....data.errors import counted
from ....eval.scores import METRICS
from ....eval.stats.correlations import FEWEST
from ....eval.stats.inference import ALPHA, is_significant
from ...analysis.comparisons import COMPARISONS
from ...analysis.findings import Findings, SchemePair
from ...analysis.properties import (
    CORRELATIONS,
    CROSSING_RATIOS,
    PROPERTIES,
    REGRESSIONS,
    properties_by_treebank,
    properties_of,
)
from ...render.grid import Column, StyledCell, p_value
from ...render.table import Table
from ...render.wording import number
from ...store.record import Record
from .base import CellRow, study_table
from .columns import BY_PERMUTATION, METRIC, PARSER, SCHEME, TEST, TREEBANK, scheme_columns, tested_column
from .notes import BOLD
from .registry import register

PROPERTY_NAMES = {
    "adl": "average dependency length",
    "atd": "average token depth",
    "ade": "arc direction entropy",
    "le": "label entropy",
    "nproj": "share of sentences with crossing arcs",
}
_PROPERTY = Column("property", "Property", read=lambda row: row.property.upper())


def _property_note(record: Record) -> str:
    names = "; ".join(f"{key.upper()}: {name}" for key, name in PROPERTY_NAMES.items())
    return f"{names}." + (
        " Computed as published, so ATD is a logarithm of depth." if record.as_published else ""
    )


def _scheme_tables(findings: Findings) -> Iterator[Table]:
    record = findings.record
    columns = [TREEBANK, SCHEME, Column("labels", "Labels", "d")]
    columns += [*(Column(name, name.upper(), ".3f") for name in PROPERTIES), Column("as_published")]
    rows = []
    for treebank in record.treebanks:
        for scheme in treebank.schemes:
            values = dict(properties_of(record, treebank, scheme))
            rows.append(CellRow(values | {"as_published": record.as_published}, treebank.name, scheme))
    yield study_table(
        findings, "properties", "Properties of each scheme", columns, rows, [_property_note(record)], keys=2
    )


def _table2(pair: SchemePair) -> Table:
    record, columns = pair.record, [TREEBANK]
    rows = {
        treebank.name: CellRow({"as_published": record.as_published}, treebank.name)
        for treebank in record.self_trained
    }
    for name in PROPERTIES:
        decimals = 3 if name in ("ade", "nproj") else 2
        digits = f".{decimals}f"
        columns += [
            *scheme_columns(pair, name, digits, name.upper()),
            Column(f"{name}_delta", "Change", f"+{digits}", name.upper(), sign_flipped=True),
        ]
        for treebank, sides in properties_by_treebank(record, pair.schemes).items():
            a, b = (getattr(side, name) for side in sides)
            shown = number(round(b, decimals) - round(a, decimals), f"+z{digits}")
            change = StyledCell(a - b, words=shown)
            rows[treebank].cells.update({f"{name}_a": a, f"{name}_b": b, f"{name}_delta": change})
    title = "Table 2. Properties of the trees"
    notes = [f"Change: {pair.b} minus {pair.a}.", _property_note(record)]
    return study_table(pair, "table2", title, [*columns, Column("as_published")], rows.values(), notes)


def _table3(pair: SchemePair) -> Table:
    """Return Table 3: the correlations, across treebanks, of score differences with property differences.

    With too few treebanks it has no rows, and a note that says why.
    """
    method, tests, columns = pair.record.correlation, pair[CORRELATIONS], [PARSER, METRIC]
    for name in PROPERTIES:
        columns += [
            Column(f"{name}_r", "r", "+.2f", name.upper()),
            Column(f"{name}_p", "p", p_value, name.upper()),
        ]
        columns += [Column(f"{name}_p_adjusted")]
    rows = {
        (parser, metric): CellRow({"metric": metric.upper(), "method": method}, parser=parser)
        for parser, metric in product(pair.parsers if tests else (), METRICS)
    }
    for row in tests:
        cells = {
            "parser": StyledCell(row.parser, note=row.caveat),
            f"{row.property}_r": StyledCell(row.r, is_significant(row.p)),
            f"{row.property}_p": row.p,
            f"{row.property}_p_adjusted": row.p_adjusted,
        }
        rows[row.parser, row.metric].cells.update(cells)
    before, after = sum(is_significant(row.p) for row in tests), sum(row.significant for row in tests)
    notes = [
        f"Bold: p < {ALPHA} before correction. That holds for {before} of "
        f"{counted(len(tests), 'correlation')}, "
        f"and for {after} after Holm's correction."
    ]
    if len(tests) < len(rows) * len(PROPERTIES):
        notes += [f"n/a: a difference never varies, or fewer than {FEWEST} treebanks have results."]
    if not tests:
        count = len({row.treebank for row in pair[COMPARISONS]})
        reason = f"Too few treebanks for correlations: they need {FEWEST}, and this study compares {count}."
        notes = [reason if count < FEWEST else f"No parser has {FEWEST} treebanks whose differences vary."]
    title = f"Table 3. {method.title()} correlations of score and property differences"
    return study_table(pair, "table3", title, [*columns, Column("method")], rows.values(), notes, keys=2)


def _correlation_tables(pair: SchemePair) -> Iterator[Table]:
    yield _table2(pair)
    yield _table3(pair)
    if rows := pair[CORRELATIONS]:
        columns = [
            PARSER,
            METRIC,
            _PROPERTY,
            Column("treebanks", "Treebanks", "d", read=lambda row: len(row.points)),
        ]
        columns += [tested_column("r", "r"), *TEST, Column("method")]
        columns += [column.under("By permutation") for column in BY_PERMUTATION]
        title = f"Every {pair.record.correlation.title()} correlation, with its interval"
        yield study_table(
            pair,
            "correlations",
            title,
            columns,
            rows,
            [f"Differences are {pair.b} minus {pair.a}.", BOLD],
            keys=3,
        )


def _regression_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main:
        columns = [
            PARSER,
            METRIC,
            _PROPERTY,
            tested_column("beta", "Slope"),
            *TEST,
            Column("vif", "VIF", ".1f"),
        ]
        columns += [Column("r_squared", "R²", ".2f"), Column("treebanks"), Column("model_p")]
        notes = [
            f"Differences are {pair.b} minus {pair.a}. Slope: in standard deviations, with the other "
            "properties held fixed.",
            "VIF: the variance inflation factor, from a property's collinearity with the others.",
            BOLD,
        ]
        title = "Regression of the score differences on all five properties"
        yield study_table(pair, "regressions", title, columns, pair[REGRESSIONS], notes, keys=3)


def _ratio_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main:
        label = Column("label", "Treebank", read=lambda row: row.treebank or "Mean")
        columns = [Column("treebank"), label, Column("ratio", f"{pair.b} ÷ {pair.a}", ".2f")]
        title = "Ratio of the shares of sentences with crossing arcs"
        yield study_table(pair, "crossing-ratios", title, columns, pair[CROSSING_RATIOS])


register(
    CORRELATIONS, "properties", study_tables=_scheme_tables, pair_tables=_correlation_tables, always=True
)
register(REGRESSIONS, "properties", pair_tables=_regression_tables)
register(CROSSING_RATIOS, "properties", pair_tables=_ratio_tables)
