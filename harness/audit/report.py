"""Writing an audit's page, tables and marked copies."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...data.errors import counted
from ..analysis.base import grouped
from ..render.document import PAGE, Document
from ..render.figure import FigureSize
from ..render.grid import plain
from ..store.outputs import write_outputs
from . import drawing, summary
from .auditing import MARKED, Audit
from .marked import marked_copy

MOST_ROWS = 30
"""Of a long table on the page."""


@dataclass(frozen=True)
class AuditReport:
    path: Path
    """Of report.html. tables/, figures/ and marked/ lie beside it."""
    warnings: list[str]


def write_audit(audit: Audit) -> AuditReport:
    """Write the page, the tables, and copies of the audited files with the suspects marked.

    Args:
        audit: What `audit_treebank` gave.
    """
    text, tables, warnings = audit.text, summary.audit_tables(audit), list(audit.warnings)
    shortened = {name: replace(table, rows=table.rows[:MOST_ROWS]) for name, table in tables.items()}
    context = {
        "audit": audit,
        "kinds": grouped(audit.suspects, lambda suspect: suspect.kind),
        "tables": shortened | {"relations": tables["relations"]},
        "summary": summary,
        "drawing": drawing,
        "counted": counted,
        "most_rows": MOST_ROWS,
    }
    files = Document(
        f"Audit of {text.name}",
        Path(__file__).with_name("templates") / "audit.html",
        context,
        tables=list(tables.values()),
        figures={"confusions": partial(_confusions, audit)} if audit.confusions else {},
        synthetic=text.synthetic,
    ).files()
    by_file = grouped(audit.suspects, lambda suspect: suspect.word.sentence.path)
    for file in text.files:
        if file.is_file() and (copy := marked_copy(file, by_file.get(file, []))):
            files[f"{MARKED}/{text.short_name(file)}"] = copy
        else:
            warnings.append(f"{file} has no MISC column, or cannot be read twice, and so gets no marked copy")
    written = write_outputs(audit.run.root, files, "audit")
    return AuditReport(written.paths[PAGE], warnings + written.warnings)


def _confusions(audit: Audit, figure_size: FigureSize) -> tuple[Figure, str]:
    involved: Counter[str] = Counter()
    for row in audit.confusions:
        involved.update({row.relation: row.words, row.taken_for: row.words})
    names = [name for name, _ in involved.most_common(9 if figure_size.narrow else 16)]
    words = {(row.relation, row.taken_for): row.words for row in audit.confusions}
    counts = np.array([[words.get((relation, other), 0) for other in names] for relation in names])
    size = min(figure_size.inches, 1.4 + 0.3 * len(names))
    figure = Figure((size, size), layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh(np.sqrt(counts), cmap="Blues", vmin=0, edgecolors="white", linewidth=0.5)
    for (y, x), count in np.ndenumerate(counts):
        if count:
            shown = f"{count / 1000:.0f}k" if count >= 10_000 else str(count)
            colour = "white" if count > 0.4 * counts.max() else "black"
            axes.text(x + 0.5, y + 0.5, shown, ha="center", va="center", size=7, color=colour)
    centres, labels = np.arange(len(names)) + 0.5, list(map(plain, names))
    axes.set_xticks(centres, labels, rotation=90)
    axes.set_yticks(centres, labels)
    axes.set(xlabel="The parsers' label", ylabel="The treebank's label", ylim=(len(names), 0))
    caption = (
        f"How many words of each relation are taken for each other, among the {len(names)} most confused."
    )
    return figure, caption
