"""Sentence vectors, computed once and stored in parts, so that an interrupted encoding resumes."""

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


@dataclass(frozen=True)
class EncoderWeights:
    """All that a sentence's vectors depend on."""

    model: str
    revision: str
    pooling: str
    random_seed: int | None = None

    @property
    def key(self) -> str:
        # Another release may draw other weights from the same seed, and parts must never be mixed.
        libraries = [] if self.random_seed is None else [version("torch"), version("transformers")]
        return content_key([REVISION, asdict(self) | {"model": None}, libraries])


@dataclass(frozen=True)
class Embeddings:
    parts: tuple[Path, ...]
    rows: NDArray[np.intp]
    """Where each sentence is in the parts laid end to end. Copies of a sentence share a row."""

    @cached_property
    def key(self) -> str:
        return content_key([[part.name for part in self.parts], self.rows.tolist()])

    @property
    def layers(self) -> int:
        with np.load(self.parts[0]) as arrays:
            return sum(name.startswith("layer") for name in arrays)

    @property
    def truncated(self) -> int:
        return int(self._gather("truncated").sum())

    def layer(self, number: int) -> NDArray[np.float32]:
        """Sentences × width. Layers are numbered from 1."""
        return self._gather(f"layer{number}")

    def _gather(self, name: str) -> NDArray:
        pieces = []
        for part in self.parts:
            with np.load(part) as arrays:
                pieces.append(arrays[name])
        return np.concatenate(pieces)[self.rows]


@dataclass(frozen=True)
class EncodeSentences(CachedTask[StoredFile]):
    """One part. All parts are made in this process, so that the encoder is loaded once."""

    weights: EncoderWeights
    texts: list[str]
    encoder: "Callable[[], Encoder]"

    folder, result_type = "embeddings", StoredFile

    def depends_on(self) -> Any:
        return [self.weights.key, self.texts]

    @property
    def archive(self) -> str:
        return f"{self.folder}/{self.key}.npz"

    def compute(self, run: RunFolder, scratch: Path) -> StoredFile:
        archive = run.root / self.archive
        np.savez(buffer := io.BytesIO(), **self.encoder().encode(self.texts))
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
