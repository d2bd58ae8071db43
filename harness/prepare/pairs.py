"""Assembling the data for each source and target of a study, from its prepared treebanks.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. Train,
dev, the POS tagger and the grouping of labels under the `merged` control all come from the source. A source
has the same files for every target, so its models are trained once, unless it holds a target's test
sentences.

A scheme is an annotation scheme. A fold is one train, dev and test split. Under cross-validation, the model
of a source's fold is tested on the same fold of the target, so a source that includes the target lacks that
fold.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import TypeVar

from ...data.errors import InputError
from ...data.overlap import Overlap
from ..store.cached_task import CachedTask, GetOrCompute, Value
from ..store.record import Fold, GoldResults, Size, StoredFile, TransferData
from ..study.settings import Study
from ..study.treebank_pairs import TreebankPair
from .joint_training import TRAINING_SPLITS, FindOverlaps, JoinTraining, MergeLabels, SharedSentences
from .splits import mean_size
from .tagged_folds import GoldTagged, tag_folds
from .tags import TagTests, UntaggedTest
from .treebanks import PreparedTreebank

Key = TypeVar("Key", bound=Hashable)
Gold = dict[str, list[Fold]]
"""The folds of gold trees, by scheme."""


@dataclass(eq=False)
class PreparedPair:
    """One source and one target, with every file that their jobs read."""

    pair: TreebankPair
    sources: list[PreparedTreebank]
    target: PreparedTreebank
    gold: Gold = field(default_factory=dict)
    """The source's train and dev with the target's test. They have the POS tags that the parsers get."""
    sizes: dict[str, Size] = field(default_factory=dict)
    """The sizes of train and dev, as means over the folds."""
    taggers: list[dict[str, StoredFile]] = field(default_factory=list)
    """The files of each fold's POS tagger. Empty with gold POS tags."""
    tagging: float | None = None
    """The accuracy of a tagger that was trained on other treebanks, on the target's test words."""
    vectors: StoredFile | None = None
    shared: dict[int, SharedSentences] = field(default_factory=dict)
    """The test sentences that are also in other treebanks' training data, in each fold that has any."""

    @property
    def largest(self) -> PreparedTreebank:
        """The source's largest treebank, whose conventions the pair follows where its treebanks differ."""
        return max(self.sources, key=lambda treebank: treebank.data.sizes["train"].words)

    @property
    def folds(self) -> range:
        return range(len(self.target.data.folds))

    @property
    def notes(self) -> list[str]:
        """Warnings for the user about test sentences in the training data."""
        notes = []
        for fold, shared in self.shared.items():
            where = f" in fold {fold + 1}" if len(self.folds) > 1 else ""
            notes += [f"with {self.pair.source_name} as the source{where}, {note}" for note in shared.notes]
        return notes

    def as_stored(self) -> TransferData:
        """Return what a study's record keeps of a pair that trains on other treebanks."""
        overlaps = [astuple(shared.overlap) for shared in self.shared.values()]
        return TransferData(
            pair=self.pair,
            sizes=self.sizes,
            gold=self.gold,
            schemes=dict.fromkeys(self.target.data.schemes, GoldResults()),
            sud_rules=self.largest.data.sud_rules,
            vectors=self.vectors,
            tagging=self.tagging,
            overlap=Overlap(*map(sum, zip(*overlaps, strict=True))) if overlaps else None,
        )


def prepare_pairs(
    study: Study,
    pairs: Sequence[TreebankPair],
    treebanks: Sequence[PreparedTreebank],
    get_or_compute: GetOrCompute,
) -> list[PreparedPair]:
    """Return the data of each pair. One that trains and tests on one treebank has that treebank's files."""
    by_name = {treebank.data.name: treebank for treebank in treebanks}
    prepared = [
        PreparedPair(pair, [by_name[name] for name in pair.sources], by_name[pair.treebank]) for pair in pairs
    ]
    for data in prepared:
        if data.pair.is_self:
            data.gold, data.sizes, data.taggers = (
                data.target.data.gold,
                data.target.data.sizes,
                data.target.taggers,
            )
    transfers = [data for data in prepared if not data.pair.is_self]
    if transfers:
        _Assembly(study, get_or_compute).complete(transfers)
    return prepared


