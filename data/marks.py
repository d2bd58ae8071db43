"""A parser's output on released files, brought to the words that a study would have given it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from unicodedata import normalize

from .prepare import Punct, check_punct, kept_words, select_words
from .same_words import Predictions, zip_same_words
from .sentence import Sentence
from .trees import in_range, require_trees


def drop_marks(
    golds: Sequence[Iterable[Sentence]], predicted: Predictions, punct: Punct = "drop"
) -> Iterator[tuple[Sentence, Sentence]]:
    """Pairs of the first gold, prepared as in a study, and the prediction on the same words.

    The other golds are the study's other schemes, which have a say in which marks go. A word that the parser
    hung from a dropped mark goes to the nearest word above. With none, it heads itself and so stays wrong.
    """
    check_punct(punct)
    first, *others = map(require_trees, golds)
    own, *copies = tee(first, len(golds))
    walks = predicted.beside(own), *map(zip_same_words, copies, others)
    for (gold, guess), *beside in zip(*walks, strict=True):
        if kept := kept_words([gold, *(other for _, other in beside)], punct):
            cleaned = select_words(gold, kept)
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
