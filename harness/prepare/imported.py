"""Importing predictions made outside the harness, and scoring them on the same words as trained parsers.

A scheme is an annotation scheme. A cell is one parser's results in one annotation scheme of one treebank.
Preparation is the filtering of a treebank before training, which may drop sentences and punctuation.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from ...data.conllu import encode_conllu
from ...data.errors import InputError
from ...data.pairing import intersect
from ...data.prepare import kept_words
from ...data.scheme import Scheme
from ...data.sentence import NO_HEAD, Sentence
from ...data.sources import stream
from ...data.word_table import Indices
from ...eval.gold import GoldSet, ScoredSentence
from ...eval.scores import score_output
from ..store.cached_task import CachedTask, GetOrCompute
from ..store.files import content_key
from ..store.folder import RunFolder
from ..store.record import Cell, Output, ParserInfo, Scores, Stored, StoredFile
from ..study.imports import ImportedParser
from ..study.settings import Study
from ..study.system import System
from .import_checks import check_imported_outputs, describe_other_words
from .sources import SourceFiles, source_digest
from .treebanks import PreparedTreebank

REVISION = 2


class Imported(Stored):
    """The imported parses of one test set, one for each seed."""

    outputs: list[Output]
    has_whole_parses: bool
    """Whether every output gives heads to exactly the gold words."""


@dataclass(frozen=True)
class ImportOutputs(CachedTask[Imported]):
    """Read, score and store one parser's prediction files for one scheme of one treebank."""

    source: SourceFiles
    scheme: Scheme
    gold: StoredFile
    files: dict[int, Path]
    """The prediction file of each seed."""
    lenient: bool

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
            self.lenient,
        ]

    def compute(self, run: RunFolder, scratch: Path) -> Imported:
        study, prepared = self.source.study, run.sentences(self.gold)
        released_gold, released_order = self._released_gold(prepared)
        prepared_words = _words(prepared)
        is_as_released = (
            released_gold.table.forms.map(partial(normalize, "NFC")).strings().tolist() == prepared_words
        )
        outputs, has_whole_parses = [], True
        for seed, path in self.files.items():
            parses = list(stream(path, self.lenient))
            if source_digest(path) != self.digests[seed]:
                raise InputError("the file changed while it was read", "Run the study again.", path=path)
            # Predictions that a study wrote have already lost their punctuation.
            if not is_as_released and _words(parses) == prepared_words:
                gold, order = GoldSet.read(prepared), slice(None)
            else:
                gold, order = released_gold, released_order
            scored = score_output(gold, parses, study.policy, self.lenient, check_scheme=False)
            assert scored.parse
            has_whole_parses &= scored.parse.has_gold_words and not scored.unusable_words
            in_order = scored.select(order, np.array([len(tree) for tree in prepared]))
            outputs.append(
                Output(
                    key=self.digests[seed][:32],
                    seed=seed,
                    scores=Scores.of(scored),
                    marks=in_order.marks,
                    non_trees=scored.non_trees,
                    predictions=run.put(encode_conllu(scored.parse.trees(prepared, order))),
                    uneven_counts=in_order.uneven_counts,
                    unusable_words=scored.unusable_words,
                )
            )
        return Imported(outputs=outputs, has_whole_parses=has_whole_parses)

    def _released_gold(self, prepared: Sequence[Sentence]) -> tuple[GoldSet, Indices]:
        """Return the released test file with the prepared trees on its words, and the order of those words.

        Outputs are aligned with the released text, and scored on the words that preparation keeps. Their
        order differs from the file's if `--intersect` paired schemes with sentences in other orders.
        """
        study = self.source.study
        released = {scheme: {"test": splits["test"]} for scheme, splits in self.source.read().items()}
        base = self.scheme.base if self.scheme.base in released else "ud"
        paired = intersect(released)[0] if study.intersect else released
        rows = zip(*(splits["test"] for splits in paired.values()), strict=True)
        position_of = {id(sentence): position for position, sentence in enumerate(released[base]["test"])}
        kept = [
            (position_of[id(sentence)], kept_words(row, study.punct))
            for sentence, row in zip(paired[base]["test"], rows, strict=True)
        ]
        kept = [(position, words) for position, words in kept if words]
        sentences: list[ScoredSentence] = [(sentence, []) for sentence in released[base]["test"]]
        for (position, words), tree in zip(kept, prepared, strict=True):
            sentences[position] = _with_tree(sentences[position][0], words, tree), words
        first_words = np.cumsum([0, *(len(words) for _, words in sentences)])
        order = np.concatenate([first_words[position] + np.arange(len(words)) for position, words in kept])
        return GoldSet.of(sentences, study.punct), order


def _with_tree(released: Sentence, kept: Sequence[int], tree: Sentence) -> Sentence:
    """Return a released sentence with a prepared tree on its `kept` words. The root's label stays."""
    heads, labels = [NO_HEAD] * len(released), list(released.deprels)
    root_label = released.deprels[released.heads.index(0)]
    for word, head, label in zip(kept, tree.heads, tree.deprels, strict=True):
        heads[word], labels[word] = (kept[head - 1] + 1, label) if head else (0, root_label)
    return released.with_arcs(heads, labels)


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
                tasks[key] = ImportOutputs(
                    prepared.source, study.scheme(scheme), data.test, files, parser.lenient
                )
    results = get_or_compute(list(tasks.values()), f"Checking the output of {parser.name}")
    untrained = {"imported": True, "budget": 0, "trials": [], "winner": None, "model": None}
    # These hold for the parser as a whole, so that no analysis pools over only some of its treebanks.
    has_whole_parses = all(result.has_whole_parses for result in results)
    is_scored_by_f1 = any(output.uneven_counts for result in results for output in result.outputs)
    cells = [
        Cell(
            treebank=treebank,
            system=System(scheme, parser.name),
            **untrained,
            has_whole_parses=has_whole_parses,
            is_scored_by_f1=is_scored_by_f1,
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
        doubts=[
            *check_imported_outputs(study, parser, treebanks, cells, get_or_compute),
            *describe_other_words(parser, cells),
        ],
    )
    return info, cells
