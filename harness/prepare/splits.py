"""Preparing a treebank: gold trees in every scheme of a study, over the same words and in the same splits.

A scheme is an annotation scheme. Some are read from the treebank's files (such as UD and SUD) and aligned,
which means matching their sentences and words. Others, such as `ud+case`, are made from those by steps (tree
transformations). A fold is one train, dev and test split. Without cross-validation a treebank has a single
fold. Input columns are the CoNLL-U columns that a parser may read.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from ...data.caveats import not_ud
from ...data.errors import InputError
from ...data.folds import Partition, cross_validation, released_partition
from ...data.languages import language_group
from ...data.pairing import Dropped
from ...data.prepare import INPUT_COLUMNS, Prepared, blank_inputs, prepare
from ...data.scheme import Scheme
from ...data.steps import SUD_STEPS
from ...data.treebanks import SCHEMES, Splits, Versions
from ...eval.labels import LabelPolicy
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Fold, Size, Stored, TreebankData
from .controls import controlled, merged_names
from .converter import Converter
from .fold_store import FoldStore, Trees
from .rules import choose_rules
from .sources import SourceFiles

# Raise this when preparation or the properties change, so that stored ones are not reused.
REVISION = 8


class Unmerged(Stored):
    """A scheme under the `merged` control: its trees before merging, and the names that merging gives."""

    folds: list[Fold]
    new_names: dict[str, str]


class Preparation(Stored):
    """The stored result of preparing a treebank."""

    data: TreebankData
    labels: list[str]
    """Every dependency label in the schemes that were read or that the study names."""
    blank: dict[str, list[str]]
    """For each input column, the splits in which no word has a value."""
    notes: list[str]
    """Warnings for the user about the data."""
    dropped: list[Dropped]
    """The sentences that were dropped in aligning the schemes."""
    whole_sentences: list[Fold]
    """Each fold's sentences with their punctuation still in place. Empty unless a tagger needs them."""
    unmerged: dict[str, Unmerged] = {}  # noqa: RUF012
    """The schemes under the `merged` control, by name. Empty unless the study trains on other treebanks."""


