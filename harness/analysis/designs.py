"""What a parser gains as UD when it is trained under the steps that were chosen for it on dev."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from ...eval.scores import METRICS
from ..render.grid import Column, Marked
from ..render.table import Table
from ..store.record import Cell, Choice
from .base import METRIC, PARSER, TREEBANK, Analysis, Scope, grouped
from .effects import BOLD, EFFECT, Effect, effect_tables, effects, measured, seed_notes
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


def _designs(found: Scope, results: Sequence[Results]) -> Iterator[DesignGain]:
    cells = {(cell.treebank, cell.parser): cell for cell in found.record.designs}
    for contrast, metric in product(found.record.contrasts_on("design"), METRICS):
        for row in effects(found, measured(results, contrast, metric)):
            cell = cells.get((row.treebank or "", contrast.parser))
            yield DesignGain(
                **vars(row),
                parser=contrast.parser,
                metric=metric,
                scheme=cell and usual_choice(cell).scheme,
                by_fold=[choice.scheme for choice in cell.choices] if cell else [],
                model=cell and usual_choice(cell).model,
            )


def chosen_cell(row: DesignGain) -> Marked:
    agreeing = row.by_fold.count(row.scheme or "")
    share = f" ({agreeing}/{len(row.by_fold)})" if agreeing < len(row.by_fold) else ""
    return Marked(row.scheme, words=f"{row.scheme}{share}" if row.scheme else " ")


def _tables(found: Scope) -> Iterator[Table]:
    columns = [
        *(PARSER, METRIC, Column("scheme", "Chosen on dev", read=chosen_cell), Column("model")),
        *(Column("a", "UD", ".2f", "Trained as"), Column("b", "chosen", ".2f", "Trained as"), *EFFECT),
    ]
    notes = [
        "Both are scored as UD, on test. Gain: the chosen scheme less UD.",
        BOLD,
        *seed_notes(found[DESIGNS]),
    ]
    yield from effect_tables(
        found, "designs", "The gain from the chosen steps", columns, found[DESIGNS], notes, 2
    )
    rows = [
        {
            "treebank": cell.treebank,
            "parser": cell.parser,
            "scheme": scheme,
            "las": fmean(las for _, las in same),
        }
        | {"chosen": sum(choice.scheme == scheme for choice in cell.choices)}
        for cell in found.record.designs
        for scheme, same in grouped((s for c in cell.choices for s in c.dev.items()), lambda s: s[0]).items()
    ]
    columns = [
        TREEBANK,
        PARSER,
        Column("scheme", "Candidate"),
        Column("las", "LAS", ".2f"),
        Column("chosen", "Chosen", "d"),
    ]
    note = "The best of many is partly lucky, so these overstate its gain. Chosen: in how many folds."
    yield found.table("candidates", "Each candidate on dev, scored as UD", columns, rows, [note], keys=3)


DESIGNS = Analysis(
    "designs", _designs, "design", _tables, family=lambda _, row: (row.metric, row.treebank is None)
)
ANALYSES = [DESIGNS]
