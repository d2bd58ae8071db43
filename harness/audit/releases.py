"""Comparing two releases of a treebank: what changed, and how well their shared sentences are parsed.

Folds and seeds do not depend on which release is older, so swapping the releases only flips the sign of a
difference in scores.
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
from .text import AuditedText
from .training import PARSERS, Split, store_folds, untuned

RELEASE_NAMES = ("old", "new")
INPUTS = ("form", "upos")


@dataclass(frozen=True)
class Change:
    """How many words were re-annotated from label `old` to `new`. Equal labels mean only the head changed."""

    old: str
    new: str
    words: int
    with_new_head: int
    """How many of these words changed head."""


class Releases:
    """An old and a new release of a treebank, with their sentences matched by their words.

    Attributes:
        shared: The (old, new) pairs of sentences that both releases have.
        removed: The sentences that only the old release has.
        added: The sentences that only the new release has.
        retagged: How many words of the shared sentences changed UPOS.
    """

    def __init__(self, old: AuditedText, new: AuditedText, min_words: int) -> None:
        """Match the sentences. Parsers are compared only if the releases share `min_words` words or more."""
        self.old, self.new = old, new
        pairs = list(zip(old.sentences, partners(old.sentences, new.sentences), strict=True))
        self.shared = [(before, after) for before, after in pairs if after]
        kept = {id(after) for _, after in self.shared}
        self.removed = [before for before, after in pairs if not after]
        self.added = [sentence for sentence in new.sentences if id(sentence) not in kept]
        self.retagged = sum(sum(map(ne, before.upos, after.upos)) for before, after in self.shared)
        self._pairs = sorted(clean_jointly(self.shared, "drop"), key=_symmetric_sort_key)
        # Take one sentence of each pair, in a way that does not depend on which release is older.
        sentences = [min(pair, key=lambda sentence: sentence.forms) for pair in self._pairs]
        enough = (
            sum(map(len, sentences)) >= min_words
            and len(set(map(caseless, sentences))) >= MIN_SENTENCES_PER_FOLD * ADVISED_FOLDS
        )
        partitions = cross_validation(sentences, [0] * len(sentences), ADVISED_FOLDS) if enough else []
        self._splits = list(map(Split.without_dev, partitions))

    def changes(self) -> list[Change]:
        """Return the head and label changes in the shared sentences by label pair, most frequent first."""
        words, heads = Counter(), Counter()
        for before, after in self.shared:
            for old_head, new_head, *labels in zip(
                before.heads, after.heads, before.deprels, after.deprels, strict=True
            ):
                if old_head != new_head or ne(*labels):
                    words[tuple(labels)] += 1
                    heads[tuple(labels)] += old_head != new_head
        return [Change(old, new, count, heads[old, new]) for (old, new), count in words.most_common()]

    def list_cells(self, run: RunFolder) -> list[CellRequest]:
        """Return a request to cross-validate each parser on each release, or [] if too little is shared.

        The folds are written to the run folder. The shared sentences have the same words, so the releases are
        compared as two annotation schemes would be. Each release keeps its own POS tags.
        """
        requests = []
        for index, release in enumerate(RELEASE_NAMES if self._splits else ()):
            trees = [pair[index] for pair in self._pairs]
            folds = [[fold] for fold in store_folds(run, release, trees, self._splits)]
            for parser in PARSERS:
                trainer = untuned(parser, INPUTS, first_seed=1)
                requests.append(
                    CellRequest(System(release, parser), self.new.name, sum(map(len, trees)), trainer, folds)
                )
        return requests

    def comparisons(self, cells: Sequence[Cell]) -> list[Comparison]:
        """Compare the old release with the new for each parser and metric, with p adjusted within a metric.

        `cells` holds the results of the requests from `list_cells`.
        """
        if not cells:
            return []
        test_set = ScoredTestSet(
            self.new.name,
            {cell.system: cell for cell in cells},
            lengths=np.array([len(self._pairs[i][0]) for split in self._splits for i in split.test]),
            folds=[len(split.test) for split in self._splits],
            synthetic=self.new.synthetic,
        )
        contrasts = [Contrast.of_schemes(RELEASE_NAMES, parser) for parser in PARSERS]
        rows = [compare(test_set, contrast, metric) for contrast, metric in product(contrasts, METRICS)]
        return adjusted(rows, lambda row: row.metric)


def _symmetric_sort_key(pair: Sequence[Sentence]) -> tuple[object, ...]:
    """Return a sort key for an (old, new) pair of sentences that is unchanged if the two are swapped."""
    return caseless(pair[0]), sorted((tree.forms, tree.upos, tree.heads, tree.deprels) for tree in pair)
