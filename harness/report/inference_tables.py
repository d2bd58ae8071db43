"""How sure each difference is: by treebank, pooled, and as a correlate of the trees' properties."""

from dataclasses import replace
from itertools import product
from typing import Any

from ...eval.scores import METRICS
from ...eval.stats.inference import ALPHA
from ..analysis.findings import Pooled
from ..render.grid import Column, Marked, p_value
from ..render.table import Table
from .paper_tables import NO_RESULT, single_models
from .scheme_pair import SchemePair

TEST = [
    Column("ci", "95% interval", "+.2f", interval=True),
    Column("p", "p", p_value),
    Column("p_adjusted", "Adj. p", p_value),
]
DELTA = [Column("delta", "Δ", "+.2f"), *TEST]
PREDICTION = Column("prediction_interval", "A further treebank", "+.2f", interval=True)
BOLD = f"Bold: p < {ALPHA} after Holm's adjustment (Adj. p)."
DETECTABLE = (
    "Detectable: the smallest true difference that would give an unadjusted p < 0.05 four times in five."
)
SPREAD = (
    "k: treebanks. τ: the standard deviation of their true differences. "
    "I²: how much of their spread is more than noise."
)


def tested_cell(row: Any, key: str = "delta") -> Marked:
    return Marked(getattr(row, key), row.p_adjusted < ALPHA, row.caveat)


def tested_row(row: Any, key: str = "delta") -> dict[str, Any]:
    return vars(row) | {"metric": row.metric.upper(), key: tested_cell(row, key)}


def comparisons(contrast: SchemePair) -> Table:
    counts = [f"{key}_{side}" for key in ("seeds", "trials") for side in "ab"]
    columns = [
        Column("treebank", "Treebank"),
        Column("parser", "Parser"),
        Column("metric", ""),
        *map(Column, ("a", "b")),
        *DELTA,
        Column("detectable", "Detectable", ".2f"),
        Column("mcnemar_p", "McNemar p", p_value),
        *map(Column, ("only_a", "only_b", "se", "seed_noise_counted", *counts, "folds", "words")),
    ]
    found = {
        (row.treebank, row.parser, row.metric): tested_row(row)
        | {"only_a": row.winners.only_a, "only_b": row.winners.only_b}
        | dict(zip(counts, row.seeds + row.trials, strict=True))
        for row in contrast.found.comparisons
    }
    rows = [
        found.get((treebank.name, parser, metric))
        or {
            "treebank": treebank.name,
            "parser": parser,
            "metric": metric.upper(),
            "delta": Marked(None, note=NO_RESULT),
        }
        for treebank, parser, metric in product(contrast.found.record.treebanks, contrast.parsers, METRICS)
    ]
    notes = [
        f"Δ is {contrast.minus}.",
        BOLD,
        DETECTABLE,
        f"McNemar's test is on {single_models(contrast.found.record)}.",
    ]
    title = "Every comparison, with its interval and tests"
    return contrast.table("comparisons", title, columns, rows, notes + contrast.seed_notes, keys=3)


def pooled(contrast: SchemePair) -> Table:
    predicts = any(row.prediction_interval for row in contrast.found.pooled)
    several = any(row.heterogeneity for row in contrast.found.pooled)
    columns = [
        *map(Column, ("by", "name")),
        Column("label", "Parser"),
        Column("metric", ""),
        Column("treebanks", "k" if several else None, "d"),
        *DELTA,
        Column("detectable", None if several else "Detectable", ".2f"),
        Column("tau", "τ" if several else None, ".2f"),
        Column("i_squared", "I²" if several else None, "{:.0f}%".format),
        *map(Column, ("q", "heterogeneity_p", "seed_noise_counted")),
        PREDICTION if predicts else replace(PREDICTION, heading=None),
    ]

    def row(found: Pooled) -> dict[str, Any]:
        spread = found.heterogeneity
        label = found.name if found.by == "parser" else f"All {found.name}-based"
        return (
            (vars(spread) | {"heterogeneity_p": spread.p} if spread else {})
            | tested_row(found)
            | {"label": label}
        )

    answered = {found.name for found in contrast.found.pooled if found.by == "parser"}
    rows = [row(found) for found in contrast.found.pooled] + [
        {
            "by": "parser",
            "name": parser,
            "label": parser,
            "metric": metric.upper(),
            "delta": Marked(None, note=NO_RESULT),
        }
        for parser, metric in product(contrast.parsers, METRICS)
        if parser not in answered
    ]
    notes = [f"Δ is {contrast.minus}.", BOLD, SPREAD if several else DETECTABLE, *contrast.seed_notes]
    if predicts:
        notes.append("A further treebank: where its true difference would fall, 95 times in 100.")
    title = "The difference pooled over treebanks" if several else "The difference, and how sure it is"
    return contrast.table("pooled", title, columns, rows, notes, keys=2)


def correlations(contrast: SchemePair) -> Table:
    columns = [
        Column("parser", "Parser"),
        Column("metric", ""),
        Column("property", "Property"),
        Column("treebanks", "Treebanks", "d"),
        Column("r", "r", "+.2f"),
        *TEST,
        Column("method"),
        Column("p_permutation", "p", p_value, "By permutation"),
        Column("p_permutation_adjusted", "Adj. p", p_value, "By permutation"),
    ]
    rows = [
        tested_row(row, "r") | {"property": row.property.upper(), "treebanks": len(row.points)}
        for row in contrast.found.correlations
    ]
    title = f"Every {contrast.found.record.correlation.title()} correlation, with its interval"
    return contrast.table(
        "correlations", title, columns, rows, [f"Differences are {contrast.minus}.", BOLD], keys=3
    )
