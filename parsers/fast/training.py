"""What the two parsers share: the epochs, the choice of one on dev, and parsing with a saved model."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..backend import seen_labels
from ..base import Arcs, Parsing, Training
from .corpus import Trees, blank_trees, common_forms, decode_trees, encode_trees, encode_words
from .designs import Design
from .labeller import count_classes
from .learner import averaged, frozen, untrained
from .model import Model, load_model, save_model

Sweep = Callable[..., None]
"""One pass over a corpus. With `rng` it learns from `trees`; without, it fills them in."""


USUAL_LIMIT, BYTES_A_PLACE = 1 << 24, 22
"""The bytes are those of the weights, their history and their mean, while training."""


def table_size(rows: int, design: Design, megabytes: int | None) -> int:
    places = max(rows * design.places_a_word, 1 << 18)
    if places > USUAL_LIMIT:
        places = round(USUAL_LIMIT * (places / USUAL_LIMIT) ** design.table_growth)
    return min(places, megabytes * 10**6 // BYTES_A_PLACE if megabytes else 1 << 31)


def train(job: Training[Any], parser: str, design: Design, sweep: Sweep) -> None:
    names, root_labels, other_labels = seen_labels(job.train)
    labels, allowed = tuple(names), np.array([np.isin(names, other_labels), np.isin(names, root_labels)])
    common = common_forms(job.train, design.fewest_uses) if design.fewest_uses else None
    corpus = encode_words(job.train, job.inputs, common)
    gold = encode_trees(job.train, corpus, labels)
    run = partial(sweep, design, job.options, job.inputs, allowed)
    places = table_size(len(corpus.words), design, getattr(job.options, "memory", None))
    weights = untrained(places, classes=count_classes(len(labels)))
    rng, last = np.random.default_rng(job.seed), job.options.epochs
    first = min(design.first_dev_epoch, last)
    dev = _DevSet(job, labels, common) if first < last else None
    best, best_scores = None, (-1.0, -1.0)
    for epoch in range(1, last + 1):
        run(weights, corpus, gold, rng)
        if epoch < first:
            continue
        mean, scores = averaged(weights), best_scores
        if dev:
            run(mean, dev.corpus, found := blank_trees(dev.corpus), None)
            las, uas = scores = dev.score(found)
            print(f"After epoch {epoch}: dev UAS {uas:.2f} LAS {las:.2f}")  # Into the trial's log.
        if scores >= best_scores:
            best, best_scores = (
                Model(parser, job.inputs, labels, allowed, places, mean.values, epoch, common),
                scores,
            )
    assert best is not None
    save_model(best, job.model)


def parse(job: Parsing[Any], designs: Mapping[str, Design], sweep: Sweep) -> list[Arcs]:
    model = load_model(job.model, *designs)
    design = designs[model.parser]
    # An option that was not given has the default of the model's revision.
    options = design.schema.resolve(job.options.model_dump(exclude_unset=True))
    corpus = encode_words(job.sentences, model.inputs, model.common)
    trees = blank_trees(corpus)
    weights = frozen(model.weights, model.places)
    sweep(design, options, model.inputs, model.allowed, weights, corpus, trees, None)
    return decode_trees(trees, corpus, model.labels)


class _DevSet:
    """Scores parses of dev, under the study's label policy."""

    def __init__(self, job: Training[Any], labels: Sequence[str], common: np.ndarray | None) -> None:
        self.corpus = encode_words(job.dev, job.inputs, common)
        # Dev may have labels that training lacks. They come last, so the others keep their numbers.
        all_labels = tuple(dict.fromkeys([*labels, *(label for s in job.dev for label in s.deprels)]))
        self._gold = encode_trees(job.dev, self.corpus, all_labels)
        self._counted = np.unique([job.policy(label) for label in all_labels], return_inverse=True)[1]
        self._words = max(1, sum(map(len, job.dev)))

    def score(self, found: Trees) -> tuple[float, float]:
        """LAS, then UAS."""
        attached = (found.heads == self._gold.heads) & (self._gold.heads >= 0)
        labelled = attached & (self._counted[found.labels] == self._counted[self._gold.labels])
        return 100 * int(labelled.sum()) / self._words, 100 * int(attached.sum()) / self._words
