"""False alarms and power of the tests on slices, on real parses.

Run: python benchmarks/calibration_slices.py RUN [DRAWS]
RUN is a finished study of one treebank, with two schemes, two parsers and several seeds.

A placebo gives each document's two parses to the two sides at random, or each sentence's if there are no
documents. That leaves no true difference on any slice, and keeps the real dependence between errors. A false
alarm is a placebo in which any slice of the page's default keys is significant in LAS. A planted difference
then makes a share of the second side's correct words wrong, in coordination only.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from learnability.eval import Evaluation
from learnability.harness import RunFolder, analyse
from learnability.harness.analysis.results import Results
from learnability.harness.analysis.slices import PARSER_SLICES, SCHEME_SLICES
from learnability.harness.analysis.study_text import StudyText
from learnability.harness.evaluation.errors import ErrorAnalysis
from learnability.harness.evaluation.outputs import ScoredOutputs
from learnability.harness.store.record import Cell
from measuring import conclude

PLANTED, PLANTED_SHARE = "coordination", 0.15


def mixed(own: str, other: str, keeps: np.ndarray, spoiled: np.ndarray) -> str:
    """Return the marks `own` on the words in `keeps`, `other` elsewhere, and errors on `spoiled`."""
    digits = np.where(keeps, *(np.frombuffer(marks.encode(), np.uint8) for marks in (own, other)))
    digits[spoiled] = ord("0")
    return digits.tobytes().decode()


def mixed_cell(own: Cell, other: Cell, keeps: np.ndarray, spoiled: np.ndarray) -> Cell:
    seeds = [
        ours.model_copy(update={"marks": mixed(ours.marks, theirs.marks, keeps, spoiled)})
        for ours, theirs in zip(own.seeds, other.seeds, strict=True)
    ]
    yardsticks = {
        name: [mixed(*pair, keeps, spoiled) for pair in zip(marks, other.yardsticks[name], strict=True)]
        for name, marks in own.yardsticks.items()
    }
    return own.model_copy(update={"seeds": seeds, "yardsticks": yardsticks})


def main(folder: Path, draws: int) -> None:
    run, rng = RunFolder.open(folder), np.random.default_rng(1)
    findings = analyse(run)
    record, [treebank] = findings.record, findings.record.treebanks
    real = Results(run, record, treebank)
    text = StudyText.of(real, record.compared[:1])
    in_planted = text.slices("construction")[PLANTED]
    unit_of_word, no_words = np.repeat(real.documents, real.lengths), np.zeros(0, int)
    slice_words = {(row.key, row.value): text.slices(row.key)[row.value] for row in findings[PARSER_SLICES]}

    def with_placebo(question: str, keeps: np.ndarray, spoiled: np.ndarray) -> Results:
        first, second = real.scored.sides(record.contrasts_on(question)[0])
        cells = [mixed_cell(first, second, keeps, no_words), mixed_cell(second, first, keeps, spoiled)]
        return Results(run, record.model_copy(update={"cells": cells}), treebank)

    def significant(keeps: np.ndarray, spoiled: np.ndarray) -> dict[str, set[str]]:
        """Return the values of the significant slices, for each kind of comparison."""
        parsers = with_placebo("parser", keeps, spoiled)
        schemes = SCHEME_SLICES.compute(findings, [with_placebo("scheme", keeps, spoiled)])
        files = [
            replace(Evaluation.from_marks(cell.seeds[0].marks, real.lengths), documents=real.documents)
            for cell in parsers.record.cells
        ]
        outputs = ErrorAnalysis(ScoredOutputs([Path("a"), Path("b")], files, False), text, slice_words)
        rows = {
            "two parsers": PARSER_SLICES.compute(findings, [parsers]),
            "two output files": [row for row in outputs.differences if row.metric == "las"],
            **{
                f"two schemes, scored as {name or 'each'}": [row for row in schemes if row.scored_as == name]
                for name in (None, *record.compared)
            },
        }
        return {kind: {row.value for row in tests if row.significant} for kind, tests in rows.items()}

    false_alarms, found = defaultdict(list), defaultdict(list)
    for draw in range(draws):
        keeps = (rng.random(len(real.lengths)) < 0.5)[unit_of_word]
        for kind, values in significant(keeps, no_words).items():
            false_alarms[kind].append(bool(values))
        if draw % 5 == 0:
            spoiled = in_planted[rng.random(len(in_planted)) < PLANTED_SHARE]
            for kind, values in significant(keeps, spoiled).items():
                found[kind].append(PLANTED in values)
    print(f"{treebank.name}: {len(unit_of_word):,} words in {len(set(unit_of_word))} units, {draws} placebos")
    for kind, alarms in false_alarms.items():
        print(
            f"{kind}: false alarms {np.mean(alarms):.1%}, planted difference found {np.mean(found[kind]):.0%}"
        )
    conclude(
        {f"{kind}: at most 6% false alarms": np.mean(alarms) <= 0.06 for kind, alarms in false_alarms.items()}
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 500)
