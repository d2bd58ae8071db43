"""Applying every measure to a study's outputs, and adding the results to its cells and treebanks.

A measure computes a result, such as attachment scores in some annotation scheme, from a parser's output. A
cell is one parser's results in one annotation scheme of one treebank. A record is a study's stored results.
Marks say, for each word, whether its head and label are correct. The counting baseline is a trivial parser
that is built from counts in the training trees.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ...data.errors import InputError
from ...eval.counting import counting_baseline
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation
from ..prepare.converter import Converter
from ..store.cached_task import CachedTask, GetOrCompute, Value
from ..store.files import DamagedFile
from ..store.folder import RunFolder
from ..store.record import Cell, Fold, Record, SchemeData, Scores, Stored, StoredFile, TreebankData
from ..study.settings import Study
from .base import Gold, Measure, Parse, Subject
from .kinds import ArcLengths, ScoredAs

MEASURES: list[type[Measure]] = [ScoredAs, ArcLengths]

# Raise this when a measure or the counting baseline changes, so that stored results are not reused.
REVISION = 2


class ParseResults(Stored):
    """The results of all measures for one parse. `scores` and `marks` are keyed by the scheme scored in."""

    scores: dict[str, Scores]
    marks: dict[str, str]
    displacements: Displacements | None


class Measurements(Stored):
    """The results of all measures for one scheme of one treebank."""

    gold: ParseResults
    """The results for the gold trees, treated as a parse. They show what each conversion loses."""
    outputs: dict[str, ParseResults]
    """The results for each parser output, by the checksum of its file."""
    baseline: Scores | None
    """The scores of the counting baseline, if they were asked for."""
    failures: list[str]
    """A warning for each measure that was dropped because its conversion failed."""


@dataclass(frozen=True)
class MeasureOutputs(CachedTask[Measurements]):
    """Apply the measures to every output in one scheme of one treebank, reading each output once."""

    scheme: str
    measures: list[Measure]
    outputs: list[StoredFile]
    gold: dict[str, list[Fold]]
    with_baseline: bool
    converter: Converter
    policy: LabelPolicy

    folder, result_type = "measures", Measurements

    @property
    def needs_child(self) -> bool:
        return self.converter.runs_commands

    def depends_on(self) -> Any:
        steps = self.converter.depends_on(step for measure in self.measures for step in chain(*measure.route))
        measures = [[type(measure).__name__, asdict(measure)] for measure in self.measures]
        gold = {name: [fold.model_dump() for fold in folds] for name, folds in self.gold.items()}
        outputs = [file.sha256 for file in self.outputs]
        return [
            REVISION,
            self.scheme,
            measures,
            steps,
            outputs,
            gold,
            self.with_baseline,
            asdict(self.policy),
        ]

    def compute(self, run: RunFolder, scratch: Path) -> Measurements:
        gold = Gold(run, self.gold, self.scheme, self.policy, self.converter, scratch)
        functions = {measure: measure.against(gold) for measure in self.measures}
        gold_as_parse = Parse(gold, gold.trees(self.scheme))
        gold_results = {
            measure.name: function(gold_as_parse.converted(measure.route))
            for measure, function in functions.items()
        }
        outputs, failures = {}, []
        for file in self.outputs:
            parse = Parse(gold, run.with_parse(gold.trees(self.scheme), file))
            results = {}
            for measure, function in list(functions.items()):
                try:
                    results[measure.name] = function(parse.converted(measure.route))
                except InputError as error:
                    # A user's step may handle gold trees and fail on a parser's. Drop only this measure.
                    failures.append(
                        f"{self.scheme}'s outputs are not scored as {measure.name}: {error.cause}"
                    )
                    del functions[measure], gold_results[measure.name]
            outputs[file.sha256] = _results(results)
        return Measurements(
            gold=_results(gold_results),
            outputs=outputs,
            baseline=self._baseline(gold) if self.with_baseline else None,
            failures=failures,
        )

    def _baseline(self, gold: Gold) -> Scores:
        """Train the counting baseline on each fold, and return its test scores in this scheme."""
        predicted = []
        for fold, test in zip(self.gold[self.scheme], gold.tests(self.scheme), strict=True):
            predicted += counting_baseline(list(gold.stream(fold.train)), test)
        return Scores.of(ScoredAs(self.scheme).against(gold)(predicted))


def _results(results: dict[str, Evaluation | Displacements]) -> ParseResults:
    """Put the measures' results, given by name, into their stored form."""
    scored = {name: result for name, result in results.items() if isinstance(result, Evaluation)}
    return ParseResults(
        scores={name: Scores.of(result) for name, result in scored.items()},
        marks={name: result.marks for name, result in scored.items()},
        displacements=next(
            (result for result in results.values() if isinstance(result, Displacements)), None
        ),
    )


