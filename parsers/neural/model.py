"""A trained neural parser, stored as a JSON file and a safetensors file, with no pickle."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ...data.errors import InputError
from ..base import Arcs
from .adapter import NeuralOptions
from .batches import Batcher, Vocabulary
from .encoding import Origin
from .network import Attacher, LabelScorer, ParserNetwork, Reader
from .source import first_line

DESCRIPTION, WEIGHTS = "network.json", "weights.safetensors"

MakeAttacher = Callable[[Any], Attacher]


class Description(BaseModel, frozen=True):
    """The contents of network.json: the encoder that the network was trained on, and its vocabulary."""

    origin: Origin
    vocabulary: Vocabulary


class NeuralModel:
    """A parser network with its description, which can be saved, loaded and run on sentences."""

    def __init__(
        self, description: Description, attacher: MakeAttacher, options: NeuralOptions, device: torch.device
    ) -> None:
        self.description, self.device = description, device
        reader = Reader(options, description.origin.width, description.vocabulary)
        labeller = LabelScorer(options, description.vocabulary)
        self.network = ParserNetwork(reader, attacher(options), labeller).to(device)

    @classmethod
    def load(cls, folder: Path, attacher: MakeAttacher, options: NeuralOptions, device: torch.device) -> Self:
        try:
            description = Description.model_validate_json((folder / DESCRIPTION).read_bytes())
            weights = load_file(folder / WEIGHTS)
        except (OSError, ValidationError, SafetensorError) as error:
            cause = f"the model cannot be read ({first_line(error)})"
            raise InputError(cause, "Train the model again.", path=folder) from None
        model = cls(description, attacher, options, device)
        model.network.load_state_dict(weights)
        return model

    def save(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_bytes(self.description.model_dump_json().encode())
        # On a GPU an LSTM's weights share one block of memory, which safetensors refuses.
        weights = {name: tensor.to("cpu", copy=True) for name, tensor in self.network.state_dict().items()}
        save_file(weights, folder / WEIGHTS)

    @torch.no_grad()
    def parse(self, text: Batcher) -> list[Arcs]:
        """Return the predicted arcs of every sentence in `text`, in order."""
        self.network.eval()
        names = self.description.vocabulary.labels
        parses = {}
        for members in text.unpadded():
            predicted = self.network.predict(text.batch(members, self.device))
            for member, heads, labels in zip(members, *predicted, strict=True):
                parses[member] = Arcs(heads, [names[label] for label in labels])
        return [parses[member] for member in range(len(parses))]
