"""The cached tasks that build training data for a model that is tested on another treebank.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. A
scheme is an annotation scheme. A fold is one train, dev and test split. Under cross-validation, the model of
a source's fold is tested on the same fold of the target.
"""

from dataclasses import asdict, dataclass
from itertools import chain, compress
from pathlib import Path
from typing import Any

from ...data.conllu import encode_conllu
from ...data.errors import InputError
from ...data.overlap import Overlap, check_overlap
from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Fold, Size, Stored, StoredFile
from .controls import with_merged_labels
from .splits import size_of

# Raise this when a task in this file changes, so that stored results are not reused.
REVISION = 1
TRAINING_SPLITS = ("train", "dev")

Forms = tuple[str, ...]


class SharedSentences(Stored):
    """The test sentences of one target that are also in a source's train or dev."""

    overlap: Overlap
    to_remove: list[Forms]
    """The words of the sentences that the source must lose. Empty if they are few, or are to be kept."""
    notes: list[str]


class Overlaps(Stored):
    by_target: dict[str, SharedSentences]
    """A target that shares no sentence with the source is left out."""


@dataclass(frozen=True)
class FindOverlaps(CachedTask[Overlaps]):
    """Apply the rule for test sentences that are also in train to one fold of a source and of each target.

    The source's dev counts as training data here, since it selects trials and epochs.
    """

    source: str
    training: list[StoredFile]
    """The train and dev files of the source's treebanks."""
    tests: dict[str, StoredFile]
    """The test file of each target, by its name."""
    keep: bool

    folder, result_type = "prepared", Overlaps

    def depends_on(self) -> Any:
        tests = {name: file.sha256 for name, file in self.tests.items()}
        return [REVISION, "overlaps", [file.sha256 for file in self.training], tests, self.keep]

    def compute(self, run: RunFolder, scratch: Path) -> Overlaps:
        training = [sentence for file in self.training for sentence in run.stream(file)]
        by_target = {}
        for target, test in self.tests.items():
            try:
                check = check_overlap(training, run.sentences(test), self.keep)
            except InputError:
                raise _nothing_left(self.source, "train or dev", target) from None
            if check.overlap:
                to_remove = sorted({training[position].forms for position in check.removed_positions})
                by_target[target] = SharedSentences(
                    overlap=check.overlap, to_remove=to_remove, notes=list(check.notes)
                )
        return Overlaps(by_target=by_target)


class JoinedTraining(Stored):
    """One fold of a source's training data. Its test files are empty."""

    trees: dict[str, Fold]
    """The fold in each scheme."""
    whole_sentences: Fold | None
    sizes: dict[str, Size]
    """The sizes of train and dev."""


@dataclass(frozen=True)
class JoinTraining(CachedTask[JoinedTraining]):
    """Concatenate one fold's train files of several treebanks, and likewise its dev files, in each scheme."""

    source: str
    trees: dict[str, list[Fold]]
    """For each scheme, the fold of each treebank."""
    whole_sentences: list[Fold]
    """The same sentences with their punctuation, for a tagger. Empty with gold POS tags."""
    to_remove: list[Forms]
    """The words of the sentences to leave out."""
    target: str
    """The name of the treebank whose test sentences those are, for an error message."""

    folder, result_type = "prepared", JoinedTraining

    def depends_on(self) -> Any:
        def checksums(folds: list[Fold]) -> list[list[str]]:
            return [[fold.train.sha256, fold.dev.sha256] for fold in folds]

        trees = [[scheme, checksums(folds)] for scheme, folds in self.trees.items()]
        return [REVISION, "joined", trees, checksums(self.whole_sentences), self.to_remove]

    def compute(self, run: RunFolder, scratch: Path) -> JoinedTraining:
        def read(folds: list[Fold], split: str) -> list[Sentence]:
            return list(chain.from_iterable(run.stream(getattr(fold, split)) for fold in folds))

        removed = set(self.to_remove)
        files, whole_sentences, sizes = {}, {}, {}
        for split in TRAINING_SPLITS:
            trees = {scheme: read(folds, split) for scheme, folds in self.trees.items()}
            words = next(iter(trees.values()))
            is_kept = [sentence.forms not in removed for sentence in words]
            if not any(is_kept):
                raise _nothing_left(self.source, split, self.target)
            files[split] = run.put_schemes({name: list(compress(trees[name], is_kept)) for name in trees})
            whole_sentences[split] = run.put(
                encode_conllu(compress(read(self.whole_sentences, split), is_kept))
            )
            sizes[split] = size_of(list(compress(words, is_kept)))
        no_test = run.put(b"")
        return JoinedTraining(
            trees={
                name: Fold(train=files["train"][name], dev=files["dev"][name], test=no_test)
                for name in self.trees
            },
            whole_sentences=Fold(**whole_sentences, test=no_test) if self.whole_sentences else None,
            sizes=sizes,
        )


def _nothing_left(source: str, split: str, target: str) -> InputError:
    return InputError(
        f"every sentence in the {split} split of {source} is also a test sentence of {target}",
        "Choose a source with other sentences, or give --keep-overlap.",
    )


@dataclass(frozen=True)
class MergeLabels(CachedTask[StoredFile]):
    """Merge the labels of one file as the `merged` control merged those of another treebank."""

    trees: StoredFile
    new_names: dict[str, str]
    policy: LabelPolicy

    folder, result_type = "prepared", StoredFile

    def depends_on(self) -> Any:
        return [REVISION, "merged", self.trees.sha256, self.new_names, asdict(self.policy)]

    def compute(self, run: RunFolder, scratch: Path) -> StoredFile:
        return run.put(encode_conllu(with_merged_labels(run.stream(self.trees), self.new_names, self.policy)))
