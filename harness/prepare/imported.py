"""Output made elsewhere, brought to the words that the study's own parsers are scored on."""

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
from .doubts import doubts
from .sources import SourceFiles, source_digest
from .treebanks import PreparedTreebank

REVISION = 1


class Imported(Stored):
    outputs: list[Output]


@dataclass(frozen=True)
class ImportOutputs(CachedTask[Imported]):
    """One parser's files for one scheme of a treebank."""

    source: SourceFiles
    scheme: Scheme
    gold: StoredFile
    files: dict[int, Path]
    """By seed."""

    folder, result_type = "imported", Imported

    @cached_property
    def digests(self) -> dict[int, str]:
        return {seed: source_digest(path) for seed, path in self.files.items()}

    def depends_on(self) -> Any:
        released = self.source.depends_on(), self.scheme.base, self.source.study.punct
        return [
            REVISION,
            released,
            self.gold.sha256,
            list(self.digests.items()),
            asdict(self.source.study.policy),
        ]

    def compute(self, run: RunFolder, scratch: Path) -> Imported:
        gold, outputs = run.sentences(self.gold), []
        released = {scheme: {"test": splits["test"]} for scheme, splits in self.source.read().items()}
        for seed, path in self.files.items():
            given = read_conllu(path)
            # What a study itself wrote has lost its punctuation already.
            if _words(given) == _words(gold):
                given = [guess for _, guess in Predictions(given).beside(gold)]
            else:
                given = self._as_prepared(given, released)
            scored = evaluate(gold, given, self.source.study.policy)
            if source_digest(path) != self.digests[seed]:
                raise InputError("the file changed while it was read", "Run the study again.", path=path)
            parsed = (
                truth.with_arcs(in_range(s.heads), s.deprels) for truth, s in zip(gold, given, strict=True)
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

    def _as_prepared(self, given: Sequence[Sentence], released: Versions) -> list[Sentence]:
        study, base = self.source.study, self.scheme.base if self.scheme.base in released else "ud"
        partner = {id(truth): guess for truth, guess in Predictions(given).beside(released[base]["test"])}
        kept = intersect(released)[0] if study.intersect else released
        golds = [kept[base]["test"], *(splits["test"] for scheme, splits in kept.items() if scheme != base)]
        parses = Predictions(partner[id(s)] for s in golds[0])
        return [guess for _, guess in drop_punctuation(golds, parses, study.punct)]


def _words(sentences: Sequence[Sentence]) -> list[str]:
    return [word for sentence in sentences for word in sentence.words]


def imported_cells(
    study: Study, parser: ImportedParser, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute
) -> tuple[ParserInfo, list[Cell]]:
    work = {
        (each.data.name, scheme): ImportOutputs(each.source, study.scheme(scheme), data.test, files)
        for each in treebanks
        for scheme, data in each.data.schemes.items()
        if (files := parser.files.get((each.data.name, scheme)))
    }
    made = get_or_compute(list(work.values()), f"Checking the output of {parser.name}")
    untrained = {"imported": True, "budget": 0, "trials": [], "winner": None, "model": None}
    cells = [
        Cell(
            treebank=treebank,
            system=System(scheme, parser.name),
            **untrained,
            test=own.outputs[0],
            seeds=own.outputs if len(own.outputs) > 1 else [],
        )
        for (treebank, scheme), own in zip(work, made, strict=True)
    ]
    version = f"files {content_key([list(each.digests.values()) for each in work.values()])[:12]}"
    note = "Its output was imported: how it was trained, and on what, has not been checked."
    info = ParserInfo(
        name=parser.name,
        family=parser.family,
        version=version,
        inputs=[],
        note=note,
        imported=True,
        doubts=doubts(parser, treebanks, cells, get_or_compute),
    )
    return info, cells
