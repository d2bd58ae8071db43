"""The `neural-transition` parser: greedy arc-standard with swap, over the words' hidden states.

It trains on a static oracle, so all of a batch's gold transitions are scored at once.

A slot is one of the eight places in a configuration whose words the classifier sees: the stack's top three,
the buffer's first, and the latest left and right dependents of the top two.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import training
from .adapter import NeuralOptions
from .network import ArcScorer, Attacher, ByteDropout, summed_loss
from .swapping import ACTIONS, NO_WORD, SLOTS, Configuration, derivation


class Scored(NamedTuple):
    """The per-word and per-arc values of a batch, computed once, from which any transition is scored."""

    in_slots: Tensor
    """What each word adds to the hidden layer when it fills each slot.

    The rows are flattened from sentences × positions × slots. Position 0 stands for an empty slot, and
    position 1 for the root.
    """
    arcs: Tensor


class TransitionAttacher(Attacher):
    """Scores a transition by a hidden layer over the slots' words, plus the score of any arc it adds."""

    def __init__(self, options: NeuralOptions) -> None:
        super().__init__()
        self.arcs = ArcScorer(options)
        self.slots = nn.Linear(options.hidden_size, SLOTS * options.scorer_size)
        self.nobody = nn.Parameter(torch.zeros(SLOTS * options.scorer_size))
        self.actions = nn.Sequential(
            nn.LeakyReLU(0.1), ByteDropout(options), nn.Linear(options.scorer_size, len(ACTIONS))
        )

    def target(self, heads: Sequence[int]) -> np.ndarray:
        return np.array([(*state.features(), action) for state, action in derivation(heads)], np.int32)

    def loss(self, states: Tensor, targets: Sequence[np.ndarray]) -> Tensor:
        rows = torch.from_numpy(np.concatenate(targets)).to(states.device).long()
        sentences = np.repeat(np.arange(len(targets)), [len(target) for target in targets])
        return summed_loss(self._scores(self._scored(states), sentences, rows[:, :-1]), rows[:, -1])

    def heads(self, states: Tensor) -> np.ndarray:
        """Parse greedily, advancing all the batch's sentences by one transition at a time."""
        scored = self._scored(states)
        parses = [Configuration.start(states.shape[1] - 1)] * len(states)
        while unfinished := [number for number, parse in enumerate(parses) if not parse.is_final]:
            features = torch.tensor([parses[n].features() for n in unfinished], device=states.device)
            actions = self._scores(scored, np.array(unfinished), features).argmax(-1).tolist()
            for number, action in zip(unfinished, actions, strict=True):
                parses[number] = parses[number].after(action)
        return np.array([parse.heads for parse in parses])

    def _scored(self, states: Tensor) -> Scored:
        in_slots = torch.cat([self.nobody.expand(len(states), 1, -1), self.slots(states)], dim=1)
        return Scored(in_slots.view(-1, len(self.nobody) // SLOTS), self.arcs(states))

    def _scores(self, scored: Scored, sentences: np.ndarray, features: Tensor) -> Tensor:
        """Return transition scores, as configurations × actions, with -inf for illegal actions.

        Configuration i belongs to sentence `sentences[i]` of the batch, and `features[i]` is its
        `Configuration.features()`.
        """
        words, legal = features.split([SLOTS, len(ACTIONS)], dim=1)
        sentence = torch.from_numpy(sentences).to(features.device)
        positions = sentence[:, None] * (scored.arcs.shape[1] + 1) + words - NO_WORD
        rows = positions * SLOTS + torch.arange(SLOTS, device=features.device)
        scores = self.actions(functional.embedding_bag(rows, scored.in_slots, mode="sum"))
        top, second = words[:, 0], words[:, 1]
        arcs = torch.stack([scored.arcs[sentence, second, top], scored.arcs[sentence, top, second]], dim=1)
        return (scores + functional.pad(arcs, (2, 0))).masked_fill(legal == 0, -torch.inf)


train = partial(training.train, attacher=TransitionAttacher)
parse = partial(training.parse, attacher=TransitionAttacher)
