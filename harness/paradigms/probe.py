"""Layer-wise probing of one corpus. Vectors and fits are stored in its folder, so a rerun resumes.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. The four tree features are depth, mean and greatest length of arcs or
phrases, and mean clause length. A probe is a linear model that predicts a tree feature from an encoder's
sentence vectors. Its score is Spearman's ρ between the predicted and true values.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import product
from typing import NamedTuple, TypeAlias

import joblib
import numpy as np
from numpy.typing import NDArray

from ...data.errors import InputError, unknown
from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.probing import PROBES, deal_groups, make_splits
from ...parsers.base import MissingBackend
from ..prepare.encodings import model_revision
from ..store.locks import remove_abandoned_work
from .corpus import MeasuredCorpus
from .embeddings import Embeddings, EncoderWeights, embed

MIN_SENTENCES = 30
"""The fewest distinct sentences that a corpus needs to be probed.

Probes are also tested on its shortest and longest tenth, and ρ needs 3 sentences to differ from ±1.
"""
POOLINGS = ("cls", "mean")
LENGTH = "length"
"""The name of the baseline whose only input is the sentence length."""
EXTRA = {"sklearn": "scikit-learn", "torch": "torch", "transformers": "transformers"}
"""The modules that probing needs, each with the name of its package."""

Progress: TypeAlias = Callable[[str, int, int], None]
"""A progress callback, which takes a description of the work, the amount done and the total."""


@dataclass(frozen=True)
class ProbeOptions:
    """The settings of a probing run, named as the options of `harness probe`.

    `model` is the Hugging Face encoder, `probe` is `svr` or `ridge`, and `pooling` is `cls` or `mean`.
    """

    model: str = "google-bert/bert-base-multilingual-cased"
    probe: str = "svr"
    pooling: str = "cls"
    scale: bool = True
    """Whether to standardise the vectors before fitting. `--unscaled` turns this off."""
    layers: tuple[int, ...] = ()
    """The layers to probe, numbered from 1. Empty means all layers."""
    seed: int = 1
    """The seed for the folds, the random weights and the solver."""

    def __post_init__(self) -> None:
        if self.probe not in PROBES:
            raise unknown("probe", self.probe, PROBES)
        if self.pooling not in POOLINGS:
            raise unknown("pooling", self.pooling, POOLINGS)


class ProbeCondition(NamedTuple):
    """One experimental condition: what the probe takes as input, and which sentences it is tested on."""

    source: str
    """The input: vectors from "pretrained" or "random" weights, or the sentence's "length"."""
    layer: int | None
    """The layer that the vectors come from, or None if the input is the length."""
    setting: str
    """The test set: "all" by cross-validation, or the shortest ("min") or longest ("max") tenth."""


@dataclass(frozen=True)
class Probed:
    """The results of probing one corpus."""

    corpus: MeasuredCorpus
    options: ProbeOptions
    revision: str
    """The revision of the encoder that was used."""
    layers: tuple[int, ...]
    replicates: Mapping[ProbeCondition, NDArray[np.float64]]
    """For each condition, ρ by fold × jackknife replicate × (raw, partial) × annotation × `FEATURES`.

    Replicate 0 uses every test sentence. Partial ρ has sentence length partialled out.
    """
    truncated: int
    """How many sentences were too long for the encoder."""
    unconverged: int
    """How many LinearSVR fits on vectors reached the iteration limit."""

    @property
    def rho(self) -> Mapping[ProbeCondition, NDArray[np.float64]]:
        """For each condition, Spearman's ρ by fold × annotation × `FEATURES`, with NaN where undefined."""
        return {condition: values[:, 0, 0] for condition, values in self.replicates.items()}

    @property
    def last_layer(self) -> int:
        return self.layers[-1]

    @property
    def duplicates(self) -> int:
        """How many sentences repeat the text of an earlier sentence."""
        return len(self.corpus.texts) - len(set(self.corpus.texts))


