"""Applying every measure to a study's outputs, and adding the results to its cells and treebanks.

A measure computes a result, such as attachment scores in some annotation scheme, from a parser's output. A
cell is one parser's results in one annotation scheme of one treebank. A record is a study's stored results.
Marks say, for each word, whether its head and label are correct. The counting baseline is a trivial parser
that is built from counts in the training trees.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...data.errors import InputError
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation
from ..prepare.converter import Converter
from ..store.cached_task import CachedTask, GetOrCompute, Value
from ..store.files import DamagedFile
from ..store.folder import RunFolder
from ..store.record import (
    Cell,
    Fold,
    GoldResults,
    Record,
    Scores,
    Stored,
    StoredFile,
    TransferData,
    TreebankData,
)
from ..study.settings import Study
from ..study.treebank_pairs import TreebankPair
from .base import Gold, Measure, Parse, Subject, TrainingStatistics
from .kinds import ArcLengths, ScoredAs

MEASURES: list[type[Measure]] = [ScoredAs, ArcLengths]

# Raise this when a measure or the counting baseline changes, so that stored results are not reused.
REVISION = 2

Data = TypeVar("Data", TreebankData, TransferData)


class ParseResults(Stored):
    """The results of all measures for one parse. `scores` and `marks` are keyed by the scheme scored in."""

    scores: dict[str, Scores]
    marks: dict[str, str]
    displacements: Displacements | None


class Measurements(Stored):
    """The results of all measures for one scheme of one test set."""

    gold: ParseResults
    """The results for the gold trees, treated as a parse. They show what each conversion loses."""
    outputs: dict[str, ParseResults]
    """The results for each parser output, by the checksum of its file."""
    baseline: Scores | None
    """The scores of the counting baseline, if they were asked for."""
    failures: list[str]
    """A warning for each measure that was dropped because its conversion failed."""


class MeasuredTestSets(Stored):
    results: list[Measurements]


@dataclass(frozen=True)
class ParsedTestSet:
    """One test set's outputs in one scheme, with the measures to apply and the gold trees that they need."""

    measures: list[Measure]
    outputs: list[StoredFile]
    gold: dict[str, list[Fold]]

    def depends_on(self) -> Any:
        measures = [[type(measure).__name__, asdict(measure)] for measure in self.measures]
        gold = {name: [fold.model_dump() for fold in folds] for name, folds in self.gold.items()}
        return [measures, [file.sha256 for file in self.outputs], gold]


@dataclass(frozen=True)
class MeasureOutputs(CachedTask[MeasuredTestSets]):
    """Apply the measures to every output in one scheme of the models that were trained on the same treebanks.

    Each output is read once, and so is the training data, however many test sets there are.
    """

    scheme: str
    test_sets: list[ParsedTestSet]
    with_baseline: bool
    converter: Converter
    policy: LabelPolicy

    folder, result_type = "measures", MeasuredTestSets

    @property
    def needs_child(self) -> bool:
        return self.converter.runs_commands

    def depends_on(self) -> Any:
        routes = (measure.route for test_set in self.test_sets for measure in test_set.measures)
        steps = self.converter.depends_on(step for route in routes for step in chain(*route))
        test_sets = [test_set.depends_on() for test_set in self.test_sets]
        return [REVISION, self.scheme, test_sets, steps, self.with_baseline, asdict(self.policy)]

    def compute(self, run: RunFolder, scratch: Path) -> MeasuredTestSets:
        cross_validated = len(self.test_sets[0].gold[self.scheme]) > 1
        training = TrainingStatistics(run, self.converter, scratch, cross_validated)
        return MeasuredTestSets(results=[self._measure(test_set, training) for test_set in self.test_sets])

    def _measure(self, test_set: ParsedTestSet, training: TrainingStatistics) -> Measurements:
        gold = Gold(training, test_set.gold, self.scheme, self.policy)
        functions = {measure: measure.against(gold) for measure in test_set.measures}
        gold_as_parse = Parse(gold, gold.trees(self.scheme))
        gold_results = {
            measure.name: function(gold_as_parse.converted(measure.route))
            for measure, function in functions.items()
        }
        outputs, failures = {}, []
        for file in test_set.outputs:
            parse = Parse(gold, training.run.with_parse(gold.trees(self.scheme), file))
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
        baseline = None
        if self.with_baseline:
            baseline = Scores.of(ScoredAs(self.scheme).against(gold)(gold.baseline_parse()))
        return Measurements(
            gold=_results(gold_results), outputs=outputs, baseline=baseline, failures=failures
        )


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
    """A study's data and cells with the measures' results added, and warnings about failed measures."""

    treebanks: list[TreebankData]
    transfers: list[TransferData]
    cells: list[Cell]
    warnings: list[str]


