"""The cells that an audit asks for: built-in parsers on folds of a text, with no search and no model kept."""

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
    """The positions in a text of the sentences to train on and to parse."""

    train: Sequence[int]
    test: Sequence[int]

    @classmethod
    def without_dev(cls, partition: Partition) -> "Split":
        return cls(sorted([*partition.train, *partition.dev]), partition.test)


def store_folds(
    run: RunFolder, scheme: str, trees: Sequence[Sentence], splits: Sequence[Split]
) -> list[FoldData]:
    """Store each split's files, without comments and MISC, so that editing those trains nothing again.

    An audit selects nothing on dev, so one sentence of train stands in for it.
    """
    blocks = [
        format_sentence(replace(s, deps=blank_column(len(s)), misc=blank_column(len(s)), extras=())).encode()
        for s in trees
    ]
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
    """Return a trainer with fixed options, whose folds take consecutive seeds."""
    search = ParserSearch.single(parser, inputs, first_seed, **options)
    return Trainer(search, search.parser.version(), fold_stride=1, selects=False)
