"""Tables that compare the scores in two annotation schemes: on each treebank, and pooled over treebanks.

A caveat warns that a system got fewer hyperparameter trials or seeds than were asked for.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from ....eval.scores import METRICS
from ....eval.stats.inference import ALPHA, is_significant
from ....eval.stats.mcnemar import STRICT
from ...analysis.comparisons import COMPARISONS, MISSING, NO_MCNEMAR, POOLED, averages, by_parser
from ...analysis.contrasts import summed_caveat
from ...analysis.findings import SchemePair
from ...analysis.scores import NO_RESULT
from ...render.grid import Column, StyledCell, gain_cell, p_value
from ...render.table import Table
from ...render.wording import listed
from ...store.record import Record
from .base import CellRow, study_table
from .columns import EFFECT, METRIC, PARSER, PREDICTION, TREEBANK, hiding_empty, scheme_columns
from .notes import BOLD, ONE_SEED, gain_note, has_relatives, pooling_notes, seed_notes, unit_name
from .registry import register

DETECTABLE = "Detectable: the smallest true difference that would give an unadjusted p < 0.05 with 80% power."
SPREAD = (
    "k: the number of units pooled. τ: the standard deviation of their true differences. "
    "I²: the share of their variance that is not sampling error."
)
_ABSENT = StyledCell(None, note=NO_RESULT)


def single_models(record: Record) -> str:
    """Return a phrase for the models that McNemar's test compares, such as "the models selected on dev"."""
    return "the models selected on dev" if record.searched else "the models of one training run"


def caveat_on(pair: SchemePair, treebank: str | None) -> str:
    """Return one caveat for the comparisons on `treebank` (on all, if None), or "" if there is none."""
    return summed_caveat(row.caveat for row in pair[COMPARISONS] if treebank in (None, row.treebank))


def with_caveat(pair: SchemePair, column: Column) -> Column:
    """Return the column with each cell footnoted by the caveat of the comparisons on its row's treebank.

    It is for rows with no caveat of their own. A row without a treebank gets the caveat for all treebanks.
    """
    return replace(
        column,
        read=lambda row: StyledCell(column.of(row), note=caveat_on(pair, getattr(row, "treebank", None))),
    )


def _table1(pair: SchemePair, name: str, means: bool) -> Table:
    """Return each parser's test scores in both schemes, laid out as Table 1 of Tuora et al. (2021).

    With `means`, scores are averaged over seeds or folds and the p-values are Holm-corrected. Otherwise they
    are those of the single models selected on dev, compared by McNemar's test.
    """
    record, p_field = pair.record, "p_adjusted" if means else "mcnemar_p"
    columns = [TREEBANK, METRIC]
    for parser in pair.parsers:
        columns += scheme_columns(pair, parser, ".2f", parser)
        columns += [
            Column(f"{parser}_delta"),
            Column(f"{parser}_gain", "Gain", "+.2f", parser),
            Column(f"{parser}_{p_field}"),
        ]
    rows: dict[tuple[str | None, str], CellRow] = {}
    for treebank, metric in product(record.self_trained, METRICS):
        no_gains = {f"{parser}_gain": _ABSENT for parser in pair.parsers}
        rows[treebank.name, metric] = CellRow({"metric": metric.upper(), **no_gains}, treebank.name)
    for row in pair[COMPARISONS]:
        a, b = (row.a, row.b) if means else (row.winners.a, row.winners.b)
        significant = row.significant if means else is_significant(row.mcnemar_p, STRICT)
        untested = NO_MCNEMAR if not means and row.mcnemar_p is None else ""
        gain = gain_cell(a, b, significant, row.caveat or untested)
        cells = {"a": a, "b": b, "delta": a - b, "gain": gain, p_field: getattr(row, p_field)}
        rows[row.treebank, row.metric].cells.update({f"{row.parser}_{key}": cells[key] for key in cells})
    notes = [gain_note(pair)]
    if means:
        what = "Test scores" + (f" over {record.folds} folds" if record.cross_validated else "")
        what += f", as means over {record.seeds} seeds" if record.seeds > 1 else ""
        resampled = "folds" if record.cross_validated else "seeds"
        notes += [f"Bold: p < {ALPHA} over sentences and {resampled}, after Holm's correction."]
    else:
        what = f"Test scores of {single_models(record)}"
        notes += [f"Bold: p < {STRICT} by McNemar's test.", ONE_SEED]
    title = f"Table {'1' if name == 'table1' else '1b'}. {what}"
    return study_table(pair, name, title, columns, rows.values(), notes, keys=2)