def require_extra() -> None:
    """Raise `MissingBackend` unless scikit-learn, torch and transformers are installed."""
    hint = "Install it: pip install scikit-learn 'torch>=2.6' 'transformers[sentencepiece]>=5.3'"
    for module, package in EXTRA.items():
        if not find_spec(module):
            raise MissingBackend(f"probing needs {package}", hint)


def require_enough(corpus: MeasuredCorpus) -> None:
    """Raise `InputError` if the corpus has too few distinct sentences to probe."""
    if (distinct := len(set(corpus.texts))) < MIN_SENTENCES:
        cause = f"probing needs {MIN_SENTENCES} different sentences, and this has {distinct}"
        raise InputError(cause, "Align more data.", path=corpus.run.root)


def probe_corpus(
    corpus: MeasuredCorpus,
    options: ProbeOptions = ProbeOptions(),
    *,
    device: str = "cpu",
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
) -> Probed:
    """Measure how well each layer of an encoder predicts the tree features of both annotations.

    The baselines are the same encoder with random weights, and sentence length alone. The example needs an
    aligned folder and downloads the encoder.

    >>> from learnability.harness import measure_folders
    >>> [corpus] = measure_folders(["runs/icelandic"])  # doctest: +SKIP
    >>> probed = probe_corpus(corpus, ProbeOptions(probe="ridge", layers=(12,)))  # doctest: +SKIP
    >>> probed.rho["pretrained", 12, "all"].shape  # doctest: +SKIP
    (5, 2, 4)

    Args:
        corpus: A corpus from `measure_folders`.
        options: The encoder, the probe and the layers.
        device: Where the encoder runs, such as `cuda`.
        jobs: How many processes to run at once. None uses all cores.
        progress: Called with a description of the work, the amount done and the total.
    """
    require_extra()
    require_enough(corpus)
    from .fits import FitProbe, fit_all

    remove_abandoned_work(corpus.run)
    jobs = jobs or joblib.cpu_count()
    pretrained = EncoderWeights(options.model, model_revision(options.model), options.pooling)
    weights = {"pretrained": pretrained, "random": replace(pretrained, random_seed=options.seed)}
    layers = tuple(sorted(set(options.layers)))
    vectors: dict[str, Embeddings] = {}
    for source in weights:
        report_encoding = partial(progress, f"{corpus.name}: sentences encoded with {source} weights")
        vectors[source] = embed(
            corpus.texts, weights[source], corpus.run, device=device, jobs=jobs, progress=report_encoding
        )
        available = range(1, vectors[source].layers + 1)
        if absent := [layer for layer in layers if layer not in available]:
            raise InputError(f"the model has no layer {absent[0]}", f"Choose from 1 to {len(available)}.")
        layers = layers or tuple(available)

    inputs = [*product(vectors, layers), (LENGTH, None)]
    solver = options.probe, options.scale, options.seed
    conditions: dict[ProbeCondition, list[FitProbe]] = {}
    for setting, splits in make_splits(corpus.texts, corpus.measures, options.seed).items():
        groups = deal_groups(corpus.texts, splits, options.seed)
        for source, layer in inputs:
            conditions[ProbeCondition(source, layer, setting)] = [
                FitProbe(vectors.get(source), layer, corpus.measures, split, group, *solver)
                for split, group in zip(splits, groups, strict=True)
            ]
    report_fitting = partial(progress, f"{corpus.name}: training sets fitted")
    stored = fit_all([fit for fits in conditions.values() for fit in fits], corpus.run, jobs, report_fitting)
    replicates = {}
    for condition, fits in conditions.items():
        values = np.array([stored[fit].replicates for fit in fits], float)
        replicates[condition] = values.reshape(len(fits), -1, 2, 2, len(FEATURES))
    unconverged = sum(result.unconverged for fit, result in stored.items() if fit.vectors)
    truncated = vectors["pretrained"].truncated
    return Probed(corpus, options, pretrained.revision, layers, replicates, truncated, unconverged)
