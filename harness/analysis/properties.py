"""Treebank properties, and their correlations with the score difference across treebanks.

The five properties are average dependency length (`adl`), average token depth (`atd`), arc direction entropy
(`ade`), label entropy (`le`) and the share of non-projective sentences (`nproj`). A difference, in a property
or in a parser's score, is the first annotation scheme's value minus the second's.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ...eval.stats.correlations import FEWEST, correlate
from ..store.record import PropertyValues, Record, TreebankData
from .base import grouped
from .comparisons import COMPARISONS, Comparison
from .contrasts import summed_caveat
from .effects import Tested
from .findings import Analysis, Findings
from .results import Results, Schemes

PROPERTIES = ("adl", "atd", "ade", "le", "nproj")

Changes = Callable[[Comparison], Mapping[str, float]]
"""A function that returns, for a comparison, each quantity's first-scheme value minus its second."""


@dataclass(frozen=True)
class Point:
    """One treebank in a correlation: its difference in a property, and its difference in score."""

    treebank: str
    property_delta: float
    delta: float


@dataclass(frozen=True, kw_only=True)
class Correlation(Tested):
    """The correlation, across treebanks, of a parser's score differences with a property's differences."""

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
    """One property's coefficient, in a regression of score differences on all five property differences."""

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
    """The second scheme's share of non-projective sentences, divided by the first scheme's.

    The row without a treebank holds the unweighted mean, to be comparable with Tuora et al. (2021).
    """

    schemes: Schemes
    treebank: str | None
    ratio: float


def properties_of(record: Record, treebank: TreebankData, scheme: str) -> PropertyValues:
    """Return a scheme's properties on a treebank.

    They follow the definitions of Tuora et al. (2021) if `record.as_published`, and otherwise this package's.
    """
    data = treebank.schemes[scheme]
    return data.as_published if record.as_published else data.properties


def properties_by_treebank(record: Record, schemes: Schemes) -> dict[str, list[PropertyValues]]:
    """Return the properties of both schemes, for each treebank that has both."""
    treebanks = (treebank for treebank in record.self_trained if set(schemes) <= set(treebank.schemes))
    return {
        treebank.name: [properties_of(record, treebank, scheme) for scheme in schemes]
        for treebank in treebanks
    }


def _property_changes(record: Record) -> Changes:
    pairs = {schemes: properties_by_treebank(record, schemes) for schemes in record.contrasts}

    def changes(row: Comparison) -> dict[str, float]:
        first, second = pairs[row.schemes][row.treebank or ""]
        return {name: getattr(first, name) - getattr(second, name) for name in PROPERTIES}

    return changes


def _across_treebanks(findings: Findings) -> Iterator[tuple[dict[str, Any], list[Comparison]]]:
    """Group the per-treebank comparisons by pair of schemes, parser and metric.

    For each group of at least `FEWEST` treebanks, yield a dict of its `schemes`, `parser`, `metric` and
    combined `caveat`, and its comparisons.
    """
    for rows in grouped(findings[COMPARISONS], lambda row: (row.schemes, row.parser, row.metric)).values():
        if len(rows) >= FEWEST:
            shared = {name: getattr(rows[0], name) for name in ("schemes", "parser", "metric")}
            yield shared | {"caveat": summed_caveat(row.caveat for row in rows)}, rows


def correlations(findings: Findings, changes: Changes) -> Iterator[Correlation]:
    """Yield the correlation of the score differences with each quantity that `changes` returns."""
    method = findings.record.correlation
    for shared, rows in _across_treebanks(findings):
        for name in dict.fromkeys(name for row in rows for name in changes(row)):
            points = [
                Point(row.treebank or "", changes(row)[name], row.delta) for row in rows if changes(row)
            ]
            property_deltas = [point.property_delta for point in points]
            fit = correlate(property_deltas, [point.delta for point in points], method)
            if fit:
                yield Correlation(**shared, **vars(fit), property=name, method=method, points=points)


def _regressions(findings: Findings, results: Sequence[Results]) -> Iterator[RegressionTerm]:
    changes = _property_changes(findings.record)
    for shared, rows in _across_treebanks(findings):
        from ...eval.stats.regression import regress  # Slow to import, and small studies never get here.

        predictors = {name: [changes(row)[name] for row in rows] for name in PROPERTIES}
        if fit := regress([row.delta for row in rows], predictors):
            shared |= {"treebanks": fit.points, "r_squared": fit.r_squared, "model_p": fit.p}
            for term in fit.terms:
                yield RegressionTerm(
                    **shared, property=term.name, beta=term.beta, ci=term.ci, p=term.p, vif=term.vif
                )


def _crossing_ratios(findings: Findings, results: Sequence[Results]) -> Iterator[CrossingRatio]:
    """Yield each treebank's `CrossingRatio` and their mean, skipping those that would divide by zero."""
    for schemes in findings.record.contrasts:
        pairs = properties_by_treebank(findings.record, schemes).items()
        ratios = [CrossingRatio(schemes, name, b.nproj / a.nproj) for name, (a, b) in pairs if a.nproj]
        if ratios:
            yield from [*ratios, CrossingRatio(schemes, None, fmean(row.ratio for row in ratios))]


def metric_and_pair(record: Record, row: Correlation | RegressionTerm) -> tuple[str, Schemes]:
    """Return the key of a row's family for Holm's correction: its metric and its pair of schemes."""
    return row.metric, row.schemes


CORRELATIONS = Analysis(
    "correlations",
    lambda findings, _: correlations(findings, _property_changes(findings.record)),
    family=metric_and_pair,
    tests=("p", "p_permutation"),
)
REGRESSIONS = Analysis("regressions", _regressions, family=metric_and_pair)
CROSSING_RATIOS = Analysis("crossing_ratios", _crossing_ratios)
