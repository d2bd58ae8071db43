"""The training loop, epoch selection on dev, and parsing with a saved model, for both fast parsers.

Features are hashed to buckets, the entries of one table of weights. A corpus has a row for each word and two
more for each sentence. A revision is a numbered, frozen set of a parser's features and settings, which its
config holds.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..backend import seen_labels
from ..base import Arcs, Parsing, Training
from .config import ParserConfig
from .corpus import Trees, blank_trees, common_forms, decode_trees, encode_trees, encode_words
from .labeller import count_classes
from .learner import averaged, frozen, untrained
from .model import Model, load_model, save_model

RunPass = Callable[..., None]
"""A function that makes one pass over a corpus: `beam.run_pass` or `graph_search.run_pass`."""


USUAL_LIMIT = 1 << 24
"""The number of buckets beyond which the weight table no longer grows in proportion to the training set."""
BYTES_PER_BUCKET = 22
"""The memory that one bucket takes in training: its weight, its history and its average."""


def table_size(rows: int, config: ParserConfig, megabytes: int | None) -> int:
    """Return the number of hash buckets for a training corpus of `rows` rows, within `megabytes` if given."""
    n_buckets = max(rows * config.buckets_per_word, 1 << 18)
    if n_buckets > USUAL_LIMIT:
        n_buckets = round(USUAL_LIMIT * (n_buckets / USUAL_LIMIT) ** config.table_growth)
    return min(n_buckets, megabytes * 10**6 // BYTES_PER_BUCKET if megabytes else 1 << 31)


def train(job: Training[Any], parser: str, config: ParserConfig, run_pass: RunPass) -> None:
    """Train a model, and save the epoch that is best on dev into `job.model`.

    Epochs before `config.first_dev_epoch` are not candidates, unless they are the last. A tie goes to the
    later epoch. `parser` is the name and revision to record in the model, such as "fast-graph 3".
    """
    names, root_labels, other_labels = seen_labels(job.train)
    labels = tuple(names)
    allowed = np.array([np.isin(names, other_labels), np.isin(names, root_labels)])
    common = common_forms(job.train, config.min_form_count) if config.min_form_count else None
    corpus = encode_words(job.train, job.inputs, common)
    gold = encode_trees(job.train, corpus, labels)
    run = partial(run_pass, config, job.options, job.inputs, allowed)
    n_buckets = table_size(len(corpus.words), config, getattr(job.options, "memory", None))
    weights = untrained(n_buckets, classes=count_classes(len(labels)))
    rng = np.random.default_rng(job.seed)
    last = job.options.epochs
    first = min(config.first_dev_epoch, last)
    dev = _DevSet(job, labels, common) if first < last else None
    best, best_scores = None, (-1.0, -1.0)
    for epoch in range(1, last + 1):
        run(weights, corpus, gold, rng)
        if epoch < first:
            continue
        mean, scores = averaged(weights), best_scores
        if dev:
            predicted = blank_trees(dev.corpus)
            run(mean, dev.corpus, predicted, None)
            las, uas = scores = dev.score(predicted)
            print(f"After epoch {epoch}: dev UAS {uas:.2f} LAS {las:.2f}")  # Into the trial's log.
        if scores >= best_scores:
            best = Model(parser, job.inputs, labels, allowed, n_buckets, mean.values, epoch, common)
            best_scores = scores
    assert best is not None
    save_model(best, job.model)


def parse(job: Parsing[Any], configs: Mapping[str, ParserConfig], run_pass: RunPass) -> list[Arcs]:
    """Parse with the model in `job.model`. `configs` maps a name such as "fast-graph 3" to its config."""
    model = load_model(job.model, *configs)
    config = configs[model.parser]
    # An option that was not given has the default of the model's revision.
    options = config.schema.resolve(job.options.model_dump(exclude_unset=True))
    corpus = encode_words(job.sentences, model.inputs, model.common)
    trees = blank_trees(corpus)
    weights = frozen(model.weights, model.n_buckets)
    run_pass(config, options, model.inputs, model.allowed, weights, corpus, trees, None)
    return decode_trees(trees, corpus, model.labels)


class _DevSet:
    """The encoded dev set, which scores parses after cutting label subtypes as `job.policy` says."""

    def __init__(self, job: Training[Any], labels: Sequence[str], common: np.ndarray | None) -> None:
        self.corpus = encode_words(job.dev, job.inputs, common)
        # Dev may have labels that training lacks. They come last, so the others keep their numbers.
        dev_labels = [label for sentence in job.dev for label in sentence.deprels]
        all_labels = tuple(dict.fromkeys([*labels, *dev_labels]))
        self._gold = encode_trees(job.dev, self.corpus, all_labels)
        self._counted = np.unique([job.policy(label) for label in all_labels], return_inverse=True)[1]
        self._words = max(1, sum(map(len, job.dev)))

    def score(self, predicted: Trees) -> tuple[float, float]:
        """Return the LAS and UAS of the predicted trees, as percentages."""
        attached = (predicted.heads == self._gold.heads) & (self._gold.heads >= 0)
        labelled = attached & (self._counted[predicted.labels] == self._counted[self._gold.labels])
        return 100 * int(labelled.sum()) / self._words, 100 * int(attached.sum()) / self._words
