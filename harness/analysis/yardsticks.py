"""Each pair of schemes scored in a common scheme (a yardstick), and with a counting baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ..prepare.converter import steps_from_ud
from ..store.record import ParserInfo, Record
from .base import grouped
from .comparisons import pairs_apart
from .effects import Effect, effects, measured
from .findings import Analysis, Findings
from .results import Results, Schemes

LEAST_COVERAGE = 80
"""Where a smaller percentage of words convert exactly, two schemes are too far apart to tell."""


@dataclass(frozen=True, kw_only=True)
class YardstickGap(Effect):
    """The difference between two schemes' outputs after both are converted to the `yardstick` scheme."""

    schemes: Schemes
    parser: str
    metric: str
    yardstick: str
    loss: tuple[float, float]
    """The points that each side's gold trees lose there, over all words."""
    coverage: float
    """The percentage of words that are scored."""
    reliable: bool
    """Whether enough words convert exactly. Unreliable treebanks are not pooled, unless all are so."""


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
    """Return the points that a scheme's gold trees lose by conversion to the yardstick."""
    return 100 - getattr(results.treebank.schemes[scheme].converted[yardstick], metric)


def _coverage(results: Results, schemes: Schemes, yardstick: str) -> float:
    return 100 * float(results.exact(schemes, yardstick).mean())


def _reliable(results: Sequence[Results], schemes: Schemes, yardstick: str) -> list[str]:
    return [result.name for result in results if _coverage(result, schemes, yardstick) >= LEAST_COVERAGE]


def _yardsticks(findings: Findings, results: Sequence[Results]) -> Iterator[YardstickGap]:
    for contrast in findings.record.contrasts_on("scheme"):
        schemes, parser = contrast.schemes, contrast.parser
        for yardstick, metric in product(dict.fromkeys(SCHEMES + schemes), METRICS):
            gaps = measured(results, contrast, metric, yardstick)
            scored = {result.name: result for result in results if result.name in gaps}
            reliable = _reliable(list(scored.values()), schemes, yardstick)
            for effect in effects(findings, gaps, reliable):
                covered = [
                    scored[name] for name in ([effect.treebank] if effect.treebank else reliable or gaps)
                ]
                first, second = (
                    findings.average(
                        {result.name: _loss(result, scheme, yardstick, metric) for result in covered}
                    )
                    for scheme in schemes
                )
                coverage = {result.name: _coverage(result, schemes, yardstick) for result in covered}
                yield YardstickGap(
                    **vars(effect),
                    schemes=schemes,
                    parser=parser,
                    metric=metric,
                    yardstick=yardstick,
                    loss=(first, second),
                    coverage=findings.average(coverage),
                    reliable=covered[0].name in reliable,
                )


def reads_unseen_tags(record: Record, schemes: Schemes, parser: ParserInfo) -> bool:
    """Return whether back-conversion guesses labels from gold UPOS tags that the parser was not given."""
    guessed = any("labels" in (steps_from_ud(record.scheme(name)) or ()) for name in schemes)
    return guessed and not (parser.imported or record.predicts_tags or "upos" in parser.inputs)


def _baselines(findings: Findings, results: Sequence[Results]) -> list[BaselineGap]:
    rows = []
    for result in results:
        for schemes, metric in product(
            dict.fromkeys(contrast.schemes for contrast, _ in result.compared()), METRICS
        ):
            first, second = (result.treebank.schemes[scheme].baseline for scheme in schemes)
            if first and second:
                names, parts = result.classes(schemes).splits["head"]
                differ = 100 * float((parts == names.index("differs")).mean())
                derived = any(scheme in result.treebank.derived for scheme in schemes)
                a, b = getattr(first, metric), getattr(second, metric)
                rows.append(BaselineGap(schemes, result.name, metric, a, b, a - b, b - a, differ, derived))
    for (schemes, metric), by_treebank in grouped(rows, lambda row: (row.schemes, row.metric)).items():
        a, b, differ = (
            findings.average({row.treebank: getattr(row, name) for row in by_treebank})
            for name in ("a", "b", "heads_differ")
        )
        rows.append(
            BaselineGap(
                schemes, None, metric, a, b, a - b, b - a, differ, any(row.derived for row in by_treebank)
            )
        )
    return rows


YARDSTICKS = Analysis(
    "yardsticks",
    _yardsticks,
    family=lambda record, row: (row.yardstick, row.metric, row.treebank is None, pairs_apart(record, row)),
)
BASELINES = Analysis("baselines", _baselines)
