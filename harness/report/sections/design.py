"""Which steps were chosen for a parser, and what they gain."""

from collections import Counter
from functools import partial

from ...analysis.base import Scope, grouped
from ...analysis.designs import DESIGNS
from ...render.figure import Picture, Sheet
from ...render.wording import listed
from ..details import step_description
from .base import Drawing, Section, picture
from .forest import plot


def section(found: Scope) -> Section | None:
    if not found[DESIGNS]:
        return None
    record = found.record
    chosen = Counter(choice.scheme for cell in record.designs for choice in cell.choices)
    commonest = listed(f"{name} ({count} of {chosen.total()})" for name, count in chosen.most_common(3))
    what = next(iter(chosen)) if len(chosen) == 1 else f"most often {commonest}"
    steps = dict.fromkeys(step for name in chosen for step in record.scheme(name).steps)
    text = (
        "A parser was trained under each candidate, and its parse of sentences kept apart (dev) was "
        "converted back to UD. The best was then tested against plain UD, on sentences that played no part "
        "in the choice. ud+heads is the six steps case, mark, aux, cop, conj and flat."
    )
    return Section(
        "design",
        "Design",
        "Which steps give the best UD trees?",
        f"Of {len(record.designs[0].choices[0].dev)} candidates, dev chose {what}.",
        [text],
        {step: f"{step_description(record, step)}." for step in steps},
        open_tables=["designs-by-treebank" if found.several else "designs"],
    )


def top_drawings(found: Scope) -> dict[str, Drawing]:
    return {"designs": partial(_gains, found)} if found[DESIGNS] else {}


def _gains(found: Scope, sheet: Sheet) -> Picture:
    rows = grouped((row for row in found[DESIGNS] if row.metric == "las"), lambda row: row.parser)
    names = [*(treebank.name for treebank in found.record.treebanks), *[None] * found.several]
    panels = {p: list(map({row.treebank: row for row in own}.get, names)) for p, own in rows.items()}
    labels = [name or "Pooled" for name in names]
    figure = plot(labels, panels, "Gain in LAS over training on UD", sheet, summary=found.several)
    caption = "What the steps chosen on dev gain on test, scored as UD, with the 95% interval."
    return picture(found, figure, "designs", caption, sheet)
