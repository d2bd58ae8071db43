"""Two releases of a treebank: what changed, and whether parsers do better on the sentences that they share.

Nothing here depends on which release is the older, so swapping them only turns the sign.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from operator import ne

import numpy as np

from ...data.folds import ADVISED_FOLDS, MIN_SENTENCES_PER_FOLD, cross_validation
from ...data.prepare import clean_jointly
from ...data.same_words import caseless, partners
from ...data.sentence import Sentence
from ...eval.scores import METRICS
from ..analysis.base import adjusted
from ..analysis.comparisons import Comparison, compare
from ..analysis.contrasts import ScoredTestSet
from ..run.plan import CellRequest
from ..store.folder import RunFolder
from ..store.record import Cell
from ..study.system import Contrast, System
from .cells import PARSERS, Split, store_folds, untuned
from .text import AuditedText

SIDES = ("old", "new")
INPUTS = ("form", "upos")


@dataclass(frozen=True)
class Change:
    """Words whose arc was re-annotated. Where the two labels are equal, only the head changed."""

    old: str
    new: str
    words: int
    with_new_head: int


class Releases:
    def __init__(self, old: AuditedText, new: AuditedText, fewest_words: int) -> None:
        self.old, self.new = old, new
        found = list(zip(old.sentences, partners(old.sentences, new.sentences), strict=True))
        self.shared = [(before, after) for before, after in found if after]
        kept = {id(after) for _, after in self.shared}
        self.removed = [before for before, after in found if not after]
        self.added = [sentence for sentence in new.sentences if id(sentence) not in kept]
        self.retagged = sum(sum(map(ne, before.upos, after.upos)) for before, after in self.shared)
        self._rows = sorted(clean_jointly(self.shared, "drop"), key=_either_way)
        words = [min(row, key=lambda sentence: sentence.forms) for row in self._rows]
        enough = (
            sum(map(len, words)) >= fewest_words
            and len(set(map(caseless, words))) >= MIN_SENTENCES_PER_FOLD * ADVISED_FOLDS
        )
        partitions = cross_validation(words, [0] * len(words), ADVISED_FOLDS) if enough else []
        self._splits = list(map(Split.without_dev, partitions))

    def changes(self) -> list[Change]:
        """From the commonest down."""
        words, heads = Counter(), Counter()
        for before, after in self.shared:
            for was, now, *labels in zip(
                before.heads, after.heads, before.deprels, after.deprels, strict=True
            ):
                if was != now or ne(*labels):
                    words[tuple(labels)] += 1
                    heads[tuple(labels)] += was != now
        return [Change(old, new, count, heads[old, new]) for (old, new), count in words.most_common()]

    def list_cells(self, run: RunFolder) -> list[CellRequest]:
        """Return a cell for each parser on each release, or none if the releases share too little.

        The releases annotate the same words, and so are compared as two schemes are. Each has its own tags.
        """
        requests = []
        for side, release in enumerate(SIDES if self._splits else ()):
            trees = [row[side] for row in self._rows]
            folds = [[fold] for fold in store_folds(run, release, trees, self._splits)]
            for parser in PARSERS:
                trainer = untuned(parser, INPUTS, first_seed=1)
                requests.append(
                    CellRequest(System(release, parser), self.new.name, sum(map(len, trees)), trainer, folds)
                )
        return requests

    def comparisons(self, cells: Sequence[Cell]) -> list[Comparison]:
        """Return the comparisons of the cells that `list_cells` asked for."""
        if not cells:
            return []
        test_set = ScoredTestSet(
            self.new.name,
            {cell.system: cell for cell in cells},
            lengths=np.array([len(self._rows[p][0]) for split in self._splits for p in split.test]),
            folds=[len(split.test) for split in self._splits],
            synthetic=self.new.synthetic,
        )
        contrasts = [Contrast.of_schemes(SIDES, parser) for parser in PARSERS]
        rows = [compare(test_set, contrast, metric) for contrast, metric in product(contrasts, METRICS)]
        return adjusted(rows, lambda row: row.metric)


def _either_way(row: Sequence[Sentence]) -> tuple[object, ...]:
    return caseless(row[0]), sorted((s.forms, s.upos, s.heads, s.deprels) for s in row)
