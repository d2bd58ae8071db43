"""Differences between schemes when scored in a common scheme (a yardstick), and for a counting baseline.

Two parsers trained on different annotation schemes have their outputs converted to the yardstick, and scored
against its gold trees. A word converts exactly if converting its gold arc gives the target scheme's gold arc.
The baseline is a parser that only counts UPOS pairs and distances. Pooled means averaged over treebanks.
"""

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
"""The percentage of words that must convert exactly for a common-scheme score to be reliable."""


@dataclass(frozen=True, kw_only=True)
class YardstickDifference(Effect):
    """The difference between two schemes' outputs after both are converted to the `yardstick` scheme."""

    schemes: Schemes
    parser: str
    metric: str
    yardstick: str
    loss: tuple[float, float]
    """For each scheme, the points that its gold trees lose by conversion, over all words."""
    coverage: float
    """The percentage of words whose gold arcs convert exactly. Only those words are scored."""
    reliable: bool
    """Whether at least 80% of the words convert exactly.

    A pooled row covers only the reliable treebanks, or all treebanks if none is reliable.
    """


@dataclass(frozen=True)
class BaselineDifference:
    """The two schemes' scores with a baseline parser that only counts UPOS pairs and distances."""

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


def _mean_loss(
    findings: Findings, results: Sequence[Results], scheme: str, yardstick: str, metric: str
) -> float:
    """Return the points that a scheme's gold trees lose by conversion to the yardstick, over treebanks."""
    losses = {}
    for result in results:
        losses[result.name] = 100 - getattr(result.treebank.schemes[scheme].converted[yardstick], metric)
    return findings.average(losses)


def _coverage(results: Results, schemes: Schemes, yardstick: str) -> float:
    return 100 * float(results.exact(schemes, yardstick).mean())


def reliable_treebanks(results: Sequence[Results], schemes: Schemes, yardstick: str) -> list[str]:
    """Return the names of the treebanks on which enough words convert exactly to the yardstick."""
    return [result.name for result in results if _coverage(result, schemes, yardstick) >= LEAST_COVERAGE]


def _yardsticks(findings: Findings, results: Sequence[Results]) -> Iterator[YardstickDifference]:
    """Yield each parser's difference between two schemes, by treebank and pooled, in every yardstick.

    The yardsticks tried are UD, SUD and the two schemes themselves.
    """
    for contrast in findings.record.contrasts_on("scheme"):
        schemes, parser = contrast.schemes, contrast.parser
        for yardstick, metric in product(dict.fromkeys(SCHEMES + schemes), METRICS):
            differences = measured(results, contrast, metric, yardstick)
            scored = {result.name: result for result in results if result.name in differences}
            reliable = reliable_treebanks(list(scored.values()), schemes, yardstick)
            for effect in effects(findings, differences, reliable):
                names = [effect.treebank] if effect.treebank else reliable or differences
                covered = [scored[name] for name in names]
                first, second = (
                    _mean_loss(findings, covered, scheme, yardstick, metric) for scheme in schemes
                )
                coverage = {result.name: _coverage(result, schemes, yardstick) for result in covered}
                yield YardstickDifference(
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


def _baselines(findings: Findings, results: Sequence[Results]) -> list[BaselineDifference]:
    """Return the counting baseline's rows: one for each treebank, and then their macro-averages."""
    rows = []
    for result in results:
        scheme_pairs = dict.fromkeys(contrast.schemes for contrast, _ in result.compared())
        for schemes, metric in product(scheme_pairs, METRICS):
            first, second = (result.treebank.schemes[scheme].baseline for scheme in schemes)
            if first and second:
                names, parts = result.classes(schemes).splits["head"]
                differ = 100 * float((parts == names.index("differs")).mean())
                derived = any(scheme in result.treebank.derived for scheme in schemes)
                a, b = getattr(first, metric), getattr(second, metric)
                rows.append(
                    BaselineDifference(schemes, result.name, metric, a, b, a - b, b - a, differ, derived)
                )
    for (schemes, metric), by_treebank in grouped(rows, lambda row: (row.schemes, row.metric)).items():
        a, b, differ = (
            findings.average({row.treebank: getattr(row, name) for row in by_treebank})
            for name in ("a", "b", "heads_differ")
        )
        derived = any(row.derived for row in by_treebank)
        rows.append(BaselineDifference(schemes, None, metric, a, b, a - b, b - a, differ, derived))
    return rows


YARDSTICKS = Analysis(
    "yardsticks",
    _yardsticks,
    family=lambda record, row: (row.yardstick, row.metric, row.treebank is None, pairs_apart(record, row)),
)
BASELINES = Analysis("baselines", _baselines)
