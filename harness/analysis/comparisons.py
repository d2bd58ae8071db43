"""Scheme against scheme, each in its own terms: on each treebank, and pooled over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from ...eval.scores import METRICS
from ...eval.stats.difference import Difference
from ...eval.stats.inference import ALPHA
from ...eval.stats.mcnemar import STRICT, mcnemar
from ...eval.stats.pooling import Heterogeneity
from ..render.grid import Column, Marked, gain_cell, p_value
from ..render.table import Table
from ..render.wording import listed
from ..store.record import Record
from ..study.system import Contrast
from .base import METRIC, NO_RESULT, PARSER, TREEBANK, Analysis, SchemePair, Scope, grouped
from .contrasts import Measured, ScoredTestSet, summed_caveat
from .effects import (
    BOLD,
    EFFECT,
    ONE_SEED,
    PREDICTION,
    Effect,
    has_relatives,
    hiding_empty,
    pooled_effect,
    pooling_notes,
    seed_notes,
    treebank_effect,
    unit_name,
)
from .results import Results, Schemes

DETECTABLE = (
    "Detectable: the smallest true difference that would give an unadjusted p < 0.05 four times in five."
)
SPREAD = (
    "k: the number of units pooled. τ: the standard deviation of their true differences. "
    "I²: how much of their spread is more than noise."
)
_ABSENT = Marked(None, note=NO_RESULT)


@dataclass(frozen=True)
class Pairing:
    """One parser on two schemes of one treebank."""

    schemes: Schemes
    treebank: str
    parser: str


@dataclass(frozen=True)
class Winners:
    """The scores of the two models that won the search, on which McNemar's test is made."""

    a: float
    b: float
    only_a: int
    only_b: int


@dataclass(frozen=True, kw_only=True)
class Comparison(Effect):
    schemes: Schemes
    parser: str
    metric: str
    mcnemar_p: float
    se: float
    detectable: float
    seeds: tuple[int, int]
    trials: tuple[int, int]
    winners: Winners
    synthetic: bool
    folds: int
    words: int
    """Those scored."""


@dataclass(frozen=True, kw_only=True)
class Pooled(Effect):
    """One parser, or the mean of a family's parsers, across treebanks."""

    schemes: Schemes
    by: Literal["parser", "family"]
    name: str
    metric: str
    detectable: float
    heterogeneity: Heterogeneity | None
    """None with one treebank."""


def compare(test_set: ScoredTestSet, contrast: Contrast, metric: str) -> Comparison:
    """Return the comparison of two systems that both have a score on the test set."""
    gap, (first, second) = test_set.measure(contrast, metric), test_set.sides(contrast)
    assert gap and first.test and second.test
    a, b = test_set.evaluations([first.test, second.test])
    words = mcnemar(a.correct(metric), b.correct(metric))
    return Comparison(
        **vars(treebank_effect(test_set.name, gap)),
        schemes=contrast.schemes,
        parser=contrast.parser,
        metric=metric,
        mcnemar_p=words.p,
        se=gap.difference.estimate.se,
        detectable=gap.difference.estimate.detectable,
        seeds=(len(first.outputs), len(second.outputs)),
        trials=(len(first.trials), len(second.trials)),
        winners=Winners(getattr(a, metric), getattr(b, metric), words.only_a, words.only_b),
        synthetic=test_set.synthetic,
        folds=len(test_set.folds),
        words=a.words,
    )


def _comparisons(found: Scope, results: Sequence[Results]) -> Iterator[Comparison]:
    for each in results:
        for (contrast, _), metric in product(each.compared(), METRICS):
            yield compare(each.scored, contrast, metric)


def _missing(found: Scope, results: Sequence[Results]) -> Iterator[Pairing]:
    for each, contrast in product(results, found.record.contrasts_on("scheme")):
        if not each.scored.sides(contrast):
            yield Pairing(contrast.schemes, each.name, contrast.parser)


def mean_gaps(
    results: Sequence[Results], schemes: Schemes, parsers: Sequence[str], metric: str
) -> dict[str, Measured]:
    """By treebank, the mean over some parsers. A treebank that lacks one would stand for other parsers."""
    means = {}
    for each in results:
        parts = [
            part for name in parsers if (part := each.measure(Contrast.of_schemes(schemes, name), metric))
        ]
        if parts and len(parts) == len(parsers):
            means[each.name] = Measured.of_parts(
                Difference.average([part.difference for part in parts]), parts
            )
    return means


def _pooled(found: Scope, results: Sequence[Results]) -> Iterator[Pooled]:
    families = grouped(found.record.parsers, lambda parser: parser.family)
    sets: list[tuple[Any, str, list[str]]] = [("parser", name, [name]) for name in found.parsers]
    sets += [("family", name, [p.name for p in parsers]) for name, parsers in families.items() if name]
    answered = {(row.schemes, row.parser) for row in found[COMPARISONS]}
    for schemes, (by, name, parsers), metric in product(found.record.contrasts, sets, METRICS):
        present = [parser for parser in parsers if (schemes, parser) in answered]
        if parts := mean_gaps(results, schemes, present, metric):
            pooling = found.pooling(parts)
            mean = pooled_effect(pooling, parts)
            estimate, heterogeneity = pooling.pool({n: part.difference.estimate for n, part in parts.items()})
            absent = ", ".join(sorted(set(parsers) - set(present)))
            caveat = f"{mean.caveat} Without {absent}: no results.".strip() if absent else mean.caveat
            yield Pooled(
                **vars(replace(mean, caveat=caveat)),
                schemes=schemes,
                by=by,
                name=name,
                metric=metric,
                detectable=estimate.detectable,
                heterogeneity=heterogeneity,
            )


