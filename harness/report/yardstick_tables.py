"""A pair of schemes in common terms, and before any learning."""

from dataclasses import replace
from typing import Any

from ..analysis.findings import YardstickGap
from ..render.grid import Column, Marked
from ..render.table import Table
from ..store.record import NUCLEUS
from .inference_tables import BOLD, DELTA, PREDICTION, tested_row
from .scheme_pair import SchemePair, listed

YARDSTICK_NAMES = {"ud": "scored in UD", "sud": "scored in SUD", "nucleus": "by nucleus attachment"}
UNRELIABLE = "Unreliable: gold trees lose over a tenth of their heads on this yardstick."
DERIVED_GOLD = "Scored against SUD that is derived by conversion."


def yardsticks(contrast: SchemePair, *, pooled: bool) -> Table:
    columns = [
        *([] if pooled else [Column("treebank", "Treebank")]),
        Column("parser", "Parser"),
        Column("yardstick"),
        Column("label", "Yardstick"),
        Column("metric", ""),
        Column("a", contrast.a, ".2f"),
        Column("b", contrast.b, ".2f"),
        *DELTA,
        Column("loss_a", contrast.a, ".2f", "Gold loses"),
        Column("loss_b", contrast.b, ".2f", "Gold loses"),
        *map(Column, ("reliable", "treebanks", "seed_noise_counted")),
        replace(PREDICTION, heading=None),
    ]

    def row(gap: YardstickGap) -> dict[str, Any]:
        note = (
            UNRELIABLE
            if not gap.reliable
            else DERIVED_GOLD
            if gap.derived and not contrast.found.derived
            else ""
        )
        label = Marked(YARDSTICK_NAMES[gap.yardstick], note=note)
        return tested_row(gap) | {"label": label, "loss_a": gap.loss[0], "loss_b": gap.loss[1]}

    gaps = [gap for gap in contrast.found.yardsticks if (gap.treebank is None) == pooled]
    notes = [
        f"Δ is {contrast.minus}.",
        BOLD,
        "Gold loses: the points that a scheme's gold trees lose by conversion alone, which count against it.",
        *contrast.seed_notes,
        *on_unseen_tags(contrast),
    ]
    if pooled and len({gap.treebanks for gap in gaps}) > 1:
        notes.append("A treebank on which a yardstick is unreliable is left out of that yardstick's mean.")
    name, title = ("yardsticks", "") if pooled else ("yardsticks-by-treebank", ", by treebank")
    return contrast.table(
        name,
        f"The difference on common yardsticks{title}",
        columns,
        map(row, gaps),
        notes,
        keys=3 if pooled else 4,
    )


def on_unseen_tags(contrast: SchemePair) -> list[str]:
    """The way back guesses labels by UPOS, so gold tags tell it what a parser without them had to learn."""
    found = contrast.found
    converted = {gap.parser for gap in found.yardsticks if gap.yardstick == "ud"}
    blind = [
        parser.name
        for parser in found.record.parsers
        if parser.name in converted and not parser.imported and "upos" not in parser.inputs
    ]
    if found.tagging or not blind:
        return []
    return [f"Scoring in UD reads gold UPOS, which {listed(blind)} never saw: that favours converted parses."]


def baselines(contrast: SchemePair) -> Table:
    columns = [
        Column("treebank"),
        Column("label", "Treebank"),
        Column("metric", ""),
        Column("a", contrast.a, ".2f"),
        Column("b", contrast.b, ".2f"),
        Column("delta", "Δ", "+.2f"),
        Column("heads_differ", "Heads that differ", "{:.1f}%".format),
    ]
    several = len(contrast.found.record.treebanks) > 1
    rows = (
        vars(row) | {"label": row.treebank or "Mean", "metric": row.metric.upper()}
        for row in contrast.found.baselines
        if row.treebank or several
    )
    notes = [f"Δ is {contrast.minus}. It is a description, not a test."]
    return contrast.table(
        "baselines",
        "What a parser scores that only counts UPOS pairs and distances",
        columns,
        rows,
        notes,
        keys=2,
    )


def pooled_gaps(contrast: SchemePair) -> list[YardstickGap]:
    """One for each parser and yardstick: LAS where the yardstick has it."""
    rows = (row for row in contrast.found.yardsticks if row.treebank is None)
    return [row for row in rows if row.metric == "las" or row.yardstick == NUCLEUS]
