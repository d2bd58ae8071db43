"""How often `harness check --tolerance auto` passes a reseeded parser, and catches a worse one.

Run: python benchmarks/gate.py DATA --out runs/gate
DATA holds Wolof-WTB. A draw takes five seeds for the baseline and five others for the check, from a stock
of real trainings. The worse parser has a share of its right labels spoiled at random, to lose 1.5 LAS.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

import numpy as np

from built_in_parsers import train
from learnability.harness import Record, RunFolder
from learnability.harness.gate.baseline import Baseline, cell_scores
from learnability.harness.gate.check import check_scores
from learnability.harness.store.record import Output
from measuring import conclude

STOCK, DRAWS, SEEDS, DROP = 60, 200, 5, 1.5


def worse(output: Output, rng: np.random.Generator) -> Output:
    spoiled = rng.random(len(output.marks)) < DROP / output.scores.las
    marks = "".join(
        "1" if mark == "2" and lost else mark for mark, lost in zip(output.marks, spoiled, strict=True)
    )
    scores = output.scores.model_copy(update={"las": 100 * marks.count("2") / len(marks)})
    return output.model_copy(update={"marks": marks, "scores": scores})


def with_seeds(record: Record, outputs: list[Output]) -> Record:
    return record.model_copy(update={"cells": [record.cells[0].model_copy(update={"seeds": outputs})]})


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/gate"))
    given = options.parse_args()
    what = {"treebanks": ["Wolof-WTB"], "schemes": ["ud"], "parsers": ["fast-transition"]}
    record, rng = (
        train(**what, data=given.data, out=given.out, jobs=None, seeds=STOCK),
        np.random.default_rng(1),
    )
    run, stock, rows = RunFolder.open(given.out), record.cells[0].seeds, []
    for _ in range(DRAWS):
        drawn = [stock[number] for number in rng.choice(STOCK, 2 * SEEDS, replace=False)]
        cells = cell_scores(with_seeds(record, drawn[:SEEDS]), run)
        baseline = Baseline(tolerance="auto", signature="", synthetic=False, study={}, cells=cells)
        same, lower = (
            with_seeds(record, side) for side in (drawn[SEEDS:], [worse(o, rng) for o in drawn[SEEDS:]])
        )
        passed = [
            check_scores(baseline, each, way, run).passed for way in ("auto", 0.5) for each in (same, lower)
        ]
        rows.append(passed)
    auto_same, auto_lower, fixed_same, fixed_lower = (
        100 * fmean(column) for column in zip(*rows, strict=True)
    )
    print(f"auto: passes {auto_same:.1f}% of reseeded parsers, and catches {100 - auto_lower:.1f}% of drops")
    print(f"0.5: passes {fixed_same:.1f}%, and catches {100 - fixed_lower:.1f}%")
    conclude({"passes 93%": auto_same >= 93, "catches 90%": auto_lower <= 10})


if __name__ == "__main__":
    main()
