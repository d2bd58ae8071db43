"""What a parser gains as UD when it is trained under the steps that were chosen for it on dev."""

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
    """`a` is trained as UD, and `b` under the chosen steps and converted back."""

    parser: str
    metric: str
    scheme: str | None
    """The one that the most folds chose. None when pooled."""
    by_fold: list[str]
    model: str | None
    """Of that scheme, from the run folder."""


def usual_choice(cell: Cell) -> Choice:
    """Of schemes that as many folds chose, the best on dev."""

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
