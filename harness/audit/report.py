"""Writing an audit's page, tables and marked copies.

An audit looks for annotation errors in a treebank. A suspect is a word whose gold head or label may be wrong,
because a parser ensemble proposes another. A marked copy is an input file with a `ToDo` note in the MISC
column of each suspect.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...data.errors import counted
from ..analysis.base import grouped
from ..render.document import PAGE, Document
from ..render.figure import FigureSize
from ..render.grid import plain
from ..render.tree_grid import text_direction
from ..store.outputs import write_outputs
from . import summary, tree_layout
from .auditing import Audit
from .files import MARKED
from .marked import marked_copy
from .review import TEMPLATES, review_data, review_script
from .suspects import Suspect
from .tables import audit_tables

MAX_LISTED = 50
"""The most skipped sentences, sentences with two trees, or words of one change that the page lists."""


@dataclass(frozen=True)
class AuditReport:
    """Where `write_audit` wrote the report, and the warnings from auditing and writing."""

    path: Path
    """The path of report.html. The folders tables/, figures/ and marked/ are next to it."""
    warnings: list[str]


def write_audit(audit: Audit) -> AuditReport:
    """Write an audit's page and tables, and copies of the audited files with the suspects marked in MISC.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.data import write_conllu
    >>> from learnability.data.sample import generate_sample
    >>> from learnability.harness import audit_treebank
    >>> with TemporaryDirectory() as folder:
    ...     write_conllu(f"{folder}/toy.conllu", generate_sample()["ud"]["train"][:120])
    ...     write_audit(audit_treebank(f"{folder}/toy.conllu", out=f"{folder}/run")).path.name
    'report.html'

    Args:
        audit: The result of `audit_treebank`. The files go into its run folder.
    """
    text = audit.text
    tables = audit_tables(audit)
    warnings = list(audit.warnings)
    context = {
        "audit": audit,
        "groups": {
            "relation": _by_frequency(audit.suspects, lambda suspect: suspect.relation),
            "kind": _by_frequency(audit.suspects, lambda suspect: suspect.kind),
            "file": _by_frequency(
                audit.suspects, lambda suspect: text.short_name(suspect.word.sentence.path)
            ),
        },
        "tables": tables,
        "review_data": review_data(audit) if audit.suspects else None,
        "summary": summary,
        "tree_layout": tree_layout,
        "direction": text_direction,
        "counted": counted,
        "max_listed": MAX_LISTED,
    }
    files = Document(
        f"Audit of {text.name}",
        TEMPLATES / "audit.html",
        context,
        tables=list(tables.values()),
        figures={"confusions": partial(_confusion_matrix, audit)} if audit.confusions else {},
        synthetic=text.synthetic,
        script=review_script() if audit.suspects else "",
    ).files()
    by_file = grouped(audit.suspects, lambda suspect: suspect.word.sentence.path)
    unmarked = []
    for file in text.files:
        copy = marked_copy(file, by_file.get(file, [])) if file.is_file() else None
        if copy is None:
            unmarked.append(file)
        else:
            files[f"{MARKED}/{text.short_name(file)}"] = copy
    if unmarked:
        warnings.append(
            f"there is no marked copy of {counted(len(unmarked), 'file')}, such as {unmarked[0]}, which "
            "has no MISC column or cannot be read twice"
        )
    written = write_outputs(audit.run.root, files, "audit")
    return AuditReport(written.paths[PAGE], warnings + written.warnings)


def _by_frequency(suspects: Sequence[Suspect], key: Callable[[Suspect], str]) -> dict[str, list[Suspect]]:
    """Group suspects by a key, with the largest group first."""
    return dict(sorted(grouped(suspects, key).items(), key=lambda item: -len(item[1])))


def _confusion_matrix(audit: Audit, figure_size: FigureSize) -> tuple[Figure, str]:
    """Return a heat map of the most confused relations, with gold labels in rows, and its caption."""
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
    centres = np.arange(len(names)) + 0.5
    labels = list(map(plain, names))
    axes.set_xticks(centres, labels, rotation=90)
    axes.set_yticks(centres, labels)
    axes.set(xlabel="Predicted label", ylabel="Gold label", ylim=(len(names), 0))
    caption = f"Label confusions, in words, among the {len(names)} most confused relations."
    return figure, caption
