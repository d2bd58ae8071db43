"""Attaching punctuation that a parser never saw, by UD's guidelines for `punct`.

See https://universaldependencies.org/u/dep/punct.html. Words are given by their ids, which start at 1.
"""

from collections.abc import Iterator, Sequence

from .sentence import Sentence

# fmt: off
_CLOSING_MARKS = {
    "(": ")", "[": "]", "{": "}", "（": "）", "【": "】", "〈": "〉", "《": "》", "「": "」", "『": "』",
    '"': '"', "'": "'", "“": "”", "‘": "’", "„": "“”", "‚": "‘’", "”": "”", "«": "»", "‹": "›",
    "¿": "?", "¡": "!",
}
# fmt: on
"""For each opening bracket or quotation mark, the characters that can close it."""
_SENTENCE_ENDS = frozenset(".?!。？！؟।")


def with_punctuation_placed(parse: Sentence, marks: Sequence[int]) -> Sentence:
    """Attach each punctuation mark to the head of the phrase that it sets off, without crossing any arc.

    - Paired brackets and quotation marks go to the head of what they enclose.
    - A mark that ends a sentence goes to the highest word that it can reach on its left.
    - Any other mark goes to the subordinate one of the two phrases that it separates. So a comma goes to
      the following conjunct, or to a dependent clause on either side.

    Args:
        parse: The whole sentence, which need not be a tree. The heads of the marks are ignored.
        marks: The indices of the punctuation marks. They must have no dependents, and must not be the
            whole sentence.
    """
    mark_ids = sorted(mark + 1 for mark in marks)
    arcs = _Arcs(parse.heads, set(mark_ids))
    pairs = _paired_marks(parse.forms, mark_ids)
    for mark in mark_ids:
        enclosing = [(opening, closing) for opening, closing in pairs if opening <= mark <= closing]
        start, end = max(enclosing, default=(0, len(parse) + 1))
        left = arcs.phrase_head(mark, limit=start)
        right = arcs.phrase_head(mark, limit=end)
        if left and right:
            ends_sentence = parse.forms[mark - 1] in _SENTENCE_ENDS
            head = right if left in arcs.ancestry(right) and not ends_sentence else left
        else:
            head = left or right or arcs.nearest_reachable_word(mark)
        arcs.attach(mark, head)
    return parse.with_arcs(arcs.heads, parse.deprels)


def _paired_marks(forms: Sequence[str], marks: Sequence[int]) -> list[tuple[int, int]]:
    """Return the IDs of each matching pair of brackets or quotation marks. Pairs nest, and never overlap."""
    pairs: list[tuple[int, int]] = []
    unclosed: list[int] = []
    for mark in marks:
        form = forms[mark - 1]
        openings = [opening for opening in unclosed if form in tuple(_CLOSING_MARKS[forms[opening - 1]])]
        if openings:
            pairs.append((openings[-1], mark))
            del unclosed[unclosed.index(openings[-1]) :]
        elif form in _CLOSING_MARKS:
            unclosed.append(mark)
    return pairs


class _Arcs:
    """The arcs between a sentence's words, to which punctuation marks are attached from left to right."""

    def __init__(self, heads: Sequence[int], marks: set[int]) -> None:
        self.heads, self.marks = list(heads), marks
        # For each position, the furthest positions that an arc joins it to. The root's arc starts at 0.
        self.leftmost = list(range(len(heads) + 1))
        self.rightmost = list(range(len(heads) + 1))
        for word, head in enumerate(heads, 1):
            if word not in marks:
                self.attach(word, head)

    def attach(self, word: int, head: int) -> None:
        self.heads[word - 1] = head
        left, right = sorted((word, head))
        self.leftmost[right] = min(self.leftmost[right], left)
        self.rightmost[left] = max(self.rightmost[left], right)

    def ancestry(self, word: int) -> Iterator[int]:
        """Yield the word and then its ancestors, stopping at the root or where they form a cycle."""
        seen = set()
        while word and word not in seen:
            yield word
            seen.add(word)
            word = self.heads[word - 1]

    def phrase_head(self, mark: int, limit: int) -> int | None:
        """Return the head of the phrase next to a punctuation mark, on the side of the position `limit`.

        This is the phrase's highest word that the mark can attach to without crossing an arc. Only words
        strictly between the mark and `limit` count, and the result is None if none of them qualifies.
        """
        side = range(mark + 1, limit) if mark < limit else range(mark - 1, limit, -1)
        neighbour = next((word for word in side if word not in self.marks), 0)
        reachable = set(self._reachable_words(mark, side))
        highest = None
        for word in self.ancestry(neighbour):
            if word not in side:
                break
            if word in reachable:
                highest = word
        return highest

    def nearest_reachable_word(self, mark: int) -> int:
        """Return a fallback head for a punctuation mark that no guideline covers, without crossing any arc.

        The next word always qualifies, because later marks have no arcs yet. After the last word, either the
        previous word or the head of the previous mark qualifies.
        """
        following = self._reachable_words(mark, range(mark + 1, len(self.heads) + 1))
        preceding = self._reachable_words(mark, range(mark - 1, 0, -1))
        return next(following, None) or next(preceding)

    def _reachable_words(self, mark: int, side: range) -> Iterator[int]:
        """Yield the words in `side` that a punctuation mark could attach to without crossing an arc.

        `side` is a range of positions that leads away from the mark.
        """
        # The span that the arcs of the positions passed so far cover must lie within the new arc.
        lowest = highest = mark
        for word in side:
            if word not in self.marks and min(word, mark) <= lowest and highest <= max(word, mark):
                yield word
            lowest, highest = min(lowest, self.leftmost[word]), max(highest, self.rightmost[word])
