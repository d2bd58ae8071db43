"""A study's scores and score differences on slices of the test set, such as its relative clauses.

A key is one way of dividing the test words into slices: see `slice_keys`. `--by` names the keys to report.
Without it, the page shows the pooled LAS on some default keys, and `--json` lists no slices. Pooled means
averaged over treebanks. A system is a parser with the annotation scheme that it outputs, and a contrast is a
pair of systems to compare.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from ...data.errors import InputError
from ...eval.scores import METRICS
from ..study.system import Contrast, System
from .contrasts import Measured
from .effects import Effect, pooled_effect, treebank_effect
from .findings import Analysis, Findings
from .headline import headline
from .results import Results
from .slice_keys import KEYS, NO_VALUE, Positions, key_error, ordered_values
from .slice_rows import SliceScore, StudySlice
from .study_text import StudyText
from .yardsticks import reliable_treebanks

SCHEME_KEYS = ("construction", "distance")
"""The keys by which the page compares schemes by default. Neither depends on one scheme's labels."""


class _StudySliceWords(NamedTuple):
    """One slice, with its words in each treebank that has any."""

    key: str
    value: str
    by_treebank: Mapping[str, Positions]


def _slice_words(
    findings: Findings, results: Sequence[Results], schemes: Sequence[str], default_keys: Sequence[str]
) -> list[_StudySliceWords]:
    """Return the slices of the keys of `--by`, or else of `default_keys` and the study's own slices.

    A default key is left out if any treebank cannot be divided by it.
    """
    asked, rules = findings.record.slice_by, findings.record.study.slice
    unless_asked = nullcontext() if asked else suppress(InputError)
    by_key: dict[str, dict[str, dict[str, Positions]]] = {key: {} for key in asked or [*rules, *default_keys]}
    for result in results:
        text = StudyText.of(result, schemes)
        for key, by_treebank in by_key.items():
            with unless_asked:
                by_treebank[result.name] = text.slices(key)
    slices = []
    for key, by_treebank in by_key.items():
        with unless_asked:
            values = ordered_values(key, by_treebank.values()) if len(by_treebank) == len(results) else []
            if values == [NO_VALUE] and asked and key not in KEYS:
                comments = (origin.comments for result in results for origin in result.origins or ())
                raise key_error(key, rules, comments)
            for value in values:
                words = {name: by_value[value] for name, by_value in by_treebank.items() if value in by_value}
                slices.append(_StudySliceWords(key, value, words))
    return slices


Measure = Callable[[Results, str, Positions], Measured | None]
"""A function that measures a difference on one treebank, given the metric and a slice's words."""


def _slice_effects(
    findings: Findings, totals: Mapping[Results, int], slices: Sequence[_StudySliceWords], measure: Measure
) -> Iterator[tuple[Effect, dict[str, Any]]]:
    """Yield each slice's effects, on each treebank and then pooled, with their fields of `Sliced`.

    Args:
        findings: The study's findings. Without `--by`, only pooled LAS is computed.
        totals: The treebanks to measure, each with its number of scored words.
        slices: The slices.
        measure: The difference to measure.
    """
    is_asked = bool(findings.record.slice_by)
    for (key, value, words), metric in product(slices, METRICS if is_asked else ["las"]):
        parts, shares = {}, {}
        for result, total in totals.items():
            if result.name in words and (part := measure(result, metric, words[result.name])):
                parts[result.name], shares[result.name] = part, part.difference.words / total
        names = {"key": key, "value": value, "metric": metric}
        for name, part in parts.items() if is_asked else ():
            size = {"words": part.difference.words, "share": 100 * shares[name]}
            yield treebank_effect(name, part), names | size
        if parts:
            pooling = findings.pooling(result.name for result in totals).of_slice(shares)
            all_words = sum(part.difference.words for part in parts.values())
            size = {"words": all_words, "share": 100 * sum(pooling.weights.values())}
            yield pooled_effect(pooling, parts), names | size


