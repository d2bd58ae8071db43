"""The tables of several outputs' scores on all words, and of the paired tests between them."""

from collections.abc import Sequence
from dataclasses import asdict

from ...eval.comparison import sampled_documents
from ...eval.scores import METRICS
from ...eval.stats.inference import ALPHA, is_significant
from ..render.grid import Column, gain_cell, p_value
from ..render.table import Table
from .outputs import ScoredOutputs

SINGLE_SEED_NOTE = (
    "Variance across seeds is not counted: this compares these outputs, not the parsers that made them. "
    "`harness run` with `predictions` from several seeds counts it."
)


def sampling_note(documents: int) -> str:
    """Say whether the paired tests cluster sentences by document. `documents` is 0 if they do not."""
    if documents:
        return (
            f"The paired tests allow for the similarity of sentences within each of {documents:,} documents."
        )
    return (
        "The paired tests treat sentences as independent, because the gold file does not group them into "
        "enough documents (`# newdoc`)."
    )


def score_tables(outputs: ScoredOutputs, names: Sequence[str]) -> list[Table]:
    """Return the table of the outputs' scores, under `names`, and that of their tests if there are any."""
    return [_score_table(outputs, names), *([_pair_table(outputs)] if outputs.pairs else [])]


def _score_table(outputs: ScoredOutputs, names: Sequence[str]) -> Table:
    """Return a table of each output's scores, and of the outputs that it beats significantly."""
    scores, pairs, evaluations = outputs.scores, outputs.pairs, outputs.evaluations
    columns = [Column("number", "#"), Column("file", "Output")]
    beats_note = f"Beats: the outputs that it is ahead of at an adjusted p < {ALPHA}."
    notes = [beats_note, SINGLE_SEED_NOTE] if pairs else []
    if outputs.is_scored_by_f1:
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
        if not pairs:
            continue
        columns += [Column(f"{metric}_beats", "Beats", None, metric.upper())]
        significant = (pair for pair in pairs if pair.metric == metric and is_significant(pair.p_adjusted))
        wins = [
            (pair.first, pair.second) if pair.delta > 0 else (pair.second, pair.first) for pair in significant
        ]
        for index, row in enumerate(rows):
            beaten = [str(loser + 1) for winner, loser in wins if winner == index]
            row[f"{metric}_beats"] = " ".join(beaten) or "–"
    title = f"Scores on {evaluations[0].words:,} words"
    return Table("systems", title, columns, rows, notes, 2, outputs.synthetic, outputs.signature)


def _pair_table(outputs: ScoredOutputs) -> Table:
    """Return a table with the paired test of every pair of outputs, in each metric."""
    columns = [Column("pair", "Outputs"), Column("metric", ""), Column("gain", "Gain", "+.2f")]
    columns += [
        Column("ci", "95% interval", "+.2f", interval=True, sign_flipped=True),
        Column("p", "p", p_value),
    ]
    columns += [Column("p_adjusted", "Adj. p", p_value), Column("ahead", "Ahead")]
    rows = []
    for pair in outputs.pairs:
        first, second = (getattr(outputs.scores[index], pair.metric) for index in (pair.first, pair.second))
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
        f"Bold: p < {ALPHA} after Holm's correction over all pairs. Intervals are not adjusted.",
        "Ahead: the number of the significantly better output.",
        sampling_note(sampled_documents(*outputs.evaluations[:2])),
    ]
    return Table("pairs", "Paired tests", columns, rows, notes, 2)
