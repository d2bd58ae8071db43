"""A parser's output on released files, brought to gold's sentences and to the words that a study keeps."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from pathlib import Path
from unicodedata import normalize

from .errors import counted
from .prepare import Punct, check_punct, kept_words, select_words
from .same_words import NOT_ALIGNED, ends_early, word_difference, word_fault, zip_same_words
from .sentence import Sentence
from .trees import in_range, missing_head, require_trees


class Predictions:
    """A parser's output, which may have split or joined the gold sentences, but has their words."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._rest = iter(sentences)
        self._path: Path | None = None
        self._read = self._recut = 0

    def beside(self, gold: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
        """Each gold sentence with the prediction for its words."""
        waiting: deque[tuple[Sentence, int]] = deque()
        path, count = None, 0
        for truth in gold:
            path, count = truth.path, count + 1
            if not waiting:
                guess = self._next(truth)
                if not word_fault(truth, guess):
                    yield truth, guess
                    continue
                waiting.extend((guess, word) for word in range(len(guess)))
            yield truth, self._cut_out(truth, waiting)
        if extra := waiting[0][0] if waiting else next(self._rest, None):
            raise extra.error(ends_early(path, count), NOT_ALIGNED, waiting[0][1] if waiting else None)

    def notes(self) -> list[str]:
        if not self._recut:
            return []
        return [
            f"the prediction splits or joins {counted(self._recut, 'gold sentence')}: as in udeval, the "
            "words are scored one by one, and such a sentence may count as no tree"
        ]

    def _next(self, truth: Sentence) -> Sentence:
        if (guess := next(self._rest, None)) is None:
            raise truth.error(ends_early(self._path, self._read), NOT_ALIGNED)
        if fault := missing_head(guess):
            raise fault
        self._path, self._read = guess.path, self._read + 1
        return guess

    def _cut_out(self, truth: Sentence, waiting: deque[tuple[Sentence, int]]) -> Sentence:
        """Take a gold sentence's words. One whose head is outside it heads itself, and so stays wrong."""
        heads, labels = [], []
        for own in range(len(truth)):
            if not waiting:
                guess = self._next(truth)
                waiting.extend((guess, word) for word in range(len(guess)))
            guess, word = waiting.popleft()
            if fault := word_difference(truth, own, guess, word, NOT_ALIGNED):
                raise fault
            head = guess.heads[word]
            inside = 0 < head <= len(guess) and 0 < head + own - word <= len(truth)
            heads.append(0 if head == 0 else head + own - word if inside else own + 1)
            labels.append(guess.deprels[word])
        self._recut += 1
        return truth.with_arcs(heads, labels)


def drop_punctuation(
    golds: Sequence[Iterable[Sentence]], predicted: Predictions, punct: Punct = "drop"
) -> Iterator[tuple[Sentence, Sentence]]:
    """Pairs of the first gold, prepared as in a study, and the prediction on the same words.

    The other golds are the study's other schemes, which have a say in what punctuation goes. A word that the
    parser hung from that goes to the nearest word above. With none, it heads itself and so stays wrong.
    """
    check_punct(punct)
    first, *others = map(require_trees, golds)
    own, *copies = tee(first, len(golds))
    walks = predicted.beside(own), *map(zip_same_words, copies, others)
    starts_document = False
    for (gold, guess), *beside in zip(*walks, strict=True):
        # A document may start with a sentence that is all punctuation, and is dropped.
        starts_document |= gold.starts_document
        if kept := kept_words([gold, *(other for _, other in beside)], punct):
            cleaned = select_words(gold, kept)
            if starts_document:
                cleaned, starts_document = replace(cleaned, extras=((0, "# newdoc"), *cleaned.extras)), False
            yield cleaned, cleaned.with_arcs(_reattached(guess.heads, kept), _labels(gold, guess, kept))


def _reattached(heads: Sequence[int], kept: Sequence[int]) -> list[int]:
    heads, ids = in_range(heads), {0: 0} | {word + 1: new for new, word in enumerate(kept, 1)}
    found = []
    for own, word in enumerate(kept, 1):
        head, passed = heads[word], set()
        while head not in ids and head not in passed:
            passed.add(head)
            head = heads[head - 1]
        found.append(ids.get(head, own))
    return found


def _labels(gold: Sentence, guess: Sentence, kept: Sequence[int]) -> list[str]:
    """Gold's name for its root becomes `root` on this side too."""
    root = gold.deprels[gold.heads.index(0)]
    return [
        "root"
        if (guess.heads[word], guess.deprels[word]) == (0, root)
        else normalize("NFC", guess.deprels[word])
        for word in kept
    ]
