"""The probe's fits, as shared work.

Importing this imports scikit-learn's models, so that the pool's children start with them loaded.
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
"""Between two reports of progress."""


class StoredFit(Stored):
    replicates: list[list[list[float | None]]]
    unconverged: int


@dataclass(frozen=True, eq=False)
class FitProbe(CachedTask[StoredFit]):
    """Predicts every feature of both sides, from a layer's vectors or, without any, from sentence length."""

    vectors: Embeddings | None
    layer: int | None
    measures: Measures
    split: ProbeSplit
    groups: NDArray[np.intp]
    probe: str
    scale: bool
    seed: int

    folder, result_type = "fits", StoredFit
    has_own_server = True

    @property
    def needs_child(self) -> bool:
        """A child has one thread, so `--jobs` changes no digit, and Ctrl-C need not wait for the solver."""
        return True

    def depends_on(self) -> Any:
        inputs = self.vectors.key if self.vectors else _digest(self.measures.lengths)
        arrays = self.measures.values, self.measures.lengths, *self.split, self.groups
        solver = [self.probe, self.scale, self.seed, sklearn.__version__]
        return [REVISION, [inputs, self.layer, *map(_digest, arrays)], solver]

    def compute(self, run: RunFolder, scratch: Path) -> StoredFit:
        lengths, test = self.measures.lengths, self.split.test
        targets = self.measures.values.reshape(len(lengths), -1)
        if self.vectors and self.layer:
            inputs, scale = self.vectors.layer(self.layer), self.scale
        else:
            inputs, scale = lengths[:, None].astype(float), True
        fit = fit_probe(inputs, targets, self.split, self.probe, scale, self.seed)
        scores = replicate_scores(fit.predictions, targets[test], lengths[test], self.groups)
        return StoredFit(replicates=np.ma.masked_invalid(scores).tolist(), unconverged=fit.unconverged)


def fit_all(
    fits: Sequence[FitProbe], run: RunFolder, jobs: int, progress: Callable[[int, int], None]
) -> dict[FitProbe, StoredFit]:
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
