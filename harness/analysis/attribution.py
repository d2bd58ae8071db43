"""What each step from UD to SUD does, taken alone and taken last."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...eval.scores import METRICS
from ..store.record import Record
from .effects import Effect, effects, measured
from .findings import Analysis, Findings
from .results import Results


@dataclass(frozen=True)
class Attribution:
    """What one step does. Below zero, taking it raises the score."""

    step: str
    """A step, or `heads` for the six that move heads."""
    treebank: str | None
    parser: str
    metric: str
    heads_moved: float
    """The percentage of words whose head it changes when it is taken alone."""
    alone: Effect
    """UD less UD with it."""
    last: Effect
    """All steps but it, less all."""


@dataclass(frozen=True, kw_only=True)
class StepAsUD(Effect):
    """UD less UD with one step, whose output is converted back, on the words that convert exactly."""

    step: str
    parser: str
    metric: str


def _as_ud(findings: Findings, results: Sequence[Results]) -> Iterator[StepAsUD]:
    for contrast, metric in product(findings.record.contrasts_on("step alone"), METRICS):
        for row in effects(findings, measured(results, contrast, metric, "ud")):
            yield StepAsUD(**vars(row), step=contrast.step, parser=contrast.parser, metric=metric)


def _attribution(findings: Findings, results: Sequence[Results]) -> Iterator[Attribution]:
    both_ways = zip(
        findings.record.contrasts_on("step alone"), findings.record.contrasts_on("step last"), strict=True
    )
    for contrasts, metric in product(both_ways, METRICS):
        step, parser, stepped = contrasts[0].step, contrasts[0].parser, contrasts[0].second.scheme
        whole = [each for each in results if all(map(each.scored.sides, contrasts))]
        moved = {each.name: each.treebank.schemes[stepped].heads_moved or 0.0 for each in whole}
        ways = (effects(findings, measured(whole, contrast, metric)) for contrast in contrasts)
        for first, second in zip(*ways, strict=True):
            share = moved[first.treebank] if first.treebank else findings.average(moved)
            yield Attribution(step, first.treebank, parser, metric, share, first, second)


def pooled_steps(rows: Sequence[Attribution], metric: str = "las") -> list[Attribution]:
    return [row for row in rows if row.treebank is None and row.metric == metric]


def _family(record: Record, row: Attribution | StepAsUD) -> tuple[str, bool]:
    return row.metric, row.treebank is None


ATTRIBUTION = Analysis("attribution", _attribution, family=_family, tests=("alone.p", "last.p"))
ATTRIBUTION_AS_UD = Analysis("attribution_as_ud", _as_ud, family=_family)
