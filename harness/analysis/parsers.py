"""Parser against parser, and whether the scheme's effect depends on the parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Literal

from ...eval.scores import METRICS
from ..render.grid import Column, Marked
from ..render.table import Table
from ..render.wording import signed
from .base import METRIC, SCHEME, Analysis, SchemePair, Scope
from .comparisons import mean_gaps
from .contrasts import Measured
from .effects import (
    BOLD,
    EFFECT,
    PREDICTION,
    TEST,
    Effect,
    effect_tables,
    effects,
    measured,
    seed_notes,
)
from .results import Results, Schemes
from .scores import mean_scores


@dataclass(frozen=True, kw_only=True)
class _OfParsers(Effect):
    @property
    def significant(self) -> bool:
        """With one seed, a parser often differs from itself."""
        return self.seed_noise_counted and super().significant


@dataclass(frozen=True, kw_only=True)
class ParserComparison(_OfParsers):
    scheme: str
    parsers: tuple[str, str]
    metric: str

    @property
    def names(self) -> Sequence[str]:
        return self.parsers


@dataclass(frozen=True, kw_only=True)
class Interaction(_OfParsers):
    """Whether the schemes differ more for one parser, or family, than for another.

    `a` and `b` are the difference between the schemes with each.
    """

    schemes: Schemes
    by: Literal["parser", "family"]
    parsers: tuple[str, str]
    """Or the names of the two families."""
    metric: str

    @property
    def names(self) -> Sequence[str]:
        return [f"the {name}-based family" if self.by == "family" else name for name in self.parsers]


def _comparisons(found: Scope, results: Sequence[Results]) -> Iterator[ParserComparison]:
    for contrast, metric in product(found.record.contrasts_on("parser"), METRICS):
        for effect in effects(found, measured(results, contrast, metric)):
            yield ParserComparison(
                **vars(effect), scheme=contrast.first.scheme, parsers=contrast.parsers, metric=metric
            )


def _interactions(found: Scope, results: Sequence[Results]) -> Iterator[Interaction]:
    families = {f: [p.name for p in found.record.parsers if p.family == f] for f in ("transition", "graph")}
    sets: dict[Any, dict[str, list[str]]] = {
        "parser": {name: [name] for name in found.parsers},
        "family": families,
    }
    for schemes, (by, members), metric in product(found.record.contrasts, sets.items(), METRICS):
        gaps = {name: mean_gaps(results, schemes, parsers, metric) for name, parsers in members.items()}
        for pair in combinations(members, 2):
            first, second = (gaps[name] for name in pair)
            both = {
                name: Measured.of_parts(gap.difference.minus(second[name].difference), [gap, second[name]])
                for name, gap in first.items()
                if name in second
            }
            for effect in effects(found, both):
                yield Interaction(**vars(effect), schemes=schemes, by=by, parsers=pair, metric=metric)


def against_best(found: Scope) -> dict[str, ParserComparison]:
    """By parser, from the second best down: the best's pooled LAS less its own, on the first scheme."""
    scheme = found.record.compared[0]
    means = mean_scores(found, scheme)
    order = sorted(means, key=lambda name: -means[name])
    rows = {
        frozenset(row.parsers): row
        for row in found[PARSER_COMPARISONS]
        if (row.scheme, row.treebank, row.metric) == (scheme, None, "las")
    }
    return {
        name: row if row.parsers[1] == name else replace(row.turned(), parsers=(order[0], name))
        for name in order[1:]
        if (row := rows.get(frozenset((order[0], name))))
    }


def distinct_interactions(pair: SchemePair) -> list[Interaction]:
    """Without the families where each is one parser, whose rows would repeat those of the parsers."""
    parsers = [parser for parser in pair.record.parsers if parser.family]
    return [row for row in pair[INTERACTIONS] if row.by == "parser" or len(parsers) > 2]


def _columns(first: Column, sides: Sequence[Column], difference: Sequence[Column]) -> list[Column]:
    names = [
        Column("parser_a", "A", read=lambda row: row.names[0]),
        Column("parser_b", "B", read=lambda row: row.names[1]),
    ]
    return [first, *names, METRIC, *sides, *difference, Column("treebanks"), Column("seed_noise_counted")]


def _bold_note(rows: Sequence[Effect]) -> str:
    one_seed = "Nothing is bold where there is one seed, since a parser then often differs from itself."
    return f"{BOLD} {one_seed}" if seed_notes(rows) else BOLD


def _comparison_tables(found: Scope) -> Iterator[Table]:
    rows, sides = found[PARSER_COMPARISONS], [Column(side, side.upper(), ".2f", "Score") for side in "ab"]
    columns, notes = _columns(SCHEME, sides, [*EFFECT, PREDICTION]), ["Gain: B less A.", _bold_note(rows)]
    return effect_tables(found, "parsers", "Parser against parser", columns, rows, notes, keys=4)


def _interaction_cell(row: Interaction) -> Marked:
    return Marked(row.delta, row.significant, row.caveat, signed(-row.shown_gain))


def _interaction_tables(pair: SchemePair) -> Iterator[Table]:
    rows, title = distinct_interactions(pair), "Whether the scheme's effect depends on the parser"
    sides = [Column(side, side.upper(), "+.2f", f"Gain of {pair.b}", turned=True) for side in "ab"]
    difference = [
        Column("delta", "B − A", "+.2f", read=_interaction_cell),
        Column("gain"),
        *TEST,
        replace(PREDICTION, turned=False),
    ]
    notes = [f"Above zero, {pair.b} gains more over {pair.a} with B than with A.", _bold_note(rows)]
    return effect_tables(
        pair, "interactions", title, _columns(Column("by"), sides, difference), rows, notes, keys=3
    )


PARSER_COMPARISONS = Analysis(
    "parser_comparisons",
    _comparisons,
    "scores",
    _comparison_tables,
    family=lambda _, row: (row.metric, row.treebank is None),
)
INTERACTIONS = Analysis(
    "interactions",
    _interactions,
    "parsers",
    pair_tables=_interaction_tables,
    family=lambda _, row: (row.metric, row.treebank is None, row.by, row.schemes),
)
ANALYSES = [PARSER_COMPARISONS, INTERACTIONS]
