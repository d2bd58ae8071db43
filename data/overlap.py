"""Test sentences that are also in train, on which a score measures memory rather than learning."""

from collections.abc import Sequence
from dataclasses import dataclass

from .caveats import is_wordless
from .errors import InputError, counted
from .sentence import Sentence

TOLERATED_PERCENT = 1
"""Overlap of up to this percentage of the test words is left in train, without a warning."""


@dataclass(frozen=True)
class Overlap:
    """Counts of the test sentences that also occur, word for word after preprocessing, in released train."""

    test_sentences: int
    test_words: int
    """The number of words in those test sentences."""
    removed_from_train: int
    """The number of training sentences removed. It is 0 if the overlap was tolerated or kept on request."""


@dataclass(frozen=True)
class OverlapCheck:
    """The overlap between train and test, with the training sentences to remove and the warnings to show."""

    overlap: Overlap | None
    removed_positions: frozenset[int] = frozenset()
    """The positions in train of the sentences to remove."""
    notes: tuple[str, ...] = ()


def check_overlap(train: Sequence[Sentence], test: Sequence[Sentence], keep: bool) -> OverlapCheck:
    """Find the test sentences that are also in train, and decide whether train must lose them.

    Args:
        train: The whole released train split, with punctuation already dropped.
        test: The test split, prepared in the same way.
        keep: Remove nothing, and warn instead.
    """
    train_forms = {sentence.forms for sentence in train}
    repeated = [sentence for sentence in test if sentence.forms in train_forms and not is_wordless(sentence)]
    if not repeated:
        return OverlapCheck(None)

    repeated_words, test_words = sum(map(len, repeated)), sum(map(len, test))
    untouched = Overlap(len(repeated), repeated_words, removed_from_train=0)
    if 100 * repeated_words <= TOLERATED_PERCENT * test_words:
        return OverlapCheck(untouched)

    finding = (
        f"{len(repeated):,} of {len(test):,} test sentences ({repeated_words / test_words:.1%} of the test "
        "words) are also in train, word for word"
    )
    if keep:
        note = f"{finding}; the released split is kept, so on those a score measures memory"
        return OverlapCheck(untouched, notes=(note,))

    repeated_forms = {sentence.forms for sentence in repeated}
    removed = frozenset(
        position for position, sentence in enumerate(train) if sentence.forms in repeated_forms
    )
    if len(removed) == len(train):
        raise InputError(
            "every sentence of train is also in test, so nothing is left to train on",
            "Give a separate test split, cross-validate with --folds, or give --keep-overlap.",
        )
    note = (
        f"{finding}, so train loses {counted(len(removed), 'sentence')} in every scheme; "
        "--keep-overlap keeps the released split"
    )
    return OverlapCheck(Overlap(len(repeated), repeated_words, len(removed)), removed, (note,))