@dataclass(frozen=True)
class PrepareTreebank(CachedTask[Preparation]):
    """The cached task that stores one treebank's gold train, dev and test files in each scheme of a study.

    It reads the schemes that the treebank has files for, and matches their sentences and words. Each scheme
    without files, such as `ud+case`, is then made by transforming the trees that were read.
    """

    source: SourceFiles
    converter: Converter

    folder, result_type = "prepared", Preparation

    def depends_on(self) -> Any:
        study = self.source.study
        settings = study.model_dump(
            include={
                "labels",
                "keep",
                "punct",
                "intersect",
                "dev_fraction",
                "derive",
                "folds",
                "sud",
                "defaults",
                "limit",
                "keep_overlap",
            }
        )
        steps = self.converter.depends_on(self.converter.user_steps)
        return [
            REVISION,
            self.source.treebank.name,
            self.source.depends_on(),
            study.schemes,
            study.all_schemes,
            study.candidates,
            steps,
            settings,
            self._tags_whole_sentences,
            *(["unmerged"] if self._keeps_unmerged else []),
        ]

    @property
    def _keeps_unmerged(self) -> bool:
        """Whether another treebank's grouping of labels may have to be applied to this treebank's trees."""
        study = self.source.study
        return study.transfers and any(study.scheme(name).control == "merged" for name in study.all_schemes)

    @property
    def _tags_whole_sentences(self) -> bool:
        """Whether a tagger will be trained on sentences that still have their punctuation."""
        study = self.source.study
        return study.tags == "predicted" and study.defaults != "0.1"

    @property
    def needs_child(self) -> bool:
        return self.converter.runs_commands

    def compute(self, run: RunFolder, scratch: Path) -> Preparation:
        try:
            return self._prepare(run, scratch)
        except InputError as error:
            error.path = error.path or self.source.treebank.name
            raise

    def with_uncached_fields(self, preparation: Preparation) -> Preparation:
        """Return a copy of a cached result with the fields that the cache key does not cover filled in.

        They are the source files' paths and hashes, the language group, whether a train file is lacking, and
        further notes for the user.
        """
        name = self.source.treebank.name
        settings = self.source.study.treebank.get(name)
        group = (settings and settings.group) or language_group((settings and settings.language) or name)
        notes = list(preparation.notes)
        if preparation.dropped:
            notes.append(f"the dropped sentences are listed in {self.path}")
        study = self.source.study
        overlap = preparation.data.overlap
        imported = [parser for parser in study.parsers if study.imports(parser)]
        if imported and overlap and overlap.removed_from_train:
            notes.append(
                f"the imported predictions of {', '.join(imported)} may come from models that were trained "
                "on the test sentences removed from train, which would raise their scores"
            )
        lacks_train = bool(study.folds) and not self.source.has_train
        data = preparation.data.model_copy(
            update={"group": group, "sources": self.source.digests, "lacks_train": lacks_train}
        )
        return preparation.model_copy(update={"data": data, "notes": notes})

    def _prepare(self, run: RunFolder, scratch: Path) -> Preparation:
        study = self.source.study
        paired = self._paired()
        partitions = self._partitions(paired)

        trees = {Scheme(base): _joined(splits) for base, splits in paired.versions.items()}
        step_inputs = self._step_inputs(trees)
        ud, sud = (step_inputs.get(Scheme(name)) for name in SCHEMES)
        choice = choose_rules(study, ud or (), sud if ud else None)
        compared = self._take_steps(trees, step_inputs, self.converter.under(choice.rules), scratch)

        store = FoldStore(run, partitions)
        schemes, unmerged = {}, {}
        for scheme in map(study.scheme, study.all_schemes):
            uncontrolled = trees[scheme.uncontrolled]
            gold = controlled(scheme, uncontrolled, compared, study.policy)
            base = trees[Scheme(scheme.base)] if scheme.steps else None
            schemes[scheme.name] = store.scheme(
                gold, study.policy, base, scheme.name in study.trained_schemes
            )
            if scheme.control == "merged" and self._keeps_unmerged:
                unmerged[scheme.name] = Unmerged(
                    folds=store.folds(uncontrolled, whole=False),
                    new_names=merged_names(scheme, uncontrolled, compared, study.policy),
                )
        references = {}
        if Scheme("ud") in trees and len(schemes) > 1:
            for name in SCHEMES:
                if name in schemes:
                    references[name] = schemes[name].folds
                elif Scheme(name) in trees:
                    references[name] = store.folds(trees[Scheme(name)], whole=False)

        text = next(iter(trees.values()))
        from_sud = ["sud", *(name for name in schemes if name != "sud" and study.scheme(name).base == "sud")]
        # `paired.origins` covers only the test split, which comes last in `text`.
        test_start = len(text) - len(paired.origins)
        origins = [paired.origins[position - test_start] for fold in partitions for position in fold.test]
        data = TreebankData(
            name=self.source.treebank.name,
            group=None,
            synthetic=any(sentence.synthetic for sentence in text),
            sizes=_sizes(text, partitions),
            folds=[len(fold.test) for fold in partitions],
            schemes=schemes,
            sources={},
            columns_differ=paired.columns_differ,
            derived=from_sud if Scheme("sud") in trees and "sud" not in paired.versions else [],
            origins=run.put(json.dumps(origins), ".json"),
            references=references,
            candidates={
                name: store.folds(trees[study.scheme(name)], whole=False)
                for name in study.candidates
                if name not in schemes
            },
            sud_rules=choice.rules,
            sud_agreement=choice.agreement,
            overlap=paired.overlap,
        )
        labels = sorted({label for sentence in chain(*compared) for label in sentence.deprels})
        takes_steps = (
            references or any(scheme.base == "ud" and scheme.steps for scheme in trees) or data.derived
        )
        step_notes = filter(None, [*not_ud(ud or ()), choice.note]) if takes_steps else []
        whole_sentences = _joined(paired.whole_sentences)
        return Preparation(
            data=data,
            labels=labels,
            blank=_blank_columns(partitions[0].of(text)),
            notes=[*paired.notes, *step_notes, *_unscored_changes(trees, study.policy)],
            dropped=paired.dropped,
            whole_sentences=store.folds(whole_sentences, whole=True) if whole_sentences else [],
            unmerged=unmerged,
        )

    def _partitions(self, paired: Prepared) -> Sequence[Partition]:
        """Return the positions of each fold's train, dev and test sentences."""
        study = self.source.study
        splits = next(iter(paired.versions.values()))
        if not study.folds:
            return [released_partition(splits)]
        return cross_validation(
            splits["test"],
            paired.documents["test"],
            study.folds,
            study.dev_fraction,
            paired.alternatives["test"],
        )

    def _paired(self, first: str | None = None) -> Prepared:
        """Read and align the treebank's schemes.

        All get the columns other than HEAD and DEPREL from the scheme `first` or, if that is None, from the
        first one read. The raw sentences are not bound to a variable, so `prepare` can free them early.
        """
        study = self.source.study
        return prepare(
            self._read(first),
            punct=study.punct,
            intersecting=study.intersect,
            dev_fraction=study.dev_fraction,
            limit=study.limit if study.folds or self.source.has_train else None,
            keep_overlap=study.keep_overlap,
            with_whole_sentences=self._tags_whole_sentences,
        )

    def _read(self, first: str | None) -> Versions:
        """Read the schemes, with `first` in front. Under cross-validation, join all splits into `test`."""
        versions = dict(sorted(self.source.read().items(), key=lambda item: item[0] != first))
        if self.source.study.folds:
            return {scheme: {"test": _joined(splits)} for scheme, splits in versions.items()}
        return versions

    def _step_inputs(self, trees: dict[Scheme, Trees]) -> dict[Scheme, Trees]:
        """Return the trees to apply steps to: a copy of `trees`, which holds the schemes that were read.

        If steps are needed and alignment gave UD another scheme's POS tags, UD gets its own tags back.
        """
        study = self.source.study
        takes_steps = any(study.scheme(name).uncontrolled not in trees for name in study.prepared_schemes)
        if takes_steps and Scheme("ud") in list(trees)[1:]:
            return trees | {Scheme("ud"): self._with_own_tags(trees[Scheme("ud")])}
        return dict(trees)

    def _take_steps(
        self,
        trees: dict[Scheme, Trees],
        step_inputs: dict[Scheme, Trees],
        converter: Converter,
        scratch: Path,
    ) -> list[Trees]:
        """Add to `trees` every scheme that has to be made from `step_inputs` by steps.

        Return the trees of the schemes that were read, and of those in `study.schemes`.
        """
        study = self.source.study
        read = list(trees)
        wanted = [study.scheme(name).uncontrolled for name in study.prepared_schemes]
        # Outputs are also scored as SUD, even in a study that does not train on it.
        lacks_sud = Scheme("ud") in trees and Scheme("sud") not in trees
        if lacks_sud and (study.contrasts or any(scheme.base == "sud" for scheme in wanted)):
            step_inputs[Scheme("sud")] = converter.forward(SUD_STEPS, step_inputs[Scheme("ud")], scratch)
            wanted.append(Scheme("sud"))
        text = trees[read[0]]
        for scheme in wanted:
            if scheme not in trees:
                converted = converter.forward(scheme.steps, step_inputs[Scheme(scheme.base)], scratch)
                trees[scheme] = [
                    words.with_arcs(tree.heads, tree.deprels)
                    for words, tree in zip(text, converted, strict=True)
                ]
        named = [study.scheme(name).uncontrolled for name in study.schemes]
        return [trees[scheme] for scheme in {*read, *named}]

    def _with_own_tags(self, ud: Trees) -> Trees:
        """Return the UD trees with the tags of UD's files.

        Alignment gives every scheme the first scheme's tags, but a step's result must not depend on which
        scheme came first.
        """
        with_ud_tags = _joined(self._paired(first="ud").versions["ud"])
        by_tree = {(sentence.forms, sentence.heads, sentence.deprels): sentence for sentence in with_ud_tags}
        return [by_tree.get((sentence.forms, sentence.heads, sentence.deprels), sentence) for sentence in ud]


