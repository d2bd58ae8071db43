"""Measure how often `harness check` fails a parser whose seeds alone differ, and catches a worse parser.

Run: python benchmarks/gate.py DATA --out runs/gate
DATA holds Marathi-UFAL and Wolof-WTB, in UD and SUD. The trainings are kept in --out, so a second run is
quick. docs/score-gate.md describes the draws.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from numpy.typing import NDArray

from built_in_parsers import train
from learnability.harness import RunFolder
from learnability.harness.gate.baseline import GATE_METRICS, CellScores, Tolerance
from learnability.harness.gate.check import check_cells
from learnability.harness.gate.scores import cell_scores
from learnability.harness.study.settings import DEFAULT_SEEDS
from measuring import conclude

TREEBANKS = ("Marathi-UFAL", "Wolof-WTB")
TRAINED_SEEDS, DRAWS = 50, 1000
DROP = 1.5
COLLAPSED_SHARES = (0.05, 0.05, 0.05, 0.85, 1.0)
"""The share of its score that each seed of a collapsed parser keeps. A mean of 63 falls to 25."""

DESIGNS: dict[str, tuple[Tolerance, int, bool]] = {
    "auto, one cell": ("auto", DEFAULT_SEEDS, False),
    "auto, four cells": ("auto", DEFAULT_SEEDS, True),
    "auto, one cell, one file": ("auto", 1, False),
    "0.5, one cell, one seed": (0.5, 1, False),
}
"""For each kind of check: its tolerance, the seeds on each side, and whether it holds all four cells."""

Scores = dict[str, NDArray[np.float64]]
"""For each metric, the score under each seed."""


def scores_of(cell: CellScores, seeds: NDArray[np.int64]) -> Scores:
    """Return the cell's scores under the seeds with these indices."""
    return {metric: np.array(getattr(cell.spread, metric))[seeds] for metric in GATE_METRICS}


def with_scores(cell: CellScores, scores: Scores) -> CellScores:
    """Return a copy of the cell that holds these scores."""
    assert cell.spread
    spread = cell.spread.model_copy(update={metric: values.tolist() for metric, values in scores.items()})
    means = {metric: fmean(values) for metric, values in scores.items()}
    return cell.model_copy(update=means | {"spread": spread})


def with_spoiled_labels(scores: Scores, words: int, rng: np.random.Generator) -> Scores:
    """Return the scores after spoiling correct labels at random, so that LAS loses DROP on average."""
    correct_words = np.rint(scores["las"] * words / 100).astype(int)
    lost_points = 100 * rng.binomial(correct_words, DROP / scores["las"]) / words
    return scores | {"las": scores["las"] - lost_points, "las_full": scores["las_full"] - lost_points}


def collapsed(scores: Scores) -> Scores:
    """Return the scores of a parser that fails badly under most seeds."""
    return {metric: values * COLLAPSED_SHARES[: len(values)] for metric, values in scores.items()}


def failure_rates(
    trained: Sequence[CellScores], tolerance: Tolerance, seed_count: int, all_cells: bool
) -> dict[str, float]:
    """Return the percentage of checks that fail if one cell is reseeded, drops or collapses.

    The cells take turns as the affected cell. Any other cells of the check are only reseeded. A drop or a
    collapse counts as caught only if the affected cell itself fails.
    """
    rng = np.random.default_rng(1)
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for draw in range(DRAWS):
        affected = trained[draw % len(trained)]
        assert affected.spread
        others = [cell for cell in trained if all_cells and cell is not affected]
        old_seeds, new_seeds = np.split(rng.choice(TRAINED_SEEDS, 2 * seed_count, replace=False), 2)
        baseline = [with_scores(cell, scores_of(cell, old_seeds)) for cell in (affected, *others)]
        reseeded_others = [with_scores(cell, scores_of(cell, new_seeds)) for cell in others]
        reseeded = scores_of(affected, new_seeds)
        scenarios = {
            "reseeded": reseeded,
            "drop": with_spoiled_labels(reseeded, affected.spread.words, rng),
            "collapse": collapsed(reseeded),
        }
        for scenario, scores in scenarios.items():
            results = check_cells(baseline, [with_scores(affected, scores), *reseeded_others], tolerance)
            counted = results if scenario == "reseeded" else results[: len(GATE_METRICS)]
            outcomes[scenario].append(not all(result.passed for result in counted))
    return {scenario: 100 * fmean(failed) for scenario, failed in outcomes.items()}


def check_gate(data: Path, out: Path) -> bool:
    """Print the gate's rates of false alarms and of detection, and return whether all targets are met.

    Args:
        data: A folder with Marathi-UFAL and Wolof-WTB somewhere below it.
        out: Where the trainings are kept, in one run folder for each treebank.
    """
    targets = {}
    for treebank in TREEBANKS:
        record = train(data=data, treebanks=[treebank], out=out / treebank, jobs=1, seeds=TRAINED_SEEDS)
        trained = cell_scores(record, RunFolder.open(out / treebank))
        deviations = ", ".join(f"{stdev(cell.spread.las):.2f}" for cell in trained if cell.spread)
        print(f"The gate on {treebank} (SD of LAS across seeds: {deviations})")
        print(f"  {f'% of {DRAWS:,} checks that fail':<28} reseeded  drop of {DROP}  collapse")
        for design, (tolerance, seed_count, all_cells) in DESIGNS.items():
            rates = failure_rates(trained, tolerance, seed_count, all_cells)
            print(f"  {design:<28} {rates['reseeded']:8.1f}  {rates['drop']:11.1f}  {rates['collapse']:8.1f}")
            if tolerance != "auto":
                continue
            targets[f"{treebank}, {design}: at most 6% false alarms"] = rates["reseeded"] <= 6
            targets[f"{treebank}, {design}: every collapse is caught"] = rates["collapse"] == 100
            if treebank == "Wolof-WTB" and seed_count == DEFAULT_SEEDS:
                targets[f"{treebank}, {design}: 90% of drops are caught"] = rates["drop"] >= 90
    for target, met in targets.items():
        if not met:
            print(f"  Missed: {target}")
    return all(targets.values())


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/gate"))
    given = options.parse_args()
    conclude({"the gate's false alarms and power": check_gate(given.data, given.out)})


if __name__ == "__main__":
    main()
