"""Aligning an output's words with the gold words, by the first method that the two files allow.

1. The files have the same characters: the alignment of the CoNLL 2018 shared task.
2. They have the same words, but not the same multiword tokens: word by word.
3. Scoring is lenient: the shared task's alignment, on what the files have in common.
"""

from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from ...data.errors import InputError
from ...data.same_words import ends_early
from ...data.word_table import NO_WORD, Column, Indices, Mask, WordTable, shared_codes
from .differences import Stretch, count_shared_sentences, find_gaps
from .shared_task import match_words
from .spans import Spans, Spelling, Text, as_written, decomposed, without_spaces

OTHER_TEXT = (
    "The output may have its own tokens and sentences, but must have gold's characters. "
    "With --lenient, or `lenient = true` in a study, missing and altered words count as wrong."
)
_MOST_QUOTED = 5


class Faults(NamedTuple):
    """The words at which an output's characters differ from gold's. Only lenient alignment allows any."""

    altered: Indices
    """The gold words for which the output has something else."""
    substitutes: Indices
    """For each altered word, the output word in its place."""
    keeps_dependents: Mask
    """For each altered word, whether its substitute is certain, as both sides of its gap are equally long."""
    missing: Indices
    """The gold words for which the output has nothing."""
    added: Indices
    """The output words for which gold has nothing."""

    @classmethod
    def of(cls, gaps: list[Stretch]) -> Self:
        """Pair the words of each gap in order. The words that are left over are missing or added."""
        altered, substitutes, keeps_dependents, missing, added = [], [], [], [], []
        for gold_words, output_words in gaps:
            paired = min(len(gold_words), len(output_words))
            altered += gold_words[:paired]
            substitutes += output_words[:paired]
            keeps_dependents += [len(gold_words) == len(output_words)] * paired
            missing += gold_words[paired:]
            added += output_words[paired:]
        return cls(
            np.array(altered, np.int32),
            np.array(substitutes, np.int32),
            np.array(keeps_dependents, bool),
            np.array(missing, np.int32),
            np.array(added, np.int32),
        )


_NO_FAULTS = Faults.of([])


@dataclass(frozen=True, eq=False)
class Alignment:
    """The correspondence between the words of a gold file and those of an output."""

    output_words: Indices
    """For each gold word, the index of the output word that is aligned with it, or `NO_WORD`."""
    gold_spans: Spans
    output_spans: Spans
    spelling: Spelling
    """The form in which the files' strings are compared: as written, unless only normalising aligns them."""
    faults: Faults = _NO_FAULTS


def align(gold: WordTable, output: WordTable, lenient: bool = False) -> Alignment:
    """Align an output's words with the gold words.

    Raises:
        InputError: The two differ in their characters, and `lenient` is False.
    """
    has_same_forms = len(gold) == len(output) and gold.forms.equals(output.forms).all()
    if has_same_forms and _has_same_tokens(gold, output):
        return _word_by_word(len(gold), as_written)
    for spelling in (as_written, decomposed):
        tokens = Text.of_tokens(gold, spelling), Text.of_tokens(output, spelling)
        if Text.has_characters_of(*tokens):
            return _by_characters(*tokens, spelling)
    if len(gold) == len(output) and _are_same_words(gold, output, slice(None), slice(None)).all():
        return _word_by_word(len(gold), decomposed)
    words = Text.of_words(gold, decomposed), Text.of_words(output, decomposed)
    if Text.has_characters_of(*words):
        return _by_characters(*words, decomposed)
    tokens = Text.of_tokens(gold, decomposed), Text.of_tokens(output, decomposed)
    # Output that was made from raw text shares more with gold's tokens, and other output with gold's words.
    if not lenient:
        raise _first_difference(*max(words, tokens, key=lambda pair: _agreeing_words(*pair)))
    if not len(gold.ranges) and not len(output.ranges):
        return _around_gaps(*words)
    return _around_gaps(*max(words, tokens, key=lambda pair: count_shared_sentences(*pair)))


def _has_same_tokens(gold: WordTable, output: WordTable) -> bool:
    ours, theirs = gold.tokens, output.tokens
    return np.array_equal(ours.bounds, theirs.bounds) and bool(ours.forms.equals(theirs.forms).all())


def _word_by_word(words: int, spelling: Spelling) -> Alignment:
    spans = Spans.by_position(words)
    return Alignment(spans.starts, spans, spans, spelling)


def _are_same_words(
    gold: WordTable, output: WordTable, gold_words: Indices | slice, output_words: Indices | slice
) -> Mask:
    """Return whether each pair of words is the same. Case is ignored in a multiword token of either file."""
    ours, theirs = gold.forms[gold_words].map(decomposed), output.forms[output_words].map(decomposed)
    in_multiword_token = gold.in_multiword_token[gold_words] | output.in_multiword_token[output_words]
    return ours.equals(theirs) | in_multiword_token & ours.map(str.casefold).equals(theirs.map(str.casefold))


