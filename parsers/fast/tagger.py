"""A greedy left-to-right UPOS tagger that reads FORM alone, and uses the fast parsers' linear model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from pathlib import Path
from typing import Self

import numpy as np

from ...data.sentence import Sentence
from .corpus import Corpus, normalised, shuffled, word_rows
from .jit import entry_point, int64
from .labeller import UNKNOWN, Labeller, choose_label, count_classes, make_labeller
from .learner import Weights, averaged, frozen, untrained
from .model import Model, load_model, reading, save_model
from .tagger_features import COLUMNS, SLOTS, TEMPLATES, encode_forms, learn_lexicon, with_lexicon
from .templates import Atoms, compile_templates, drop_out, read_atoms

REVISION = 1
"""The tagger's version, which identifies stored tags and taggers. Raise it if a tag could change."""
FOLDS = 5
"""The number of folds in jackknifing, which tags each fold of a training set by training on the rest."""

_NAME = f"tagger {REVISION}"
_LEXICON = "lexicon.npy"
_EPOCHS = 6
_MARGIN = 10
_DROPOUT = 0.2
_BUCKETS_PER_WORD = 24
_OTHER = "X"
"""The tag given to every word if the training set was empty."""


@dataclass(frozen=True)
class Tagger:
    """A trained UPOS tagger: its weights, and a lexicon of the tags that each form had in training."""

    model: Model
    lexicon: np.ndarray

    @classmethod
    def train(cls, train: Sequence[Sentence], dev: Sequence[Sentence] = ()) -> Self:
        """Train a tagger, and keep the epoch that is most accurate on `dev`, or the last if `dev` is empty.

        Training is deterministic: the same sentences always give the same tagger.
        """
        return cls._fit(train, encode_forms(train), dev)

    def tag(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Return copies of the sentences with predicted UPOS, and every other column unchanged."""
        return self._tag(sentences, encode_forms(sentences))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_model(self.model, folder)
        np.save(folder / _LEXICON, self.lexicon)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder):
            return cls(load_model(folder, _NAME), np.load(folder / _LEXICON, allow_pickle=False))

    @classmethod
    def _fit(cls, train: Sequence[Sentence], corpus: Corpus, dev: Sequence[Sentence] = ()) -> Self:
        """Train a tagger on sentences whose forms are already encoded as `corpus`."""
        numbers: dict[str, int] = {}
        rows = np.flatnonzero(word_rows(corpus.starts))
        gold = np.full(len(corpus.words), UNKNOWN, np.int32)
        gold[rows] = [numbers.setdefault(tag, len(numbers)) for sentence in train for tag in sentence.upos]
        tags = tuple(numbers) or (_OTHER,)
        lexicon, corpus = learn_lexicon(corpus, gold[rows])
        dev_corpus = with_lexicon(encode_forms(dev), lexicon)
        dev_gold = np.array([numbers.get(tag, UNKNOWN) for sentence in dev for tag in sentence.upos])

        n_buckets = min(max(len(rows) * _BUCKETS_PER_WORD, 1 << 16), 1 << 23)
        weights = untrained(n_buckets, count_classes(len(tags)))
        allowed = np.ones((1, len(tags)), np.bool_)
        rng = np.random.default_rng(1)
        best, best_correct = None, -1
        for epoch in range(1, _EPOCHS + 1):
            _run_pass(weights, allowed, corpus, gold, rng)
            if dev or epoch == _EPOCHS:
                model = Model(_NAME, ("form",), tags, allowed, n_buckets, averaged(weights).values, epoch)
                correct = np.sum(_predict(model, dev_corpus)[word_rows(dev_corpus.starts)] == dev_gold)
                if correct >= best_correct:
                    best, best_correct = model, correct
        assert best is not None
        return cls(best, lexicon)

    def _tag(self, sentences: Sequence[Sentence], corpus: Corpus) -> list[Sentence]:
        predicted = _predict(self.model, with_lexicon(corpus, self.lexicon))
        tags = np.array(self.model.labels, object)[predicted].tolist()
        return [
            replace(sentence, upos=tuple(tags[start + 1 : end - 1]))
            for sentence, (start, end) in zip(sentences, pairwise(corpus.starts.tolist()), strict=True)
        ]


def jackknife(train: Sequence[Sentence]) -> list[Sentence]:
    """Return the training sentences with UPOS predicted by cross-validation.

    Each sentence is tagged by a tagger that saw neither the sentence nor a copy of it. Folds are contiguous
    stretches of the text, so that the tagger has seldom seen the sentence's document either.
    """
    texts: dict[str, int] = {}
    joined = (normalised("\t".join(sentence.forms)) for sentence in train)
    numbers = np.array([texts.setdefault(text, len(texts)) for text in joined], np.int64)
    folds = numbers * FOLDS // max(1, len(texts))
    corpus = encode_forms(train)

    def select(chosen: np.ndarray) -> tuple[list[Sentence], Corpus]:
        sizes = np.diff(corpus.starts)
        part = Corpus(corpus.words[chosen.repeat(sizes)], np.cumsum([0, *sizes[chosen]], dtype=np.int64))
        return list(compress(train, chosen)), part

    tagged = {}
    for fold in set(folds):
        tagger = Tagger._fit(*select(folds != fold))
        tagged[fold] = iter(tagger._tag(*select(folds == fold)))
    return [next(tagged[fold]) for fold in folds]


def _predict(model: Model, corpus: Corpus) -> np.ndarray:
    unknown = np.full(len(corpus.words), UNKNOWN, np.int32)
    return _run_pass(frozen(model.weights, model.n_buckets), model.allowed, corpus, unknown, None)


def _run_pass(
    weights: Weights, allowed: np.ndarray, corpus: Corpus, gold: np.ndarray, rng: np.random.Generator | None
) -> np.ndarray:
    """Return the predicted tag number for each row of `corpus`, and train wherever `gold` is known."""
    atoms, (table,) = compile_templates([TEMPLATES], SLOTS, ("form",), COLUMNS)
    labeller = make_labeller(drop_out(table, _DROPOUT, rng), allowed, _MARGIN)
    slots, values = np.zeros(len(SLOTS), np.uint32), np.zeros(len(atoms.slots), np.uint64)
    predicted = np.full_like(gold, UNKNOWN)
    _tag_words(labeller, weights, atoms, slots, values, corpus, shuffled(corpus, rng), gold, predicted)
    return predicted


@entry_point
def _tag_words(
    labeller: Labeller,
    weights: Weights,
    atoms: Atoms,
    slots: np.ndarray,
    values: np.ndarray,
    corpus: Corpus,
    order: np.ndarray,
    gold: np.ndarray,
    predicted: np.ndarray,
) -> None:
    """Tag the sentences in `order` into `predicted`, and train on each word whose `gold` tag is known."""
    for sentence in order:
        first, last = corpus.starts[sentence], corpus.starts[sentence + 1] - 1
        for row in range(first + 1, last):
            for slot in range(5):
                slots[slot] = min(max(row + slot - 2, first), last)
            slots[5], slots[6] = predicted[slots[0]], predicted[slots[1]]
            read_atoms(atoms, corpus.words, slots, values)
            predicted[row] = choose_label(labeller, weights, values, int64(0), False, int64(gold[row]))
        weights.clock[0] += 1
