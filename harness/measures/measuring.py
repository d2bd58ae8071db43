"""The stored job that reads each of a scheme's outputs once and applies every measure."""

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

# Raise this when a measure or the counting parser changes, so that stored results are not reused.
REVISION = 2


class ParseResults(Stored):
    """What all the measures give for one parse."""

    scores: dict[str, Scores]
    marks: dict[str, str]
    displacements: Displacements | None


class Measurements(Stored):
    gold: ParseResults
    """Of the gold trees themselves, which shows what a conversion loses."""
    outputs: dict[str, ParseResults]
    """By the output's checksum."""
    baseline: Scores | None
    failures: list[str]


@dataclass(frozen=True)
class MeasureOutputs(CachedTask[Measurements]):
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
        perfect = Parse(gold, gold.trees(self.scheme))
        of_gold = {m.name: function(perfect.converted(m.route)) for m, function in functions.items()}
        outputs, failures = {}, []
        for file in self.outputs:
            parse, results = Parse(gold, run.with_parse(gold.trees(self.scheme), file)), {}
            for measure, function in list(functions.items()):
                try:
                    results[measure.name] = function(parse.converted(measure.route))
                except InputError as error:
                    # A user's step may cope with gold trees and not with a parser's. The rest still holds.
                    failures.append(
                        f"{self.scheme}'s outputs are not scored as {measure.name}: {error.cause}"
                    )
                    del functions[measure], of_gold[measure.name]
            outputs[file.sha256] = _results(results)
        return Measurements(
            gold=_results(of_gold),
            outputs=outputs,
            baseline=self._baseline(gold) if self.with_baseline else None,
            failures=failures,
        )

    def _baseline(self, gold: Gold) -> Scores:
        """What the parser that only counts scores in the scheme's own terms."""
        folds = zip(self.gold[self.scheme], gold.tests(self.scheme), strict=True)
        guessed = [s for fold, test in folds for s in counting_baseline(list(gold.stream(fold.train)), test)]
        return Scores.of(ScoredAs(self.scheme).against(gold)(guessed))


def _results(results: dict[str, Evaluation | Displacements]) -> ParseResults:
    scored = {name: result for name, result in results.items() if isinstance(result, Evaluation)}
    return ParseResults(
        scores={name: Scores.of(result) for name, result in scored.items()},
        marks={name: result.marks for name, result in scored.items()},
        displacements=next((r for r in results.values() if isinstance(r, Displacements)), None),
    )


class MeasuredCells(NamedTuple):
    """A study's treebanks and cells, with the results of every measure that can be had."""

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
    work = {}
    for treebank in treebanks:
        for scheme in treebank.schemes:
            job = _work(Subject(study, treebank, scheme, converter.under(treebank.sud_rules)), cells)
            if job.measures:
                work[treebank.name, scheme] = job
    made = dict(zip(work, get_or_compute(list(work.values()), "Scoring the outputs"), strict=True))

    def measured_treebank(treebank: TreebankData) -> TreebankData:
        schemes = {
            name: _scheme_with(data, made[treebank.name, name]) if (treebank.name, name) in made else data
            for name, data in treebank.schemes.items()
        }
        return treebank.model_copy(update={"schemes": schemes})

    def measured_cell(cell: Cell) -> Cell:
        measurements = made.get((cell.treebank, cell.scheme))
        return _cell_with(cell, measurements) if measurements else cell

    warnings = [f"{treebank}: {line}" for (treebank, _), result in made.items() for line in result.failures]
    return MeasuredCells(list(map(measured_treebank, treebanks)), list(map(measured_cell, cells)), warnings)


def rescored(run: RunFolder, record: Record) -> Record:
    """Return an earlier release's record with today's measures, except those that need a user's command.

    Nothing is written. The record keeps its `measures`, since running the study again can add to them.
    """

    def in_memory(work: Sequence[CachedTask[Value]], doing: str) -> list[Value]:
        return [each.compute(run, run.root) for each in work]

    if record.measures < REVISION:
        # The outputs may have been deleted since, to make room.
        with suppress(DamagedFile):
            measured = measure_cells(
                record.study, record.treebanks, record.cells, Converter({}, {}), in_memory
            )
            return record.model_copy(update={"treebanks": measured.treebanks, "cells": measured.cells})
    return record


def _work(subject: Subject, cells: Sequence[Cell]) -> MeasureOutputs:
    treebank, scheme = subject.treebank, subject.scheme
    measures = [measure for kind in MEASURES for measure in kind.wanted(subject)]
    in_scheme = (cell for cell in cells if (cell.treebank, cell.scheme) == (treebank.name, scheme))
    outputs = list(dict.fromkeys(output.predictions for cell in in_scheme for output in cell.outputs))
    read = {"ud", scheme, *(measure.name for measure in measures)}
    gold = {name: folds for name, folds in treebank.gold.items() if name in read}
    return MeasureOutputs(
        scheme, measures, outputs, gold, bool(subject.rivals), subject.converter, subject.study.policy
    )


def _scheme_with(data: SchemeData, measured: Measurements) -> SchemeData:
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
    own: Sequence[ParseResults] = [measured.outputs[output.predictions.sha256] for output in cell.outputs]
    marks = {name: [each.marks[name] for each in own] for name in measured.gold.marks}
    counts = [each.displacements for each in own if each.displacements]
    return cell.model_copy(
        update={
            "yardsticks": cell.yardsticks | marks,
            "displacements": Displacements.total(counts) if counts else None,
        }
    )
