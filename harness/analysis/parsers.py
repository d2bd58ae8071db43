"""Score differences between parsers, and whether the difference between schemes depends on the parser.

A scheme is an annotation scheme. An interaction is the score difference between two schemes with one parser,
minus that with another. The two parser families are transition-based and graph-based. Pooled means averaged
over treebanks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Literal

from ...eval.scores import METRICS
from .comparisons import mean_differences
from .contrasts import Measured
from .effects import SeededEffect, effects, measured
from .findings import Analysis, Findings, SchemePair
from .results import Results, Schemes
from .scores import mean_scores


@dataclass(frozen=True, kw_only=True)
class ParserComparison(SeededEffect):
    """The score difference between two parsers on one scheme."""

    scheme: str
    parsers: tuple[str, str]
    metric: str

    @property
    def names(self) -> Sequence[str]:
        return self.parsers


@dataclass(frozen=True, kw_only=True)
class Interaction(SeededEffect):
    """A test of whether two schemes differ more for one parser, or parser family, than for another.

    `a` is the schemes' difference with the first parser, and `b` is their difference with the second.
    """

    schemes: Schemes
    by: Literal["parser", "family"]
    parsers: tuple[str, str]
    """The two parsers' names, or the two families' if `by` is `family`."""
    metric: str

    @property
    def names(self) -> Sequence[str]:
        return [f"the {name}-based family" if self.by == "family" else name for name in self.parsers]


def _comparisons(findings: Findings, results: Sequence[Results]) -> Iterator[ParserComparison]:
    for contrast, metric in product(findings.record.contrasts_on("parser"), METRICS):
        for effect in effects(findings, measured(results, contrast, metric)):
            yield ParserComparison(
                **vars(effect), scheme=contrast.first.scheme, parsers=contrast.parsers, metric=metric
            )


def _interactions(findings: Findings, results: Sequence[Results]) -> Iterator[Interaction]:
    """Yield the interaction of each pair of schemes with each pair of parsers, and with the two families."""
    families = {}
    for family in ("transition", "graph"):
        families[family] = [parser.name for parser in findings.record.parsers if parser.family == family]
    parser_groups: dict[Any, dict[str, list[str]]] = {
        "parser": {name: [name] for name in findings.parsers},
        "family": families,
    }
    for schemes, (by, members), metric in product(findings.record.contrasts, parser_groups.items(), METRICS):
        differences = {
            name: mean_differences(results, schemes, parsers, metric) for name, parsers in members.items()
        }
        for pair in combinations(members, 2):
            first, second = (differences[name] for name in pair)
            interactions = {}
            for treebank in first:
                if treebank in second:
                    parts = first[treebank], second[treebank]
                    difference = parts[0].difference.minus(parts[1].difference)
                    interactions[treebank] = Measured.of_parts(difference, parts)
            for effect in effects(findings, interactions):
                yield Interaction(**vars(effect), schemes=schemes, by=by, parsers=pair, metric=metric)


def against_reference(findings: Findings) -> dict[str, ParserComparison]:
    """Return the reference parser's comparison with each other parser, from the highest score down.

    The reference is the study's focus, or else the best parser. The comparisons are of pooled LAS on the
    first scheme, with the reference as side `a`.
    """
    scheme = findings.record.compared[0]
    means = mean_scores(findings, scheme)
    order = sorted(means, key=lambda name: -means[name])
    reference = findings.focus_parser if findings.focus_parser in means else next(iter(order), "")
    rows = {
        frozenset(row.parsers): row
        for row in findings[PARSER_COMPARISONS]
        if (row.scheme, row.treebank, row.metric) == (scheme, None, "las")
    }
    comparisons = {}
    for name in order:
        if row := rows.get(frozenset((reference, name))):
            is_first = row.parsers[1] == name
            comparisons[name] = row if is_first else replace(row.sign_flipped(), parsers=(reference, name))
    return comparisons


def distinct_interactions(pair: SchemePair) -> list[Interaction]:
    """Return the interactions for one pair of schemes, without redundant rows on parser families.

    Those rows are dropped if at most two parsers have a family, since they would repeat the parsers' rows.
    """
    parsers = [parser for parser in pair.record.parsers if parser.family]
    return [row for row in pair[INTERACTIONS] if row.by == "parser" or len(parsers) > 2]


PARSER_COMPARISONS = Analysis(
    "parser_comparisons", _comparisons, family=lambda _, row: (row.metric, row.treebank is None)
)
INTERACTIONS = Analysis(
    "interactions",
    _interactions,
    family=lambda _, row: (row.metric, row.treebank is None, row.by, row.schemes),
)
