"""Test sentences that are also in train, on which a score measures memory rather than learning."""

from collections.abc import Sequence
from dataclasses import dataclass

from .caveats import is_wordless
from .errors import InputError, counted
from .sentence import Sentence

TOLERATED_PERCENT = 1
"""The percentage of test words that may be in sentences shared with train, without removal or warning."""


@dataclass(frozen=True)
class Overlap:
    """Counts of the test sentences that also occur in the treebank's original training split.

    Sentences are compared by their word forms, after preprocessing such as dropping punctuation.
    """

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
    """Find the test sentences that are also in train, and decide whether to remove them from train.

    They are removed only if they hold over 1% (`TOLERATED_PERCENT`) of the test words. An error is raised if
    that would leave train empty. The result's `overlap` is None if no sentence is shared.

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
