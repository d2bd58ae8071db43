"""Comparing how accurately the sentences that two releases of a treebank share are parsed in each.

Folds and seeds do not depend on which release is older, so swapping the releases only flips the sign of a
difference in scores.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ...data.folds import ADVISED_FOLDS, MIN_SENTENCES_PER_FOLD, cross_validation
from ...data.prepare import clean_jointly
from ...data.same_words import caseless
from ...data.sentence import Sentence
from ...eval.scores import METRICS
from ..analysis.base import adjusted
from ..analysis.comparisons import Comparison, compare
from ..analysis.contrasts import ScoredTestSet
from ..run.plan import CellRequest
from ..store.folder import RunFolder
from ..store.record import Cell
from ..study.system import Contrast, System
from .releases import Releases
from .training import PARSERS, Split, store_folds, untuned

RELEASE_NAMES = ("old", "new")
INPUTS = ("form", "upos")


class ReleaseAccuracy:
    """A cross-validation of each built-in parser on each release's version of the shared sentences."""

    def __init__(self, releases: Releases, min_words: int) -> None:
        """Make the folds, unless the releases share fewer than `min_words` words."""
        self._new = releases.new
        old_tree, new_tree = releases.old.conventions.training_tree, releases.new.conventions.training_tree
        trees = ((old_tree(pair.old), new_tree(pair.new)) for pair in releases.shared)
        self._pairs = sorted(clean_jointly(trees, "drop"), key=_symmetric_sort_key)
        # Take one sentence of each pair, in a way that does not depend on which release is older.
        sentences = [min(pair, key=lambda sentence: sentence.forms) for pair in self._pairs]
        enough = (
            sum(map(len, sentences)) >= min_words
            and len(set(map(caseless, sentences))) >= MIN_SENTENCES_PER_FOLD * ADVISED_FOLDS
        )
        partitions = cross_validation(sentences, [0] * len(sentences), ADVISED_FOLDS) if enough else []
        self._splits = list(map(Split.without_dev, partitions))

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
                    CellRequest(System(release, parser), self._new.name, sum(map(len, trees)), trainer, folds)
                )
        return requests

    def comparisons(self, cells: Sequence[Cell]) -> list[Comparison]:
        """Compare the old release with the new for each parser and metric, with p adjusted within a metric.

        `cells` holds the results of the requests from `list_cells`.
        """
        if not cells:
            return []
        test_set = ScoredTestSet(
            self._new.name,
            {cell.system: cell for cell in cells},
            lengths=np.array([len(self._pairs[i][0]) for split in self._splits for i in split.test]),
            folds=[len(split.test) for split in self._splits],
            synthetic=self._new.synthetic,
        )
        contrasts = [Contrast.of_schemes(RELEASE_NAMES, parser) for parser in PARSERS]
        rows = [compare(test_set, contrast, metric) for contrast, metric in product(contrasts, METRICS)]
        return adjusted(rows, lambda row: row.metric)


def _symmetric_sort_key(pair: Sequence[Sentence]) -> tuple[object, ...]:
    """Return a sort key for an (old, new) pair of sentences that is unchanged if the two are swapped."""
    return caseless(pair[0]), sorted((tree.forms, tree.upos, tree.heads, tree.deprels) for tree in pair)
