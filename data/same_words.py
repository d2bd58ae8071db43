"""Walking two versions of a text side by side."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from .errors import InputError
from .sentence import Sentence

NOT_ALIGNED = (
    "Both files must hold the same sentences and words in the same order. Tokenisation is not aligned "
    "here: for output with its own tokenisation, use `udeval` from udtools."
)


def word_fault(first: Sentence, second: Sentence, remedy: str = NOT_ALIGNED) -> InputError | None:
    """The first difference in words, placed in the second sentence."""
    if first.forms == second.forms:
        return None
    for word, (ours, theirs) in enumerate(zip_longest(first.words, second.words)):
        if ours != theirs:
            found, due = (
                "the end of the sentence" if form is None else repr(form) for form in (theirs, ours)
            )
            cause = f"the words differ: {found} here, but {due} at {first.place(min(word, len(first) - 1))}"
            return second.error(cause, remedy, min(word, len(second) - 1))
    return None


def zip_same_words(
    first: Iterable[Sentence], second: Iterable[Sentence], remedy: str = NOT_ALIGNED
) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences in pairs, raising at the first that differs in words or has no partner."""
    paths = None, None
    for count, (ours, theirs) in enumerate(zip_longest(first, second)):
        if ours is None or theirs is None:
            shorter = paths[theirs is None] or "the other side"
            cause = f"sentences are missing: {shorter} ends after {count:,}, before this one"
            raise (ours or theirs).error(cause, remedy)  # pyright: ignore[reportOptionalMemberAccess]
        if fault := word_fault(ours, theirs, remedy):
            raise fault
        paths = ours.path, theirs.path
        yield ours, theirs
