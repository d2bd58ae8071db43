"""From a treebank to each scheme's gold trees, on the same words, in the same splits and samples."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from operator import ne
from pathlib import Path
from statistics import fmean
from typing import Any

from ...data.cautions import not_ud
from ...data.conllu import encode_conllu, format_sentence
from ...data.errors import InputError
from ...data.folds import Partition, cross_validation, released_partition
from ...data.languages import language_group
from ...data.pairing import Dropped
from ...data.prepare import INPUT_COLUMNS, Prepared, blank_inputs, prepare, sample_positions
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...data.steps import SUD_STEPS
from ...data.treebanks import SCHEMES, Splits, Versions
from ...eval.labels import LabelPolicy
from ...eval.properties import measure_splits
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Fold, PropertyValues, SchemeData, Size, Stored, StoredFile, TreebankData
from .controls import controlled
from .converter import Converter
from .rules import choose_rules
from .sources import SourceFiles

# Raise this when preparation or the properties change, so that stored ones are not reused.
REVISION = 8

Trees = Sequence[Sentence]


class Preparation(Stored):
    data: TreebankData
    labels: list[str]
    blank: dict[str, list[str]]
    """For each input column, the splits in which no word has a value."""
    notes: list[str]
    dropped: list[Dropped]
    whole_sentences: list[Fold]
    """If a tagger needs them, each fold's sentences with their punctuation: see `Prepared`."""


