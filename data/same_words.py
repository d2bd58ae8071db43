"""Matching the sentences of two annotations of one text, and reporting where their words differ."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from unicodedata import normalize

from .errors import InputError
from .sentence import Sentence

SAME_WORDS = "Both files must hold the same words in the same order."


def word_error(first: Sentence, second: Sentence, remedy: str = SAME_WORDS) -> InputError | None:
    """Return an error, located in `second`, for the first word that differs, or None if all words match."""
    if first.forms == second.forms:
        return None
    words = range(max(len(first), len(second)))
    return next(filter(None, (word_difference(first, word, second, word, remedy) for word in words)), None)


def word_difference(first: Sentence, i: int, second: Sentence, j: int, remedy: str) -> InputError | None:
    """Return an error if word `i` of `first` differs from word `j` of `second`, and otherwise None.

    Either index may be past the end of its sentence. Case is ignored inside a multiword token of either
    sentence, because UD has no rule for which of its words takes the capital.
    """
    places = (first, i), (second, j)
    first_form, second_form = (
        normalize("NFC", sentence.forms[word]) if word < len(sentence) else "" for sentence, word in places
    )
    if first_form == second_form:
        return None
    in_multiword_token = any(
        word in token.words for sentence, word in places for token in sentence.multiword_tokens
    )
    if in_multiword_token and first_form.casefold() == second_form.casefold():
        return None
    actual, expected = (
        repr(form) if form else "the end of the sentence" for form in (second_form, first_form)
    )
    cause = f"the words differ: {actual} here, but {expected} at {first.place(min(i, len(first) - 1))}"
    return second.error(cause, remedy, min(j, len(second) - 1))


def caseless(sentence: Sentence) -> str:
    """Return the sentence's forms as one case-folded string, a key to find sentences with the same words."""
    return normalize("NFC", "\t".join(sentence.forms)).casefold()


def partners(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[Sentence | None]:
    """Return, for each sentence of `ours`, the sentence of `theirs` with the same words, or None.

    Each sentence is matched at most once. Duplicates are matched by sent_id first, and then in order.
    """
    matches: list[Sentence | None] = [None] * len(ours)
    taken: set[int] = set()
    for key in (lambda sentence: (caseless(sentence), sentence.sent_id), caseless):
        free = defaultdict(deque)
        for position, sentence in enumerate(theirs):
            if position not in taken:
                free[key(sentence)].append(position)
        for position, sentence in enumerate(ours):
            candidates = free[key(sentence)] if matches[position] is None else deque()
            partner = next((index for index in candidates if not word_error(sentence, theirs[index])), None)
            if partner is not None:
                candidates.remove(partner)
                taken.add(partner)
                matches[position] = theirs[partner]
    return matches


def zip_same_words(
    first: Iterable[Sentence], second: Iterable[Sentence], remedy: str = SAME_WORDS
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield the sentences in pairs, raising an error if their words differ or one side ends early."""
    our_path = their_path = None
    for count, (ours, theirs) in enumerate(zip_longest(first, second)):
        if ours is None:
            raise theirs.error(ends_early(our_path, count), remedy)
        if theirs is None:
            raise ours.error(ends_early(their_path, count), remedy)
        if error := word_error(ours, theirs, remedy):
            raise error
        our_path, their_path = ours.path, theirs.path
        yield ours, theirs


def ends_early(path: Path | None, sentences: int) -> str:
    """Return the error message for a file that ends too soon, after this number of `sentences`."""
    return f"sentences are missing: {path or 'the other side'} ends after {sentences:,}, before this one"
