"""Each pair of schemes in common terms, and before any learning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ..render.grid import Column, Marked
from ..render.table import Table
from ..render.wording import listed
from ..store.record import NUCLEUS, Record, rewritten
from ..study.attribution import alone
from ..study.system import Contrast
from .base import METRIC, PARSER, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, pairs_apart
from .effects import (
    BOLD,
    EFFECT,
    PREDICTION,
    Effect,
    columns_within,
    effect_tables,
    effects,
    measured,
    seed_notes,
)
from .results import Results, Schemes

MOST_LOSS = 10
"""A yardstick on which gold trees lose a greater percentage of their heads is unreliable."""
YARDSTICK_NAMES = {"ud": "scored in UD", "sud": "scored in SUD", "nucleus": "by nucleus attachment"}
UNRELIABLE = "Unreliable: gold trees lose over a tenth of their heads on this yardstick."
DERIVED_GOLD = "Scored against SUD that is derived by conversion."


@dataclass(frozen=True, kw_only=True)
class YardstickGap(Effect):
    """Two schemes' outputs, scored in the same terms."""

    schemes: Schemes
    parser: str
    metric: str
    yardstick: str
    loss: tuple[float, float]
    """The points that each side's gold trees lose there: conversion's own errors, which count against it."""
    reliable: bool
    """Neither side's gold trees lose over a tenth of their heads. Others are pooled only if none is."""


@dataclass(frozen=True)
class BaselineGap:
    """What a parser that only counts UPOS pairs and distances scores. Pooled, these are plain means."""

    schemes: Schemes
    treebank: str | None
    metric: str
    a: float
    b: float
    delta: float
    heads_differ: float
    """The percentage of test words whose gold head differs between the schemes."""
    derived: bool
    parser: str = "counting"


@dataclass(frozen=True)
class Rewriting:
    """A difference by nucleus in two parts, since UD's parses can score higher when merely rewritten."""

    schemes: Schemes
    treebank: str | None
    parser: str
    metric: str
    lean: Effect
    """What it would be if the other scheme's parses were UD's, rewritten by rule."""
    beyond: Effect
    """The rest: the difference when the rewritten parses stand for UD's."""


def _losses(results: Results, schemes: Schemes, yardstick: str, metric: str) -> list[float]:
    return [100 - getattr(results.treebank.schemes[name].converted[yardstick], metric) for name in schemes]


def _reliable(results: Sequence[Results], schemes: Schemes, yardstick: str) -> list[str]:
    return [each.name for each in results if max(_losses(each, schemes, yardstick, "uas")) <= MOST_LOSS]


def _yardsticks(found: Scope, results: Sequence[Results]) -> Iterator[YardstickGap]:
    for schemes, parser in product(found.record.contrasts, found.parsers):
        for yardstick, metric in [*product(SCHEMES, METRICS), (NUCLEUS, "uas")]:
            gaps = measured(results, Contrast.of_schemes(schemes, parser), metric, yardstick)
            scored = [each for each in results if each.name in gaps]
            losses = {each.name: _losses(each, schemes, yardstick, metric) for each in scored}
            reliable = _reliable(scored, schemes, yardstick)
            for effect in effects(gaps, reliable):
                names = [effect.treebank] if effect.treebank else reliable or list(gaps)
                yield YardstickGap(
                    **vars(effect),
                    schemes=schemes,
                    parser=parser,
                    metric=metric,
                    yardstick=yardstick,
                    loss=(fmean(losses[name][0] for name in names), fmean(losses[name][1] for name in names)),
                    reliable=names[0] in reliable,
                )


def on_unseen_tags(pair: SchemePair) -> list[str]:
    """The way back guesses labels by UPOS, so gold tags tell it what a parser without them had to learn."""
    converted = {gap.parser for gap in pair[YARDSTICKS] if gap.yardstick == "ud"}
    blind = [
        p.name
        for p in pair.record.parsers
        if p.name in converted and not p.imported and "upos" not in p.inputs
    ]
    if pair.record.predicts_tags or not blind:
        return []
    return [f"Scoring in UD reads gold UPOS, which {listed(blind)} never saw: that favours converted parses."]


def _yardstick_tables(pair: SchemePair) -> Iterator[Table]:
    def label(gap: YardstickGap) -> Marked:
        note = DERIVED_GOLD if gap.derived and not pair.record.derived else ""
        return Marked(YARDSTICK_NAMES[gap.yardstick], note=note if gap.reliable else UNRELIABLE)

    columns = [
        *(PARSER, Column("yardstick"), Column("label", "Yardstick", read=label), METRIC),
        *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f"), *EFFECT),
        *pair.sides("loss", ".2f", "Gold loses"),
        *map(Column, ("reliable", "treebanks", "seed_noise_counted")),
        PREDICTION.hidden(),
    ]
    notes = [
        f"Δ is {pair.minus}.",
        BOLD,
        "Gold loses: the points that a scheme's gold trees lose by conversion alone, which count against it.",
        *seed_notes(pair[COMPARISONS]),
        *on_unseen_tags(pair),
    ]
    if len({gap.treebanks for gap in pair[YARDSTICKS] if gap.treebank is None}) > 1:
        notes.append("A treebank on which a yardstick is unreliable is left out of that yardstick's mean.")
    title = "The difference on common yardsticks"
    return effect_tables(pair, "yardsticks", title, columns, pair[YARDSTICKS], notes, keys=3)


