"""Layer-wise probing of one corpus. Vectors and fits are stored in its folder, so a rerun resumes."""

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
"""Distinct ones. A tenth of them is the fewest on which ρ can be anything but ±1."""
POOLINGS = ("cls", "mean")
LENGTH = "length"
EXTRA = {"sklearn": "scikit-learn", "torch": "torch", "transformers": "transformers"}

Progress: TypeAlias = Callable[[str, int, int], None]
"""Hears what is being done, how much of it is finished, and how much there is."""


@dataclass(frozen=True)
class ProbeOptions:
    """How to probe. Each field is the `harness probe` option of its name: see docs/parallel-trees.md."""

    model: str = "google-bert/bert-base-multilingual-cased"
    probe: str = "svr"
    pooling: str = "cls"
    scale: bool = True
    layers: tuple[int, ...] = ()
    """Numbered from 1. Empty for all of them."""
    seed: int = 1
    """For the folds, the random weights and the solver."""

    def __post_init__(self) -> None:
        if self.probe not in PROBES:
            raise unknown("probe", self.probe, PROBES)
        if self.pooling not in POOLINGS:
            raise unknown("pooling", self.pooling, POOLINGS)


class ProbeCell(NamedTuple):
    source: str
    """What the probe sees: the vectors of `pretrained` or `random` weights, or the sentence's `length`."""
    layer: int | None
    setting: str


@dataclass(frozen=True)
class Probed:
    corpus: MeasuredCorpus
    options: ProbeOptions
    revision: str
    layers: tuple[int, ...]
    replicates: Mapping[ProbeCell, NDArray[np.float64]]
    """Folds × the axes of `replicate_scores`, whose last is split into the two annotations × `FEATURES`."""
    truncated: int
    unconverged: int

    @property
    def rho(self) -> Mapping[ProbeCell, NDArray[np.float64]]:
        """Folds × the two annotations × `FEATURES`, with NaN where ρ is undefined."""
        return {cell: values[:, 0, 0] for cell, values in self.replicates.items()}

    @property
    def last_layer(self) -> int:
        return self.layers[-1]

    @property
    def duplicates(self) -> int:
        return len(self.corpus.texts) - len(set(self.corpus.texts))


def require_extra() -> None:
    remedy = "Install it: pip install scikit-learn 'torch>=2.6' 'transformers[sentencepiece]>=5.3'"
    for module, package in EXTRA.items():
        if not find_spec(module):
            raise MissingBackend(f"probing needs {package}", remedy)


def require_enough(corpus: MeasuredCorpus) -> None:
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
    """How well each layer of an encoder predicts each side's features, beside random weights.

    Args:
        corpus: One from `measure_folders`.
        options: The encoder, the probe and the layers.
        device: Where the encoder runs, such as `cuda`.
        jobs: Processes at a time. None takes all cores.
        progress: Called with what is being counted, the number done and the total.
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
        encoded = partial(progress, f"{corpus.name}: sentences encoded with {source} weights")
        vectors[source] = embed(
            corpus.texts, weights[source], corpus.run, device=device, jobs=jobs, progress=encoded
        )
        known = range(1, vectors[source].layers + 1)
        if absent := [layer for layer in layers if layer not in known]:
            raise InputError(f"the model has no layer {absent[0]}", f"Choose from 1 to {len(known)}.")
        layers = layers or tuple(known)

    inputs = [*product(vectors, layers), (LENGTH, None)]
    solver = options.probe, options.scale, options.seed
    cells: dict[ProbeCell, list[FitProbe]] = {}
    for setting, splits in make_splits(corpus.texts, corpus.measures, options.seed).items():
        groups = deal_groups(corpus.texts, splits, options.seed)
        for source, layer in inputs:
            cells[ProbeCell(source, layer, setting)] = [
                FitProbe(vectors.get(source), layer, corpus.measures, split, group, *solver)
                for split, group in zip(splits, groups, strict=True)
            ]
    fitted = partial(progress, f"{corpus.name}: training sets fitted")
    stored = fit_all([fit for fits in cells.values() for fit in fits], corpus.run, jobs, fitted)
    replicates = {}
    for cell, fits in cells.items():
        values = np.array([stored[fit].replicates for fit in fits], float)
        replicates[cell] = values.reshape(len(fits), -1, 2, 2, len(FEATURES))
    unconverged = sum(result.unconverged for fit, result in stored.items() if fit.vectors)
    truncated = vectors["pretrained"].truncated
    return Probed(corpus, options, pretrained.revision, layers, replicates, truncated, unconverged)
