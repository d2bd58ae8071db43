"""Walking two versions of a text side by side."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from unicodedata import normalize

from .errors import InputError
from .sentence import Sentence

NOT_ALIGNED = (
    "Both files must hold the same words in the same order. Tokenisation is not aligned "
    "here: for output with its own tokenisation, use `udeval` from udtools."
)


def word_fault(first: Sentence, second: Sentence, remedy: str = NOT_ALIGNED) -> InputError | None:
    """The first difference in words, placed in the second sentence."""
    if first.forms == second.forms:
        return None
    words = range(max(len(first), len(second)))
    return next(filter(None, (word_difference(first, word, second, word, remedy) for word in words)), None)


def word_difference(first: Sentence, i: int, second: Sentence, j: int, remedy: str) -> InputError | None:
    """Between word `i` of the first sentence and word `j` of the second, either of which may be past the end.

    Letter case doesn't count within a multiword token of either: UD has no rule for where a capital goes.
    """
    places = (first, i), (second, j)
    ours, theirs = (normalize("NFC", s.forms[word]) if word < len(s) else "" for s, word in places)
    if ours == theirs:
        return None
    fused = any(word in token.words for s, word in places for token in s.multiword_tokens)
    if fused and ours.casefold() == theirs.casefold():
        return None
    found, due = (repr(form) if form else "the end of the sentence" for form in (theirs, ours))
    cause = f"the words differ: {found} here, but {due} at {first.place(min(i, len(first) - 1))}"
    return second.error(cause, remedy, min(j, len(second) - 1))


def caseless(sentence: Sentence) -> str:
    """Equal for any two sentences with the same words."""
    return normalize("NFC", "\t".join(sentence.forms)).casefold()


def partners(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[Sentence | None]:
    """For each of ours, a sentence with the same words. Among repeated ones the id decides, then order."""
    found: list[Sentence | None] = [None] * len(ours)
    taken: set[int] = set()
    for key in (lambda s: (caseless(s), s.sent_id), caseless):
        free = defaultdict(deque)
        for position, sentence in enumerate(theirs):
            if position not in taken:
                free[key(sentence)].append(position)
        for position, sentence in enumerate(ours):
            candidates = free[key(sentence)] if found[position] is None else deque()
            partner = next((p for p in candidates if not word_fault(sentence, theirs[p])), None)
            if partner is not None:
                candidates.remove(partner)
                taken.add(partner)
                found[position] = theirs[partner]
    return found


def zip_same_words(
    first: Iterable[Sentence], second: Iterable[Sentence], remedy: str = NOT_ALIGNED
) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences in pairs, raising at the first that differs in words or has no partner."""
    our_path = their_path = None
    for count, (ours, theirs) in enumerate(zip_longest(first, second)):
        if ours is None:
            raise theirs.error(ends_early(our_path, count), remedy)
        if theirs is None:
            raise ours.error(ends_early(their_path, count), remedy)
        if fault := word_fault(ours, theirs, remedy):
            raise fault
        our_path, their_path = ours.path, theirs.path
        yield ours, theirs


def ends_early(path: Path | None, sentences: int) -> str:
    return f"sentences are missing: {path or 'the other side'} ends after {sentences:,}, before this one"