def _baselines(found: Scope, results: Sequence[Results]) -> list[BaselineGap]:
    rows = []
    for each in results:
        for schemes, metric in product(dict.fromkeys(schemes for schemes, _, _ in each.compared()), METRICS):
            first, second = (each.treebank.schemes[scheme].baseline for scheme in schemes)
            if first and second:
                names, parts = each.classes(schemes).splits["head"]
                differ = 100 * float((parts == names.index("differs")).mean())
                a, b = getattr(first, metric), getattr(second, metric)
                rows.append(
                    BaselineGap(schemes, each.name, metric, a, b, a - b, differ, each.derives(*schemes))
                )
    for (schemes, metric), same in grouped(rows, lambda row: (row.schemes, row.metric)).items():
        a, b, differ = (fmean(getattr(row, name) for row in same) for name in ("a", "b", "heads_differ"))
        rows.append(BaselineGap(schemes, None, metric, a, b, a - b, differ, any(row.derived for row in same)))
    return rows


def _baseline_tables(pair: SchemePair) -> Iterator[Table]:
    columns = [
        *(Column("treebank"), Column("label", "Treebank", read=lambda row: row.treebank or "Mean"), METRIC),
        *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f"), Column("delta", "Δ", "+.2f")),
        Column("heads_differ", "Heads that differ", "{:.1f}%".format),
    ]
    rows = [row for row in pair[BASELINES] if row.treebank or pair.several]
    title = "What a parser scores that only counts UPOS pairs and distances"
    yield pair.table(
        "baselines", title, columns, rows, [f"Δ is {pair.minus}. It is a description, not a test."], 2
    )


def _rewriting(found: Scope, results: Sequence[Results]) -> Iterator[Rewriting]:
    pairs = dict.fromkeys([*found.record.contrasts, *map(alone, found.record.attributed)])
    for (a, b), parser in product((pair for pair in pairs if "ud" in pair), found.parsers):
        first, second = (rewritten(b), NUCLEUS) if a == "ud" else (NUCLEUS, rewritten(a))
        beyond = measured(results, Contrast.of_schemes((a, b), parser), "uas", (first, second))
        scored = [each for each in results if each.name in beyond]
        lean = measured(scored, Contrast.of_schemes(("ud", "ud"), parser), "uas", (second, first))
        reliable = _reliable(scored, (a, b), NUCLEUS)
        for parts in zip(effects(lean, reliable), effects(beyond, reliable), strict=True):
            yield Rewriting((a, b), parts[0].treebank, parser, "uas", *parts)


def _rewriting_family(record: Record, row: Rewriting) -> tuple[object, ...]:
    """As on the yardsticks, and with attribution's pairs apart."""
    compared = row.schemes in record.contrasts
    return compared, row.treebank is None, compared and pairs_apart(record, row)


def _rewriting_tables(found: Scope) -> Iterator[Table]:
    columns = [
        PARSER,
        Column("label", "Difference", read=lambda row: " − ".join(map(found.record.title_of, row.schemes))),
        Column("scheme_a", read=lambda row: row.schemes[0]),
        Column("scheme_b", read=lambda row: row.schemes[1]),
        *columns_within("lean", "From rewriting alone"),
        *columns_within("beyond", "Beyond rewriting"),
    ]
    notes = [
        "Rewriting gives the parses made in UD the other scheme's heads, by rule and with no training. "
        "What that changes is the yardstick's own lean, and the rest compares parses of one form.",
        BOLD,
        *seed_notes(row.beyond for row in found[REWRITING]),
    ]
    title = "The difference by nucleus attachment, in two parts"
    return effect_tables(found, "rewriting", title, columns, found[REWRITING], notes, keys=2)


YARDSTICKS = Analysis(
    "yardsticks",
    _yardsticks,
    "learning",
    pair_tables=_yardstick_tables,
    family=lambda record, row: (row.yardstick, row.metric, row.treebank is None, pairs_apart(record, row)),
)
BASELINES = Analysis("baselines", _baselines, "learning", pair_tables=_baseline_tables)
REWRITING = Analysis(
    "rewriting", _rewriting, tables=_rewriting_tables, family=_rewriting_family, tests=("lean.p", "beyond.p")
)
ANALYSES = [YARDSTICKS, BASELINES, REWRITING]
