"""What the two parsers share: the epochs, the choice of one on dev, and parsing with a saved model."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ...data.sentence import Sentence
from ..base import Arcs, Parsing, Training
from .corpus import Corpus, Trees, blank_trees, decode_trees, encode_trees, encode_words
from .labeller import count_classes
from .learner import Weights, averaged, frozen, untrained
from .model import Model, load_model, save_model

_PLACES_A_WORD = 48
"""The size of the weights' table. A smaller one loses accuracy to collisions, and a larger one is slower."""


class Sweep(Protocol):
    """One pass over a corpus. With `rng` it learns from `trees`; without, it fills them in."""

    def __call__(
        self,
        options: Any,
        inputs: Sequence[str],
        allowed: np.ndarray,
        weights: Weights,
        corpus: Corpus,
        trees: Trees,
        rng: np.random.Generator | None,
    ) -> None: ...


def train(job: Training[Any], parser: str, sweep: Sweep) -> None:
    labels, allowed = _inventory(job.train)
    corpus, dev = encode_words(job.train, job.inputs), encode_words(job.dev, job.inputs)
    gold = encode_trees(job.train, corpus, labels)
    # Dev may have labels that training lacks. They come last, so the others keep their numbers.
    all_labels = tuple(dict.fromkeys([*labels, *(label for s in job.dev for label in s.deprels)]))
    dev_gold = encode_trees(job.dev, dev, all_labels)
    counted = np.unique([job.policy(label) for label in all_labels], return_inverse=True)[1]
    dev_words = sum(map(len, job.dev))

    places = min(max(len(corpus.words) * _PLACES_A_WORD, 1 << 18), 1 << 24)
    weights = untrained(places, classes=count_classes(len(labels)))
    rng = np.random.default_rng(job.seed)
    best, best_correct = None, (-1, -1)
    for epoch in range(1, job.options.epochs + 1):
        sweep(job.options, job.inputs, allowed, weights, corpus, gold, rng)
        mean, found = averaged(weights), blank_trees(dev)
        sweep(job.options, job.inputs, allowed, mean, dev, found, None)
        attached = (found.heads == dev_gold.heads) & (dev_gold.heads >= 0)
        labelled = attached & (counted[found.labels] == counted[dev_gold.labels])
        correct = (int(labelled.sum()), int(attached.sum()))
        las, uas = (100 * count / max(1, dev_words) for count in correct)
        print(f"After epoch {epoch}: dev UAS {uas:.2f} LAS {las:.2f}")  # Into the trial's log.
        if correct >= best_correct:
            best = Model(parser, job.inputs, labels, allowed, places, mean.values, epoch)
            best_correct = correct
    assert best is not None
    save_model(best, job.model)


def parse(job: Parsing[Any], parser: str, sweep: Sweep) -> list[Arcs]:
    model = load_model(job.model, parser)
    corpus = encode_words(job.sentences, model.inputs)
    trees = blank_trees(corpus)
    sweep(job.options, model.inputs, model.allowed, frozen(model.weights, model.places), corpus, trees, None)
    return decode_trees(trees, corpus, model.labels)


def _inventory(sentences: Sequence[Sentence]) -> tuple[tuple[str, ...], np.ndarray]:
    """The labels, and which of them were seen on words with a head (row 0) and on root words (row 1)."""
    seen = dict.fromkeys(
        (head == 0, label) for s in sentences for head, label in zip(s.heads, s.deprels, strict=True)
    )
    # In order of appearance, not of name, so that renaming the labels changes nothing.
    labels = tuple(dict.fromkeys(label for _, label in seen))
    allowed = np.array([[(is_root, label) in seen for label in labels] for is_root in (False, True)])
    allowed[0] |= not allowed[0].any()  # Sentences of one word leave nothing else to choose.
    return labels, allowed
