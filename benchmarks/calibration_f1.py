"""Coverage and false alarms of the intervals of F1, on real output with its own tokenisation.

Run: python benchmarks/calibration_f1.py FOLDER...
Each folder holds gold.conllu and two or more outputs. Its sentences stand for a population with known scores,
from which test sets are drawn with replacement: as sentences, or as documents of 10 sentences in a row.
"""

import sys
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np

from learnability.eval import Evaluation, evaluate, mean_difference
from learnability.eval.comparison import ScoredOutput
from measuring import conclude

DRAWS = 200
DESIGNS = {"50 sentences": (50, 1), "500 sentences": (500, 1), "20 documents": (20, 10)}
"""The number of units in a test set, and of sentences in a unit."""


def sample(output: Evaluation, units: np.ndarray) -> Evaluation:
    """Return the evaluation of some sentences, given as a row of their numbers for each unit."""
    sentences = units.ravel()
    lengths = output.lengths[sentences]
    shifts = np.cumsum(output.lengths)[sentences] - np.cumsum(lengths)
    words = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    documents = np.repeat(np.arange(len(units)), units.shape[1])
    return replace(output.select(words, lengths), documents=documents)


def mixed(a: Evaluation, b: Evaluation, takes_a: np.ndarray) -> Evaluation:
    """Return an output that has the results of `a` on the words in `takes_a`, and of `b` on the others."""
    counts = [1 if side.predicted_counts is None else side.predicted_counts for side in (a, b)]
    labelled = np.where(takes_a, a.labelled, b.labelled)
    return replace(a, attached=labelled, labelled=labelled, predicted_counts=np.where(takes_a, *counts))


def main(folders: list[Path]) -> None:
    rng = np.random.default_rng(1)
    pairs = []
    for folder in folders:
        files = sorted(file for file in folder.glob("*.conllu") if file.name != "gold.conllu")
        pairs += combinations([evaluate(folder / "gold.conllu", file) for file in files], 2)
    targets = {}
    for name, (count, size) in DESIGNS.items():
        outcomes = []
        for (whole_a, whole_b), _ in product(pairs, range(DRAWS)):
            sentences = len(whole_a.lengths)
            units = (rng.integers(sentences, size=(count, 1)) + np.arange(size)) % sentences
            a, b = sample(whole_a, units), sample(whole_b, units)
            low, high = ScoredOutput.of(a).las_ci
            least, most = mean_difference(a, b).estimate.ci
            # Giving each unit's two parses to the two sides at random leaves no true difference.
            takes_a = np.repeat(np.repeat(rng.random(count) < 0.5, size), a.lengths)
            placebo = mean_difference(mixed(a, b, takes_a), mixed(a, b, ~takes_a)).estimate
            outcomes.append(
                [low <= whole_a.las <= high, least <= whole_a.las - whole_b.las <= most, placebo.p < 0.05]
            )
        score, difference, false_alarms = 100 * np.mean(outcomes, axis=0)
        print(
            f"{name}, {len(outcomes):,} test sets: the interval covers the score in {score:.1f}% "
            f"and the difference in {difference:.1f}%; false alarms are {false_alarms:.1f}%"
        )
        targets[f"{name}: coverage of 93% or more"] = min(score, difference) >= 93
        targets[f"{name}: at most 6% false alarms"] = false_alarms <= 6
    conclude(targets)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