def _contrast_slices(
    findings: Findings,
    results: Sequence[Results],
    slices: Sequence[_StudySliceWords],
    contrast: Contrast,
    scored_as: str | None = None,
) -> Iterator[StudySlice]:
    """Yield the contrast's difference on each slice.

    In the common scheme `scored_as`, only words that convert exactly are scored, and only on treebanks where
    enough do.
    """
    compared = [result for result in results if result.measure(contrast, "las", scored_as)]
    exact = {}
    if scored_as:
        reliable = reliable_treebanks(compared, contrast.schemes, scored_as)
        compared = [result for result in compared if result.name in reliable]
        exact = {result: result.exact(contrast.schemes, scored_as) for result in compared}
    totals = {result: int((exact[result] if scored_as else result.lengths).sum()) for result in compared}

    def measure(result: Results, metric: str, words: Positions) -> Measured | None:
        scored_words = words[exact[result][words]] if scored_as else words
        return result.scored.measure(contrast, metric, scored_as, scored_words)

    parser = contrast.parser if contrast.question == "scheme" else None
    systems = {"schemes": contrast.schemes, "parsers": contrast.parsers, "parser": parser}
    for effect, fields in _slice_effects(findings, totals, slices, measure):
        yield StudySlice(**vars(effect), **fields, **systems, scored_as=scored_as)


def _scheme_slices(findings: Findings, results: Sequence[Results]) -> Iterator[StudySlice]:
    """Yield the slices of each pair of schemes or, without `--by`, of the pair that the verdict is about."""
    claim = headline(findings)
    by_default = [claim.schemes] if claim else []
    for schemes in findings.record.contrasts if findings.record.slice_by else by_default:
        slices = _slice_words(findings, results, schemes, SCHEME_KEYS)
        for scored_as, parser in product((None, *schemes), findings.parsers):
            yield from _contrast_slices(
                findings, results, slices, Contrast.of_schemes(schemes, parser), scored_as
            )


def _parser_slices(findings: Findings, results: Sequence[Results]) -> Iterator[StudySlice]:
    """Yield the slices of each pair of parsers, in each scheme or, without `--by`, in the first scheme."""
    record = findings.record
    for scheme in record.compared if record.slice_by else record.compared[:1]:
        if contrasts := [pair for pair in record.contrasts_on("parser") if pair.first.scheme == scheme]:
            slices = _slice_words(findings, results, [scheme], list(KEYS))
            for contrast in contrasts:
                yield from _contrast_slices(findings, results, slices, contrast)


def _slice_scores(findings: Findings, results: Sequence[Results]) -> Iterator[SliceScore]:
    """Yield the scores on each slice, if the study has one parser and one scheme."""
    record = findings.record
    if record.contrasts or len(findings.parsers) > 1:
        return
    system = System(record.compared[0], findings.parsers[0])
    totals = {result: int(result.lengths.sum()) for result in results if system in result.scored.cells}
    slices = _slice_words(findings, list(totals), [system.scheme], list(KEYS))
    for effect, fields in _slice_effects(findings, totals, slices, partial(_score, system)):
        yield SliceScore.of(effect, fields)


def _score(system: System, result: Results, metric: str, words: Positions) -> Measured | None:
    return result.scored.score(system, metric, words)


def _asked_slices(findings: Findings, results: Sequence[Results]) -> list[StudySlice | SliceScore]:
    """Return the rows for the keys of `--by`: those on schemes, on parsers, and on a single system."""
    rows = [*findings[SCHEME_SLICES], *findings[PARSER_SLICES], *findings[SLICE_SCORES]]
    return rows if findings.record.slice_by else []


SCHEME_SLICES = Analysis(
    "scheme_slices",
    _scheme_slices,
    family=lambda _, row: (row.schemes, row.scored_as, row.metric, row.treebank is None),
)
PARSER_SLICES = Analysis(
    "parser_slices", _parser_slices, family=lambda _, row: (row.metric, row.treebank is None)
)
SLICE_SCORES = Analysis("slice_scores", _slice_scores)
SLICES = Analysis("slices", _asked_slices)
