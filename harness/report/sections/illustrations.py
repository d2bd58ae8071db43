"""Reading from a run folder the test sentences that illustrate a study's slices.

A slice is a group of test words, such as those in relative clauses. A system is a parser in an annotation
scheme.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...analysis.findings import Findings
from ...analysis.results import Results
from ...analysis.slice_rows import Sliced
from ...analysis.study_text import StudyText
from ...store.folder import RunFolder
from ...study.system import System
from ..slice_examples import Parses, SliceExamples, find_examples


class Illustration(NamedTuple):
    """A slice to show examples of, with the systems to show by their names: the worse, and any better one."""

    row: Sliced
    systems: dict[str, System]


def examples_of(
    findings: Findings, illustrations: Sequence[Illustration], run: RunFolder
) -> Iterator[SliceExamples]:
    """Yield the examples of each slice, from the largest test set that has any."""
    record = findings.record
    by_size = sorted(record.self_trained, key=lambda treebank: -treebank.sizes["test"].words)
    all_results = [Results(run, record, treebank) for treebank in by_size]
    text_of, parses_of = cache(StudyText.of), cache(_parses)
    for row, systems in illustrations:
        schemes = tuple(
            scheme for scheme in record.compared if scheme in {system.scheme for system in systems.values()}
        )
        for results in all_results:
            if not all(system in results.scored.cells for system in systems.values()):
                continue
            words = text_of(results, schemes).slices(row.key).get(row.value, np.zeros(0, np.intp))
            parses = [parses_of(results, name, system) for name, system in systems.items()]
            if examples := list(find_examples(words, *parses)):
                yield SliceExamples.of(row, list(systems), examples, results.name)
                break


def _parses(results: Results, name: str, system: System) -> Parses:
    cell, gold = results.scored.cells[system], results.gold(system.scheme)
    accuracy = np.mean([output.labelled for output in results.scored.evaluations(cell.outputs)], axis=0)
    trees = results.run.with_parse(gold, cell.outputs[0].predictions)
    return Parses(name, gold, trees, results.record.policy, accuracy)
