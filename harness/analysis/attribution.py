"""Ablation of the steps from UD to SUD: each added alone to UD, and each added last to all others."""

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
    """The effect of one step. A negative `delta` means that the step raises the score."""

    step: str
    """A step, or `heads` for the six that move heads."""
    treebank: str | None
    parser: str
    metric: str
    heads_moved: float
    """The percentage of words whose head the step changes when taken alone."""
    alone: Effect
    """UD minus UD with the step."""
    last: Effect
    """All the other steps, minus all steps."""


@dataclass(frozen=True, kw_only=True)
class StepAsUD(Effect):
    """UD minus UD with one step whose output is converted back, on the words that convert exactly."""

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
        complete = [result for result in results if all(map(result.scored.sides, contrasts))]
        moved = {result.name: result.treebank.schemes[stepped].heads_moved or 0.0 for result in complete}
        both_effects = (effects(findings, measured(complete, contrast, metric)) for contrast in contrasts)
        for alone, last in zip(*both_effects, strict=True):
            share = moved[alone.treebank] if alone.treebank else findings.average(moved)
            yield Attribution(step, alone.treebank, parser, metric, share, alone, last)


def pooled_steps(rows: Sequence[Attribution], metric: str = "las") -> list[Attribution]:
    """Return the rows that pool the treebanks, for one metric."""
    return [row for row in rows if row.treebank is None and row.metric == metric]


def _family(record: Record, row: Attribution | StepAsUD) -> tuple[str, bool]:
    return row.metric, row.treebank is None


ATTRIBUTION = Analysis("attribution", _attribution, family=_family, tests=("alone.p", "last.p"))
ATTRIBUTION_AS_UD = Analysis("attribution_as_ud", _as_ud, family=_family)
