"""Preparing a study's data and planning its cells, one for each system on each treebank.

A real run and a dry run share this code.

A system is a parser with an annotation scheme, and a cell is its results on one test set. A step is a tree
transformation that derives one scheme from another. Imported parsers are those whose predictions are read
from files, so that nothing is trained for them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ...data.folds import ADVISED_FOLDS
from ...data.treebanks import Treebank
from ..prepare.converter import Converter
from ..prepare.encodings import EncoderLayer
from ..prepare.imported import imported_cells
from ..prepare.treebanks import PreparedTreebank, prepare_study
from ..store.cached_task import GetOrCompute, Warn
from ..store.record import Cell, Fold, ParserInfo
from ..study.imports import find_imports
from ..study.search import ParserSearch, fresh_seeds
from ..study.settings import Study
from ..study.system import System
from .plan import CellPlan, CellRequest, FoldData, OutputConversion, Trainer, TrainingSet, plan_cell


class StudyPlan(NamedTuple):
    """A study's prepared treebanks, the plans of the cells to train, and the cells of imported parsers."""

    treebanks: list[PreparedTreebank]
    cells: list[CellPlan]
    imported: list[tuple[ParserInfo, list[Cell]]]


class StudyCells:
    """The planner of a study's cells."""

    def __init__(
        self, study: Study, searches: Sequence[ParserSearch], treebanks: Sequence[Treebank], warn: Warn
    ) -> None:
        """Load the user-defined steps and find the imported predictions, so that errors show early."""
        self.study, self.searches, self.treebanks, self.warn = study, searches, treebanks, warn
        self.converter = Converter.of(study)
        self.imports = find_imports(study, [treebank.name for treebank in treebanks], warn)

    def plan(
        self, versions: Mapping[str, str], encoders: Mapping[str, EncoderLayer], get_or_compute: GetOrCompute
    ) -> StudyPlan:
        """Prepare the data, warn of any problems in it, and plan each cell.

        `versions` and `encoders` map each parser's name to its version and to its pretrained encoder, if any.
        """
        study, searches = self.study, self.searches
        prepared = prepare_study(study, self.treebanks, searches, encoders, self.converter, get_or_compute)
        for message in _study_warnings(study, searches, prepared):
            self.warn(message)
        imported = [imported_cells(study, parser, prepared, get_or_compute) for parser in self.imports]
        trainers = {
            search.name: Trainer(
                search, versions[search.name], study.policy, study.punct, study.device, fresh_seeds(study)
            )
            for search in searches
        }
        systems = [system for system in study.systems if system.parser in trainers]
        requests = [
            self.request(system, trainers[system.parser], source=treebank, target=treebank)
            for treebank, system in product(prepared, systems)
        ]
        return StudyPlan(prepared, list(map(plan_cell, requests)), imported)

    def request(
        self, system: System, trainer: Trainer, source: PreparedTreebank, target: PreparedTreebank
    ) -> CellRequest:
        """Return the request for a system that is trained only on `source`, and is tested on `target`."""

        def fold_data(scheme: str, number: int) -> FoldData:
            test = target.data.gold[scheme][number].test
            if not system.trained_as:
                return FoldData(scheme, _training_set(source, scheme, number, self._has_curve(scheme)), test)
            source_gold = source.data.gold[system.scheme][number]
            gold = Fold(
                train=source_gold.train,
                dev=source_gold.dev,
                test=target.data.gold[system.scheme][number].test,
            )
            back = OutputConversion(
                self.study.scheme(scheme).steps, self.converter.under(source.data.sud_rules), gold
            )
            return FoldData(scheme, _training_set(source, scheme, number, with_curve=False), test, back)

        folds = [
            [fold_data(scheme, number) for scheme in system.training_schemes]
            for number in range(len(target.data.folds))
        ]
        return CellRequest(system, target.data.name, target.data.sizes["test"].words, trainer, folds)

    def _has_curve(self, scheme: str) -> bool:
        return bool(self.study.fractions) and scheme in self.study.trained_schemes


def _training_set(source: PreparedTreebank, scheme: str, number: int, with_curve: bool) -> TrainingSet:
    """Return the training data of fold `number`, counted from 0, in one scheme."""
    fold = source.data.gold[scheme][number]
    return TrainingSet(
        fold.train,
        fold.dev,
        source.data.sizes["train"],
        subsets=source.subsets[fold.train] if with_curve else (),
        tagger=source.taggers[number] if source.taggers else {},
        vectors=source.data.vectors,
        encodings=source.encodings,
        odd_labels=any(label[0] in ":@$" or "/" in label for label in source.preparation.labels),
    )


def _study_warnings(
    study: Study, searches: Sequence[ParserSearch], treebanks: Sequence[PreparedTreebank]
) -> Iterator[str]:
    """Yield warnings about the data, and about settings that will not do what the user expects."""
    read = {column for search in searches for column in search.inputs} - {"form"}
    for treebank in treebanks:
        yield from (f"{treebank.data.name}: {note}" for note in treebank.notes)
        for column, splits in treebank.preparation.blank.items():
            if splits and column in read:
                blank = f"{column.upper()}, which is blank in {', '.join(splits)}"
                yield f"{treebank.data.name}: parsers are to read {blank}"
    yield from study.policy.review(label for treebank in treebanks for label in treebank.preparation.labels)
    gold = sorted(read - {"upos"})
    if study.tags == "predicted" and gold:
        yield f"only UPOS is predicted: parsers still read gold {', '.join(gold).upper()}"
    if study.folds and study.folds < ADVISED_FOLDS:
        yield (
            f"{study.folds} folds give too many false alarms and unsteady intervals: use "
            f"{ADVISED_FOLDS} or more"
        )
    controlled = {study.scheme(name).control for name in study.trained_schemes}
    for control in study.controls:
        if control not in controlled:
            yield f"the control {control} is not run: it needs two schemes that are no controls themselves"
    for search in searches:
        offered = list(study.parser_settings(search.name).inputs or study.inputs)
        if study.vectors:
            offered.append("vectors")
        if unused := [name for name in offered if name not in search.parser.inputs]:
            yield f"{search.name} makes no use of {', '.join(unused)}"
