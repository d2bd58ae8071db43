"""This study's UD − SUD differences beside those of Tuora, Przepiórkowski and Leczkowski (2021).

Each difference is UD minus SUD on one treebank. A measure is either a parsing metric (UAS or LAS) or a
property of the trees, such as average dependency length.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ...eval.stats.correlations import correlate
from .comparisons import COMPARISONS
from .effects import Interval
from .findings import Analysis, Findings
from .properties import PROPERTIES
from .results import Results, Schemes

MEASURES = (*METRICS, *PROPERTIES)


@dataclass(frozen=True)
class BesidePaper:
    """This study's difference, UD minus SUD, beside the published one. Scores are means over parsers."""

    schemes: Schemes
    treebank: str
    measure: str
    """The name of a metric, such as `las`, or of a treebank property, such as `adl`."""
    ours: float
    published: float


@dataclass(frozen=True)
class PaperAgreement:
    """How closely one measure's differences follow the published ones, across treebanks."""

    schemes: Schemes
    measure: str
    parser: str | None
    """The parser's name. None for a treebank property, and for the mean over this study's parsers."""
    treebanks: int
    ours: float
    published: float
    mean_distance: float
    """The mean absolute difference between this study's values and the published values."""
    r: float | None
    """Spearman's correlation of this study's differences with the published ones, across treebanks.

    None with fewer than five treebanks, or if either set of differences is constant.
    """
    ci: Interval | None
    p_permutation: float | None


def published() -> dict[str, dict[str, float]]:
    """Return the published differences by treebank and measure. Scores are means over five parsers."""
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    differences = {}
    for row in csv.DictReader(line for line in lines if not line.startswith("#")):
        differences[row["treebank"]] = {measure: _mean_of_columns(row, measure) for measure in MEASURES}
    return differences


def _mean_of_columns(row: dict[str, str], measure: str) -> float:
    """Return the mean of the CSV row's values in the columns whose heading ends in `measure`."""
    return fmean(float(value) for column, value in row.items() if column.split()[-1] == measure)


def _beside(findings: Findings, measure: str, parsers: Sequence[str]) -> Iterator[BesidePaper]:
    """Yield this study's difference in `measure` beside the published one, for each treebank that has both.

    Scores are averaged over `parsers`. A treebank is skipped unless every parser of the study has a result on
    it. Nothing is yielded unless the study asks for this comparison, with `beside_paper`.
    """
    theirs = published() if findings.record.beside_paper else {}
    deltas = {
        (row.treebank, row.metric, row.parser): row.delta
        for row in findings[COMPARISONS]
        if row.schemes == SCHEMES
    }
    for treebank in findings.record.self_trained:
        name = treebank.name
        is_complete = all((name, "las", parser) in deltas for parser in findings.parsers)
        if name in theirs and is_complete:
            if measure in METRICS:
                ours = fmean(deltas[name, measure, parser] for parser in parsers)
            else:
                first, second = (
                    getattr(treebank.schemes[scheme].as_published, measure) for scheme in SCHEMES
                )
                ours = first - second
            yield BesidePaper(SCHEMES, name, measure, ours, theirs[name][measure])


def _agreement(findings: Findings, results: Sequence[Results]) -> Iterator[PaperAgreement]:
    """Yield the agreement for each metric (over all parsers, and for each) and for each property."""
    single_parsers = findings.parsers if len(findings.parsers) > 1 else []
    for measure, parser in [*product(METRICS, [None, *single_parsers]), *product(PROPERTIES, [None])]:
        if rows := list(_beside(findings, measure, [parser] if parser else findings.parsers)):
            ours, theirs = [row.ours for row in rows], [row.published for row in rows]
            distance = fmean(abs(row.ours - row.published) for row in rows)
            correlation = correlate(ours, theirs)
            test = (
                (correlation.r, correlation.ci, correlation.p_permutation)
                if correlation
                else (None, None, None)
            )
            yield PaperAgreement(
                SCHEMES, measure, parser, len(rows), fmean(ours), fmean(theirs), distance, *test
            )


PAPER_AGREEMENT = Analysis("paper_agreement", _agreement)
BESIDE_PAPER = Analysis(
    "beside_paper",
    lambda findings, _: (row for measure in MEASURES for row in _beside(findings, measure, findings.parsers)),
)
