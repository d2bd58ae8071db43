"""Vectors and fits in the shared store. The keys are those under which earlier releases stored them."""

import signal
from dataclasses import replace

import numpy as np
import pytest

from learnability.data import LearnabilityError
from learnability.eval.paradigms.probing import ProbeSplit
from learnability.eval.paradigms.profile import Measures
from learnability.harness import RunFolder
from learnability.harness.paradigms.embeddings import EncoderWeights, embed
from learnability.harness.store.files import file_digest, write_checksummed
from learnability.harness.store.record import StoredFile
from parallel_support import require_probe_extra

PART = "embeddings/54fee2d26434e5e9deb26d706b82295e.npz"
FITS = "fits/cb0a5fefc56dd9916d9f2791b719d15e.json", "fits/40d61d1c8ee65d7af032f0d2d1e7156b.json"
WEIGHTS = EncoderWeights("no/such-model", "0" * 40, "cls")


@pytest.fixture
def run(tmp_path):
    """Return a run folder that holds one part of an embedding."""
    (tmp_path / "embeddings").mkdir()
    np.savez(tmp_path / PART, truncated=[False, True], layer1=np.array([[1, 2], [3, 4]], np.float32))
    listed = StoredFile(path=PART, sha256=file_digest(tmp_path / PART))
    write_checksummed((tmp_path / PART).with_suffix(".json"), listed)
    return RunFolder.create(tmp_path)


def vectors_in(run, progress=lambda *_: None):
    return embed(["a a", "b", "a a"], WEIGHTS, run, device="cpu", jobs=1, progress=progress)


@pytest.fixture
def fit(run):
    require_probe_extra()
    from learnability.harness.paradigms.fits import FitProbe

    measures = Measures(np.array([2, 1, 2]), np.arange(24.0).reshape(3, 2, 4))
    split = ProbeSplit(np.array([0, 2]), np.array([1]))
    return FitProbe(vectors_in(run), 1, measures, split, np.array([0]), "svr", scale=True, seed=1)


def test_stored_vectors_are_used_without_the_model(run):
    vectors = vectors_in(run)
    assert (vectors.layer(1).tolist(), vectors.layers, vectors.truncated) == ([[3, 4], [1, 2], [3, 4]], 1, 2)
    assert vectors_in(run, progress=lambda *_: pytest.fail("nothing is missing")).key == vectors.key


@pytest.mark.extra
def test_an_earlier_releases_fits_are_used(run, fit, monkeypatch):
    from learnability.harness.paradigms.fits import StoredFit, fit_all

    monkeypatch.setattr("sklearn.__version__", "1.5.0")
    stored = [StoredFit(replicates=[[[0.25, None]]], unconverged=count) for count in (3, 4)]
    for name, result in zip(FITS, stored, strict=True):
        write_checksummed(run.root / name, result)
    fits = [fit, replace(fit, vectors=None, layer=None)]
    assert list(fit_all(fits, run, 1, lambda *_: pytest.fail("nothing is missing")).values()) == stored


class Fatal(str):
    """Kills the process that it is sent to."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.extra
@pytest.mark.processes
def test_even_one_fit_runs_in_a_child_whose_death_is_explained(run, fit):
    from learnability.harness.paradigms.fits import fit_all

    with pytest.raises(LearnabilityError, match=r"fits/ failed: it was killed .* memory; try a lower --jobs"):
        fit_all([replace(fit, probe=Fatal("svr"))], run, 1, lambda *_: None)
