"""The `neural-graph` parser: trained to choose each word's head, and decoded as the best spanning tree."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..fast.jit import entry_point
from ..fast.spanning_tree import best_tree
from . import training
from .adapter import NeuralOptions
from .network import PADDING, ArcScorer, Attacher, padded, summed_loss


class GraphAttacher(Attacher):
    def __init__(self, options: NeuralOptions) -> None:
        super().__init__()
        self.arcs = ArcScorer(options)

    def target(self, heads: Sequence[int]) -> np.ndarray:
        return np.array(heads)

    def loss(self, states: Tensor, targets: Sequence[np.ndarray]) -> Tensor:
        heads = padded(targets, states.device)
        absent = torch.nn.functional.pad(heads == PADDING, (1, 0))
        return summed_loss(self.arcs(states)[:, 1:].masked_fill(absent[:, None], -torch.inf), heads)

    def heads(self, states: Tensor) -> np.ndarray:
        scores = self.arcs(states).double().cpu().numpy()
        heads = np.zeros(scores.shape[:2], np.int64)
        _best_trees(scores, heads)
        return heads[:, 1:]


@entry_point
def _best_trees(scores: np.ndarray, heads: np.ndarray) -> None:
    """Fill each row of `heads` with the maximum spanning tree of that sentence's arc scores."""
    for sentence in range(len(scores)):
        best_tree(scores[sentence], heads[sentence])


train = partial(training.train, attacher=GraphAttacher)
parse = partial(training.parse, attacher=GraphAttacher)
