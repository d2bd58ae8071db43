"""Sentence vectors, computed once and stored in parts, so that an interrupted encoding resumes.

A part is one .npz file, with an encoder's vectors at every layer for a batch of sentences. Parts are cached
in the corpus's run folder.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..store.cached_task import CachedTask
from ..store.files import content_key, file_digest, write_atomically
from ..store.folder import RunFolder
from ..store.record import StoredFile

if TYPE_CHECKING:
    from .encoder import Encoder

REVISION = 1
PART_SENTENCES = 256
"""How many sentences are encoded and stored together, as one .npz file (a "part")."""


@dataclass(frozen=True)
class EncoderWeights:
    """The encoder and pooling that determine a sentence's vectors."""

    model: str
    revision: str
    pooling: str
    random_seed: int | None = None
    """The seed for randomly initialised weights, or None for the pretrained weights."""

    @property
    def key(self) -> str:
        # Other library versions may draw other weights from the same seed, so their vectors must not mix.
        """The cache key. It identifies the model by `revision`, so the model's name or path may change."""
        libraries = [] if self.random_seed is None else [version("torch"), version("transformers")]
        return content_key([REVISION, asdict(self) | {"model": None}, libraries])


@dataclass(frozen=True)
class Embeddings:
    """A corpus's sentence vectors at every layer, read on demand from the .npz files in `parts`."""

    parts: tuple[Path, ...]
    rows: NDArray[np.intp]
    """Each sentence's row in the concatenation of the parts. Duplicate sentences share a row."""

    @cached_property
    def key(self) -> str:
        return content_key([[part.name for part in self.parts], self.rows.tolist()])

    @property
    def layers(self) -> int:
        """How many layers have vectors."""
        with np.load(self.parts[0]) as arrays:
            return sum(name.startswith("layer") for name in arrays)

    @property
    def truncated(self) -> int:
        """How many sentences were too long for the encoder, and were truncated."""
        return int(self._gather("truncated").sum())

    def layer(self, number: int) -> NDArray[np.float32]:
        """Return one layer's vectors, as an array of sentences × dimensions. Layers are numbered from 1."""
        return self._gather(f"layer{number}")

    def _gather(self, name: str) -> NDArray:
        """Return the stored array called `name`, joined over the parts, with a row for each sentence."""
        pieces = []
        for part in self.parts:
            with np.load(part) as arrays:
                pieces.append(arrays[name])
        return np.concatenate(pieces)[self.rows]


@dataclass(frozen=True)
class EncodeSentences(CachedTask[StoredFile]):
    """A cached task that encodes a batch of sentences and stores their vectors as one .npz file.

    All these tasks run in the calling process, so that the encoder is loaded only once.
    """

    weights: EncoderWeights
    texts: list[str]
    encoder: "Callable[[], Encoder]"

    folder, result_type = "embeddings", StoredFile

    def depends_on(self) -> Any:
        return [self.weights.key, self.texts]

    @property
    def archive(self) -> str:
        """The path of the .npz file, relative to the run folder."""
        return f"{self.folder}/{self.key}.npz"

    def compute(self, run: RunFolder, scratch: Path) -> StoredFile:
        archive = run.root / self.archive
        buffer = io.BytesIO()
        np.savez(buffer, **self.encoder().encode(self.texts))
        write_atomically(archive, buffer.getvalue())
        return StoredFile(path=self.archive, sha256=file_digest(archive))


def embed(
    texts: Sequence[str],
    weights: EncoderWeights,
    run: RunFolder,
    *,
    device: str,
    jobs: int,
    progress: Callable[[int, int], None],
) -> Embeddings:
    """Return the vectors of `texts`, encoding only those parts that the run folder does not yet hold.

    The encoder is loaded only if a part is missing. `progress` is then called with the number of distinct
    sentences done and their total.
    """

    @cache
    def encoder() -> "Encoder":
        from .encoder import Encoder

        return Encoder(weights.model, weights.pooling, weights.random_seed, device, jobs)

    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    starts = range(0, len(distinct), PART_SENTENCES)
    parts = [EncodeSentences(weights, distinct[start : start + PART_SENTENCES], encoder) for start in starts]
    if missing := [part for part in parts if not part.stored(run)]:
        done = len(distinct) - sum(len(part.texts) for part in missing)
        for part in missing:
            progress(done, len(distinct))
            part.get_or_compute(run)
            done += len(part.texts)
        progress(done, len(distinct))
    row = {text: index for index, text in enumerate(distinct)}
    return Embeddings(
        tuple(run.root / part.archive for part in parts), np.array([row[text] for text in texts])
    )
