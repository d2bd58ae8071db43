"""Runs an encoder over sentences and stores a vector per word: the mean of the word's subword vectors."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...data.errors import InputError
from .encoder import FrozenEncoder, load_tokenizer
from .encoding import INDEX, NUMBER, VECTORS, Encoding, Index, Origin, Words
from .source import shape_of

CPU_BATCH_SUBWORDS, GPU_BATCH_SUBWORDS = 256, 4096
LARGEST = float(np.finfo(NUMBER).max)


class WordEncoder:
    """Computes word vectors from one layer of a frozen encoder, and writes them to disk as an `Encoding`."""

    def __init__(self, model: str, layer: int | None, precision: str, device: str = "cpu") -> None:
        self.model, self.precision = model, precision
        shape = shape_of(model)
        layer = shape.layer(layer)
        self.encoder = FrozenEncoder(model, device)
        self.origin = Origin(fingerprint=self.encoder.fingerprint(), layer=layer, width=shape.width)
        self.encoder.drop_layers_above(layer)
        self.encoder.network.to(getattr(torch, precision))
        tokens = self.encoder.tokenizer("a", return_special_tokens_mask=True)
        inside = [position for position, special in enumerate(tokens["special_tokens_mask"]) if not special]
        self.opening, self.closing = tokens["input_ids"][: inside[0]], tokens["input_ids"][inside[-1] + 1 :]

    def write(self, sentences: Iterable[Words], folder: Path, jobs: int = 1) -> Encoding:
        """Encode the distinct sentences into `folder`, resuming after any vectors that are already there."""
        distinct = set(sentences)
        subwords = _subwords(self.encoder.tokenizer, {word for words in distinct for word in words})
        pieces = {words: [subwords[word] for word in words] for words in distinct}
        ordered = sorted(distinct, key=lambda words: (_count(pieces[words]), words))
        listed = Index(origin=self.origin, precision=self.precision, sentences=ordered)
        index = listed.model_dump_json().encode()
        # Another release of the tokenizer might order the sentences otherwise.
        if not (folder / INDEX).exists() or (folder / INDEX).read_bytes() != index:
            (folder / VECTORS).unlink(missing_ok=True)
            (folder / INDEX).write_bytes(index)
        row_bytes = self.origin.width * NUMBER.itemsize
        starts = list(accumulate((len(words) * row_bytes for words in ordered), initial=0))
        with (folder / VECTORS).open("ab") as file:
            done = bisect_right(starts, file.tell()) - 1
            file.truncate(starts[done])
            batches = self._batches([pieces[words] for words in ordered[done:]])
            for vectors in self.encoder.map(self._encode, batches, jobs):
                file.write(vectors.tobytes())
                file.flush()
        return Encoding(folder)

    def _rows(self, subwords: int) -> int:
        """Return how many sentences of `subwords` subwords each fit in a batch."""
        budget = CPU_BATCH_SUBWORDS if self.encoder.device.type == "cpu" else GPU_BATCH_SUBWORDS
        return max(1, budget // (len(self.opening) + subwords + len(self.closing)))

    def _batches(self, sentences: Sequence[list[list[int]]]) -> Iterator[list[list[list[int]]]]:
        """Yield batches of sentences with equal subword counts.

        A sentence is a list of each word's subword ids.
        """
        for subwords, group in groupby(sentences, _count):
            alike = list(group)
            rows = self._rows(subwords)
            yield from (alike[start : start + rows] for start in range(0, len(alike), rows))

    def _encode(self, batch: list[list[list[int]]]) -> NDArray[np.float16]:
        """Return one vector per word for a batch of sentences, encoding long sentences in several windows.

        Rounding depends on a batch's shape. So a batch holds sentences of one length, and a short batch is
        filled with copies: a sentence's vectors then do not depend on the other sentences.
        """
        rows = [[piece for word in sentence for piece in word] for sentence in batch]
        length = len(rows[0])
        rows += rows[:1] * (self._rows(length) - len(rows))
        windows = ceil(length / (self.encoder.limit - len(self.opening) - len(self.closing)))
        size = ceil(length / windows)
        parts = [self._window([row[at : at + size] for row in rows]) for at in range(0, length, size)]
        states = torch.cat(parts, dim=1)[: len(batch)].flatten(0, 1).float().cpu().numpy()
        counts = np.array([len(word) for sentence in batch for word in sentence])
        means = np.add.reduceat(states, counts.cumsum() - counts) / counts[:, None]
        if not np.isfinite(means).all():
            raise InputError(f"the model {self.model!r} gives vectors that are not numbers", "Try another.")
        return means.clip(-LARGEST, LARGEST).astype(NUMBER)

    def _window(self, rows: list[list[int]]) -> torch.Tensor:
        """Encode rows of subword ids between the special tokens, and return the subwords' hidden states."""
        ids = torch.tensor([self.opening + row + self.closing for row in rows], device=self.encoder.device)
        states = self.encoder.layers(ids, torch.ones_like(ids))[self.origin.layer]
        self.encoder.require_every_subword([states], ids)
        return states[:, len(self.opening) :][:, : len(rows[0])]


def unknown_share(model: str, words: Iterable[str]) -> float:
    """Return the percentage of the tokens in `words` that have the unknown token among their subwords."""
    tokenizer = load_tokenizer(model)
    counts = Counter(words)
    subwords = _subwords(tokenizer, set(counts))
    unknown_id = tokenizer.unk_token_id
    return 100 * sum(counts[word] for word, ids in subwords.items() if unknown_id in ids) / counts.total()


def _subwords(tokenizer: Any, words: set[str]) -> dict[str, list[int]]:
    """Map each word to its subword ids. A word with none, such as a zero-width space, gets the unknown id."""
    # Byte-level vocabularies know the start of a word by the space before it.
    spaced = [f" {word}" for word in words]
    encoded = tokenizer(spaced, add_special_tokens=False, split_special_tokens=True, verbose=False)
    unknown = [tokenizer.unk_token_id or 0]
    return {word: ids or unknown for word, ids in zip(words, encoded["input_ids"], strict=True)}


def _count(sentence: list[list[int]]) -> int:
    """Return the number of subwords in a sentence."""
    return sum(map(len, sentence))
