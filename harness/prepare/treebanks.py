"""All that a study's jobs read: each treebank's splits, and its tags, samples, vectors and encodings."""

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
from .encodings import CountUnknownWords, EncoderLayer, EncodeWords, ReadWords
from .sources import SourceFiles
from .splits import Preparation, PrepareTreebank, Sample, SampleTraining
from .tags import Retag, TagFold
from .tags_of_release_0_1 import TagFoldWithoutPunctuation
from .vectors import CutVectors


@dataclass
class PreparedTreebank:
    """One treebank, with every file that its jobs read."""

    source: SourceFiles
    preparation: Preparation
    data: TreebankData
    """The preparation's, with the tags and vectors that are added to it."""
    notes: list[str]
    samples: dict[StoredFile, list[Sample]] = field(default_factory=dict)
    """By the training set that they are of."""
    taggers: list[dict[str, StoredFile]] = field(default_factory=list)
    """With predicted tags, each fold's."""
    encodings: dict[str, StoredEncoding] = field(default_factory=dict)
    """By parser."""


def prepare_study(
    study: Study,
    treebanks: Sequence[Treebank],
    searches: Sequence[ParserSearch],
    encoders: Mapping[str, EncoderLayer],
    converter: Converter,
    get_or_compute: GetOrCompute,
) -> list[PreparedTreebank]:
    work = [PrepareTreebank(SourceFiles(study, treebank), converter) for treebank in treebanks]
    names, ready = [treebank.name for treebank in treebanks], []
    title = ", ".join(names) if len(names) <= 5 else f"{len(names)} treebanks"
    for each, stored in zip(work, get_or_compute(work, f"Preparing {title}"), strict=True):
        made = each.placed(stored)
        ready.append(PreparedTreebank(each.source, made, made.data, [*made.notes]))
    study.policy.check_kept(label for each in ready for label in each.preparation.labels)
    if study.tags == "predicted":
        _add_tags(study, ready, get_or_compute)
    if study.fractions:
        _add_samples(study, ready, get_or_compute)
    if study.vectors and any(search.uses_vectors for search in searches):
        _add_vectors(study, ready, get_or_compute)
    if encoders:
        _add_encodings(study, ready, encoders, get_or_compute)
    return ready


def _tagging_work(study: Study, treebank: PreparedTreebank) -> list[TagFold]:
    """Return the tagging of each fold. All schemes have the same words, so the first scheme's will do."""
    folds = next(iter(treebank.data.schemes.values())).folds
    if study.defaults == "0.1":
        return [TagFoldWithoutPunctuation(fold, fold) for fold in folds]
    return list(map(TagFold, folds, treebank.preparation.whole_sentences))


def _add_tags(study: Study, ready: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    tagging = [_tagging_work(study, treebank) for treebank in ready]
    made = iter(get_or_compute([fold for folds in tagging for fold in folds], "Tagging"))
    for each, folds in zip(ready, tagging, strict=True):
        tagged, schemes = list(islice(made, len(folds))), each.data.schemes
        trees = each.data.gold
        first = next(iter(schemes))
        work = [
            Retag(fold, own.tags, whole=name == first)
            for name, gold in trees.items()
            for fold, own in zip(gold, tagged, strict=True)
        ]
        in_turn = iter(get_or_compute(work, f"Giving {each.data.name} its tags"))
        retagged = {name: list(islice(in_turn, len(folds))) for name in trees}
        schemes = {name: data.model_copy(update={"folds": retagged[name]}) for name, data in schemes.items()}
        others = {
            key: {name: retagged[name] for name in getattr(each.data, key)}
            for key in ("references", "candidates")
        }
        accuracy = {
            split: 100 * sum(t.right[split] for t in tagged) / sum(t.words[split] for t in tagged)
            for split in SPLITS
        }
        each.data = each.data.model_copy(update={"schemes": schemes, **others, "tagging": accuracy})
        each.taggers = [own.tagger for own in tagged]


def _add_samples(study: Study, ready: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    wanted = [
        (each, SampleTraining(fold.train, study.fractions))
        for each in ready
        for scheme in study.trained_schemes
        for fold in each.data.schemes[scheme].folds
    ]
    made = get_or_compute([work for _, work in wanted], "Sampling the training sets")
    for (each, work), samples in zip(wanted, made, strict=True):
        each.samples[work.train] = samples.rising


def _add_vectors(study: Study, ready: Sequence[PreparedTreebank], get_or_compute: GetOrCompute) -> None:
    made = get_or_compute(CutVectors.all_of(study, [each.data for each in ready]), "Cutting the vectors")
    cuts = {name: cut for source in made for name, cut in source.treebanks.items()}
    for each in ready:
        cut = cuts[each.data.name]
        each.data = each.data.model_copy(update={"vectors": cut.file})
        each.notes.append(f"{cut.found:,} of its {cut.forms:,} distinct words have a vector")


def _add_encodings(
    study: Study,
    ready: Sequence[PreparedTreebank],
    encoders: Mapping[str, EncoderLayer],
    get_or_compute: GetOrCompute,
) -> None:
    """A cluster encodes the treebanks side by side. One machine gives each all its cores, to save memory."""
    texts = [next(iter(each.data.schemes.values())).trees for each in ready]
    digests = get_or_compute([ReadWords(text) for text in texts], "Reading the words to encode")
    threads = 1 if study.scheduler else study.jobs or joblib.cpu_count()
    for parser, encoder in encoders.items():
        work = [
            EncodeWords(encoder, each.data.name, text, digest, study.device, threads)
            for each, text, digest in zip(ready, texts, digests, strict=True)
        ]
        made = []
        for group in [work] if study.scheduler else [[one] for one in work]:
            made += get_or_compute(
                group, f"Encoding {', '.join(one.treebank for one in group)} with {encoder}"
            )
        counting = [CountUnknownWords(encoder, text) for text in texts]
        counts = get_or_compute(counting, f"Counting the words that {encoder.name} does not know")
        for each, encoding, unknown in zip(ready, made, counts, strict=True):
            each.encodings[parser] = encoding
            encoder.unknown[each.data.name] = unknown.share
            if (warning := encoder.warning(each.data.name)) and warning not in each.notes:
                each.notes.append(warning)