@dataclass(frozen=True)
class PrepareTreebank(CachedTask[Preparation]):
    source: SourceFiles
    converter: Converter

    folder, result_type = "prepared", Preparation

    def depends_on(self) -> Any:
        study = self.source.study
        choices = study.model_dump(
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
        steps = self.converter.depends_on(self.converter.own)
        return [
            REVISION,
            self.source.treebank.name,
            self.source.depends_on(),
            study.schemes,
            study.all_schemes,
            study.candidates,
            steps,
            choices,
            self._tags_whole_sentences,
        ]

    @property
    def _tags_whole_sentences(self) -> bool:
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

    def placed(self, made: Preparation) -> Preparation:
        """With what is in no key: where the files were found, and how the treebank is grouped."""
        own = self.source.study.treebank.get(name := self.source.treebank.name)
        group = (own and own.group) or language_group((own and own.language) or name)
        notes = made.notes + ([f"the dropped sentences are listed in {self.path}"] if made.dropped else [])
        study, overlap = self.source.study, made.data.overlap
        imported = [parser for parser in study.parsers if study.imports(parser)]
        if imported and overlap and overlap.removed_from_train:
            notes.append(
                f"the imported predictions of {', '.join(imported)} may come from models that were trained "
                "on the test sentences removed from train, which would raise their scores"
            )
        files = self.source.treebank.files
        lacks_train = not all(files[scheme].get("train") for scheme in self.source.schemes if scheme in files)
        data = made.data.model_copy(
            update={"group": group, "sources": self.source.digests, "lacks_train": lacks_train}
        )
        return made.model_copy(update={"data": data, "notes": notes})

    def _prepare(self, run: RunFolder, scratch: Path) -> Preparation:
        study, paired = self.source.study, self._paired()
        splits = next(iter(paired.versions.values()))
        if study.folds:
            partitions = cross_validation(
                splits["test"],
                paired.documents["test"],
                study.folds,
                study.dev_fraction,
                paired.alternatives["test"],
            )
        else:
            partitions = [released_partition(splits)]
        trees = {Scheme(base): _joined(own) for base, own in paired.versions.items()}
        starts = self._starts(trees)
        ud, sud = (starts.get(Scheme(name)) for name in SCHEMES)
        choice = choose_rules(study, ud or (), sud if ud else None)
        rivals = self._take_steps(trees, starts, self.converter.under(choice.rules), scratch)
        store, schemes = _FoldStore(run, partitions), {}
        for scheme in map(study.scheme, study.all_schemes):
            made = controlled(scheme, trees[scheme.uncontrolled], rivals, study.policy)
            base = trees[Scheme(scheme.base)] if scheme.steps else None
            schemes[scheme.name] = store.scheme(
                made, study.policy, base, scheme.name in study.trained_schemes
            )
        references = {
            name: schemes[name].folds if name in schemes else store.folds(trees[Scheme(name)], whole=False)
            for name in SCHEMES
            if Scheme(name) in trees and Scheme("ud") in trees and len(schemes) > 1
        }
        text = next(iter(trees.values()))
        from_sud = ["sud", *(name for name in schemes if name != "sud" and study.scheme(name).base == "sud")]
        tested, before = [p for each in partitions for p in each.test], len(text) - len(paired.origins)
        data = TreebankData(
            name=self.source.treebank.name,
            group=None,
            synthetic=any(sentence.synthetic for sentence in text),
            sizes=_sizes(text, partitions),
            folds=[len(each.test) for each in partitions],
            schemes=schemes,
            sources={},
            columns_differ=paired.columns_differ,
            derived=from_sud if Scheme("sud") in trees and "sud" not in paired.versions else [],
            origins=run.put(json.dumps([paired.origins[p - before] for p in tested]), ".json"),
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
        lacking = {split: blank_inputs(part, INPUT_COLUMNS) for split, part in partitions[0].of(text).items()}
        blank = {name: [split for split in lacking if name in lacking[split]] for name in INPUT_COLUMNS}
        labels = sorted({label for rival in rivals for sentence in rival for label in sentence.deprels})
        takes_steps = references or any(s.base == "ud" and s.steps for s in trees) or data.derived
        on_steps = filter(None, [*not_ud(ud or ()), choice.note]) if takes_steps else []
        whole_sentences = _joined(paired.whole_sentences)
        return Preparation(
            data=data,
            labels=labels,
            blank=blank,
            notes=[*paired.notes, *on_steps, *_unscored_changes(trees, study.policy)],
            dropped=paired.dropped,
            whole_sentences=store.folds(whole_sentences, whole=True) if whole_sentences else [],
        )

    def _paired(self, first: str | None = None) -> Prepared:
        """What is read has no name here, so that pairing can free it as it goes."""
        study = self.source.study
        return prepare(
            self._read(first),
            punct=study.punct,
            intersecting=study.intersect,
            dev_fraction=study.dev_fraction,
            limit=study.limit,
            keep_overlap=study.keep_overlap,
            with_whole_sentences=self._tags_whole_sentences,
        )

    def _read(self, first: str | None) -> Versions:
        versions = dict(sorted(self.source.read().items(), key=lambda item: item[0] != first))
        if self.source.study.folds:
            return {scheme: {"test": _joined(splits)} for scheme, splits in versions.items()}
        return versions

    def _starts(self, trees: dict[Scheme, Trees]) -> dict[Scheme, Trees]:
        """The trees that were read, as steps are to get them."""
        study = self.source.study
        makes_any = any(study.scheme(name).uncontrolled not in trees for name in study.prepared_schemes)
        if makes_any and Scheme("ud") in list(trees)[1:]:
            return trees | {Scheme("ud"): self._with_own_tags(trees[Scheme("ud")])}
        return dict(trees)

    def _take_steps(
        self, trees: dict[Scheme, Trees], starts: dict[Scheme, Trees], converter: Converter, scratch: Path
    ) -> list[Trees]:
        """Add the schemes that steps make from those read. It returns all that the study names or pairs."""
        study, named = self.source.study, list(trees)
        wanted = [study.scheme(name).uncontrolled for name in study.prepared_schemes]
        # The yardsticks need SUD even in a study that trains on none.
        lacks_sud = Scheme("ud") in trees and Scheme("sud") not in trees
        if lacks_sud and (study.contrasts or Scheme("sud") in (Scheme(scheme.base) for scheme in wanted)):
            starts[Scheme("sud")] = converter.forward(SUD_STEPS, starts[Scheme("ud")], scratch)
            wanted.append(Scheme("sud"))
        text = trees[named[0]]
        for scheme in wanted:
            if scheme not in trees:
                made = converter.forward(scheme.steps, starts[Scheme(scheme.base)], scratch)
                trees[scheme] = [
                    ours.with_arcs(s.heads, s.deprels) for ours, s in zip(text, made, strict=True)
                ]
        return [trees[s] for s in {*named, *(study.scheme(name).uncontrolled for name in study.schemes)}]

    def _with_own_tags(self, ud: Trees) -> Trees:
        """Pairing gives every scheme the first one's columns. What a step does must not depend on that."""
        own = _joined(self._paired(first="ud").versions["ud"])
        by_tree = {(sentence.forms, sentence.heads, sentence.deprels): sentence for sentence in own}
        return [by_tree.get((sentence.forms, sentence.heads, sentence.deprels), sentence) for sentence in ud]


def _unscored_changes(trees: dict[Scheme, Trees], policy: LabelPolicy) -> Iterator[str]:
    """For each scheme whose last step changes labels, but only in ways that are not scored."""
    for scheme, made in trees.items():
        before = Scheme(scheme.base, scheme.steps[:-1])
        pairs = list(zip(made, trees.get(before, ()), strict=False)) if scheme.steps else []
        changed = {
            labels for a, b in pairs for labels in zip(a.deprels, b.deprels, strict=True) if ne(*labels)
        }
        if (
            changed
            and all(a.heads == b.heads for a, b in pairs)
            and all(policy(a) == policy(b) for a, b in changed)
        ):
            new, old = min(changed)
            yield (
                f"{scheme.title} differs from {before.title} only in subtypes, such as {new} for {old}, "
                "which are not scored: --labels full or --keep would score them"
            )


def size_of(sentences: Trees) -> Size:
    return Size(sentences=len(sentences), words=sum(map(len, sentences)))


def mean_size(sizes: Sequence[Size]) -> Size:
    return Size(
        sentences=round(fmean(s.sentences for s in sizes)), words=round(fmean(s.words for s in sizes))
    )


def _sizes(text: Trees, partitions: Sequence[Partition]) -> dict[str, Size]:
    parts = [each.of(text) for each in partitions]
    means = {split: mean_size([size_of(part[split]) for part in parts]) for split in ("train", "dev")}
    return means | {"test": size_of([sentence for part in parts for sentence in part["test"]])}


def _joined(splits: Splits) -> Trees:
    return [sentence for sentences in splits.values() for sentence in sentences]


@dataclass
class _FoldStore:
    """Stores a treebank's schemes. Those that the user did not name are kept as arcs over the first."""

    run: RunFolder
    partitions: Sequence[Partition]
    first: SchemeData | None = None

    def folds(self, trees: Trees, whole: bool) -> list[Fold]:
        if self.first and not whole:
            return [
                Fold(
                    **{
                        split: self.run.put_trees(part, getattr(words, split))
                        for split, part in each.of(trees).items()
                    }
                )
                for each, words in zip(self.partitions, self.first.folds, strict=True)
            ]
        blocks = [format_sentence(sentence).encode() for sentence in trees]
        return [
            Fold(
                **{
                    split: self.run.put(b"".join(blocks[p] for p in part))
                    for split, part in each._asdict().items()
                }
            )
            for each in self.partitions
        ]

    def scheme(self, trees: Trees, policy: LabelPolicy, base: Trees | None, whole: bool) -> SchemeData:
        folds = self.folds(trees, whole)
        if self.first and not whole:
            test = self.run.put_trees(
                [trees[p] for each in self.partitions for p in each.test], self.first.test
            )
        else:
            test = self.run.join([fold.test for fold in folds])
        # Under cross-validation every sentence is trained on, and so counts where only train does.
        properties, published = measure_splits(
            {"train": trees} if len(folds) > 1 else self.partitions[0].of(trees), policy
        )
        moved = (
            sum(sum(map(ne, a.heads, b.heads)) for a, b in zip(trees, base, strict=True)) if base else None
        )
        data = SchemeData(
            train=folds[0].train,
            dev=folds[0].dev,
            test=test,
            folds=folds,
            properties=PropertyValues(**asdict(properties)),
            as_published=PropertyValues(**asdict(published)),
            heads_moved=None if moved is None else 100 * moved / properties.words,
        )
        self.first = self.first or data
        return data


class Sample(Stored):
    fraction: float
    size: Size
    train: StoredFile


class Samples(Stored):
    rising: list[Sample]


@dataclass(frozen=True)
class SampleTraining(CachedTask[Samples]):
    """Nested samples for a learning curve. They go by position, so every scheme gets the same sentences."""

    train: StoredFile
    fractions: list[float]

    folder, result_type = "samples", Samples

    def depends_on(self) -> Any:
        return [self.folder, self.train.sha256, self.fractions]

    def compute(self, run: RunFolder, scratch: Path) -> Samples:
        sentences, samples = run.sentences(self.train), []
        for fraction in self.fractions:
            part = [sentences[position] for position in sample_positions(len(sentences), fraction, "curve")]
            samples.append(Sample(fraction=fraction, size=size_of(part), train=run.put(encode_conllu(part))))
        return Samples(rising=samples)
