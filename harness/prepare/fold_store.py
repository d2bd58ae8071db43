"""Storing the folds of a treebank's schemes in the run folder.

A fold is one train, dev and test split. Without cross-validation a treebank has a single fold. A scheme is an
annotation scheme, and a step is a tree transformation that makes one scheme from another. The run folder
holds a study's files and cached results.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from operator import ne

from ...data.conllu import format_sentence
from ...data.folds import Partition
from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ...eval.properties import measure_splits
from ..store.folder import RunFolder
from ..store.record import Fold, PropertyValues, SchemeData

Trees = Sequence[Sentence]


@dataclass
class FoldStore:
    """A writer of one treebank's train, dev and test files, in each fold and each scheme.

    The first scheme is always stored as full CoNLL-U. To save space, a later scheme is stored as only its
    arcs over the first scheme's words, unless `whole` is True.
    """

    run: RunFolder
    partitions: Sequence[Partition]
    """The positions of each fold's train, dev and test sentences in the treebank."""
    first: SchemeData | None = None
    """The first scheme that was stored."""

    def folds(self, trees: Trees, whole: bool) -> list[Fold]:
        """Split all of the treebank's trees in one scheme into folds, and store each fold's files."""
        if self.first and not whole:
            pairs = zip(self.partitions, self.first.folds, strict=True)
            return [self._store_arcs(trees, partition, words) for partition, words in pairs]
        blocks = [format_sentence(sentence).encode() for sentence in trees]
        return [self._store_whole(blocks, partition) for partition in self.partitions]

    def _store_arcs(self, trees: Trees, partition: Partition, words: Fold) -> Fold:
        splits = partition.of(trees)
        return Fold(**{split: self.run.put_trees(splits[split], getattr(words, split)) for split in splits})

    def _store_whole(self, blocks: Sequence[bytes], partition: Partition) -> Fold:
        """Store one fold, given the CoNLL-U text of each sentence in the treebank."""
        files = {}
        for split, positions in partition._asdict().items():
            files[split] = self.run.put(b"".join(blocks[position] for position in positions))
        return Fold(**files)

    def scheme(self, trees: Trees, policy: LabelPolicy, base: Trees | None, whole: bool) -> SchemeData:
        """Store a scheme's folds, and return them with the statistics of its trees.

        Args:
            trees: All of the treebank's trees in the scheme.
            policy: Which part of each label counts in the statistics.
            base: The same sentences before the scheme's steps, or None if it has no steps.
            whole: Whether to store full CoNLL-U files, and not only arcs.
        """
        folds = self.folds(trees, whole)
        if self.first and not whole:
            tested = [trees[position] for partition in self.partitions for position in partition.test]
            test = self.run.put_trees(tested, self.first.test)
        else:
            test = self.run.join([fold.test for fold in folds])
        # Under cross-validation every sentence is trained on, so all count as train in the statistics.
        splits = {"train": trees} if len(folds) > 1 else self.partitions[0].of(trees)
        properties, published = measure_splits(splits, policy)
        heads_moved = None
        if base:
            moved = sum(sum(map(ne, new.heads, old.heads)) for new, old in zip(trees, base, strict=True))
            heads_moved = 100 * moved / properties.words
        data = SchemeData(
            train=folds[0].train,
            dev=folds[0].dev,
            test=test,
            folds=folds,
            properties=PropertyValues(**asdict(properties)),
            as_published=PropertyValues(**asdict(published)),
            heads_moved=heads_moved,
        )
        self.first = self.first or data
        return data
