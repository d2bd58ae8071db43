"""The trees' properties, and which of them go with the difference across treebanks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any

from ...data.errors import counted
from ...eval.scores import METRICS
from ...eval.stats.correlations import FEWEST, correlate
from ...eval.stats.inference import ALPHA, is_significant
from ..render.grid import Column, Marked, p_value
from ..render.table import Table
from ..store.record import PropertyValues, Record, TreebankData
from .base import METRIC, PARSER, SCHEME, TREEBANK, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, Comparison
from .contrasts import summed_caveat
from .effects import BOLD, TEST, Tested, tested_column
from .results import Results, Schemes

PROPERTY_NAMES = {
    "adl": "average dependency length",
    "atd": "average token depth",
    "ade": "arc direction entropy",
    "le": "label entropy",
    "nproj": "share of sentences with crossing arcs",
}
PROPERTIES = tuple(PROPERTY_NAMES)
BY_PERMUTATION = [Column("p_permutation", "p", p_value), Column("p_permutation_adjusted", "Adj. p", p_value)]
_PROPERTY = Column("property", "Property", read=lambda row: row.property.upper())

Changes = Callable[[Comparison], Mapping[str, float]]
"""For a comparison, how some quantities differ between its schemes."""


@dataclass(frozen=True)
class Point:
    treebank: str
    property_delta: float
    delta: float


@dataclass(frozen=True, kw_only=True)
class Correlation(Tested):
    """Of a parser's score differences with a property's differences, across treebanks."""

    schemes: Schemes
    parser: str
    metric: str
    property: str
    method: str
    r: float
    points: list[Point]
    p_permutation: float
    p_permutation_adjusted: float = 1.0


@dataclass(frozen=True, kw_only=True)
class RegressionTerm(Tested):
    """One property's part in a regression of a parser's differences on those of all five properties."""

    schemes: Schemes
    parser: str
    metric: str
    property: str
    beta: float
    vif: float
    treebanks: int
    r_squared: float
    model_p: float


@dataclass(frozen=True)
class CrossingRatio:
    """The second scheme's share of sentences with crossing arcs over the first's. Pooled, the plain mean."""

    schemes: Schemes
    treebank: str | None
    ratio: float


def properties_of(record: Record, treebank: TreebankData, scheme: str) -> PropertyValues:
    data = treebank.schemes[scheme]
    return data.as_published if record.as_published else data.properties


def properties_by_treebank(record: Record, schemes: Schemes) -> dict[str, list[PropertyValues]]:
    treebanks = (treebank for treebank in record.treebanks if set(schemes) <= set(treebank.schemes))
    return {each.name: [properties_of(record, each, scheme) for scheme in schemes] for each in treebanks}


def _property_changes(record: Record) -> Changes:
    pairs = {schemes: properties_by_treebank(record, schemes) for schemes in record.contrasts}

    def changes(row: Comparison) -> dict[str, float]:
        first, second = pairs[row.schemes][row.treebank or ""]
        return {name: getattr(first, name) - getattr(second, name) for name in PROPERTIES}

    return changes


def _across_treebanks(found: Scope) -> Iterator[tuple[dict[str, Any], list[Comparison]]]:
    """Each parser's comparisons, where there are enough, with the fields that rows about them share."""
    for rows in grouped(found[COMPARISONS], lambda row: (row.schemes, row.parser, row.metric)).values():
        if len(rows) >= FEWEST:
            shared = {name: getattr(rows[0], name) for name in ("schemes", "parser", "metric")}
            yield shared | {"caveat": summed_caveat(row.caveat for row in rows)}, rows


def correlations(found: Scope, changes: Changes) -> Iterator[Correlation]:
    method = found.record.correlation
    for shared, rows in _across_treebanks(found):
        for name in dict.fromkeys(name for row in rows for name in changes(row)):
            points = [
                Point(row.treebank or "", changes(row)[name], row.delta) for row in rows if changes(row)
            ]
            if fit := correlate([p.property_delta for p in points], [p.delta for p in points], method):
                yield Correlation(**shared, **vars(fit), property=name, method=method, points=points)


def _regressions(found: Scope, results: Sequence[Results]) -> Iterator[RegressionTerm]:
    changes = _property_changes(found.record)
    for shared, rows in _across_treebanks(found):
        from ...eval.stats.regression import regress  # Slow to import, and small studies never get here.

        predictors = {name: [changes(row)[name] for row in rows] for name in PROPERTIES}
        if fit := regress([row.delta for row in rows], predictors):
            shared |= {"treebanks": fit.points, "r_squared": fit.r_squared, "model_p": fit.p}
            for term in fit.terms:
                yield RegressionTerm(
                    **shared, property=term.name, beta=term.beta, ci=term.ci, p=term.p, vif=term.vif
                )


def _crossing_ratios(found: Scope, results: Sequence[Results]) -> Iterator[CrossingRatio]:
    """A treebank whose first scheme has no crossing arc has none."""
    for schemes in found.record.contrasts:
        pairs = properties_by_treebank(found.record, schemes).items()
        if own := [CrossingRatio(schemes, name, b.nproj / a.nproj) for name, (a, b) in pairs if a.nproj]:
            yield from [*own, CrossingRatio(schemes, None, fmean(row.ratio for row in own))]


def _property_note(record: Record) -> str:
    names = "; ".join(f"{key.upper()}: {name}" for key, name in PROPERTY_NAMES.items())
    return f"{names}." + (
        " Computed as published, so ATD is a logarithm of depth." if record.as_published else ""
    )


