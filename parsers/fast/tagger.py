"""A UPOS tagger on the parsers' learner. It reads FORM alone, and tags greedily from left to right."""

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
"""Raise it with any change that could alter a tag: stored tags and taggers are known by it."""
FOLDS = 5

_NAME = f"tagger {REVISION}"
_LEXICON = "lexicon.npy"
_EPOCHS = 6
_MARGIN = 10
_DROPOUT = 0.2
_PLACES_A_WORD = 24
_OTHER = "X"
"""The tag of every word when there was nothing to learn from."""


@dataclass(frozen=True)
class Tagger:
    model: Model
    lexicon: np.ndarray

    @classmethod
    def train(cls, train: Sequence[Sentence], dev: Sequence[Sentence] = ()) -> Self:
        """The same sentences always give the same tagger. `dev` chooses the epoch."""
        return cls._fit(train, encode_forms(train), dev)

    def tag(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences with only UPOS replaced."""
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
        numbers: dict[str, int] = {}
        rows, gold = np.flatnonzero(word_rows(corpus.starts)), np.full(len(corpus.words), UNKNOWN, np.int32)
        gold[rows] = [numbers.setdefault(tag, len(numbers)) for sentence in train for tag in sentence.upos]
        tags = tuple(numbers) or (_OTHER,)
        lexicon, corpus = learn_lexicon(corpus, gold[rows])
        dev_corpus = with_lexicon(encode_forms(dev), lexicon)
        dev_gold = np.array([numbers.get(tag, UNKNOWN) for sentence in dev for tag in sentence.upos])

        places = min(max(len(rows) * _PLACES_A_WORD, 1 << 16), 1 << 23)
        weights, allowed = untrained(places, count_classes(len(tags))), np.ones((1, len(tags)), np.bool_)
        rng = np.random.default_rng(1)
        best, best_correct = None, -1
        for epoch in range(1, _EPOCHS + 1):
            _sweep(weights, allowed, corpus, gold, rng)
            if dev or epoch == _EPOCHS:
                model = Model(_NAME, ("form",), tags, allowed, places, averaged(weights).values, epoch)
                correct = np.sum(_predict(model, dev_corpus)[word_rows(dev_corpus.starts)] == dev_gold)
                if correct >= best_correct:
                    best, best_correct = model, correct
        assert best is not None
        return cls(best, lexicon)

    def _tag(self, sentences: Sequence[Sentence], corpus: Corpus) -> list[Sentence]:
        found = _predict(self.model, with_lexicon(corpus, self.lexicon))
        tags = np.array(self.model.labels, object)[found].tolist()
        return [
            replace(sentence, upos=tuple(tags[start + 1 : end - 1]))
            for sentence, (start, end) in zip(sentences, pairwise(corpus.starts.tolist()), strict=True)
        ]


def jackknife(train: Sequence[Sentence]) -> list[Sentence]:
    """Each sentence tagged by a tagger that saw neither it nor a copy of it.

    Folds are stretches of the text, so that a tagger seldom knows a sentence's document either.
    """
    texts: dict[str, int] = {}
    joined = (normalised("\t".join(sentence.forms)) for sentence in train)
    numbers = np.array([texts.setdefault(text, len(texts)) for text in joined], np.int64)
    folds, corpus = numbers * FOLDS // max(1, len(texts)), encode_forms(train)

    def select(chosen: np.ndarray) -> tuple[list[Sentence], Corpus]:
        sizes = np.diff(corpus.starts)
        part = Corpus(corpus.words[chosen.repeat(sizes)], np.cumsum([0, *sizes[chosen]], dtype=np.int64))
        return list(compress(train, chosen)), part

    tagged = {
        held: iter(Tagger._fit(*select(folds != held))._tag(*select(folds == held))) for held in set(folds)
    }
    return [next(tagged[held]) for held in folds]


def _predict(model: Model, corpus: Corpus) -> np.ndarray:
    unknown = np.full(len(corpus.words), UNKNOWN, np.int32)
    return _sweep(frozen(model.weights, model.places), model.allowed, corpus, unknown, None)


def _sweep(
    weights: Weights, allowed: np.ndarray, corpus: Corpus, gold: np.ndarray, rng: np.random.Generator | None
) -> np.ndarray:
    """A tag's number for each row. The tags that `gold` knows are learned from on the way."""
    atoms, (table,) = compile_templates([TEMPLATES], SLOTS, ("form",), COLUMNS)
    labeller = make_labeller(drop_out(table, _DROPOUT, rng), allowed, _MARGIN)
    slots, values = np.zeros(len(SLOTS), np.uint32), np.zeros(len(atoms.slots), np.uint64)
    found = np.full_like(gold, UNKNOWN)
    _tag_words(labeller, weights, atoms, slots, values, corpus, shuffled(corpus, rng), gold, found)
    return found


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
    found: np.ndarray,
) -> None:
    for sentence in order:
        first, last = corpus.starts[sentence], corpus.starts[sentence + 1] - 1
        for row in range(first + 1, last):
            for slot in range(5):
                slots[slot] = min(max(row + slot - 2, first), last)
            slots[5], slots[6] = found[slots[0]], found[slots[1]]
            read_atoms(atoms, corpus.words, slots, values)
            found[row] = choose_label(labeller, weights, values, int64(0), False, int64(gold[row]))
        weights.clock[0] += 1
