"""Finding where an output's text differs from the gold text, for lenient scoring.

A piece is a token or a word. A match is a stretch of gold and a stretch of the output with the same
characters. A gap is what lies between two matches, and either of its sides may be empty.

The texts are compared sentence by sentence, and then piece by piece within the gaps. After a difference, the
comparison goes on at the nearest match. That takes linear time, however many differences there are and
however often the text repeats itself, whereas `difflib` takes quadratic time.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .spans import Text

Strings = tuple[str, ...]


class _Anchor(NamedTuple):
    """What a match must be like to end a gap. Short strings recur in a text, and so can match by chance."""

    run: int
    """How many sentences or pieces in a row must be equal."""
    characters: int = 0
    """How many characters they must have."""
    keeps_balance: bool = False
    """Whether what follows the match must be as alike in length on the two sides as what was searched."""


# The gaps that one anchor leaves are searched again for the next.
_SENTENCE_ANCHORS = (_Anchor(2, characters=60), _Anchor(1, characters=60), _Anchor(1, keeps_balance=True))
_PIECE_ANCHORS = (_Anchor(4), _Anchor(2), _Anchor(1))


class Stretch(NamedTuple):
    """Some consecutive sentences or pieces of gold, and some of the output."""

    gold: range
    output: range


class _Side:
    """One text as Python sequences."""

    def __init__(self, text: Text) -> None:
        self.pieces: Strings = tuple(text.pieces.strings().tolist())
        self.bounds: list[int] = text.sentence_bounds.tolist()
        self.sentences = tuple("".join(self.pieces[start:stop]) for start, stop in pairwise(self.bounds))

    def pieces_of(self, sentences: range) -> range:
        return range(self.bounds[sentences.start], self.bounds[sentences.stop])

    def pieces_in(self, sentences: Iterable[int]) -> list[int]:
        return [piece for number in sorted(sentences) for piece in range(*self.bounds[number : number + 2])]

    def sentence_of(self, piece: int) -> int:
        return bisect_right(self.bounds, piece) - 1

    def cut(self, pieces: range) -> tuple[range, range, range]:
        """Cut pieces into the end of a sentence, whole sentences, and the start of a sentence."""
        first = min(self.bounds[bisect_left(self.bounds, pieces.start)], pieces.stop)
        last = max(self.bounds[self.sentence_of(pieces.stop)], first)
        return range(pieces.start, first), range(first, last), range(last, pieces.stop)


def count_shared_sentences(gold: Text, output: Text) -> int:
    """Count the sentences whose characters are in both texts, as a measure of how alike the texts are."""
    return (Counter(_Side(gold).sentences) & Counter(_Side(output).sentences)).total()


def find_gaps(gold_text: Text, output_text: Text) -> Iterator[Stretch]:
    """Yield the pieces of each gap between two texts. Without them, the texts are the same."""
    gold, output = _Side(gold_text), _Side(output_text)
    everything = Stretch(range(len(gold.sentences)), range(len(output.sentences)))
    for sentences in _gaps(
        everything, _matches(gold.sentences, output.sentences, everything, _SENTENCE_ANCHORS)
    ):
        pieces = Stretch(gold.pieces_of(sentences.gold), output.pieces_of(sentences.output))
        matches = _matches(gold.pieces, output.pieces, pieces, _PIECE_ANCHORS)
        if max(map(len, sentences)) > 1:
            matches = _within_partners(list(matches), gold, output)
        for gap in _gaps(pieces, matches):
            for rest in _gaps(gap, _matches(gold.pieces, output.pieces, gap, _PIECE_ANCHORS)):
                yield from _by_sentence(rest, gold, output)


def _within_partners(matches: list[Stretch], gold: _Side, output: _Side) -> Iterator[Stretch]:
    """Match again, within only those sentences that are the best partner of a sentence in the other text.

    A missing sentence often starts or ends like its neighbour, and would take a few of the neighbour's words.
    """
    shared: Counter[tuple[int, int]] = Counter()
    for gold_pieces, output_pieces in matches:
        sentences = gold.sentence_of(gold_pieces.start), output.sentence_of(output_pieces.start)
        shared[sentences] += len(gold.pieces[gold_pieces.start])
    weakest_first = [pair for pair, _ in reversed(shared.most_common())]
    gold_partners = set({theirs: ours for ours, theirs in weakest_first}.values())
    output_partners = set(dict(weakest_first).values())
    if len(shared) == len(gold_partners) == len(output_partners):
        yield from matches
        return
    ours, theirs = gold.pieces_in(gold_partners), output.pieces_in(output_partners)
    strings = tuple(gold.pieces[piece] for piece in ours), tuple(output.pieces[piece] for piece in theirs)
    for i, j in _matches(*strings, Stretch(range(len(ours)), range(len(theirs))), _PIECE_ANCHORS):
        match = Stretch(range(ours[i[0]], ours[i[-1]] + 1), range(theirs[j[0]], theirs[j[-1]] + 1))
        # A match must not span a sentence that was left out.
        if (len(match.gold), len(match.output)) == (len(i), len(j)):
            yield match


def _by_sentence(gap: Stretch, gold: _Side, output: _Side) -> list[Stretch]:
    """Cut a gap with unequal sides at sentence boundaries, to tell altered words from missing sentences."""
    if len(gap.gold) == len(gap.output):
        return [gap]
    parts = list(map(Stretch, gold.cut(gap.gold), output.cut(gap.output)))
    # With its own sentence boundaries, the output may have the words of one part in another.
    surpluses = [len(part.gold) - len(part.output) for part in parts]
    is_consistent = min(surpluses) >= 0 or max(surpluses) <= 0
    return [part for part in parts if any(part)] if is_consistent else [gap]


def _gaps(whole: Stretch, matches: Iterable[Stretch]) -> Iterator[Stretch]:
    """Yield what lies between the matches in a stretch."""
    i, j = whole.gold.start, whole.output.start
    for gold, output in matches:
        if i < gold.start or j < output.start:
            yield Stretch(range(i, gold.start), range(j, output.start))
        i, j = gold.stop, output.stop
    if i < whole.gold.stop or j < whole.output.stop:
        yield Stretch(range(i, whole.gold.stop), range(j, whole.output.stop))


def _matches(gold: Strings, output: Strings, whole: Stretch, anchors: Sequence[_Anchor]) -> Iterator[Stretch]:
    """Yield the shortest matches in a stretch. After a difference, they go on at the first anchor."""
    i, j = whole.gold.start, whole.output.start
    while anchors and i < whole.gold.stop and j < whole.output.stop:
        if gold[i] == output[j]:
            yield Stretch(range(i, i + 1), range(j, j + 1))
            i, j = i + 1, j + 1
            continue
        rest = Stretch(range(i, whole.gold.stop), range(j, whole.output.stop))
        stretch = _same_characters(gold, output, rest)
        if stretch:
            yield stretch
        else:
            next_i, next_j = _nearest_anchor(gold, output, rest, anchors[0])
            stretch = Stretch(range(i, next_i), range(j, next_j))
            yield from _matches(gold, output, stretch, anchors[1:])
        i, j = stretch.gold.stop, stretch.output.stop


def _same_characters(gold: Strings, output: Strings, whole: Stretch) -> Stretch | None:
    """Return the shortest start of a stretch that is one text cut in two ways, or None if there is none."""
    i, j = whole.gold.start, whole.output.start
    gold_rest, output_rest = gold[i], output[j]
    while gold_rest != output_rest:
        if gold_rest.startswith(output_rest) and j + 1 in whole.output:
            j += 1
            gold_rest, output_rest = gold_rest.removeprefix(output_rest), output[j]
        elif output_rest.startswith(gold_rest) and i + 1 in whole.gold:
            i += 1
            gold_rest, output_rest = gold[i], output_rest.removeprefix(gold_rest)
        else:
            return None
    return Stretch(range(whole.gold.start, i + 1), range(whole.output.start, j + 1))


def _nearest_anchor(gold: Strings, output: Strings, whole: Stretch, anchor: _Anchor) -> tuple[int, int]:
    """Return the nearest positions in a stretch at which an anchor starts, or else the stretch's two ends.

    Of equally near positions, those are taken after which the two sides are most alike in length.
    """

    def run_at(strings: Strings, start: int, stop: int) -> Strings:
        run = strings[start : start + anchor.run] if start + anchor.run <= stop else ()
        return () if anchor.characters and sum(map(len, run)) < anchor.characters else run

    def imbalance(positions: tuple[int, int]) -> int:
        return abs((whole.gold.stop - positions[0]) - (whole.output.stop - positions[1]))

    gold_runs: dict[Strings, int] = {}
    output_runs: dict[Strings, int] = {}
    for distance in range(max(map(len, whole))):
        i, j = whole.gold.start + distance, whole.output.start + distance
        gold_run, output_run = run_at(gold, i, whole.gold.stop), run_at(output, j, whole.output.stop)
        candidates = [(i, j)] if gold_run and gold_run == output_run else []
        if gold_run and gold_run in output_runs:
            candidates.append((i, output_runs[gold_run]))
        if output_run and output_run in gold_runs:
            candidates.append((gold_runs[output_run], j))
        if candidates:
            best = min(candidates, key=imbalance)
            if not anchor.keeps_balance or imbalance(best) <= abs(len(whole.gold) - len(whole.output)):
                return best
        gold_runs.setdefault(gold_run, i)
        output_runs.setdefault(output_run, j)
    return whole.gold.stop, whole.output.stop
