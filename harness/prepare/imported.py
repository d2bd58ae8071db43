"""Importing predictions made outside the harness, and scoring them on the same words as trained parsers.

A scheme is an annotation scheme. A cell is one parser's results in one annotation scheme of one treebank.
Preparation is the filtering of a treebank before training, which may drop sentences and punctuation.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...data.conllu import encode_conllu, read_conllu
from ...data.errors import InputError
from ...data.pairing import intersect
from ...data.predictions import Predictions, drop_punctuation
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...data.treebanks import Versions
from ...data.trees import in_range
from ...eval.scores import evaluate
from ..store.cached_task import CachedTask, GetOrCompute
from ..store.files import content_key
from ..store.folder import RunFolder
from ..store.record import Cell, Output, ParserInfo, Scores, Stored, StoredFile
from ..study.imports import ImportedParser
from ..study.settings import Study
from ..study.system import System
from .import_checks import check_imported_outputs
from .sources import SourceFiles, source_digest
from .treebanks import PreparedTreebank

REVISION = 1


class Imported(Stored):
    """The imported parses of one test set, one for each seed."""

    outputs: list[Output]


@dataclass(frozen=True)
class ImportOutputs(CachedTask[Imported]):
    """Read, score and store one parser's prediction files for one scheme of one treebank."""

    source: SourceFiles
    scheme: Scheme
    gold: StoredFile
    files: dict[int, Path]
    """The prediction file of each seed."""

    folder, result_type = "imported", Imported

    @cached_property
    def digests(self) -> dict[int, str]:
        return {seed: source_digest(path) for seed, path in self.files.items()}

    def depends_on(self) -> Any:
        source_key = self.source.depends_on(), self.scheme.base, self.source.study.punct
        return [
            REVISION,
            source_key,
            self.gold.sha256,
            list(self.digests.items()),
            asdict(self.source.study.policy),
        ]

    def compute(self, run: RunFolder, scratch: Path) -> Imported:
        gold = run.sentences(self.gold)
        released = {scheme: {"test": splits["test"]} for scheme, splits in self.source.read().items()}
        outputs = []
        for seed, path in self.files.items():
            parses = read_conllu(path)
            # Predictions that a study wrote have already lost their punctuation.
            if _words(parses) == _words(gold):
                parses = [parse for _, parse in Predictions(parses).beside(gold)]
            else:
                parses = self._as_prepared(parses, released)
            scored = evaluate(gold, parses, self.source.study.policy)
            if source_digest(path) != self.digests[seed]:
                raise InputError("the file changed while it was read", "Run the study again.", path=path)
            parsed = (
                tree.with_arcs(in_range(parse.heads), parse.deprels)
                for tree, parse in zip(gold, parses, strict=True)
            )
            outputs.append(
                Output(
                    key=self.digests[seed][:32],
                    seed=seed,
                    scores=Scores.of(scored),
                    marks=scored.marks,
                    non_trees=scored.non_trees,
                    predictions=run.put(encode_conllu(parsed)),
                )
            )
        return Imported(outputs=outputs)

    def _as_prepared(self, parses: Sequence[Sentence], released: Versions) -> list[Sentence]:
        """Drop from parses of the released test file the sentences and punctuation that preparation drops."""
        study = self.source.study
        base = self.scheme.base if self.scheme.base in released else "ud"
        parse_of = {id(tree): parse for tree, parse in Predictions(parses).beside(released[base]["test"])}
        kept = intersect(released)[0] if study.intersect else released
        golds = [kept[base]["test"], *(splits["test"] for scheme, splits in kept.items() if scheme != base)]
        kept_parses = Predictions(parse_of[id(tree)] for tree in golds[0])
        return [parse for _, parse in drop_punctuation(golds, kept_parses, study.punct)]


def _words(sentences: Sequence[Sentence]) -> list[str]:
    return [word for sentence in sentences for word in sentence.words]


def imported_cells(
    study: Study, parser: ImportedParser, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute
) -> tuple[ParserInfo, list[Cell]]:
    """Import a parser's predictions. Return its description, and a cell for each test set it parsed."""
    tasks = {}
    for prepared in treebanks:
        for scheme, data in prepared.data.schemes.items():
            key = prepared.data.name, scheme
            if files := parser.files.get(key):
                tasks[key] = ImportOutputs(prepared.source, study.scheme(scheme), data.test, files)
    results = get_or_compute(list(tasks.values()), f"Checking the output of {parser.name}")
    untrained = {"imported": True, "budget": 0, "trials": [], "winner": None, "model": None}
    cells = [
        Cell(
            treebank=treebank,
            system=System(scheme, parser.name),
            **untrained,
            test=result.outputs[0],
            seeds=result.outputs if len(result.outputs) > 1 else [],
        )
        for (treebank, scheme), result in zip(tasks, results, strict=True)
    ]
    digests = [list(task.digests.values()) for task in tasks.values()]
    version = f"files {content_key(digests)[:12]}"
    note = "Its output was imported: how it was trained, and on what, has not been checked."
    info = ParserInfo(
        name=parser.name,
        family=parser.family,
        version=version,
        inputs=[],
        note=note,
        imported=True,
        doubts=check_imported_outputs(study, parser, treebanks, cells, get_or_compute),
    )
    return info, cells
