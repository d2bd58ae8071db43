"""Preparing all that a study's jobs read: each treebank's splits, tags, subsets, vectors and encodings.

A job trains or runs a parser. A scheme is an annotation scheme. Subsets are samples of a training set for a
learning curve, vectors are pretrained word vectors, and encodings are the word representations from a frozen
neural encoder. A fold is one train, dev and test split. Without cross-validation a treebank has a single
fold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import joblib

from ...data.treebanks import SPLITS, Treebank
from ..store.cached_task import GetOrCompute
from ..store.jobs import StoredEncoding
from ..store.record import StoredFile, TreebankData
from ..study.search import ParserSearch
from ..study.settings import Study
from .converter import Converter
from .curve_subsets import SubsetTraining, TrainingSubset
from .encodings import CountUnknownWords, EncoderLayer, EncodeWords, ReadWords
from .sources import SourceFiles
from .splits import Preparation, PrepareTreebank
from .tags import Retag, TagFold, Tagged
from .tags_of_release_0_1 import TagFoldWithoutPunctuation
from .vectors import CutVectors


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


def prepare_study(
    study: Study,
    treebanks: Sequence[Treebank],
    searches: Sequence[ParserSearch],
    encoders: Mapping[str, EncoderLayer],
    converter: Converter,
    get_or_compute: GetOrCompute,
) -> list[PreparedTreebank]:
    """Prepare each treebank, with the tags, subsets, vectors and encodings that the study asks for."""
    tasks = [PrepareTreebank(SourceFiles(study, treebank), converter) for treebank in treebanks]
    names = [treebank.name for treebank in treebanks]
    title = ", ".join(names) if len(names) <= 5 else f"{len(names)} treebanks"
    prepared = []
    for task, cached in zip(tasks, get_or_compute(tasks, f"Preparing {title}"), strict=True):
        preparation = task.with_uncached_fields(cached)
        prepared.append(PreparedTreebank(task.source, preparation, preparation.data, [*preparation.notes]))
    study.policy.check_kept(label for treebank in prepared for label in treebank.preparation.labels)
    if study.tags == "predicted":
        _add_tags(study, prepared, get_or_compute)
    if study.fractions:
        _add_subsets(study, prepared, get_or_compute)
    if study.vectors and any(search.uses_vectors for search in searches):
        _add_vectors(study, prepared, get_or_compute)
    if encoders:
        _add_encodings(study, prepared, encoders, get_or_compute)
    return prepared


def _tagging_tasks(study: Study, treebank: PreparedTreebank) -> list[TagFold]:
    """Return a tagging task for each fold. All schemes have the same words, so any scheme will do."""
    folds = next(iter(treebank.data.schemes.values())).folds
    if study.defaults == "0.1":
        return [TagFoldWithoutPunctuation(fold, fold) for fold in folds]
    return list(map(TagFold, folds, treebank.preparation.whole_sentences))


def _add_tags(study: Study, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    """Train a POS tagger for every fold, and give its tags to all the schemes."""
    tasks = [_tagging_tasks(study, treebank) for treebank in treebanks]
    results = iter(get_or_compute([task for folds in tasks for task in folds], "Tagging"))
    for treebank, folds in zip(treebanks, tasks, strict=True):
        tagged = list(islice(results, len(folds)))
        treebank.data = _retagged(treebank.data, tagged, get_or_compute)
        treebank.taggers = [fold.tagger for fold in tagged]


def _retagged(data: TreebankData, tagged: Sequence[Tagged], get_or_compute: GetOrCompute) -> TreebankData:
    """Return a treebank's data with each fold's predicted tags in every scheme, and the tagger's accuracy."""
    first_scheme = next(iter(data.schemes))
    tasks = [
        Retag(trees, fold.tags, whole=name == first_scheme)
        for name, gold in data.gold.items()
        for trees, fold in zip(gold, tagged, strict=True)
    ]
    results = iter(get_or_compute(tasks, f"Giving {data.name} its tags"))
    folds = {name: list(islice(results, len(tagged))) for name in data.gold}

    def accuracy(split: str) -> float:
        return 100 * sum(fold.right[split] for fold in tagged) / sum(fold.words[split] for fold in tagged)

    schemes = {
        name: scheme.model_copy(update={"folds": folds[name]}) for name, scheme in data.schemes.items()
    }
    return data.model_copy(
        update={
            "schemes": schemes,
            "references": {name: folds[name] for name in data.references},
            "candidates": {name: folds[name] for name in data.candidates},
            "tagging": {split: accuracy(split) for split in SPLITS},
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


def _add_vectors(study: Study, treebanks: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    """Cut the study's word vectors down to each treebank's vocabulary."""
    results = get_or_compute(
        CutVectors.all_of(study, [treebank.data for treebank in treebanks]), "Cutting the vectors"
    )
    cuts = {name: cut for result in results for name, cut in result.treebanks.items()}
    for treebank in treebanks:
        cut = cuts[treebank.data.name]
        treebank.data = treebank.data.model_copy(update={"vectors": cut.file})
        treebank.notes.append(f"{cut.found:,} of its {cut.forms:,} distinct words have a vector")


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
