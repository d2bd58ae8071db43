"""Ablation of the steps from UD to SUD: each added alone to UD, and each added last to all others.

A step is one tree transformation of the conversion from UD to SUD, such as making adpositions heads. Pooled
means averaged over treebanks.
"""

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
    """The add-one and leave-one-out ablation of one step. A negative `delta` means that the step helps."""

    step: str
    """The step's name, or `heads` for the six steps that move heads, taken together."""
    treebank: str | None
    parser: str
    metric: str
    heads_moved: float
    """The percentage of words whose head the step changes when taken alone."""
    alone: Effect
    """Add-one: the score of UD, minus the score of UD with this step."""
    last: Effect
    """Leave-one-out: the score with every step except this one, minus the score with every step."""


@dataclass(frozen=True, kw_only=True)
class StepAsUD(Effect):
    """The score of training on UD, minus that of training with one step and converting back to UD.

    Only the words whose gold arcs convert exactly are scored.
    """

    step: str
    parser: str
    metric: str


def _as_ud(findings: Findings, results: Sequence[Results]) -> Iterator[StepAsUD]:
    for contrast, metric in product(findings.record.contrasts_on("step alone"), METRICS):
        for row in effects(findings, measured(results, contrast, metric, "ud")):
            yield StepAsUD(**vars(row), step=contrast.step, parser=contrast.parser, metric=metric)


def _attribution(findings: Findings, results: Sequence[Results]) -> Iterator[Attribution]:
    """Yield each step's add-one and leave-one-out ablations, by treebank and pooled.

    A treebank is left out unless it has the scores for both ablations.
    """
    both_ways = zip(
        findings.record.contrasts_on("step alone"), findings.record.contrasts_on("step last"), strict=True
    )
    for contrasts, metric in product(both_ways, METRICS):
        add_one = contrasts[0]
        stepped = add_one.second.scheme
        complete = [result for result in results if all(map(result.scored.sides, contrasts))]
        moved = {result.name: result.treebank.schemes[stepped].heads_moved or 0.0 for result in complete}
        both_effects = (effects(findings, measured(complete, contrast, metric)) for contrast in contrasts)
        for alone, last in zip(*both_effects, strict=True):
            share = moved[alone.treebank] if alone.treebank else findings.average(moved)
            yield Attribution(add_one.step, alone.treebank, add_one.parser, metric, share, alone, last)


def pooled_steps(rows: Sequence[Attribution], metric: str = "las") -> list[Attribution]:
    """Return the rows that pool the treebanks, for one metric."""
    return [row for row in rows if row.treebank is None and row.metric == metric]


def _holm_family(record: Record, row: Attribution | StepAsUD) -> tuple[str, bool]:
    return row.metric, row.treebank is None


ATTRIBUTION = Analysis("attribution", _attribution, family=_holm_family, tests=("alone.p", "last.p"))
ATTRIBUTION_AS_UD = Analysis("attribution_as_ud", _as_ud, family=_holm_family)