def _by_characters(gold: Text, output: Text, spelling: Spelling) -> Alignment:
    gold_spans, output_spans = gold.spans(), output.spans()
    forms = shared_codes(_lower_cased(gold.table, spelling), _lower_cased(output.table, spelling))
    return Alignment(match_words(gold_spans, output_spans, *forms), gold_spans, output_spans, spelling)


def _lower_cased(table: WordTable, spelling: Spelling) -> Column:
    """Return the forms as the shared task compares them: spaces count only inside multiword tokens."""
    return (
        table.forms.map(spelling).map_by(table.in_multiword_token, as_written, without_spaces).map(str.lower)
    )


def _around_gaps(gold: Text, output: Text) -> Alignment:
    """Align two texts that differ, by leaving out the gaps in which they do."""
    gold_skipped, output_skipped = np.zeros(len(gold.pieces), bool), np.zeros(len(output.pieces), bool)
    gaps = list(find_gaps(gold, output))
    gold_skipped[[piece for gap in gaps for piece in gap.gold]] = True
    output_skipped[[piece for gap in gaps for piece in gap.output]] = True
    gold_spans, output_spans = gold.spans(gold_skipped), output.spans(output_skipped)
    gold_words = np.flatnonzero(np.repeat(~gold_skipped, np.diff(gold.bounds)))
    output_words = np.flatnonzero(np.repeat(~output_skipped, np.diff(output.bounds)))
    gold_forms, output_forms = shared_codes(
        *(_lower_cased(text.table, decomposed) for text in (gold, output))
    )
    matches = match_words(
        gold_spans.select(gold_words),
        output_spans.select(output_words),
        gold_forms[gold_words],
        output_forms[output_words],
    )
    aligned = np.full(len(gold.table), NO_WORD, np.int32)
    aligned[gold_words[matches != NO_WORD]] = output_words[matches[matches != NO_WORD]]

    faults = Faults.of([Stretch(_words_of(gold, gap.gold), _words_of(output, gap.output)) for gap in gaps])
    # A gap may hold words that strict alignment takes for the same, as in an altered multiword token.
    is_same = _are_same_words(gold.table, output.table, faults.altered, faults.substitutes)
    is_same &= faults.keeps_dependents
    is_same &= (
        gold.table.in_multiword_token[faults.altered] | output.table.in_multiword_token[faults.substitutes]
    )
    aligned[faults.altered[is_same]] = faults.substitutes[is_same]
    faults = faults._replace(
        altered=faults.altered[~is_same],
        substitutes=faults.substitutes[~is_same],
        keeps_dependents=faults.keeps_dependents[~is_same],
    )
    return Alignment(aligned, gold_spans, output_spans, decomposed, faults)


def _words_of(text: Text, pieces: range) -> range:
    return range(text.bounds[pieces.start], text.bounds[pieces.stop])


def _shared_start(gold: Text, output: Text) -> int:
    """Return the number of characters with which both texts start."""
    return len(commonprefix([gold.characters(), output.characters()]))  # noqa: RUF071


def _agreeing_words(gold: Text, output: Text) -> int:
    """Return the number of gold words before the first difference between two texts."""
    return int((gold.spans().ends <= _shared_start(gold, output)).sum())


def _first_difference(gold: Text, output: Text) -> InputError:
    """Return the error for two texts that differ. It quotes both from their last shared boundary."""
    offset = _shared_start(gold, output)
    gold_ends, output_ends = np.cumsum(gold.widths()), np.cumsum(output.widths())
    for short, short_ends, long, long_ends in (
        (output, output_ends, gold, gold_ends),
        (gold, gold_ends, output, output_ends),
    ):
        if offset == short_ends[-1] and offset in long_ends:
            sentence, word = long.table.locate(int(long.bounds[np.searchsorted(long_ends, offset, "right")]))
            cause = ends_early(short.table.path, short.table.sentence_count)
            return sentence.error(cause, OTHER_TEXT, word or None)
    boundary = np.intersect1d(gold_ends[gold_ends <= offset], output_ends[output_ends <= offset]).max(
        initial=0
    )

    def quoted(text: Text, ends: Indices) -> tuple[str, int]:
        """Return the pieces from the shared boundary to the difference, and the first word of those."""
        first, last = np.searchsorted(ends, [boundary, offset], "right").clip(max=len(ends) - 1).tolist()
        first = max(first, last + 1 - _MOST_QUOTED)
        quotation = " ".join(text.pieces[first : last + 1].strings())
        return repr(normalize("NFC", quotation)), int(text.bounds[first])

    (expected, gold_word), (actual, output_word) = quoted(gold, gold_ends), quoted(output, output_ends)
    sentence, word = output.table.locate(output_word)
    cause = f"the words differ: {actual} here, but {expected} at {gold.table.place(gold_word)}"
    return sentence.error(cause, OTHER_TEXT, word)
