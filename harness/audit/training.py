"""Training data and trainers for an audit: the built-in parsers, with no tuning and no model kept."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...data.conllu import format_sentence
from ...data.folds import Partition
from ...data.sentence import Sentence, blank_column
from ..prepare.splits import size_of
from ..run.plan import FoldData, Trainer, TrainingSet
from ..store.folder import RunFolder
from ..study.search import ParserSearch

PARSERS = ("fast-graph", "fast-transition")


class Split(NamedTuple):
    """One train/test split of the audited sentences, as indices into the list of sentences."""

    train: Sequence[int]
    test: Sequence[int]

    @classmethod
    def without_dev(cls, partition: Partition) -> "Split":
        """Return a cross-validation partition as a split, with its dev sentences added to train."""
        return cls(sorted([*partition.train, *partition.dev]), partition.test)


def store_folds(
    run: RunFolder, scheme: str, trees: Sequence[Sentence], splits: Sequence[Split]
) -> list[FoldData]:
    """Write each split's train, dev and test files to the run folder, and return a fold for each split.

    A fold refers to the stored files, and is labelled with the annotation scheme `scheme`. Comments, DEPS and
    MISC are left out, so that editing them does not cause retraining. An audit selects nothing on dev, so the
    first training sentence serves as the dev set.
    """
    blocks = []
    for tree in trees:
        blank = blank_column(len(tree))
        blocks.append(format_sentence(replace(tree, deps=blank, misc=blank, extras=())).encode())
    folds = []
    for split in splits:
        train, dev, test = (
            run.put(b"".join(blocks[position] for position in positions))
            for positions in (split.train, split.train[:1], split.test)
        )
        size = size_of([trees[position] for position in split.train])
        folds.append(FoldData(scheme, TrainingSet(train, dev, size), test))
    return folds


def untuned(parser: str, inputs: Sequence[str], first_seed: int, **options: int) -> Trainer:
    """Return a trainer that runs `parser` with fixed `options` and no hyperparameter search.

    `inputs` names the CoNLL-U columns that the parser reads. Folds take consecutive seeds from `first_seed`.
    """
    search = ParserSearch.single(parser, inputs, first_seed, **options)
    return Trainer(search, search.parser.version(), fold_stride=1, selects=False)
