"""Preparing a study's data and planning its cells, one for each system, source and test treebank.

A real run and a dry run share this code.

A system is a parser with an annotation scheme, and a cell is its results on one test set. A step is a tree
transformation that derives one scheme from another. Imported parsers are those whose predictions are read
from files, so that nothing is trained for them. A source is the treebanks that a model is trained on, and a
target is a treebank that it is tested on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ...data.folds import ADVISED_FOLDS
from ..prepare.converter import Converter
from ..prepare.encodings import EncoderLayer
from ..prepare.imported import imported_cells
from ..prepare.pairs import PreparedPair, prepare_pairs
from ..prepare.treebanks import PreparedTreebank, prepare_treebanks
from ..prepare.vectors import add_vectors
from ..store.cached_task import GetOrCompute, Warn
from ..store.record import Cell, ParserInfo
from ..study.imports import find_imports
from ..study.search import ParserSearch, fresh_seeds
from ..study.settings import Study
from ..study.system import System
from ..study.treebanks import Selection
from .plan import CellPlan, CellRequest, FoldData, OutputConversion, Trainer, TrainingSet, plan_cell


class StudyPlan(NamedTuple):
    """A study's prepared data, the plans of the cells to train, and the cells of imported parsers."""

    treebanks: list[PreparedTreebank]
    pairs: list[PreparedPair]
    cells: list[CellPlan]
    imported: list[tuple[ParserInfo, list[Cell]]]


class StudyCells:
    """The planner of a study's cells."""

    def __init__(
        self, study: Study, searches: Sequence[ParserSearch], selection: Selection, warn: Warn
    ) -> None:
        """Load the user-defined steps and find the imported predictions, so that errors show early."""
        self.study, self.searches, self.selection, self.warn = study, searches, selection, warn
        self.converter = Converter.of(study)
        self.imports = find_imports(study, [treebank.name for treebank in selection.treebanks], warn)

    def plan(
        self, versions: Mapping[str, str], encoders: Mapping[str, EncoderLayer], get_or_compute: GetOrCompute
    ) -> StudyPlan:
        """Prepare the data, warn of any problems in it, and plan each cell.

        `versions` and `encoders` map each parser's name to its version and to its pretrained encoder, if any.
        """
        study, searches = self.study, self.searches
        treebanks = prepare_treebanks(study, self.selection, encoders, self.converter, get_or_compute)
        pairs = prepare_pairs(study, self.selection.pairs, treebanks, get_or_compute)
        if study.vectors and any(search.uses_vectors for search in searches):
            add_vectors(study, pairs, get_or_compute)
        for message in _study_warnings(study, searches, treebanks):
            self.warn(message)
        for message in _transfer_warnings(study, pairs):
            self.warn(message)
        imported = [imported_cells(study, parser, treebanks, get_or_compute) for parser in self.imports]
        trainers = {
            search.name: Trainer(
                search,
                versions[search.name],
                study.policy,
                study.punct,
                study.device,
                fresh_seeds(study),
                keeps_seed_models=study.transfers,
            )
            for search in searches
        }
        systems = [system for system in study.systems if system.parser in trainers]
        requests = [
            self._request(system, trainers[system.parser], data) for data, system in product(pairs, systems)
        ]
        return StudyPlan(treebanks, pairs, list(map(plan_cell, requests)), imported)

    def _request(self, system: System, trainer: Trainer, data: PreparedPair) -> CellRequest:
        """Return the request to train a system on the pair's source, and to test it on the pair's target."""
        pair = data.pair
        has_curve = pair.is_self and not system.trained_as and system.scheme in self.study.trained_schemes
        test_encodings = {} if pair.is_self else data.target.encodings

        def fold_data(scheme: str, number: int) -> FoldData:
            training = _training_set(data, scheme, number, has_curve and bool(self.study.fractions))
            back = None
            if system.trained_as:
                converter = self.converter.under(data.largest.data.sud_rules)
                back = OutputConversion(
                    self.study.scheme(scheme).steps, converter, data.gold[system.scheme][number]
                )
            return FoldData(scheme, training, data.gold[scheme][number].test, back, test_encodings)

        return CellRequest(
            replace(system, train_on=pair.system_source),
            pair.treebank,
            data.target.data.sizes["test"].words,
            trainer,
            [[fold_data(scheme, number) for scheme in system.training_schemes] for number in data.folds],
            source=pair.source_name if self.study.transfers else "",
        )


def _training_set(data: PreparedPair, scheme: str, number: int, with_curve: bool) -> TrainingSet:
    """Return the training data of fold `number`, counted from 0, in one scheme."""
    fold = data.gold[scheme][number]
    return TrainingSet(
        fold.train,
        fold.dev,
        data.sizes["train"],
        subsets=data.target.subsets[fold.train] if with_curve else (),
        tagger=data.taggers[number] if data.taggers else {},
        vectors=data.vectors,
        encodings={
            parser: [treebank.encodings[parser] for treebank in data.sources]
            for parser in data.target.encodings
        },
        odd_labels=any(treebank.has_odd_labels for treebank in data.sources),
    )


def _transfer_warnings(study: Study, pairs: Sequence[PreparedPair]) -> Iterator[str]:
    """Yield warnings about training data from other treebanks than the one that is tested."""
    for data in pairs:
        yield from (f"{data.pair.treebank}: {note}" for note in data.notes)
    has_several_files = isinstance(study.vectors, dict) and len(set(study.vectors.values())) > 1
    if has_several_files and any(data.vectors and not data.pair.is_self for data in pairs):
        yield (
            "a model looks up a test treebank's words in the vectors of the treebank that it was trained on; "
            "to use aligned vectors, put those of all the languages into one file"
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
        used = [*search.inputs, *(["vectors"] if search.uses_vectors else [])]
        if unused := [name for name in offered if name not in used]:
            yield f"{search.name} makes no use of {', '.join(unused)}"
