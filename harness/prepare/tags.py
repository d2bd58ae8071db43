"""Predicting UPOS tags once for each fold, so that every scheme and parser gets the same tags.

A fold is one train, dev and test split. Without cross-validation a treebank has a single fold. A scheme is an
annotation scheme. Parsers usually get the sentences without punctuation; whole sentences still have it.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import eq
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ...data.conllu import encode_conllu
from ...data.prepare import DROPPED_MARK
from ...data.sentence import Sentence
from ...data.treebanks import SPLITS
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Fold, Stored, StoredFile


class Tagged(Stored):
    """The result of tagging one fold."""

    tags: Fold
    """The fold's words, with the tagger's UPOS."""
    right: dict[str, int]
    """The number of correctly tagged words in each split."""
    words: dict[str, int]
    """The number of words in each split."""
    tagger: dict[str, StoredFile]
    """The trained tagger's files, by name."""


@dataclass(frozen=True)
class TagFold(CachedTask[Tagged]):
    """Train a POS tagger on a fold's sentences with their punctuation, and tag the words that parsers get.

    The training set is tagged by jackknifing, so that a parser is trained on tags as noisy as those that it
    is tested on. A word that is mistagged as punctuation stays in the data, with the tag PUNCT.
    """

    fold: Fold
    whole_sentences: Fold
    """The sentences of `fold`, with their punctuation still in place."""

    folder, result_type = "tags", Tagged

    def depends_on(self) -> Any:
        return [tagger_module().REVISION, self.fold.model_dump(), self.whole_sentences.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> Tagged:
        gold = {split: run.sentences(file) for split, file in self.fold}
        whole = {split: run.sentences(file) for split, file in self.whole_sentences}
        tagger = tagger_module().Tagger.train(whole["train"], whole["dev"])
        tagger.save(scratch)
        predicted = {split: tagger.tag(whole[split]) for split in ("dev", "test")}
        predicted["train"] = tagger_module().jackknife(whole["train"])
        tagged = {split: _with_predicted_tags(gold[split], predicted[split]) for split in SPLITS}
        files = {split: run.put(encode_conllu(map(Sentence.blinded, tagged[split]))) for split in SPLITS}
        return Tagged(
            tags=Fold(**files),
            right={split: _correct_tags(gold[split], tagged[split]) for split in SPLITS},
            words={split: sum(map(len, gold[split])) for split in SPLITS},
            tagger={path.name: run.put(path.read_bytes(), path.suffix) for path in sorted(scratch.iterdir())},
        )


@dataclass(frozen=True)
class Retag(CachedTask[Fold]):
    """Store a fold's trees in one scheme with the predicted POS tags of `tags`."""

    trees: Fold
    tags: Fold
    whole: bool
    """Whether to store full CoNLL-U files. If False, only the arcs are stored."""

    folder, result_type = "tags", Fold

    def depends_on(self) -> Any:
        return [self.trees.model_dump(), self.tags.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> Fold:
        def retagged(split: str) -> StoredFile:
            trees, tags = (run.sentences(getattr(fold, split)) for fold in (self.trees, self.tags))
            pairs = zip(trees, tags, strict=True)
            sentences = [tagged.with_arcs(tree.heads, tree.deprels) for tree, tagged in pairs]
            if self.whole:
                return run.put(encode_conllu(sentences))
            return run.put_trees(sentences, getattr(self.tags, split))

        return Fold(**{split: retagged(split) for split in SPLITS})


class UntaggedTest(NamedTuple):
    """A test set with gold POS tags."""

    trees: dict[str, StoredFile]
    """The gold trees, by scheme."""
    whole_sentences: StoredFile


class TaggedTest(Stored):
    """A test set with predicted POS tags."""

    trees: dict[str, StoredFile]
    """The gold trees over the tagged words, by scheme."""
    right: int
    """The number of correctly tagged words."""


class TaggedTests(Stored):
    by_treebank: dict[str, TaggedTest]


@dataclass(frozen=True)
class TagTests(CachedTask[TaggedTests]):
    """Tag other treebanks' test sets with a stored tagger, and store each scheme's trees with those tags."""

    tagger: dict[str, StoredFile]
    tests: dict[str, UntaggedTest]
    """The test sets, by treebank."""

    folder, result_type = "tags", TaggedTests

    def depends_on(self) -> Any:
        def checksums(files: dict[str, StoredFile]) -> dict[str, str]:
            return {name: file.sha256 for name, file in files.items()}

        tests = {name: [checksums(trees), whole.sha256] for name, (trees, whole) in self.tests.items()}
        return [tagger_module().REVISION, checksums(self.tagger), tests]

    def compute(self, run: RunFolder, scratch: Path) -> TaggedTests:
        for name, file in self.tagger.items():
            shutil.copyfile(run.path(file), scratch / name)
        tagger = tagger_module().Tagger.load(scratch)
        by_treebank = {}
        for treebank, test in self.tests.items():
            predicted = tagger.tag(run.sentences(test.whole_sentences))
            gold = {scheme: run.sentences(file) for scheme, file in test.trees.items()}
            tagged = {scheme: _with_predicted_tags(trees, predicted) for scheme, trees in gold.items()}
            first = next(iter(gold))
            right = _correct_tags(gold[first], tagged[first])
            by_treebank[treebank] = TaggedTest(trees=run.put_schemes(tagged), right=right)
        return TaggedTests(by_treebank=by_treebank)


def _correct_tags(gold: Sequence[Sentence], tagged: Sequence[Sentence]) -> int:
    pairs = zip(gold, tagged, strict=True)
    return sum(sum(map(eq, expected.upos, predicted.upos)) for expected, predicted in pairs)


def _with_predicted_tags(prepared: Sequence[Sentence], tagged: Sequence[Sentence]) -> list[Sentence]:
    """Copy UPOS from tagged whole sentences to the prepared sentences, which lack the dropped punctuation."""
    retagged = []
    for sentence, whole in zip(prepared, tagged, strict=True):
        tags = [tag for tag, misc in zip(whole.upos, whole.misc, strict=True) if misc != DROPPED_MARK]
        retagged.append(replace(sentence, upos=tuple(tags)))
    return retagged


def tagger_module() -> ModuleType:
    """Import the tagger on demand: Numba is slow to import, and most studies predict no tags."""
    from ...parsers.fast import tagger

    return tagger
