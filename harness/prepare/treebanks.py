"""Preparing each treebank of a study by itself: its splits, tags, subsets and encodings.

A job trains or runs a parser. A scheme is an annotation scheme. Subsets are samples of a training set for a
learning curve, and encodings are the word representations from a frozen neural encoder. A fold is one train,
dev and test split. Without cross-validation a treebank has a single fold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import joblib

from ..store.cached_task import GetOrCompute
from ..store.jobs import StoredEncoding
from ..store.record import StoredFile, TreebankData
from ..study.settings import Study
from ..study.treebanks import Selection
from .converter import Converter
from .curve_subsets import SubsetTraining, TrainingSubset
from .encodings import CountUnknownWords, EncoderLayer, EncodeWords, ReadWords
from .sources import SourceFiles
from .splits import Preparation, PrepareTreebank
from .tagged_folds import GoldTagged, tag_folds


@dataclass
class PreparedTreebank:
    """One treebank, with every file that its jobs read."""

    source: SourceFiles
    preparation: Preparation
    data: TreebankData
    """`preparation.data`, updated with any predicted tags and word vectors."""
    notes: list[str]
    """Warnings for the user about this treebank."""
    subsets: dict[StoredFile, list[TrainingSubset]] = field(default_factory=dict)
    """The subsets for a learning curve, by the training file that they were drawn from."""
    taggers: list[dict[str, StoredFile]] = field(default_factory=list)
    """The files of each fold's POS tagger. Empty with gold POS tags."""
    encodings: dict[str, StoredEncoding] = field(default_factory=dict)
    """The encoder's vectors for the treebank's words, by the name of the parser that reads them."""

    @cached_property
    def has_odd_labels(self) -> bool:
        """Whether the treebank has labels such as @SUBJ or comp:obj/m."""
        return any(label[0] in ":@$" or "/" in label for label in self.preparation.labels)

    @property
    def gold_tagged(self) -> GoldTagged:
        """The treebank's folds in every scheme, with gold POS tags whichever tags the parsers get."""
        data = self.preparation.data
        first = next(iter(data.schemes))
        return GoldTagged(data.name, {first: data.gold[first]} | data.gold, self.preparation.whole_sentences)


def prepare_treebanks(
    study: Study,
    selection: Selection,
    encoders: Mapping[str, EncoderLayer],
    converter: Converter,
    get_or_compute: GetOrCompute,
) -> list[PreparedTreebank]:
    """Prepare each treebank, with the tags, subsets and encodings that the study asks for."""
    treebanks = selection.treebanks
    tasks = [PrepareTreebank(SourceFiles(study, treebank), converter) for treebank in treebanks]
    names = [treebank.name for treebank in treebanks]
    title = ", ".join(names) if len(names) <= 5 else f"{len(names)} treebanks"
    prepared = []
    for task, cached in zip(tasks, get_or_compute(tasks, f"Preparing {title}"), strict=True):
        preparation = task.with_uncached_fields(cached)
        prepared.append(PreparedTreebank(task.source, preparation, preparation.data, [*preparation.notes]))
    study.policy.check_kept(label for treebank in prepared for label in treebank.preparation.labels)
    if study.tags == "predicted":
        _add_tags(study, [bank for bank in prepared if bank.data.name in selection.sources], get_or_compute)
    if study.fractions:
        self_trained = {pair.treebank for pair in selection.pairs if pair.is_self}
        _add_subsets(study, [bank for bank in prepared if bank.data.name in self_trained], get_or_compute)
    if encoders:
        _add_encodings(study, prepared, encoders, get_or_compute)
    return prepared


def _add_tags(study: Study, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    """Give every scheme of each treebank the POS tags that its own tagger predicts."""
    results = tag_folds(study, [treebank.gold_tagged for treebank in treebanks], get_or_compute)
    for treebank, tagged in zip(treebanks, results, strict=True):
        data = treebank.data
        schemes = {
            name: scheme.model_copy(update={"folds": tagged.gold[name]})
            for name, scheme in data.schemes.items()
        }
        treebank.taggers = tagged.taggers
        treebank.data = data.model_copy(
            update={
                "schemes": schemes,
                "references": {name: tagged.gold[name] for name in data.references},
                "candidates": {name: tagged.gold[name] for name in data.candidates},
                "tagging": tagged.accuracy,
            }
        )


def _add_subsets(study: Study, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    """Draw the learning curve's subsets of every training set."""
    wanted = [
        (treebank, SubsetTraining(fold.train, study.fractions))
        for treebank in treebanks
        for scheme in study.trained_schemes
        for fold in treebank.data.schemes[scheme].folds
    ]
    results = get_or_compute([task for _, task in wanted], "Sampling the training sets")
    for (treebank, task), subsets in zip(wanted, results, strict=True):
        treebank.subsets[task.train] = subsets.rising


def _add_encodings(
    study: Study,
    treebanks: Sequence[PreparedTreebank],
    encoders: Mapping[str, EncoderLayer],
    get_or_compute: GetOrCompute,
) -> None:
    """Encode each treebank's words with each encoder, and warn if many are unknown to the encoder.

    A cluster encodes the treebanks in parallel. A single machine encodes one at a time on all its cores, to
    save memory.
    """
    texts = [next(iter(treebank.data.schemes.values())).trees for treebank in treebanks]
    digests = get_or_compute([ReadWords(text) for text in texts], "Reading the words to encode")
    threads = 1 if study.scheduler else study.jobs or joblib.cpu_count()
    for parser, encoder in encoders.items():
        tasks = [
            EncodeWords(encoder, treebank.data.name, text, digest, study.device, threads)
            for treebank, text, digest in zip(treebanks, texts, digests, strict=True)
        ]
        encodings = []
        batches = [tasks] if study.scheduler else [[task] for task in tasks]
        for batch in batches:
            names = ", ".join(task.treebank for task in batch)
            encodings += get_or_compute(batch, f"Encoding {names} with {encoder}")
        counting = [CountUnknownWords(encoder, text) for text in texts]
        counts = get_or_compute(counting, f"Counting the words that {encoder.name} does not know")
        for treebank, encoding, unknown in zip(treebanks, encodings, counts, strict=True):
            treebank.encodings[parser] = encoding
            encoder.unknown[treebank.data.name] = unknown.share
            warning = encoder.warning(treebank.data.name)
            if warning and warning not in treebank.notes:
                treebank.notes.append(warning)
