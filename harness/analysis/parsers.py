"""Parser against parser, and whether the scheme's effect depends on the parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, Literal

from ...eval.scores import METRICS
from ..render.grid import Column
from ..render.table import Table
from ..study.system import Contrast
from .base import METRIC, SCHEME, Analysis, SchemePair, Scope
from .comparisons import COMPARISONS, mean_gaps
from .effects import BOLD, EFFECT, PREDICTION, Effect, effect_tables, effects, measured, seed_notes
from .results import Measured, Results, Schemes


@dataclass(frozen=True, kw_only=True)
class ParserComparison(Effect):
    scheme: str
    parsers: tuple[str, str]
    metric: str

    @property
    def names(self) -> Sequence[str]:
        return self.parsers


@dataclass(frozen=True, kw_only=True)
class Interaction(Effect):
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
    for scheme, parsers, metric in product(found.record.compared, combinations(found.parsers, 2), METRICS):
        for effect in effects(measured(results, Contrast.of_parsers(scheme, parsers), metric)):
            yield ParserComparison(**vars(effect), scheme=scheme, parsers=parsers, metric=metric)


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
            for effect in effects(both):
                yield Interaction(**vars(effect), schemes=schemes, by=by, parsers=pair, metric=metric)


def distinct_interactions(pair: SchemePair) -> list[Interaction]:
    """Without the families where each is one parser, whose rows would repeat those of the parsers."""
    parsers = [parser for parser in pair.record.parsers if parser.family]
    return [row for row in pair[INTERACTIONS] if row.by == "parser" or len(parsers) > 2]


def _columns(first: Column, form: str, group: str) -> list[Column]:
    return [
        first,
        Column("parser_a", "A", read=lambda row: row.names[0]),
        Column("parser_b", "B", read=lambda row: row.names[1]),
        *(METRIC, Column("a", "A", form, group), Column("b", "B", form, group)),
        *(*EFFECT, PREDICTION, Column("treebanks"), Column("seed_noise_counted")),
    ]


def _comparison_tables(found: Scope) -> Iterator[Table]:
    rows, columns = found[PARSER_COMPARISONS], _columns(SCHEME, ".2f", "Score")
    notes = ["Δ is A − B.", BOLD, *seed_notes(rows)]
    return effect_tables(found, "parsers", "Parser against parser", columns, rows, notes, keys=4)


def _interaction_tables(pair: SchemePair) -> Iterator[Table]:
    notes = [
        f"Δ is A's {pair.minus} less B's: above zero, B favours {pair.b} more than A does.",
        BOLD,
        *seed_notes(pair[COMPARISONS]),
    ]
    title, columns = (
        "Whether the scheme's effect depends on the parser",
        _columns(Column("by"), "+.2f", pair.minus),
    )
    return effect_tables(pair, "interactions", title, columns, distinct_interactions(pair), notes, keys=3)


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
