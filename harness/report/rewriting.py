"""The part of a difference by nucleus that rewriting UD's parses gives: as tables and in words."""

from typing import Any

from ..analysis.findings import Findings, Rewriting
from ..render.grid import Column, p_value
from ..render.table import Table
from .inference_tables import BOLD, tested_cell
from .scheme_pair import ONE_SEED, SchemePair, scheme_name
from .study_tables import study_table

REWRITING = "merely rewriting UD's parses"
PARTS = {"lean": "From rewriting alone", "beyond": "Beyond rewriting"}


def table(found: Findings, *, pooled: bool) -> Table:
    columns = [
        *([] if pooled else [Column("treebank", "Treebank")]),
        Column("parser", "Parser"),
        Column("label", "Difference"),
        *map(Column, ("scheme_a", "scheme_b")),
    ]
    for part, group in PARTS.items():
        columns += [
            Column(f"{part}_delta", "Δ", "+.2f", group),
            Column(f"{part}_ci", "95% interval", "+.2f", group, interval=True),
            Column(f"{part}_p"),
            Column(f"{part}_p_adjusted", "Adj. p", p_value, group),
        ]

    def values(row: Rewriting) -> dict[str, Any]:
        a, b = row.schemes
        cells = vars(row) | {"label": f"{scheme_name(a)} − {scheme_name(b)}", "scheme_a": a, "scheme_b": b}
        for part in PARTS:
            effect = getattr(row, part)
            shown = vars(effect) | {"delta": tested_cell(effect)}
            cells |= {f"{part}_{key}": shown[key] for key in ("delta", "ci", "p", "p_adjusted")}
        return cells

    rows = [values(row) for row in found.rewriting if (row.treebank is None) == pooled]
    notes = [
        "Rewriting gives the parses made in UD the other scheme's heads, by rule and with no training. "
        "What that changes is the yardstick's own lean, and the rest compares parses of one form.",
        BOLD,
        *([] if all(row.beyond.seed_noise_counted for row in found.rewriting) else [ONE_SEED]),
    ]
    name, title = ("rewriting", "") if pooled else ("rewriting-by-treebank", ", by treebank")
    title = f"The difference by nucleus attachment, in two parts{title}"
    return study_table(found, name, title, columns, rows, *notes, keys=2 if pooled else 3)


def pooled_rewriting(contrast: SchemePair) -> dict[str, Rewriting]:
    """By parser."""
    return {row.parser: row for row in contrast.found.rewriting if row.treebank is None}
