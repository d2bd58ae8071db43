"""The score difference between two annotation schemes on parts (slices) of the test set.

A slice is the test words that share one value of a key given to `--by`. The key is sentence length, gold
relation in the first scheme, or the name of a CoNLL-U comment, such as `genre`. Pooled means averaged over
treebanks.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...data.comments import DOCUMENT
from ...data.errors import InputError, unknown
from ...eval.scores import METRICS
from ..study.system import Contrast
from .base import grouped
from .contrasts import Measured
from .effects import Effect, pooled_effect, treebank_effect
from .findings import Analysis, Findings
from .results import Results, Schemes

LENGTH, RELATION = "length", "relation"
LENGTHS = ("1–10", "11–20", "21–30", "31–40", "41 or more")
NO_VALUE = "(none)"
MOST_VALUES = 2000


@dataclass(frozen=True, kw_only=True)
class Slice(Effect):
    """The difference between two schemes on the test words for which `key` has `value`."""

    schemes: Schemes
    parser: str
    metric: str
    key: str
    value: str
    words: int
    share: float
    """The slice's percentage of the test words.

    The score differences of one key's slices, weighted by these shares, sum to the overall difference.
    """


def _slices(findings: Findings, results: Sequence[Results]) -> Iterator[Slice]:
    """Yield the schemes' difference for each value of each `--by` key, by treebank and pooled."""
    for key, schemes in product(findings.record.slice_by, findings.record.contrasts):
        _require_key(results, key)
        parts = [_parts(result, key, schemes[0]) for result in results]
        sizes: Counter[str] = Counter()
        for words_by_value in parts:
            sizes.update({value: len(words) for value, words in words_by_value.items()})
        if len(sizes) > MOST_VALUES:
            cause = f"{key} has {len(sizes):,} values, which is over the limit of {MOST_VALUES:,}"
            raise InputError(cause, "Choose a coarser key, or group the rows of `words(run)` yourself.")
        by_size = [value for value, _ in sizes.most_common()]
        values = [value for value in LENGTHS if value in sizes] if key == LENGTH else by_size
        for value, parser, metric in product(values, findings.parsers, METRICS):
            contrast = Contrast.of_schemes(schemes, parser)
            differences: dict[str, Measured] = {}
            for result, words_by_value in zip(results, parts, strict=True):
                if value not in words_by_value:
                    continue
                if difference := result.scored.measure(contrast, metric, words=words_by_value[value]):
                    differences[result.name] = difference
            for row, words, share in _slice_effects(findings, results, contrast, differences):
                yield Slice(
                    **vars(row),
                    schemes=schemes,
                    parser=parser,
                    metric=metric,
                    key=key,
                    value=value,
                    words=words,
                    share=100 * share,
                )


def _slice_effects(
    findings: Findings, results: Sequence[Results], contrast: Contrast, differences: Mapping[str, Measured]
) -> Iterator[tuple[Effect, int, float]]:
    """Yield one slice's effect, words and share of the whole: on each treebank, and then pooled."""
    totals = {result.name: int(result.lengths.sum()) for result in results if result.scored.sides(contrast)}
    words = {name: part.difference.words for name, part in differences.items()}
    shares = {name: words[name] / totals[name] for name in differences}
    for name, part in differences.items():
        yield treebank_effect(name, part), words[name], shares[name]
    if differences:
        pooling = findings.pooling(totals).of_slice(shares)
        yield pooled_effect(pooling, differences), sum(words.values()), sum(pooling.weights.values())


def _require_key(results: Sequence[Results], key: str) -> None:
    """Raise an InputError unless `key` is `length`, `relation` or the name of a comment in the test files.

    A comment's name is also refused if the run was stored without its comments.
    """
    if key in (LENGTH, RELATION):
        return
    if any(result.origins is None for result in results):
        raise InputError(
            "an earlier release ran this study, and kept no comments", "Run it again, which trains nothing."
        )
    keys = {name for result in results for origin in result.origins or () for name in origin.comments}
    if not any(_is_named(name, key) for name in keys):
        if key == DOCUMENT:
            raise InputError("the test files have no `# newdoc`", "Choose another key for --by.")
        raise unknown("key", key, {LENGTH, RELATION, *keys})


def _is_named(comment: str, key: str) -> bool:
    """Return whether `key` names a comment. For example, `genre` also names `meta::genre`."""
    return key in (comment, comment.rpartition("::")[2])


def _comment_value(comments: Mapping[str, str], key: str) -> str:
    return next((value for name, value in comments.items() if _is_named(name, key)), NO_VALUE)


def _parts(results: Results, key: str, scheme: str) -> dict[str, NDArray[np.intp]]:
    """Return, for each value of `key`, the positions of the test words that have that value."""
    if key == RELATION:
        values = [
            results.record.policy(label) for sentence in results.gold(scheme) for label in sentence.deprels
        ]
    else:
        if key == LENGTH:
            by_sentence = [LENGTHS[min((length - 1) // 10, len(LENGTHS) - 1)] for length in results.lengths]
        else:
            by_sentence = [_comment_value(origin.comments, key) for origin in results.origins or ()]
        values = [by_sentence[sentence] for sentence in results.sentence_of_word]
    return {
        value: np.array(positions)
        for value, positions in grouped(range(len(values)), values.__getitem__).items()
    }


SLICES = Analysis(
    "slices", _slices, family=lambda _, row: (row.schemes, row.key, row.metric, row.treebank is None)
)
