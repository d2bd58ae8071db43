"""A study's results on one treebank, with the gold trees and comments that analyses read.

A system is a parser with the annotation scheme that it outputs. A contrast is a pair of systems to compare. A
cell holds one system's results on one test set. A record is the stored results of a whole study.
"""

import json
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...data.comments import DOCUMENT
from ...data.prepare import Provenance
from ...data.sentence import Sentence
from ...eval.breakdown import WordClasses
from ...eval.scores import Evaluation
from ..store.folder import RunFolder
from ..store.record import Cell, Record, TransferData, TreebankData
from ..store.texts import SentenceCache
from ..study.system import SELF, Contrast, System
from .contrasts import ALL_WORDS, Measured, ScoredTestSet

Schemes: TypeAlias = tuple[str, str]
Yardstick: TypeAlias = str | None
"""The scheme that both outputs are scored as. None scores each in its own scheme."""


@dataclass(eq=False)
class Results:
    """A study's results on one treebank. Trees are read when needed and not kept, to save memory."""

    run: RunFolder
    record: Record
    treebank: TreebankData
    constructions: dict[str, NDArray[np.intp]] = field(default_factory=dict)
    """The positions of the test words in each construction, once `StudyText` has found them."""
    _classes: dict[Schemes, WordClasses] = field(default_factory=dict)
    _measured: dict[tuple[tuple[System, System], str, Yardstick], Measured | None] = field(
        default_factory=dict
    )

    @property
    def name(self) -> str:
        return self.treebank.name

    @cached_property
    def scored(self) -> ScoredTestSet:
        """The test set, with the results of every system that has a test score."""
        treebank = self.treebank
        cells = {cell.system: cell for cell in self.record.cells if cell.treebank == self.name and cell.test}
        return ScoredTestSet(
            self.name,
            cells,
            self.lengths,
            treebank.folds,
            self.documents,
            self.record.seeds,
            treebank.derived,
            treebank.synthetic,
        )

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of scored words in each test sentence."""
        return np.array(list(map(len, self.gold(next(iter(self.treebank.schemes))))), np.int64)

    @cached_property
    def origins(self) -> list[Provenance] | None:
        """Each test sentence's place and comments in the user's files. None in records that lack them."""
        stored = self.treebank.origins
        return stored and [Provenance(*fields) for fields in json.loads(self.run.path(stored).read_bytes())]

    @cached_property
    def documents(self) -> NDArray[np.int64]:
        """For each test sentence, an ID of its document: the index of that document's first test sentence.

        A sentence outside any document is a document of its own.
        """
        names = [origin.comments.get(DOCUMENT) for origin in self.origins or ()] or [None] * len(self.lengths)
        first_sentences: dict[str | int, int] = {}
        return np.array(
            [first_sentences.setdefault(name or number, number) for number, name in enumerate(names)]
        )

    def data(self, train_on: str) -> TreebankData | TransferData:
        """Return the data of the systems that were trained on the source `train_on`."""
        return self.treebank if train_on == SELF else self._transfers[train_on]

    @cached_property
    def _transfers(self) -> dict[str, TransferData]:
        return {data.pair.train_on: data for data in self.record.transfers if data.pair.treebank == self.name}

    def gold(self, scheme: str) -> list[Sentence]:
        """Read the gold test trees of a scheme."""
        return self.run.sentences(self.treebank.schemes[scheme].test)

    def classes(self, schemes: Schemes) -> WordClasses:
        """Return the test words' classes, such as arc length and UPOS, for a breakdown of two schemes."""
        if schemes not in self._classes:
            known: SentenceCache = {}  # The schemes share their words, which are then parsed once.
            golds = [list(self.run.stream(self.treebank.schemes[name].test, known)) for name in schemes]
            self._classes[schemes] = WordClasses.of(*golds, policy=self.record.policy)
        return self._classes[schemes]

    def compared(self) -> list[tuple[Contrast, list[Cell]]]:
        """Return each contrast between schemes that has a score on both sides, with its two cells."""
        sides = ((contrast, self.scored.sides(contrast)) for contrast in self.record.contrasts_on("scheme"))
        return [(contrast, cells) for contrast, cells in sides if cells]

    def measure(self, contrast: Contrast, metric: str, yardstick: Yardstick = None) -> Measured | None:
        """Return the difference between the contrast's two systems, or None if either has no score.

        `yardstick` is the scheme that both outputs are converted to and scored in. With None, each output is
        scored in its own scheme.
        """
        key = contrast.systems, metric, yardstick
        if key not in self._measured and self.scored.sides(contrast):
            words = (
                self.exact(contrast.schemes, yardstick, contrast.first.train_on) if yardstick else ALL_WORDS
            )
            self._measured[key] = self.scored.measure(contrast, metric, yardstick, words)
        return self._measured.get(key)

    def exact(self, schemes: Schemes, yardstick: str, train_on: str = SELF) -> NDArray[np.bool_]:
        """Return a mask of the test words whose gold head and label convert exactly to `yardstick`.

        The conversion from each of `schemes` is checked, where it exists. If `yardstick` is one of the two,
        so is the conversion in the other direction. Only these words are scored in a common scheme, so that a
        perfect parser scores 100 there. The conversion has the label statistics of the source `train_on`.
        """
        gold = self.data(train_on).schemes
        exact = np.ones(self.lengths.sum(), bool)
        for source, target in product(schemes, schemes if yardstick in schemes else [yardstick]):
            if marks := gold[source].converted_marks.get(target):
                exact &= Evaluation.from_marks(marks, self.lengths).labelled
        return exact