def _scheme_tables(found: Scope) -> Iterator[Table]:
    record = found.record
    columns = [TREEBANK, SCHEME, Column("labels", "Labels", "d")]
    columns += [*(Column(name, name.upper(), ".3f") for name in PROPERTIES), Column("as_published")]
    rows = [
        {"treebank": treebank.name, "scheme": scheme, "as_published": record.as_published}
        | dict(properties_of(record, treebank, scheme))
        for treebank in record.treebanks
        for scheme in treebank.schemes
    ]
    yield found.table(
        "properties", "Properties of each scheme", columns, rows, [_property_note(record)], keys=2
    )


def _table2(pair: SchemePair) -> Table:
    record, columns = pair.record, [TREEBANK]
    rows: dict[str, dict[str, Any]] = {
        treebank.name: {"treebank": treebank.name, "as_published": record.as_published}
        for treebank in record.treebanks
    }
    for name in PROPERTIES:
        digits = ".3f" if name in ("ade", "nproj") else ".2f"
        columns += [
            *pair.sides(name, digits, name.upper()),
            Column(f"{name}_delta", "Change", f"+{digits}", name.upper(), turned=True),
        ]
        for treebank, sides in properties_by_treebank(record, pair.schemes).items():
            a, b = (getattr(side, name) for side in sides)
            rows[treebank] |= {f"{name}_a": a, f"{name}_b": b, f"{name}_delta": a - b}
    title = "Table 2. Properties of the trees"
    notes = [f"Change: {pair.b} less {pair.a}.", _property_note(record)]
    return pair.table("table2", title, [*columns, Column("as_published")], rows.values(), notes)


def _table3(pair: SchemePair) -> Table:
    """Without rows, and with a note that says why, when there are too few treebanks."""
    method, found, columns = pair.record.correlation, pair[CORRELATIONS], [PARSER, METRIC]
    for name in PROPERTIES:
        columns += [
            Column(f"{name}_r", "r", "+.2f", name.upper()),
            Column(f"{name}_p", "p", p_value, name.upper()),
        ]
        columns += [Column(f"{name}_p_adjusted")]
    rows: dict[tuple[str, str], dict[str, Any]] = {
        (parser, metric): {"parser": parser, "metric": metric.upper(), "method": method}
        for parser, metric in product(pair.parsers if found else (), METRICS)
    }
    for row in found:
        rows[row.parser, row.metric] |= {
            "parser": Marked(row.parser, note=row.caveat),
            f"{row.property}_r": Marked(row.r, is_significant(row.p)),
            f"{row.property}_p": row.p,
            f"{row.property}_p_adjusted": row.p_adjusted,
        }
    before, after = sum(is_significant(row.p) for row in found), sum(row.significant for row in found)
    notes = [
        f"Bold: p < {ALPHA} before adjustment. That holds for {before} of "
        f"{counted(len(found), 'correlation')}, "
        f"and for {after} after Holm's adjustment."
    ]
    if len(found) < len(rows) * len(PROPERTIES):
        notes += [f"n/a: a difference never varies, or fewer than {FEWEST} treebanks have results."]
    if not found:
        count = len({row.treebank for row in pair[COMPARISONS]})
        reason = f"Too few treebanks for correlations: they need {FEWEST}, and this study compares {count}."
        notes = [reason if count < FEWEST else f"No parser has {FEWEST} treebanks whose differences vary."]
    title = f"Table 3. {method.title()} correlations of score and property differences"
    return pair.table("table3", title, [*columns, Column("method")], rows.values(), notes, keys=2)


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
        yield pair.table(
            "correlations", title, columns, rows, [f"Differences are {pair.b} less {pair.a}.", BOLD], keys=3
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
            f"Differences are {pair.b} less {pair.a}. Slope: in standard deviations, with the other "
            "properties held fixed.",
            "VIF: how many times a property's likeness to the others multiplies its slope's variance.",
            BOLD,
        ]
        title = "Regression of the score differences on all five properties"
        yield pair.table("regressions", title, columns, pair[REGRESSIONS], notes, keys=3)


def _ratio_tables(pair: SchemePair) -> Iterator[Table]:
    if pair.is_main:
        label = Column("label", "Treebank", read=lambda row: row.treebank or "Mean")
        columns = [Column("treebank"), label, Column("ratio", f"{pair.b} ÷ {pair.a}", ".2f")]
        title = "Ratio of the shares of sentences with crossing arcs"
        yield pair.table("crossing-ratios", title, columns, pair[CROSSING_RATIOS])


def metric_and_pair(record: Record, row: Correlation | RegressionTerm) -> tuple[str, Schemes]:
    return row.metric, row.schemes


CORRELATIONS = Analysis(
    "correlations",
    lambda found, _: correlations(found, _property_changes(found.record)),
    "properties",
    _scheme_tables,
    _correlation_tables,
    family=metric_and_pair,
    tests=("p", "p_permutation"),
    always=True,
)
REGRESSIONS = Analysis(
    "regressions", _regressions, "properties", pair_tables=_regression_tables, family=metric_and_pair
)
CROSSING_RATIOS = Analysis("crossing_ratios", _crossing_ratios, "properties", pair_tables=_ratio_tables)
ANALYSES = [CORRELATIONS, REGRESSIONS, CROSSING_RATIOS]
