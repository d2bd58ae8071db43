"""Each pair of schemes in common terms, and before any learning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ..prepare.converter import steps_from_ud
from ..render.grid import Column, Marked, gain_cell
from ..render.table import Table
from ..render.wording import listed
from ..store.record import ParserInfo, Record
from .base import METRIC, PARSER, Analysis, SchemePair, Scope, grouped
from .comparisons import COMPARISONS, pairs_apart
from .effects import (
    BOLD,
    EFFECT,
    PREDICTION,
    Effect,
    effect_tables,
    effects,
    measured,
    seed_notes,
)
from .results import Results, Schemes

LEAST_COVERAGE = 80
"""Where a smaller percentage of words convert exactly, two schemes are too far apart to tell."""
UNRELIABLE = "Unreliable: the gold trees themselves differ too much on this yardstick."
DERIVED_GOLD = "Scored against SUD that is derived by conversion."


@dataclass(frozen=True, kw_only=True)
class YardstickGap(Effect):
    """Two schemes' outputs, scored in the same terms."""

    schemes: Schemes
    parser: str
    metric: str
    yardstick: str
    loss: tuple[float, float]
    """The points that each side's gold trees lose there, over all words."""
    coverage: float
    """The percentage of words that are scored."""
    reliable: bool
    """Treebanks on which it is not are pooled only if it is on none."""


@dataclass(frozen=True)
class BaselineGap:
    """What a parser that only counts UPOS pairs and distances scores."""

    schemes: Schemes
    treebank: str | None
    metric: str
    a: float
    b: float
    delta: float
    gain: float
    heads_differ: float
    """The percentage of test words whose gold head differs between the schemes."""
    derived: bool
    parser: str = "counting"


def _loss(results: Results, scheme: str, yardstick: str, metric: str) -> float:
    return 100 - getattr(results.treebank.schemes[scheme].converted[yardstick], metric)


def _coverage(results: Results, schemes: Schemes, yardstick: str) -> float:
    return 100 * float(results.exact(schemes, yardstick).mean())


def _reliable(results: Sequence[Results], schemes: Schemes, yardstick: str) -> list[str]:
    return [each.name for each in results if _coverage(each, schemes, yardstick) >= LEAST_COVERAGE]


def _yardsticks(found: Scope, results: Sequence[Results]) -> Iterator[YardstickGap]:
    for contrast in found.record.contrasts_on("scheme"):
        schemes, parser = contrast.schemes, contrast.parser
        for yardstick, metric in product(dict.fromkeys(SCHEMES + schemes), METRICS):
            gaps = measured(results, contrast, metric, yardstick)
            scored = {each.name: each for each in results if each.name in gaps}
            reliable = _reliable(list(scored.values()), schemes, yardstick)
            for effect in effects(found, gaps, reliable):
                behind = [
                    scored[name] for name in ([effect.treebank] if effect.treebank else reliable or gaps)
                ]
                first, second = (
                    found.average({each.name: _loss(each, scheme, yardstick, metric) for each in behind})
                    for scheme in schemes
                )
                coverage = {each.name: _coverage(each, schemes, yardstick) for each in behind}
                yield YardstickGap(
                    **vars(effect),
                    schemes=schemes,
                    parser=parser,
                    metric=metric,
                    yardstick=yardstick,
                    loss=(first, second),
                    coverage=found.average(coverage),
                    reliable=behind[0].name in reliable,
                )


def reads_unseen_tags(record: Record, schemes: Schemes, parser: ParserInfo) -> bool:
    """The way back guesses labels by UPOS, so gold tags tell it what a parser without them had to learn."""
    guessed = any("labels" in (steps_from_ud(record.scheme(name)) or ()) for name in schemes)
    return guessed and not (parser.imported or record.predicts_tags or "upos" in parser.inputs)


def _yardstick_tables(pair: SchemePair) -> Iterator[Table]:
    def label(gap: YardstickGap) -> Marked:
        name = f"scored in {pair.record.title_of(gap.yardstick)}"
        note = DERIVED_GOLD if gap.derived and not pair.record.derived else ""
        return Marked(name, note=note if gap.reliable else UNRELIABLE)

    columns = [
        *(PARSER, Column("yardstick"), Column("label", "Yardstick", read=label), METRIC),
        *(Column("a", pair.a, ".2f"), Column("b", pair.b, ".2f"), *EFFECT),
        *(column.hidden() for column in pair.sides("loss", ".2f")),
        *map(Column, ("reliable", "treebanks", "seed_noise_counted")),
        PREDICTION.hidden(),
        Column("coverage", "Words scored", "{:.1f}%".format),
    ]
    notes = [
        pair.gain_note,
        "A scheme scores only the words that convert exactly.",
        BOLD,
        *seed_notes(pair[COMPARISONS]),
    ]
    if blind := [p.name for p in pair.record.parsers if reads_unseen_tags(pair.record, pair.schemes, p)]:
        notes.append(
            f"Converting reads gold UPOS, which {listed(blind)} never saw: that favours converted parses."
        )
    if len({gap.treebanks for gap in pair[YARDSTICKS] if gap.treebank is None}) > 1:
        notes.append("A treebank on which a yardstick is unreliable is left out of that yardstick's mean.")
    title = "The difference on common yardsticks"
    return effect_tables(pair, "yardsticks", title, columns, pair[YARDSTICKS], notes, keys=3)


def _baselines(found: Scope, results: Sequence[Results]) -> list[BaselineGap]:
    rows = []
    for each in results:
        for schemes, metric in product(
            dict.fromkeys(contrast.schemes for contrast, _ in each.compared()), METRICS
        ):
            first, second = (each.treebank.schemes[scheme].baseline for scheme in schemes)
            if first and second:
                names, parts = each.classes(schemes).splits["head"]
                differ = 100 * float((parts == names.index("differs")).mean())
                derived = any(scheme in each.treebank.derived for scheme in schemes)
                a, b = getattr(first, metric), getattr(second, metric)
                rows.append(BaselineGap(schemes, each.name, metric, a, b, a - b, b - a, differ, derived))
    for (schemes, metric), same in grouped(rows, lambda row: (row.schemes, row.metric)).items():
        a, b, differ = (
            found.average({row.treebank: getattr(row, name) for row in same})
            for name in ("a", "b", "heads_differ")
        )
        rows.append(
            BaselineGap(schemes, None, metric, a, b, a - b, b - a, differ, any(row.derived for row in same))
        )
    return rows


def _baseline_tables(pair: SchemePair) -> Iterator[Table]:
    columns = [
        *(Column("treebank"), Column("label", "Treebank", read=lambda row: row.treebank or "Mean"), METRIC),
        *(
            Column("a", pair.a, ".2f"),
            Column("b", pair.b, ".2f"),
            Column("delta"),
            Column("gain", "Gain", "+.2f", read=lambda row: gain_cell(row.a, row.b)),
        ),
        Column("heads_differ", "Heads that differ", "{:.1f}%".format),
    ]
    rows = [row for row in pair[BASELINES] if row.treebank or pair.several]
    title = "What a parser scores that only counts UPOS pairs and distances"
    yield pair.table(
        "baselines", title, columns, rows, [pair.gain_note, "It is a description, not a test."], 2
    )


YARDSTICKS = Analysis(
    "yardsticks",
    _yardsticks,
    "learning",
    pair_tables=_yardstick_tables,
    family=lambda record, row: (row.yardstick, row.metric, row.treebank is None, pairs_apart(record, row)),
)
BASELINES = Analysis("baselines", _baselines, "learning", pair_tables=_baseline_tables)
ANALYSES = [YARDSTICKS, BASELINES]
