"""The word alignment of the CoNLL 2018 shared task (Zeman et al., 2018), for two files with the same text.

Outside multiword tokens, two words are aligned if they have the same span of the text. A multiword token of
either file opens a region, which grows until no multiword token crosses its end. Within a region, words are
aligned by the longest common subsequence of their lower-cased forms.

Where that definition leaves a choice, the choice here is the official scorer's, so that the counts are equal.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...data.word_table import NO_WORD, Indices
from .spans import Spans


class _Words:
    """One file's spans and forms, as views that Python indexes faster than arrays."""

    def __init__(self, spans: Spans, forms: Indices) -> None:
        views: list[Any] = [np.ascontiguousarray(values).data for values in (*spans, forms)]
        self.starts, self.ends, self.in_multiword, self.forms = views
        self.count = len(forms)

    def is_within(self, word: int, region_end: int) -> bool:
        """Return whether a word belongs to the region that ends at this offset of the text."""
        if word == self.count:
            return False
        return self.ends[word] <= region_end or (self.in_multiword[word] and self.starts[word] < region_end)


def match_words(
    gold_spans: Spans, output_spans: Spans, gold_forms: Indices, output_forms: Indices
) -> Indices:
    """Return, for each gold word, the index of the output word that is aligned with it, or `NO_WORD`.

    Args:
        gold_spans: The gold words' places in the text.
        output_spans: The output words' places in the same text.
        gold_forms: A number for each gold word's lower-cased form.
        output_forms: The same numbering for the output words.
    """
    matches = np.full(len(gold_forms), NO_WORD, np.int32)
    gold, output = _Words(gold_spans, gold_forms), _Words(output_spans, output_forms)
    run_lengths: Any = _run_lengths(gold_spans, output_spans).data
    gold_word = output_word = 0
    while gold_word < gold.count and output_word < output.count:
        if gold.in_multiword[gold_word] or output.in_multiword[output_word]:
            gold_region, output_region = _region(gold, output, gold_word, output_word)
            for i, j in _common_subsequence(gold.forms[gold_region], output.forms[output_region]):
                matches[gold_region.start + i] = output_region.start + j
            gold_word, output_word = gold_region.stop, output_region.stop
        elif gold.starts[gold_word] > output.starts[output_word]:
            output_word += 1
        elif (gold.starts[gold_word], gold.ends[gold_word]) != (
            output.starts[output_word],
            output.ends[output_word],
        ):
            gold_word += 1
        else:
            length = run_lengths[gold_word]
            matches[gold_word : gold_word + length] = np.arange(output_word, output_word + length)
            gold_word, output_word = gold_word + length, output_word + length
    return matches


def _run_lengths(gold: Spans, output: Spans) -> Indices:
    """Return, for each gold word, how many words from there on match one to one if that word matches.

    Such a run has no multiword token, and can be aligned in one step.
    """
    if not len(output.starts):
        return np.ones(len(gold.starts), np.int64)
    twins = np.searchsorted(output.starts, gold.starts).clip(max=len(output.starts) - 1)
    is_plain_match = (output.starts[twins] == gold.starts) & (output.ends[twins] == gold.ends)
    is_plain_match &= ~(gold.in_multiword | output.in_multiword[twins])
    continues_run = is_plain_match[1:] & is_plain_match[:-1] & (np.diff(twins) == 1)
    run_stops = np.r_[np.flatnonzero(~continues_run) + 1, len(twins)]
    return np.repeat(run_stops, np.diff(run_stops, prepend=0)) - np.arange(len(twins))


def _region(gold: _Words, output: _Words, gold_word: int, output_word: int) -> tuple[slice, slice]:
    """Return the gold and output words of the region that one of these two words opens.

    A single word of the other file that starts before the multiword token is passed over.
    """
    if gold.in_multiword[gold_word]:
        end = gold.ends[gold_word]
        if not output.in_multiword[output_word] and output.starts[output_word] < gold.starts[gold_word]:
            output_word += 1
    else:
        end = output.ends[output_word]
        if gold.starts[gold_word] < output.starts[output_word]:
            gold_word += 1
    gold_start, output_start = gold_word, output_word
    while gold.is_within(gold_word, end) or output.is_within(output_word, end):
        gold_is_next = output_word == output.count or (
            gold_word < gold.count and gold.starts[gold_word] <= output.starts[output_word]
        )
        if gold_is_next:
            words, word = gold, gold_word
            gold_word += 1
        else:
            words, word = output, output_word
            output_word += 1
        if words.in_multiword[word] and words.ends[word] > end:
            end = words.ends[word]
    return slice(gold_start, gold_word), slice(output_start, output_word)


def _common_subsequence(gold: Sequence[int], output: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of positions of a longest common subsequence. A tie skips the gold word."""
    if gold == output:
        yield from enumerate(range(len(gold)))
        return
    # longest[i][j] is the length of the longest common subsequence of gold[i:] and output[j:].
    longest = [[0] * (len(output) + 1) for _ in range(len(gold) + 1)]
    for i in reversed(range(len(gold))):
        row, below = longest[i], longest[i + 1]
        for j in reversed(range(len(output))):
            row[j] = below[j + 1] + 1 if gold[i] == output[j] else max(below[j], row[j + 1])
    i = j = 0
    while longest[i][j]:
        if gold[i] == output[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
