"""Fitting linear probes as cached tasks, so that an interrupted `harness probe` resumes.

Importing this module imports scikit-learn's models, so that the pool's child processes start with them
loaded.

A probe is a linear model that predicts a tree feature from an encoder's sentence vectors. Its score is
Spearman's ρ between the predicted and true values. The targets are the features of two annotations of each
sentence, such as its UD and SUD trees. Partial ρ has sentence length partialled out. A fit trains and scores
the probes of all targets on one train/test split.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.linear_model
from numpy.typing import NDArray

from ...eval.paradigms.probing import ProbeSplit, fit_probe, replicate_scores
from ...eval.paradigms.profile import Measures
from ..run.pools import open_pool
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Stored
from .embeddings import Embeddings

REVISION = 2
FITS_PER_CORE = 8
"""How many probes each core fits between two progress reports."""


class StoredFit(Stored):
    """The test scores of one probe, as the run folder stores them."""

    replicates: list[list[list[float | None]]]
    """Spearman's ρ, indexed by jackknife replicate, raw or partial, and target. None where undefined."""
    unconverged: int
    """How many of the targets' LinearSVR fits reached the iteration limit."""


@dataclass(frozen=True, eq=False)
class FitProbe(CachedTask[StoredFit]):
    """A cached task that trains and scores a probe for every feature of both annotations, on one split.

    The probe's input is one layer's sentence vectors, or the sentence length alone if `vectors` is None.
    """

    vectors: Embeddings | None
    layer: int | None
    measures: Measures
    split: ProbeSplit
    groups: NDArray[np.intp]
    """The jackknife group of each test sentence."""
    probe: str
    scale: bool
    seed: int

    folder, result_type = "fits", StoredFit
    has_own_server = True

    @property
    def needs_child(self) -> bool:
        """Always true: each fit runs in a child process.

        A child has one thread, so `--jobs` cannot change the results, and Ctrl-C need not wait for the
        solver.
        """
        return True

    def depends_on(self) -> Any:
        inputs = self.vectors.key if self.vectors else _digest(self.measures.lengths)
        arrays = self.measures.values, self.measures.lengths, *self.split, self.groups
        solver = [self.probe, self.scale, self.seed, sklearn.__version__]
        return [REVISION, [inputs, self.layer, *map(_digest, arrays)], solver]

    def compute(self, run: RunFolder, scratch: Path) -> StoredFit:
        lengths = self.measures.lengths
        test = self.split.test
        targets = self.measures.values.reshape(len(lengths), -1)
        if self.vectors and self.layer:
            inputs = self.vectors.layer(self.layer)
            scale = self.scale
        else:
            inputs = lengths[:, None].astype(float)
            scale = True
        fit = fit_probe(inputs, targets, self.split, self.probe, scale, self.seed)
        scores = replicate_scores(fit.predictions, targets[test], lengths[test], self.groups)
        return StoredFit(replicates=np.ma.masked_invalid(scores).tolist(), unconverged=fit.unconverged)


def fit_all(
    fits: Sequence[FitProbe], run: RunFolder, jobs: int, progress: Callable[[int, int], None]
) -> dict[FitProbe, StoredFit]:
    """Return the result of every fit, computing the missing results in `jobs` parallel processes.

    If any are missing, `progress` is called with the number of fits done and their total.
    """
    stored = {fit: result for fit in fits if (result := fit.stored(run))}
    if missing := [fit for fit in fits if fit not in stored]:
        with open_pool(run, jobs, scheduler=None) as pool:
            for start in range(0, len(missing), FITS_PER_CORE * jobs):
                progress(len(stored), len(fits))
                batch = missing[start : start + FITS_PER_CORE * jobs]
                stored.update(zip(batch, pool.get_or_compute(run, batch), strict=True))
        progress(len(stored), len(fits))
    return stored


def _digest(array: NDArray) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()
