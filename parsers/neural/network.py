"""The network that both neural parsers share. They differ only in `Attacher`, which predicts heads.

The names of the modules' attributes are the keys of stored weights, so they must not change.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .adapter import NeuralOptions
from .batches import FIRST_TAG, NO_TAG, Batch, Vocabulary

PADDING = -100
"""The target value of padding positions, which the loss ignores."""
VECTOR_NORM, TAG_WEIGHT = 8, 0.5
SKIP = 0.3
"""The weight of the residual connection: this share of a BiLSTM layer's input is added to its output."""
REACH = 12
"""The longest arc with its own distance score. Longer arcs share the score of this length."""


class Attacher(nn.Module, ABC):
    """The part of a parser that predicts heads from the words' hidden states.

    `states` is always sentences × positions × hidden size, where position 0 is the root.
    """

    @abstractmethod
    def target(self, heads: Sequence[int]) -> np.ndarray:
        """Convert a gold tree into the training target that `loss` takes. This runs once per sentence."""

    @abstractmethod
    def loss(self, states: Tensor, targets: Sequence[np.ndarray]) -> Tensor:
        """Return the attachment loss, summed over the sentences."""

    @abstractmethod
    def heads(self, states: Tensor) -> np.ndarray:
        """Predict heads, as sentences × words, forming single-rooted trees.

        All sentences must be of one length.
        """


class ByteDropout(nn.Module):
    """Dropout that draws only one random byte per value. On a CPU, torch's took a fifth of training time."""

    def __init__(self, options: NeuralOptions) -> None:
        super().__init__()
        self.dropped = int(256 * (options.dropout or 0))

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        noise = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = noise.view(torch.uint8)[: values.numel()].view(values.shape)
        return values * draws.to(values.dtype).ge_(self.dropped).mul_(256 / (256 - self.dropped))


class Reader(nn.Module):
    """Computes each word's hidden state from its encoder vector and tags, and adds context with a BiLSTM."""

    scale: Tensor
    shift: Tensor

    def __init__(self, options: NeuralOptions, width: int, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(width))
        self.register_buffer("shift", torch.zeros(width))
        self.projection = nn.Linear(width, options.hidden_size)
        self.tags = nn.EmbeddingBag(
            FIRST_TAG + len(vocabulary.tags), options.hidden_size, mode="sum", padding_idx=NO_TAG
        )
        self.context = nn.ModuleList(
            nn.LSTM(options.hidden_size, options.hidden_size // 2, batch_first=True, bidirectional=True)
            for _ in range(options.context_layers)
        )
        self.dropout = ByteDropout(options)

    def standardise(self, sample: np.ndarray) -> None:
        """Set the shift and scale that standardise each input dimension, from a sample of word vectors.

        A few of an encoder's dimensions are far larger than the rest, and would otherwise drown them.
        """
        scale = VECTOR_NORM / sample.shape[1] ** 0.5 / sample.std(axis=0).clip(min=1e-3)
        self.scale.copy_(torch.from_numpy(scale))
        self.shift.copy_(torch.from_numpy(-scale * sample.mean(axis=0)))

    def forward(self, batch: Batch) -> Tensor:
        vectors = torch.addcmul(self.shift, batch.vectors, self.scale)
        tags = self.tags(batch.tags.flatten(0, 1)).unflatten(0, batch.tags.shape[:2])
        states = self.projection(self.dropout(vectors)) + TAG_WEIGHT * tags
        for layer in self.context:
            states = SKIP * states + layer(self.dropout(states))[0]
        return self.dropout(states)


class Roles(nn.Module):
    """A layer that projects each word's state into two vectors: the word as a dependent, and as a head."""

    def __init__(self, options: NeuralOptions) -> None:
        super().__init__()
        self.layer = nn.Sequential(
            nn.Linear(options.hidden_size, 2 * options.scorer_size),
            nn.LeakyReLU(0.1),
            ByteDropout(options),
        )

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self.layer(states).chunk(2, dim=-1)


class ArcScorer(nn.Module):
    """Dozat and Manning's (2017) biaffine arc scorer, whose output is sentences × dependents × heads.

    If there is a BiLSTM, each dependent also scores the signed distance to its head, which a BiLSTM is slow
    to learn.
    """

    def __init__(self, options: NeuralOptions) -> None:
        super().__init__()
        self.roles = Roles(options)
        self.form = nn.Linear(options.scorer_size, options.scorer_size)
        self.offsets = nn.Linear(options.scorer_size, 2 * REACH + 1) if options.context_layers else None

    def forward(self, states: Tensor) -> Tensor:
        dependents, heads = self.roles(states)
        scores = self.form(dependents) @ heads.mT / heads.shape[-1] ** 0.5
        if self.offsets is None:
            return scores
        positions = torch.arange(states.shape[1], device=states.device)
        offsets = (positions - positions[:, None]).clamp(-REACH, REACH) + REACH
        # No word heads itself, so that offset's score is free to stand for the root.
        offsets[:, 0] = REACH
        return scores + self.offsets(dependents).gather(2, offsets.expand_as(scores))


class LabelScorer(nn.Module):
    """A biaffine label scorer with diagonal matrices, since full matrices would cost more than the BiLSTM."""

    barred: Tensor

    def __init__(self, options: NeuralOptions, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.roles = Roles(options)
        self.form = nn.Linear(3 * options.scorer_size, len(vocabulary.labels))
        allowed = vocabulary.other_labels, vocabulary.root_labels
        barred = [[label not in labels for label in vocabulary.labels] for labels in allowed]
        self.register_buffer("barred", torch.tensor(barred), persistent=False)

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        """Return the label scores, as sentences × words × labels, of the arcs from the given `heads`."""
        as_dependent, as_head = self.roles(states)
        dependent, head = as_dependent[:, 1:], as_head.take_along_dim(heads[..., None], dim=1)
        scores = self.form(torch.cat([dependent, head, dependent * head], dim=-1))
        return scores.masked_fill(self.barred[(heads == 0).long()], -torch.inf)


class ParserNetwork(nn.Module):
    def __init__(self, reader: Reader, attacher: Attacher, labeller: LabelScorer) -> None:
        super().__init__()
        self.reader, self.attacher, self.labeller = reader, attacher, labeller

    def loss(self, batch: Batch, targets: Sequence[np.ndarray], heads: Tensor, labels: Tensor) -> Tensor:
        states = self.reader(batch)
        scores = self.labeller(states, heads.clamp(min=0))
        return self.attacher.loss(states, targets) + summed_loss(scores, labels)

    def predict(self, batch: Batch) -> tuple[list[list[int]], list[list[int]]]:
        states = self.reader(batch)
        heads = torch.from_numpy(self.attacher.heads(states)).to(states.device)
        return heads.tolist(), self.labeller(states, heads).argmax(-1).tolist()


def summed_loss(scores: Tensor, targets: Tensor) -> Tensor:
    """Return the cross-entropy summed over all targets other than `PADDING`."""
    return functional.cross_entropy(
        scores.flatten(0, -2), targets.flatten(), ignore_index=PADDING, reduction="sum"
    )


def padded(rows: Sequence[np.ndarray], device: torch.device) -> Tensor:
    """Stack arrays of different lengths into one tensor, filled out with `PADDING`."""
    tensors = [torch.from_numpy(row) for row in rows]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=PADDING).to(device)
