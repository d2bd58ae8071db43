"""Predicted UPOS: made once for a fold, and given alike to every scheme and parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import eq
from pathlib import Path
from types import ModuleType
from typing import Any

from ...data.conllu import encode_conllu
from ...data.prepare import DROPPED_MARK
from ...data.sentence import Sentence
from ...data.treebanks import SPLITS
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Fold, Stored, StoredFile


class Tagged(Stored):
    tags: Fold
    """The fold's words, with the tagger's UPOS."""
    right: dict[str, int]
    words: dict[str, int]
    tagger: dict[str, StoredFile]
    """Its files, by name."""


@dataclass(frozen=True)
class TagFold(CachedTask[Tagged]):
    """Train a tagger on whole sentences, and give its tags to the words that parsers get.

    Train is jackknifed, so that a parser learns from tags as faulty as those that it is tested on.
    A word that the tagger takes for punctuation stays in the data, with the tag PUNCT.
    """

    fold: Fold
    whole_sentences: Fold
    """The same sentences with their punctuation."""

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
        return Tagged(
            tags=Fold(
                **{split: run.put(encode_conllu(s.blinded() for s in tagged[split])) for split in SPLITS}
            ),
            right={
                s: sum(sum(map(eq, a.upos, b.upos)) for a, b in zip(gold[s], tagged[s], strict=True))
                for s in SPLITS
            },
            words={split: sum(map(len, gold[split])) for split in SPLITS},
            tagger={path.name: run.put(path.read_bytes(), path.suffix) for path in sorted(scratch.iterdir())},
        )


@dataclass(frozen=True)
class Retag(CachedTask[Fold]):
    """One scheme's trees over the tagged words."""

    trees: Fold
    tags: Fold
    whole: bool
    """Otherwise only the arcs are stored."""

    folder, result_type = "tags", Fold

    def depends_on(self) -> Any:
        return [self.trees.model_dump(), self.tags.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> Fold:
        def retagged(split: str) -> StoredFile:
            trees, tags = (run.sentences(getattr(fold, split)) for fold in (self.trees, self.tags))
            pairs = zip(trees, tags, strict=True)
            made = [tagged.with_arcs(tree.heads, tree.deprels) for tree, tagged in pairs]
            return (
                run.put(encode_conllu(made)) if self.whole else run.put_trees(made, getattr(self.tags, split))
            )

        return Fold(**{split: retagged(split) for split in SPLITS})


def _with_predicted_tags(prepared: Sequence[Sentence], tagged: Sequence[Sentence]) -> list[Sentence]:
    """Copy UPOS from tagged whole sentences to the prepared ones, which lack the dropped marks."""
    retagged = []
    for sentence, whole in zip(prepared, tagged, strict=True):
        tags = [tag for tag, misc in zip(whole.upos, whole.misc, strict=True) if misc != DROPPED_MARK]
        retagged.append(replace(sentence, upos=tuple(tags)))
    return retagged


def tagger_module() -> ModuleType:
    """Import the tagger on demand: Numba is slow to import, and most studies predict no tags."""
    from ...parsers.fast import tagger

    return tagger
