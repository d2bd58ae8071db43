"""Tables that set our differences between UD and SUD beside those of Tuora et al. (2021)."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from ....eval.scores import METRICS
from ...analysis.base import grouped
from ...analysis.findings import SchemePair
from ...analysis.published import BESIDE_PAPER, MEASURES, PAPER_AGREEMENT
from ...render.grid import Column, StyledCell
from ...render.table import Table
from .base import CellRow, study_table
from .columns import BY_PERMUTATION, INTERVAL, TREEBANK
from .comparisons import caveat_on, with_caveat
from .registry import register

_SIDES = ("ours", "published")
CREDIT = (
    "Published: Tuora, Przepiórkowski and Leczkowski (2021), with scores as means over their five parsers."
)


def _beside_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    columns = [
        Column(f"{measure}_{side}", side.title(), "+.2f", measure.upper(), sign_flipped=True)
        for measure, side in product(MEASURES, _SIDES)
    ]
    rows = []
    for treebank, differences in grouped(pair[BESIDE_PAPER], lambda row: row.treebank).items():
        cells: dict[str, Any] = {
            f"{row.measure}_{side}": getattr(row, side) for row, side in product(differences, _SIDES)
        }
        caveat = caveat_on(pair, treebank)
        cells["las_ours"] = StyledCell(cells["las_ours"], note=caveat)
        rows.append(CellRow(cells, treebank))
    title = "Our differences beside the published ones"
    notes = [f"Each is {pair.b} minus {pair.a}, which flips the published sign.", CREDIT]
    yield study_table(pair, "beside-paper", title, [TREEBANK, *columns], rows, notes)


def _agreement_tables(pair: SchemePair) -> Iterator[Table]:
    if not pair.is_main:
        return
    ours, theirs = (
        Column(side, side.title(), "+.2f", f"{pair.b} minus {pair.a}, mean", sign_flipped=True)
        for side in _SIDES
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
    yield study_table(pair, "paper-agreement", title, columns, pair[PAPER_AGREEMENT], notes, keys=2)


register(PAPER_AGREEMENT, "paper", pair_tables=_agreement_tables)
register(BESIDE_PAPER, "paper", pair_tables=_beside_tables)
