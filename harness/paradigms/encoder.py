"""A Hugging Face encoder that gives a vector per sentence and layer. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ...data.errors import InputError
from ...parsers.neural.encoder import FrozenEncoder

# A small batch on a CPU is as fast as a large one, and Ctrl-C waits for it.
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 512, 16384


class Encoder(FrozenEncoder):
    """A frozen encoder that pools each layer's subword vectors: by taking [CLS], or by their mean."""

    def __init__(self, model: str, pooling: str, random_seed: int | None, device: str, jobs: int) -> None:
        super().__init__(model, device, random_seed)
        self.pooling, self.jobs = pooling, jobs
        if pooling == "cls" and self.tokenizer("a")["input_ids"][0] != self.tokenizer.cls_token_id:
            raise InputError(f"the model {model!r} starts with no [CLS] token", "Use --pooling mean.")

    def encode(self, texts: Sequence[str]) -> dict[str, Any]:
        """Return each layer's sentence vectors under the keys "layer1", "layer2" and so on.

        The key "truncated" holds, for each sentence, whether it was too long for the model.
        """
        lengths = [len(ids) for ids in self.tokenizer(list(texts), verbose=False)["input_ids"]]
        tokens = self.tokenizer(list(texts), truncation=True, max_length=self.limit)["input_ids"]
        budget = CPU_BATCH_TOKENS if self.device.type == "cpu" else GPU_BATCH_TOKENS
        batches = list(_batches(list(map(len, tokens)), budget))
        parts = list(self.map(self._pooled, ([tokens[i] for i in batch] for batch in batches), self.jobs))
        vectors = np.concatenate(parts, axis=1)[:, np.argsort(np.concatenate(batches))]
        layers = {f"layer{number}": layer for number, layer in enumerate(vectors, 1)}
        return {"truncated": np.array(lengths) > self.limit} | layers

    @torch.inference_mode()
    def _pooled(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        """Encode one batch of token ids, and return an array of layers × sentences × dimensions."""
        width = max(map(len, tokens))
        padding = self.tokenizer.pad_token_id or 0
        ids = torch.tensor([row + [padding] * (width - len(row)) for row in tokens], device=self.device)
        mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in tokens], device=self.device)
        layers = self.layers(ids, mask)[1:]
        if self.pooling == "cls":
            pooled = [layer[:, 0] for layer in layers]
        else:
            self.require_every_subword(layers, ids)
            pooled = [(layer * mask[..., None]).sum(1) / mask.sum(1, keepdim=True) for layer in layers]
        return torch.stack(pooled).cpu().numpy()


def _batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Yield the indices of sentences of similar length, in batches of at most `budget` padded tokens.

    A sentence that is longer than the budget gets a batch to itself.
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    yield batch