def _comparison_tables(pair: SchemePair) -> Iterator[Table]:
    yield _table1(pair, "table1", means=averages(pair))
    if averages(pair):
        yield _table1(pair, "table1-winners", means=False)
    columns = [
        *(TREEBANK, PARSER, METRIC, Column("a"), Column("b"), *EFFECT),
        Column("detectable", "Detectable", ".2f"),
        Column("mcnemar_p", "McNemar p", p_value),
        Column("only_a", read=lambda row: row.winners.only_a),
        Column("only_b", read=lambda row: row.winners.only_b),
        *map(Column, ("se", "seed_noise_counted")),
        *(column.hidden() for key in ("seeds", "trials") for column in scheme_columns(pair, key, "d")),
        *map(Column, ("folds", "words")),
    ]
    compared = {(row.treebank, row.parser, row.metric): row for row in pair[COMPARISONS]}
    rows = [
        compared.get((treebank.name, parser, metric))
        or CellRow({"metric": metric.upper(), "gain": _ABSENT}, treebank.name, parser=parser)
        for treebank, parser, metric in product(pair.record.self_trained, pair.parsers, METRICS)
    ]
    notes = [gain_note(pair), BOLD, DETECTABLE, f"McNemar's test is on {single_models(pair.record)}."]
    title = "Every comparison, with its interval and tests"
    yield study_table(
        pair, "comparisons", title, columns, rows, notes + seed_notes(pair[COMPARISONS]), keys=3
    )


def _pooled_tables(pair: SchemePair) -> Iterator[Table]:
    def spread(key: str, field: str, heading: str | None = None, form: Any = None) -> Column:
        return Column(
            key, heading, form, read=lambda row: row.heterogeneity and getattr(row.heterogeneity, field)
        )

    rows, unit = pair[POOLED], unit_name(pair)
    several = any(row.heterogeneity for row in rows)
    spreads = [spread("tau", "tau", "τ", ".2f"), spread("i_squared", "i_squared", "I²", "{:.0f}%".format)]
    columns = [
        *map(Column, ("by", "name")),
        Column(
            "label", "Parser", read=lambda row: row.name if row.by == "parser" else f"All {row.name}-based"
        ),
        METRIC,
        *(Column("treebanks"), Column("families")),
        Column("units", "k" if several else None, "d", read=lambda row: row.families or row.treebanks),
        *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f")),
        *EFFECT,
        Column("detectable", None if several else "Detectable", ".2f"),
        *hiding_empty(spreads, rows),
        *(spread("q", "q"), spread("heterogeneity_p", "p"), Column("seed_noise_counted")),
        *hiding_empty([replace(PREDICTION, heading=f"New {unit.split()[-1]}")], rows),
    ]
    absent = [
        CellRow(
            {"by": "parser", "name": parser, "label": parser, "metric": metric.upper(), "gain": _ABSENT},
            parser=parser,
        )
        for parser, metric in product(pair.parsers, METRICS)
        if parser not in by_parser(pair)
    ]
    notes = [gain_note(pair), *pooling_notes(pair)]
    if has_relatives(pair):
        notes.append(f"They are {listed(sorted(set(pair.families.values())))}.")
    notes += [BOLD, SPREAD if several else DETECTABLE, *seed_notes(pair[COMPARISONS])]
    if any(row.prediction_interval for row in rows):
        notes.append(f"New {unit}: the 95% prediction interval for its true difference.")
    title = "The difference pooled over treebanks" if several else "The difference and its significance"
    yield study_table(pair, "pooled", title, columns, [*rows, *absent], notes, keys=2)


register(COMPARISONS, "scores", pair_tables=_comparison_tables, always=True)
register(MISSING)
register(POOLED, "size", pair_tables=_pooled_tables, always=True)
