"""The training loop and parsing function that both neural parsers share."""

from collections.abc import Iterable

import numpy as np
import torch

from ...data.errors import InputError
from ...data.sentence import Sentence
from ..backend import BestEpoch, select_device
from ..base import Arcs, BackendError, Parsing, Training
from .adapter import NeuralOptions
from .batches import Batcher, Vocabulary
from .encoding import Encoding, NoEncoding, Origin
from .model import Description, MakeAttacher, NeuralModel
from .network import padded

WARM_UP = 0.05
"""The share of training over which the learning rate rises linearly. The rate then falls to zero."""
BETAS, WEIGHT_DECAY, LARGEST_GRADIENT = (0.9, 0.95), 0.05, 1.0


def train(job: Training[NeuralOptions], attacher: MakeAttacher) -> None:
    """Train a parser, and save the epoch that is best on dev into `job.model`.

    `attacher` builds the part of the network that predicts heads, which is graph-based or transition-based.
    """
    device = select_device(job.device)
    encoding = _encoding(job, [*job.train, *job.dev])
    torch.manual_seed(job.seed)
    rng = np.random.default_rng(job.seed)
    words = sum(map(len, job.train))
    options = job.options.model_copy(update={"dropout": job.options.dropout_for(words)})
    vocabulary = Vocabulary.of(job.train)
    model = NeuralModel(Description(origin=encoding.origin, vocabulary=vocabulary), attacher, options, device)
    network = model.network
    text, dev = Batcher(job.train, encoding, vocabulary), Batcher(job.dev, encoding, vocabulary)
    network.reader.standardise(text.sample())
    numbers = {label: number for number, label in enumerate(vocabulary.labels)}
    heads = [np.array(sentence.heads) for sentence in job.train]
    labels = [np.array([numbers[label] for label in sentence.deprels]) for sentence in job.train]
    targets = [network.attacher.target(sentence.heads) for sentence in job.train]

    optimiser = torch.optim.AdamW(network.parameters(), betas=BETAS, weight_decay=WEIGHT_DECAY, fused=True)
    best = BestEpoch(job.dev, job.policy)
    epochs = options.epochs_for(words)
    for epoch in range(epochs):
        network.train()
        batches = text.shuffled(options.batch_size, rng)
        for number, members in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            rate = options.learning_rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            optimiser.param_groups[0]["lr"] = rate
            loss = network.loss(
                text.batch(members, device),
                [targets[member] for member in members],
                padded([heads[member] for member in members], device),
                padded([labels[member] for member in members], device),
            )
            if not loss.isfinite():
                raise BackendError("training diverged", "Lower the learning_rate.")
            optimiser.zero_grad()
            (loss / options.batch_size).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
            optimiser.step()
        if best.improves(model.parse(dev)):
            model.save(job.model)


def parse(job: Parsing[NeuralOptions], attacher: MakeAttacher) -> list[Arcs]:
    model = NeuralModel.load(job.model, attacher, job.options, select_device(job.device))
    if not job.sentences:
        return []
    encoding = _encoding(job, job.sentences, model.description.origin)
    return model.parse(Batcher(job.sentences, encoding, model.description.vocabulary))


def _encoding(
    job: Training[NeuralOptions] | Parsing[NeuralOptions],
    sentences: Iterable[Sentence],
    trained_on: Origin | None = None,
) -> Encoding | NoEncoding:
    """Return the pretrained encoder's vectors for the sentences: `job.encoding` if set, or else new ones.

    New ones are written to `job.scratch`. If `trained_on` is given, raise `InputError` unless the vectors
    come from that encoder and layer.
    """
    options = job.options
    if "form" not in job.inputs:
        return NoEncoding()
    if job.encoding:
        encoding = Encoding(job.encoding)
        _check_origin(encoding.origin, trained_on, options)
        return encoding
    from .words import WordEncoder

    layer = trained_on.layer if trained_on else options.layer
    encoder = WordEncoder(options.encoder, layer, options.precision_on(job.device), job.device)
    _check_origin(encoder.origin, trained_on, options)
    return encoder.write((sentence.words for sentence in sentences), job.scratch)


def _check_origin(origin: Origin, trained_on: Origin | None, options: NeuralOptions) -> None:
    if trained_on and origin != trained_on:
        cause = f"the encoder {options.encoder!r} is not the one that the model was trained on"
        raise InputError(cause, "Give a folder with that one as --encoder, or train the model again.")
