"""`harness eval` with several outputs: their scores, and a paired test of every pair.

An output is a CoNLL-U file of one parser's predictions for the gold file's text.
"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...eval.comparison import OutputPair, ScoredOutput, all_pairs
from ...eval.scores import METRICS, Evaluation
from ...eval.stats.inference import ALPHA, is_significant
from ..render.grid import Column, gain_cell, p_value
from ..render.table import Table, print_tables
from ..render.wording import rounded_gain
from .metrics import in_udeval_layout, metrics_json, metrics_table
from .output import print_json

SINGLE_SEED_NOTE = (
    "Variance across seeds is not counted: this compares these outputs, not the parsers that made them. "
    "`harness run` with `predictions` from several seeds counts it."
)


def show_significance(
    files: Sequence[Path],
    evaluations: Sequence[Evaluation],
    warnings: Sequence[str],
    synthetic: bool,
    form: str | None,
    counts: bool,
) -> None:
    """Print the outputs' scores and the tests of all pairs, after each output's metrics if it has any.

    Args:
        files: The outputs.
        evaluations: Their evaluations against one gold file.
        warnings: The warnings that were given, for the JSON.
        synthetic: Whether the gold file is the synthetic sample.
        form: `json`, `md` or `tex`, or None for the terminal.
        counts: Whether to show the metrics as counts.
    """
    names = list(map(str, files))
    scores = list(map(ScoredOutput.of, evaluations))
    pairs = all_pairs(evaluations)
    provenance = {"synthetic": synthetic, "signature": evaluations[0].signature}
    metrics = [
        (name, output.metrics) for name, output in zip(names, evaluations, strict=True) if output.metrics
    ]
    if form == "json":
        systems = [{"file": name} | asdict(score) for name, score in zip(names, scores, strict=True)]
        for system, (_, output_metrics) in zip(systems, metrics, strict=False):
            system["metrics"] = metrics_json(output_metrics)
        tests = [{"files": [names[pair.first], names[pair.second]]} | asdict(pair) for pair in pairs]
        counted = {"words": evaluations[0].words, "seed_noise_counted": False, "warnings": warnings}
        return print_json({"systems": systems, "pairs": tests} | counted | provenance)
    tables = [_score_table(names, scores, pairs, evaluations, provenance)]
    if pairs:
        tables.append(_pair_table(pairs, scores))
    if form:
        metric_tables = [metrics_table(name, values, counts, **provenance) for name, values in metrics]
        print("\n".join(table.render(form) for table in [*metric_tables, *tables]))
    else:
        for name, values in metrics:
            print(f"{name}\n{in_udeval_layout(values, counts)}\n")
        print_tables(tables)


def _score_table(
    names: Sequence[str],
    scores: Sequence[ScoredOutput],
    pairs: Sequence[OutputPair],
    evaluations: Sequence[Evaluation],
    provenance: Any,
) -> Table:
    """Return a table of each output's scores, and of the outputs that it beats significantly."""
    columns = [Column("number", "#"), Column("file", "Output")]
    notes = [f"Beats: the outputs that it is ahead of at an adjusted p < {ALPHA}.", SINGLE_SEED_NOTE]
    if any(output.predicted_counts is not None for output in evaluations):
        columns.append(Column("predicted_words", "Words", ","))
        notes.insert(0, "The scores are F1, over the gold words and each output's words.")
    if any(output.unusable_words for output in evaluations):
        columns.append(Column("unusable_words", "Unusable", ","))
        notes.insert(0, "Unusable: the words that are missing, altered or unparsed, and count as wrong.")
    rows = [
        {"number": number, "file": name} | asdict(score)
        for number, (name, score) in enumerate(zip(names, scores, strict=True), 1)
    ]
    for metric in METRICS:
        columns += [Column(metric, "Score", ".2f", metric.upper())]
        columns += [Column(f"{metric}_ci", "95% interval", ".2f", metric.upper(), interval=True)]
        columns += [Column(f"{metric}_beats", "Beats", None, metric.upper())]
        significant = (pair for pair in pairs if pair.metric == metric and is_significant(pair.p_adjusted))
        wins = [
            (pair.first, pair.second) if pair.delta > 0 else (pair.second, pair.first) for pair in significant
        ]
        for index, row in enumerate(rows):
            beaten = [str(loser + 1) for winner, loser in wins if winner == index]
            row[f"{metric}_beats"] = " ".join(beaten) or "–"
    return Table(
        "systems", f"Scores on {evaluations[0].words:,} words", columns, rows, notes, 2, **provenance
    )


def _pair_table(pairs: Sequence[OutputPair], scores: Sequence[ScoredOutput]) -> Table:
    """Return a table with the paired test of every pair of outputs, in each metric."""
    columns = [Column("pair", "Outputs"), Column("metric", ""), Column("gain", "Gain", "+.2f")]
    columns += [
        Column("ci", "95% interval", "+.2f", interval=True, sign_flipped=True),
        Column("p", "p", p_value),
    ]
    columns += [Column("p_adjusted", "Adj. p", p_value), Column("ahead", "Ahead")]
    rows = []
    for pair in pairs:
        first, second = (getattr(scores[index], pair.metric) for index in (pair.first, pair.second))
        significant = is_significant(pair.p_adjusted)
        leader = pair.second if pair.gain > 0 else pair.first
        rows.append(
            asdict(pair)
            | {"pair": f"{pair.second + 1} over {pair.first + 1}", "metric": pair.metric.upper()}
            | {
                "gain": gain_cell(first, second, significant),
                "ahead": str(leader + 1) if significant else "neither",
            }
        )
    notes = [
        f"Bold, and Ahead: p < {ALPHA} after Holm's correction over all pairs. Intervals are not adjusted.",
        "The tests are over sentences, or over documents where there are enough.",
    ]
    return Table("pairs", "Paired tests", columns, rows, notes, 2)


def describe_lead(first: str, second: str, first_las: float, second_las: float, p: float) -> str:
    """Return a sentence that says which of two outputs is ahead in LAS, and whether significantly."""
    gain = rounded_gain(first_las, second_las)
    if not gain:
        return "They have the same LAS."
    strength = "which is significant" if is_significant(p) else "which is not significant"
    return f"{second if gain > 0 else first} is ahead by {abs(gain):.2f} LAS, {strength}."