class MeasuredCells(NamedTuple):
    """A study's treebanks and cells with the measures' results added, and warnings about failed measures."""

    treebanks: list[TreebankData]
    cells: list[Cell]
    warnings: list[str]


def measure_cells(
    study: Study,
    treebanks: Sequence[TreebankData],
    cells: Sequence[Cell],
    converter: Converter,
    get_or_compute: GetOrCompute,
) -> MeasuredCells:
    """Apply every measure to the cells' outputs, and return copies of the inputs that hold the results."""
    tasks = {}
    for treebank in treebanks:
        for scheme in treebank.schemes:
            task = _measuring_task(
                Subject(study, treebank, scheme, converter.under(treebank.sud_rules)), cells
            )
            if task.measures:
                tasks[treebank.name, scheme] = task
    results = dict(zip(tasks, get_or_compute(list(tasks.values()), "Scoring the outputs"), strict=True))

    def measured_treebank(treebank: TreebankData) -> TreebankData:
        schemes = {
            name: _scheme_with(data, results[treebank.name, name])
            if (treebank.name, name) in results
            else data
            for name, data in treebank.schemes.items()
        }
        return treebank.model_copy(update={"schemes": schemes})

    def measured_cell(cell: Cell) -> Cell:
        measurements = results.get((cell.treebank, cell.scheme))
        return _cell_with(cell, measurements) if measurements and cell.has_whole_parses else cell

    warnings = [
        f"{treebank}: {line}" for (treebank, _), result in results.items() for line in result.failures
    ]
    return MeasuredCells(list(map(measured_treebank, treebanks)), list(map(measured_cell, cells)), warnings)


def rescored(run: RunFolder, record: Record) -> Record:
    """Return the record with its measures recomputed, if an older version of this package made it.

    Measures that need a user-defined tree transformation are skipped. A record that is up to date, or whose
    files are missing or damaged, is returned unchanged.

    Nothing is written. The record keeps its old `measures` revision, since running the study again can add
    the measures that were skipped.
    """

    def in_memory(tasks: Sequence[CachedTask[Value]], description: str) -> list[Value]:
        return [task.compute(run, run.root) for task in tasks]

    if record.measures < REVISION:
        # The outputs may have been deleted since, to make room.
        with suppress(DamagedFile):
            measured = measure_cells(
                record.study, record.treebanks, record.cells, Converter({}, {}), in_memory
            )
            return record.model_copy(update={"treebanks": measured.treebanks, "cells": measured.cells})
    return record


def _measuring_task(subject: Subject, cells: Sequence[Cell]) -> MeasureOutputs:
    """Return the task that measures the outputs of all cells in the subject's treebank and scheme."""
    treebank, scheme = subject.treebank, subject.scheme
    measures = [measure for kind in MEASURES for measure in kind.wanted(subject)]
    in_scheme = (cell for cell in cells if (cell.treebank, cell.scheme) == (treebank.name, scheme))
    measurable = (cell for cell in in_scheme if cell.has_whole_parses)
    outputs = list(dict.fromkeys(output.predictions for cell in measurable for output in cell.outputs))
    needed_schemes = {"ud", scheme, *(measure.name for measure in measures)}
    gold = {name: folds for name, folds in treebank.gold.items() if name in needed_schemes}
    return MeasureOutputs(
        scheme,
        measures,
        outputs,
        gold,
        bool(subject.compared_schemes),
        subject.converter,
        subject.study.policy,
    )


def _scheme_with(data: SchemeData, measured: Measurements) -> SchemeData:
    """Return a copy of a scheme's data with the counting baseline and the gold trees' results added."""
    gold = measured.gold
    return data.model_copy(
        update={
            "baseline": measured.baseline,
            "displacements": gold.displacements,
            "converted": data.converted | gold.scores,
            "converted_marks": gold.marks,
        }
    )


def _cell_with(cell: Cell, measured: Measurements) -> Cell:
    """Return a copy of a cell with the results for its outputs added."""
    results: Sequence[ParseResults] = [measured.outputs[output.predictions.sha256] for output in cell.outputs]
    marks = {name: [result.marks[name] for result in results] for name in measured.gold.marks}
    counts = [result.displacements for result in results if result.displacements]
    return cell.model_copy(
        update={
            "yardsticks": cell.yardsticks | marks,
            "displacements": Displacements.total(counts) if counts else None,
        }
    )
