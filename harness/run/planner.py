"""From a study to its jobs, with the checks and warnings on the way. A run and a dry run share it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...data.folds import ADVISED_FOLDS
from ...data.treebanks import Treebank
from ..prepare.converter import Converter
from ..prepare.encodings import EncoderLayer
from ..prepare.imported import imported_cells
from ..prepare.treebanks import PreparedTreebank, prepare_study
from ..store.record import Cell, ParserInfo
from ..store.shared_work import Obtain, Warn
from ..study.imports import find_imports
from ..study.search import ParserSearch
from ..study.settings import Study
from .plan import CellPlan, plan_cells


class StudyPlan(NamedTuple):
    treebanks: list[PreparedTreebank]
    cells: list[CellPlan]
    imported: list[tuple[ParserInfo, list[Cell]]]


class Planner:
    def __init__(
        self, study: Study, searches: Sequence[ParserSearch], treebanks: Sequence[Treebank], warn: Warn
    ) -> None:
        """This checks the user's steps and imported output, and writes nothing."""
        self.study, self.searches, self.treebanks, self.warn = study, searches, treebanks, warn
        self.converter = Converter.of(study)
        self.imports = find_imports(study, [treebank.name for treebank in treebanks], warn)

    def plan(
        self, versions: Mapping[str, str], encoders: Mapping[str, EncoderLayer], obtain: Obtain
    ) -> StudyPlan:
        """Prepare the data, warn of what it shows, and list the jobs. The mappings are by parser."""
        study, searches = self.study, self.searches
        prepared = prepare_study(study, self.treebanks, searches, encoders, self.converter, obtain)
        for message in _cautions(study, searches, prepared):
            self.warn(message)
        imported = [imported_cells(study, parser, prepared, obtain) for parser in self.imports]
        return StudyPlan(prepared, plan_cells(study, prepared, searches, versions), imported)


def _cautions(
    study: Study, searches: Sequence[ParserSearch], treebanks: Sequence[PreparedTreebank]
) -> Iterator[str]:
    """What the study asks for that will not have the effect that the user expects."""
    read = {column for search in searches for column in search.inputs} - {"form"}
    for treebank in treebanks:
        yield from (f"{treebank.data.name}: {note}" for note in treebank.notes)
        for column, splits in treebank.preparation.blank.items():
            if splits and column in read:
                blank = f"{column.upper()}, which is blank in {', '.join(splits)}"
                yield f"{treebank.data.name}: parsers are to read {blank}"
    yield from study.policy.review(label for treebank in treebanks for label in treebank.preparation.labels)
    if study.tags == "predicted" and (gold := sorted(read - {"upos"})):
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
        offered = (study.parser_settings(search.name).inputs or study.inputs) + (
            ["vectors"] if study.vectors else []
        )
        if unused := [name for name in offered if name not in search.parser.inputs]:
            yield f"{search.name} makes no use of {', '.join(unused)}"
