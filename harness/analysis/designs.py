"""The gain over plain UD from training on a scheme selected on dev (`--design`), and converting back.

In each fold, `--design` trains a parser on several candidate annotation schemes, and selects the one with the
best dev LAS after conversion back to UD. A cell holds one parser's results on one treebank, and a pooled row
averages over treebanks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from ...eval.scores import METRICS
from ..store.record import Cell, Choice
from .effects import Effect, effects, measured
from .findings import Analysis, Findings
from .results import Results


@dataclass(frozen=True, kw_only=True)
class DesignGain(Effect):
    """Training on UD (`a`) against training on the scheme selected on dev and converting back (`b`)."""

    parser: str
    metric: str
    scheme: str | None
    """The scheme that the most folds chose. None when pooled."""
    by_fold: list[str]
    """The scheme that each fold selected. Empty when pooled."""
    model: str | None
    """The path of the model trained on `scheme`, relative to the run folder. None when pooled."""


def usual_choice(cell: Cell) -> Choice:
    """Return the scheme selection that the most folds made. Ties go to the highest mean dev score."""

    def support(choice: Choice) -> tuple[int, float]:
        chosen = sum(other.scheme == choice.scheme for other in cell.choices)
        return chosen, fmean(other.dev.get(choice.scheme, 0) for other in cell.choices)

    return max(cell.choices, key=support)


def _designs(findings: Findings, results: Sequence[Results]) -> Iterator[DesignGain]:
    cells = {(cell.treebank, cell.parser): cell for cell in findings.record.designs}
    for contrast, metric in product(findings.record.contrasts_on("design"), METRICS):
        for row in effects(findings, measured(results, contrast, metric)):
            cell = cells.get((row.treebank or "", contrast.parser))
            yield DesignGain(
                **vars(row),
                parser=contrast.parser,
                metric=metric,
                scheme=cell and usual_choice(cell).scheme,
                by_fold=[choice.scheme for choice in cell.choices] if cell else [],
                model=cell and usual_choice(cell).model,
            )


DESIGNS = Analysis("designs", _designs, family=lambda _, row: (row.metric, row.treebank is None))