@dataclass(frozen=True)
class _Assembly:
    """The stages that fill in the pairs whose source is not just their target."""

    study: Study
    get_or_compute: GetOrCompute

    def complete(self, pairs: Sequence[PreparedPair]) -> None:
        for data in pairs:
            self._require_one_release(data)
        self._find_overlaps(pairs)
        training = self._training_data(pairs)
        for data in pairs:
            target = self._as_labelled_by_source(data.target, data, ["test"])
            tests = {scheme: [fold.test for fold in folds] for scheme, folds in target.items()}
            data.gold = _with_tests(training[data].gold, tests)
        if self.study.tags == "predicted":
            self._predict_tags(pairs, training)

    def _require_one_release(self, data: PreparedPair) -> None:
        """Raise an error if the pair's treebanks follow different releases of SUD, whose labels differ."""
        names = {bank.data.sud_rules.release: bank.data.name for bank in (*data.sources, data.target)}
        if len(names) > 1 and self.study.prepared_schemes != ["ud"]:
            releases = " and ".join(f"{name} follows SUD {release}" for release, name in names.items())
            raise InputError(
                f"{releases}, so a parser trained on one would be scored against other conventions",
                "Use SUD files of one release, and name that release with --sud for any SUD that is derived.",
            )

    def _find_overlaps(self, pairs: Sequence[PreparedPair]) -> None:
        """Fill in each pair's `shared`. Training data is read once, however many targets it has."""
        by_foreign = defaultdict(list)
        for data in pairs:
            by_foreign[data.pair.foreign].append(data)
        tasks = {}
        for names, group in by_foreign.items():
            foreign = [
                treebank.gold_tagged for treebank in group[0].sources if treebank is not group[0].target
            ]
            for fold in group[0].folds:
                training = [getattr(text.words[fold], split) for text in foreign for split in TRAINING_SPLITS]
                tests = {data.pair.treebank: data.target.gold_tagged.words[fold].test for data in group}
                tasks[names, fold] = FindOverlaps("+".join(names), training, tests, self.study.keep_overlap)
        results = self._compute(tasks, "Looking for test sentences in the training data")
        for (names, fold), overlaps in results.items():
            for data in by_foreign[names]:
                if data.pair.treebank in overlaps.by_target:
                    data.shared[fold] = overlaps.by_target[data.pair.treebank]

    def _training_data(self, pairs: Sequence[PreparedPair]) -> dict[PreparedPair, GoldTagged]:
        """Return each pair's training data with gold POS tags, and fill in its `sizes`.

        One treebank that loses no sentence keeps its files, and so shares its models with any other study.
        """
        training, tasks = {}, {}
        for data in pairs:
            if len(data.sources) == 1 and not any(shared.to_remove for shared in data.shared.values()):
                training[data] = data.sources[0].gold_tagged
                data.sizes = {split: data.sources[0].data.sizes[split] for split in TRAINING_SPLITS}
            else:
                tasks |= {(data, fold): task for fold, task in enumerate(self._joining_tasks(data))}
        joined = self._compute(tasks, "Putting the training data together")
        for data in pairs:
            if data not in training:
                folds = [joined[data, fold] for fold in data.folds]
                gold = {scheme: [fold.trees[scheme] for fold in folds] for scheme in folds[0].trees}
                whole_sentences = [fold.whole_sentences for fold in folds if fold.whole_sentences]
                training[data] = GoldTagged(data.pair.source_name, gold, whole_sentences)
                data.sizes = {
                    split: mean_size([fold.sizes[split] for fold in folds]) for split in TRAINING_SPLITS
                }
        return training

    def _joining_tasks(self, data: PreparedPair) -> list[JoinTraining]:
        """Return a task for each fold that joins the source's treebanks, without the target's sentences."""
        golds = [self._as_labelled_by_source(treebank, data, TRAINING_SPLITS) for treebank in data.sources]
        schemes = [scheme for scheme in golds[0] if all(scheme in gold for gold in golds)]
        whole_sentences = [treebank.preparation.whole_sentences for treebank in data.sources]
        return [
            JoinTraining(
                data.pair.source_name,
                {scheme: [gold[scheme][fold] for gold in golds] for scheme in schemes},
                [folds[fold] for folds in whole_sentences if folds],
                data.shared[fold].to_remove if fold in data.shared else [],
                data.pair.treebank,
            )
            for fold in data.folds
        ]

    def _as_labelled_by_source(
        self, treebank: PreparedTreebank, data: PreparedPair, splits: Iterable[str]
    ) -> Gold:
        """Return a treebank's folds with gold POS tags, and with the source's merged labels in `splits`.

        The `merged` control groups labels by their frequency, which differs from treebank to treebank.
        """
        gold = treebank.gold_tagged.gold
        groupings = {} if treebank is data.largest else data.largest.preparation.unmerged
        for scheme, grouping in groupings.items():
            gold[scheme] = []
            for fold in treebank.preparation.unmerged[scheme].folds:
                tasks = {
                    split: MergeLabels(getattr(fold, split), grouping.new_names, self.study.policy)
                    for split in splits
                }
                gold[scheme].append(
                    fold.model_copy(update=self._compute(tasks, "Merging labels as in the source"))
                )
        return gold

    def _predict_tags(
        self, pairs: Sequence[PreparedPair], training: Mapping[PreparedPair, GoldTagged]
    ) -> None:
        """Replace the pairs' gold POS tags by those of a tagger that is trained on the source alone."""
        by_training: dict[tuple[Fold, ...], list[PreparedPair]] = defaultdict(list)
        for data in pairs:
            by_training[tuple(training[data].words)].append(data)
        groups = list(by_training.values())
        tagged = tag_folds(self.study, [training[group[0]] for group in groups], self.get_or_compute)
        tasks = {
            (number, fold): TagTests(
                tagger, {data.pair.treebank: _untagged_test(data, fold) for data in group}
            )
            for number, group in enumerate(groups)
            for fold, tagger in enumerate(tagged[number].taggers)
        }
        results = self._compute(tasks, "Tagging the test sets")
        for number, (group, source) in enumerate(zip(groups, tagged, strict=True)):
            for data in group:
                tests = [results[number, fold].by_treebank[data.pair.treebank] for fold in data.folds]
                files = {scheme: [test.trees[scheme] for test in tests] for scheme in data.gold}
                data.gold, data.taggers = _with_tests(source.gold, files), source.taggers
                data.tagging = 100 * sum(test.right for test in tests) / data.target.data.sizes["test"].words

    def _compute(self, tasks: Mapping[Key, CachedTask[Value]], description: str) -> dict[Key, Value]:
        """Return each task's result under the task's key. Equal tasks are computed once."""
        distinct = {task.path: task for task in tasks.values()}
        results = dict(zip(distinct, self.get_or_compute(list(distinct.values()), description), strict=True))
        return {key: results[task.path] for key, task in tasks.items()}


def _untagged_test(data: PreparedPair, fold: int) -> UntaggedTest:
    target = data.target.gold_tagged
    whole_sentences = (target.whole_sentences or target.words)[fold].test
    return UntaggedTest({scheme: folds[fold].test for scheme, folds in data.gold.items()}, whole_sentences)


def _with_tests(training: Gold, tests: Mapping[str, Sequence[StoredFile]]) -> Gold:
    """Return the folds of `training` with other test files, in the schemes that have both."""
    return {
        scheme: [
            fold.model_copy(update={"test": test}) for fold, test in zip(folds, tests[scheme], strict=True)
        ]
        for scheme, folds in training.items()
        if scheme in tests
    }
