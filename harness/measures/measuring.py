"""The stored job that reads each of a scheme's outputs once and applies every measure."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ...eval.counting import counting_baseline
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation
from ..prepare.converter import Converter
from ..store.files import DamagedFile
from ..store.folder import RunFolder
from ..store.record import Cell, Fold, Record, SchemeData, Scores, Stored, StoredFile, TreebankData
from ..store.shared_work import Made, Obtain, SharedWork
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
class MeasureOutputs(SharedWork[Measurements]):
    scheme: str
    measures: list[Measure]
    outputs: list[StoredFile]
    gold: dict[str, list[Fold]]
    with_baseline: bool
    converter: Converter
    policy: LabelPolicy

    folder, makes = "measures", Measurements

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

    def make(self, run: RunFolder, scratch: Path) -> Measurements:
        gold = Gold(run, self.gold, self.scheme, self.policy, self.converter, scratch)
        functions = {measure: measure.against(gold) for measure in self.measures}
        perfect = Parse(gold, gold.trees(self.scheme))
        of_gold = {m.name: function(perfect.converted(m.route)) for m, function in functions.items()}
        outputs, failures = {}, []
        for file in self.outputs:
            parse, results = Parse(gold, run.stream(file)), {}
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


def with_measures(record: Record, converter: Converter, obtain: Obtain) -> Record:
    """The record with the results of every measure that can be had."""
    work = {
        (treebank.name, scheme): each
        for treebank in record.treebanks
        for scheme in treebank.schemes
        if (each := _work(Subject(record, treebank, scheme, converter.under(treebank.sud_rules)))).measures
    }
    made = dict(zip(work, obtain(list(work.values()), "Scoring the outputs"), strict=True))
    failures = [
        f"{treebank}: {line}" for (treebank, _), measured in made.items() for line in measured.failures
    ]

    def treebank_with(treebank: TreebankData) -> TreebankData:
        own = {name: measured for name in treebank.schemes if (measured := made.get((treebank.name, name)))}
        schemes = {name: _scheme_with(treebank.schemes[name], measured) for name, measured in own.items()}
        return treebank.model_copy(update={"schemes": treebank.schemes | schemes})

    cells = [
        _cell_with(cell, measured) if (measured := made.get((cell.treebank, cell.scheme))) else cell
        for cell in record.cells
    ]
    treebanks, warnings = list(map(treebank_with, record.treebanks)), record.warnings + failures
    return record.model_copy(
        update={"treebanks": treebanks, "cells": cells, "warnings": warnings, "measures": REVISION}
    )


def rescored(run: RunFolder, record: Record) -> Record:
    """An earlier release's record with today's measures, as far as they need no command of the user's.

    Nothing is written. It keeps its `measures`, since running the study again can add to them.
    """

    def in_memory(work: Sequence[SharedWork[Made]], doing: str) -> list[Made]:
        return [each.make(run, run.root) for each in work]

    if record.measures < REVISION:
        # The outputs may have been deleted since, to make room.
        with suppress(DamagedFile):
            return with_measures(record, Converter({}, {}), in_memory).model_copy(
                update={"measures": record.measures}
            )
    return record


def _work(subject: Subject) -> MeasureOutputs:
    record, treebank, scheme = subject.record, subject.treebank, subject.scheme
    measures = [measure for kind in MEASURES for measure in kind.wanted(subject)]
    cells = (cell for cell in record.cells if (cell.treebank, cell.scheme) == (treebank.name, scheme))
    outputs = list(dict.fromkeys(output.predictions for cell in cells for output in cell.outputs))
    read = {"ud", scheme, *(measure.name for measure in measures)}
    gold = {name: folds for name, folds in treebank.gold.items() if name in read}
    return MeasureOutputs(
        scheme, measures, outputs, gold, bool(subject.rivals), subject.converter, record.policy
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
