"""Our differences beside those that Tuora, Przepiórkowski and Leczkowski (2021) published."""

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
    """A difference of ours, UD less SUD, beside the published one. Scores are means over parsers."""

    schemes: Schemes
    treebank: str
    measure: str
    """A metric or a property."""
    ours: float
    published: float


@dataclass(frozen=True)
class PaperAgreement:
    """How closely one measure's differences follow the published ones, across treebanks."""

    schemes: Schemes
    measure: str
    parser: str | None
    """None for a property, and for the mean of our parsers."""
    treebanks: int
    ours: float
    published: float
    mean_distance: float
    r: float | None
    """Spearman's correlation."""
    ci: Interval | None
    p_permutation: float | None


def published() -> dict[str, dict[str, float]]:
    """Return the published differences by treebank and measure. Scores are means over five parsers."""
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    return {
        row["treebank"]: {
            measure: fmean(float(value) for column, value in row.items() if column.split()[-1] == measure)
            for measure in MEASURES
        }
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
    }


def _beside(findings: Findings, measure: str, parsers: Sequence[str]) -> Iterator[BesidePaper]:
    """Yield our difference beside the published one, on each shared treebank where all parsers finished."""
    theirs = published() if findings.record.beside_paper else {}
    deltas = {
        (r.treebank, r.metric, r.parser): r.delta for r in findings[COMPARISONS] if r.schemes == SCHEMES
    }
    for treebank in findings.record.treebanks:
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
    singly = findings.parsers if len(findings.parsers) > 1 else []
    for measure, parser in [*product(METRICS, [None, *singly]), *product(PROPERTIES, [None])]:
        if rows := list(_beside(findings, measure, [parser] if parser else findings.parsers)):
            ours, theirs = [row.ours for row in rows], [row.published for row in rows]
            distance, ranks = fmean(abs(row.ours - row.published) for row in rows), correlate(ours, theirs)
            test = (ranks.r, ranks.ci, ranks.p_permutation) if ranks else (None, None, None)
            yield PaperAgreement(
                SCHEMES, measure, parser, len(rows), fmean(ours), fmean(theirs), distance, *test
            )


PAPER_AGREEMENT = Analysis("paper_agreement", _agreement)
BESIDE_PAPER = Analysis(
    "beside_paper",
    lambda findings, _: (row for measure in MEASURES for row in _beside(findings, measure, findings.parsers)),
)