def _blank_columns(splits: Splits) -> dict[str, list[str]]:
    """Return, for each input column, the splits in which no word has a value."""
    blank_in = {split: blank_inputs(sentences, INPUT_COLUMNS) for split, sentences in splits.items()}
    return {
        column: [split for split in splits if splits[split] and column in blank_in[split]]
        for column in INPUT_COLUMNS
    }


def _unscored_changes(trees: dict[Scheme, Trees], policy: LabelPolicy) -> Iterator[str]:
    """Yield a warning for each scheme whose last step changes only label subtypes that are not scored."""
    for scheme, sentences in trees.items():
        before = Scheme(scheme.base, scheme.steps[:-1])
        if not scheme.steps or before not in trees:
            continue
        pairs = list(zip(sentences, trees[before], strict=True))
        if any(new.heads != old.heads for new, old in pairs):
            continue
        label_pairs = chain.from_iterable(zip(new.deprels, old.deprels, strict=True) for new, old in pairs)
        changed = {(new, old) for new, old in label_pairs if new != old}
        if changed and all(policy(new) == policy(old) for new, old in changed):
            new, old = min(changed)
            yield (
                f"{scheme.title} differs from {before.title} only in subtypes, such as {new} for {old}, "
                "which are not scored: --labels full or --keep would score them"
            )


def size_of(sentences: Trees) -> Size:
    return Size(sentences=len(sentences), words=sum(map(len, sentences)))


def mean_size(sizes: Sequence[Size]) -> Size:
    return Size(
        sentences=round(fmean(size.sentences for size in sizes)),
        words=round(fmean(size.words for size in sizes)),
    )


def _sizes(text: Trees, partitions: Sequence[Partition]) -> dict[str, Size]:
    """Return the mean size of train and of dev over the folds, and the total size of test."""
    parts = [partition.of(text) for partition in partitions]
    means = {split: mean_size([size_of(part[split]) for part in parts]) for split in ("train", "dev")}
    return means | {"test": size_of([sentence for part in parts for sentence in part["test"]])}


def _joined(splits: Splits) -> Trees:
    return [sentence for sentences in splits.values() for sentence in sentences]
