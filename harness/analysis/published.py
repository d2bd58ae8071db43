"""Our differences beside those that Tuora, Przepiórkowski and Leczkowski (2021) published."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ...eval.stats.correlations import correlate
from ..render.grid import Column, Marked
from ..render.table import Table
from .base import TREEBANK, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, caveat_on, with_caveat
from .effects import INTERVAL, Interval
from .properties import BY_PERMUTATION, PROPERTIES
from .results import Results, Schemes

CREDIT = (
    "Published: Tuora, Przepiórkowski and Leczkowski (2021), with scores as means over their five parsers."
)
_MEASURES, _SIDES = (*METRICS, *PROPERTIES), ("ours", "published")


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
    """Spearman's."""
    ci: Interval | None
    p_permutation: float | None


def published() -> dict[str, dict[str, float]]:
    """By treebank, then by metric or property. A metric's is the mean over the paper's five parsers."""
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    return {
        row["treebank"]: {
            measure: fmean(float(value) for column, value in row.items() if column.split()[-1] == measure)
            for measure in _MEASURES
        }
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
    }


def _beside(found: Scope, measure: str, parsers: Sequence[str]) -> Iterator[BesidePaper]:
    """On the paper's treebanks where every parser has a result. Properties are as it computed them."""
    theirs = published() if found.record.beside_paper else {}
    deltas = {(r.treebank, r.metric, r.parser): r.delta for r in found[COMPARISONS] if r.schemes == SCHEMES}
    for treebank in found.record.treebanks:
        if (name := treebank.name) in theirs and all((name, "las", p) in deltas for p in found.parsers):
            if measure in METRICS:
                ours = fmean(deltas[name, measure, parser] for parser in parsers)
            else:
                first, second = (
                    getattr(treebank.schemes[scheme].as_published, measure) for scheme in SCHEMES
                )
                ours = first - second
            yield BesidePaper(SCHEMES, name, measure, ours, theirs[name][measure])


def _agreement(found: Scope, results: Sequence[Results]) -> Iterator[PaperAgreement]:
    singly = found.parsers if len(found.parsers) > 1 else []
    for measure, parser in [*product(METRICS, [None, *singly]), *product(PROPERTIES, [None])]:
        if rows := list(_beside(found, measure, [parser] if parser else found.parsers)):
            ours, theirs = [row.ours for row in rows], [row.published for row in rows]
            distance, ranks = fmean(abs(row.ours - row.published) for row in rows), correlate(ours, theirs)
            test = (ranks.r, ranks.ci, ranks.p_permutation) if ranks else (None, None, None)
            yield PaperAgreement(
                SCHEMES, measure, parser, len(rows), fmean(ours), fmean(theirs), distance, *test
            )


def _beside_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    columns = [
        Column(f"{m}_{side}", side.title(), "+.2f", m.upper(), turned=True)
        for m, side in product(_MEASURES, _SIDES)
    ]
    rows = []
    for treebank, same in grouped(pair[BESIDE_PAPER], lambda row: row.treebank).items():
        cells: dict[str, Any] = {
            f"{row.measure}_{side}": getattr(row, side) for row, side in product(same, _SIDES)
        }
        caveat = caveat_on(pair, treebank)
        rows.append(cells | {"treebank": treebank, "las_ours": Marked(cells["las_ours"], note=caveat)})
    title = "Our differences beside the published ones"
    notes = [f"Each is {pair.b} less {pair.a}, which turns the published sign.", CREDIT]
    yield pair.table("beside-paper", title, [TREEBANK, *columns], rows, notes)


def _agreement_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    ours, theirs = (
        Column(side, side.title(), "+.2f", f"{pair.b} less {pair.a}, mean", turned=True) for side in _SIDES
    )
    columns = [
        *(Column("measure", "", read=lambda row: row.measure.upper()), Column("parser")),
        Column(
            "label", "Ours", read=lambda row: row.parser or ("all parsers" if row.measure in METRICS else "")
        ),
        *(Column("treebanks"), with_caveat(pair, ours), theirs, Column("mean_distance", "Apart by", ".3f")),
        *(Column("r", "ρ", "+.2f"), INTERVAL, BY_PERMUTATION[0]),
    ]
    notes = [
        "Apart by: the mean distance over treebanks. ρ: Spearman's, with p by permutation and unadjusted.",
        CREDIT,
    ]
    title = "How closely our differences follow the published ones"
    yield pair.table("paper-agreement", title, columns, pair[PAPER_AGREEMENT], notes, keys=2)


PAPER_AGREEMENT = Analysis("paper_agreement", _agreement, "paper", pair_tables=_agreement_tables)
BESIDE_PAPER = Analysis(
    "beside_paper",
    lambda found, _: (row for measure in _MEASURES for row in _beside(found, measure, found.parsers)),
    "paper",
    pair_tables=_beside_tables,
)
ANALYSES = [PAPER_AGREEMENT, BESIDE_PAPER]