def by_parser(pair: SchemePair, metric: str = "las") -> dict[str, Pooled]:
    """Return each parser's difference pooled over the treebanks."""
    return {row.name: row for row in pair[POOLED] if (row.by, row.metric) == ("parser", metric)}


def averages(pair: SchemePair) -> bool:
    """Whether scores are over seeds or folds, and not those of one model a scheme."""
    return pair.record.seeds > 1 or any(row.seed_noise_counted for row in pair[COMPARISONS])


def single_models(record: Record) -> str:
    """Those on which McNemar's test is made."""
    return "the models that won the search" if record.searched else "the models of one training"


def caveat_on(pair: SchemePair, treebank: str | None) -> str:
    """What must be said of the comparisons on a treebank or, given none, on any."""
    return summed_caveat(row.caveat for row in pair[COMPARISONS] if treebank in (None, row.treebank))


def with_caveat(pair: SchemePair, column: Column) -> Column:
    """For rows that rest on the comparisons, and have no caveat of their own."""
    return replace(
        column, read=lambda row: Marked(column.of(row), note=caveat_on(pair, getattr(row, "treebank", None)))
    )


def _table1(pair: SchemePair, name: str, means: bool) -> Table:
    """As in Tuora et al. (2021). Bold follows the test on the numbers shown: the means', or the winners'."""
    record, p = pair.record, "p_adjusted" if means else "mcnemar_p"
    columns = [TREEBANK, METRIC]
    for parser in pair.parsers:
        columns += pair.sides(parser, ".2f", parser)
        columns += [
            Column(f"{parser}_delta"),
            Column(f"{parser}_gain", "Gain", "+.2f", parser),
            Column(f"{parser}_{p}"),
        ]
    rows: dict[tuple[str | None, str], dict[str, Any]] = {
        (treebank.name, metric): {"treebank": treebank.name, "metric": metric.upper()}
        | {f"{parser}_gain": _ABSENT for parser in pair.parsers}
        for treebank, metric in product(record.treebanks, METRICS)
    }
    for row in pair[COMPARISONS]:
        a, b = (row.a, row.b) if means else (row.winners.a, row.winners.b)
        gain = gain_cell(a, b, row.significant if means else row.mcnemar_p < STRICT, row.caveat)
        cells = {"a": a, "b": b, "delta": a - b, "gain": gain, p: getattr(row, p)}
        rows[row.treebank, row.metric] |= {f"{row.parser}_{key}": value for key, value in cells.items()}
    notes = [pair.gain_note]
    if means:
        what = "Test scores" + (f" over {record.folds} folds" if record.cross_validated else "")
        what += f", as means over {record.seeds} seeds" if record.seeds > 1 else ""
        luck = "folds" if record.cross_validated else "seeds"
        notes += [f"Bold: p < {ALPHA} over sentences and {luck}, after Holm's adjustment."]
    else:
        what = f"Test scores of {single_models(record)}"
        notes += [f"Bold: p < {STRICT} by McNemar's test.", ONE_SEED]
    title = f"Table {'1' if name == 'table1' else '1b'}. {what}"
    return pair.table(name, title, columns, rows.values(), notes, keys=2)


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
        *(column.hidden() for key in ("seeds", "trials") for column in pair.sides(key, "d")),
        *map(Column, ("folds", "words")),
    ]
    found = {(row.treebank, row.parser, row.metric): row for row in pair[COMPARISONS]}
    rows = [
        found.get((treebank.name, parser, metric))
        or {"treebank": treebank.name, "parser": parser, "metric": metric.upper(), "gain": _ABSENT}
        for treebank, parser, metric in product(pair.record.treebanks, pair.parsers, METRICS)
    ]
    notes = [pair.gain_note, BOLD, DETECTABLE, f"McNemar's test is on {single_models(pair.record)}."]
    title = "Every comparison, with its interval and tests"
    yield pair.table("comparisons", title, columns, rows, notes + seed_notes(pair[COMPARISONS]), keys=3)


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
        *hiding_empty([replace(PREDICTION, heading=f"A further {unit.split()[-1]}")], rows),
    ]
    absent = [
        {"by": "parser", "name": parser, "label": parser, "metric": metric.upper(), "gain": _ABSENT}
        for parser, metric in product(pair.parsers, METRICS)
        if parser not in {row.name for row in rows if row.by == "parser"}
    ]
    notes = [pair.gain_note, *pooling_notes(pair)]
    if has_relatives(pair):
        notes.append(f"They are {listed(sorted(set(pair.families.values())))}.")
    notes += [BOLD, SPREAD if several else DETECTABLE, *seed_notes(pair[COMPARISONS])]
    if any(row.prediction_interval for row in rows):
        notes.append(f"A further {unit}: where its true difference would fall, 95 times in 100.")
    title = "The difference pooled over treebanks" if several else "The difference, and how sure it is"
    yield pair.table("pooled", title, columns, [*rows, *absent], notes, keys=2)


def pairs_apart(record: Record, row: Any) -> Schemes | None:
    """Pooled rows are adjusted within their pair, so that a control never weakens the main answer.

    With one treebank, though, they are its own rows over again, and must get the same adjustment.
    """
    return row.schemes if row.treebank is None and len(record.treebanks) > 1 else None


COMPARISONS = Analysis(
    "comparisons",
    _comparisons,
    "scores",
    pair_tables=_comparison_tables,
    family=lambda _, row: row.metric,
    always=True,
)
MISSING = Analysis("missing", _missing)
POOLED = Analysis(
    "pooled",
    _pooled,
    "size",
    pair_tables=_pooled_tables,
    family=lambda record, row: (row.metric, row.by, pairs_apart(record, row)),
    always=True,
)
ANALYSES = [COMPARISONS, MISSING, POOLED]