def measure_cells(
    study: Study,
    treebanks: Sequence[TreebankData],
    transfers: Sequence[TransferData],
    cells: Sequence[Cell],
    converter: Converter,
    get_or_compute: GetOrCompute,
) -> MeasuredCells:
    """Apply every measure to the cells' outputs, and return copies of the inputs that hold the results."""
    data: dict[TreebankPair, TreebankData | TransferData] = {
        **{TreebankPair.within(treebank.name): treebank for treebank in treebanks},
        **{transfer.pair: transfer for transfer in transfers},
    }
    pairs = {(pair.system_source, pair.treebank): pair for pair in data}
    outputs: dict[tuple[TreebankPair, str], list[StoredFile]] = defaultdict(list)
    for cell in cells:
        pair = pairs[cell.system.train_on, cell.treebank]
        outputs[pair, cell.scheme] += [output.predictions for output in cell.outputs if cell.has_whole_parses]

    by_training: dict[tuple[tuple[str, ...], str], dict[TreebankPair, ParsedTestSet]] = defaultdict(dict)
    for (pair, scheme), files in outputs.items():
        if scheme in data[pair].schemes:
            test_set = _parsed_test_set(Subject(study, data[pair].gold, scheme, converter), files)
            if test_set.measures:
                by_training[pair.sources, scheme][pair] = test_set
    tasks = [
        MeasureOutputs(
            scheme,
            list(test_sets.values()),
            with_baseline=any(scheme in compared for compared in study.contrasts),
            converter=converter.under(data[next(iter(test_sets))].sud_rules),
            policy=study.policy,
        )
        for (_, scheme), test_sets in by_training.items()
    ]
    results: dict[tuple[TreebankPair, str], Measurements] = {}
    for task, test_sets, measured in zip(
        tasks, by_training.values(), get_or_compute(tasks, "Scoring the outputs"), strict=True
    ):
        results |= {
            (pair, task.scheme): result for pair, result in zip(test_sets, measured.results, strict=True)
        }

    def measured_data(pair: TreebankPair, data: Data) -> Data:
        schemes = {name: _gold_with(gold, results.get((pair, name))) for name, gold in data.schemes.items()}
        return data.model_copy(update={"schemes": schemes})

    def measured_cell(cell: Cell) -> Cell:
        measurements = results.get((pairs[cell.system.train_on, cell.treebank], cell.scheme))
        return _cell_with(cell, measurements) if measurements and cell.has_whole_parses else cell

    return MeasuredCells(
        [measured_data(TreebankPair.within(treebank.name), treebank) for treebank in treebanks],
        [measured_data(transfer.pair, transfer) for transfer in transfers],
        list(map(measured_cell, cells)),
        [f"{pair.treebank}: {line}" for (pair, _), result in results.items() for line in result.failures],
    )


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
            treebanks, transfers, cells, _ = measure_cells(
                record.study, record.treebanks, record.transfers, record.cells, Converter({}, {}), in_memory
            )
            return record.model_copy(update={"treebanks": treebanks, "transfers": transfers, "cells": cells})
    return record


def _parsed_test_set(subject: Subject, outputs: Sequence[StoredFile]) -> ParsedTestSet:
    """Return the outputs with the measures that the study wants for them, and the gold trees for those."""
    measures = [measure for kind in MEASURES for measure in kind.wanted(subject)]
    needed_schemes = {"ud", subject.scheme, *(measure.name for measure in measures)}
    gold = {name: folds for name, folds in subject.gold.items() if name in needed_schemes}
    return ParsedTestSet(measures, list(dict.fromkeys(outputs)), gold)


def _gold_with(data: GoldResults, measured: Measurements | None) -> GoldResults:
    """Return a copy of a scheme's data with the counting baseline and the gold trees' results added."""
    if not measured:
        return data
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
