"""Aligning a parser's output with the gold sentences, and dropping punctuation from both as a study does.

A study trains and scores parsers on the same sentences in several annotation schemes, such as UD and SUD. By
default it drops each word that is a leaf tagged PUNCT in every scheme.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from pathlib import Path
from unicodedata import normalize

from .errors import counted
from .prepare import Punct, check_punct, kept_words, select_words
from .same_words import NOT_ALIGNED, ends_early, word_difference, word_error, zip_same_words
from .sentence import Sentence
from .trees import in_range, missing_head, require_trees


class Predictions:
    """A stream of predicted sentences, which has the gold words but may split or join the gold sentences."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._rest = iter(sentences)
        self._path: Path | None = None
        self._read = self._resegmented = 0

    def beside(self, gold: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
        """Yield each gold sentence with the prediction for its words, re-segmenting the output if needed.

        An error is raised if the words differ, or if either the gold or the output ends before the other.
        """
        waiting: deque[tuple[Sentence, int]] = deque()
        path, count = None, 0
        for gold_sentence in gold:
            path, count = gold_sentence.path, count + 1
            if not waiting:
                prediction = self._next(gold_sentence)
                if not word_error(gold_sentence, prediction):
                    yield gold_sentence, prediction
                    continue
                waiting.extend((prediction, word) for word in range(len(prediction)))
            yield gold_sentence, self._cut_out(gold_sentence, waiting)
        surplus, word = waiting[0] if waiting else (next(self._rest, None), None)
        if surplus:
            raise surplus.error(ends_early(path, count), NOT_ALIGNED, word)

    def notes(self) -> list[str]:
        """Return a warning if any gold sentence was split or joined, and otherwise an empty list."""
        if not self._resegmented:
            return []
        sentences = counted(self._resegmented, "gold sentence")
        return [
            f"the prediction splits or joins {sentences}: as in udeval, the "
            "words are scored one by one, and such a sentence may count as no tree"
        ]

    def _next(self, gold_sentence: Sentence) -> Sentence:
        if (prediction := next(self._rest, None)) is None:
            raise gold_sentence.error(ends_early(self._path, self._read), NOT_ALIGNED)
        if error := missing_head(prediction):
            raise error
        self._path, self._read = prediction.path, self._read + 1
        return prediction

    def _cut_out(self, gold_sentence: Sentence, waiting: deque[tuple[Sentence, int]]) -> Sentence:
        """Return the prediction for one gold sentence, taking its words from the front of `waiting`.

        `waiting` holds (predicted sentence, word index) pairs. A word whose predicted head lies outside the
        gold sentence becomes its own head, so that it is scored as wrong.
        """
        heads, labels = [], []
        for gold_word in range(len(gold_sentence)):
            if not waiting:
                prediction = self._next(gold_sentence)
                waiting.extend((prediction, word) for word in range(len(prediction)))
            prediction, word = waiting.popleft()
            if error := word_difference(gold_sentence, gold_word, prediction, word, NOT_ALIGNED):
                raise error
            head = prediction.heads[word]
            shifted_head = head + gold_word - word
            if head == 0:
                heads.append(0)
            elif 0 < head <= len(prediction) and 0 < shifted_head <= len(gold_sentence):
                heads.append(shifted_head)
            else:
                heads.append(gold_word + 1)
            labels.append(prediction.deprels[word])
        self._resegmented += 1
        return gold_sentence.with_arcs(heads, labels)


def drop_punctuation(
    golds: Sequence[Iterable[Sentence]], predicted: Predictions, punct: Punct = "drop"
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield (gold, prediction) pairs without the punctuation that a study would drop.

    A word that the parser attached to dropped punctuation is reattached to its nearest kept ancestor. If
    there is none, the word becomes its own head, so that it is scored as wrong.

    Args:
        golds: The gold sentences in each of the study's schemes. The first scheme is the one yielded. The
            others are needed because punctuation is dropped only if it is a leaf in every scheme.
        predicted: The parser's output in the first scheme.
        punct: With "keep", no word is dropped.
    """
    check_punct(punct)
    first, *others = map(require_trees, golds)
    scored_gold, *copies = tee(first, len(golds))
    pair_streams = predicted.beside(scored_gold), *map(zip_same_words, copies, others)
    starts_document = False
    for (gold, prediction), *other_pairs in zip(*pair_streams, strict=True):
        # A document may start with a sentence that is all punctuation, and is dropped.
        starts_document |= gold.starts_document
        if kept := kept_words([gold, *(other for _, other in other_pairs)], punct):
            cleaned = select_words(gold, kept)
            if starts_document:
                cleaned = replace(cleaned, extras=((0, "# newdoc"), *cleaned.extras))
                starts_document = False
            yield (
                cleaned,
                cleaned.with_arcs(_reattached(prediction.heads, kept), _labels(gold, prediction, kept)),
            )


def _reattached(heads: Sequence[int], kept: Sequence[int]) -> list[int]:
    """Return the renumbered heads of the words at the indices `kept`.

    A dropped head is replaced by its nearest kept ancestor. If there is none, or the head is out of range,
    the word becomes its own head.
    """
    heads = in_range(heads)
    new_ids = {0: 0} | {word + 1: new for new, word in enumerate(kept, 1)}
    new_heads = []
    for new_id, word in enumerate(kept, 1):
        head, visited = heads[word], set()
        while head not in new_ids and head not in visited:
            visited.add(head)
            head = heads[head - 1]
        new_heads.append(new_ids.get(head, new_id))
    return new_heads


def _labels(gold: Sentence, prediction: Sentence, kept: Sequence[int]) -> list[str]:
    """Return the predicted labels of the words at the indices `kept`.

    A predicted root that has the gold root's label, such as `ROOT`, is labelled `root`, as the gold root will
    be.
    """
    root = gold.deprels[gold.heads.index(0)]
    return [
        "root"
        if (prediction.heads[word], prediction.deprels[word]) == (0, root)
        else normalize("NFC", prediction.deprels[word])
        for word in kept
    ]
