"""Writing `paper/` into a run folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ...analysis.build import analyse
from ...analysis.findings import Findings
from ...render.latex import latex_prose
from ...store.earlier import write_for_record
from ...store.folder import RunFolder
from ...store.outputs import PAPER
from ..scheme_pair import SchemePair, listed
from ..verdict import verdict
from .exhibits import Exhibit, exhibits
from .methods import methods
from .references import bibliography

MAIN = "main.tex"
TEMPLATE = Path(__file__).with_name("templates") / MAIN


@dataclass(frozen=True)
class Paper:
    """What `write_paper` wrote."""

    path: Path
    """Of main.tex."""
    warnings: list[str]
    """They name any file that you had edited, and the new one beside it."""


def write_paper(run: RunFolder | Path | str, findings: Findings | None = None) -> Paper:
    """Write a study's method, tables, figures and references as LaTeX, under `paper/` in its run folder.

    Args:
        run: The folder of a finished study.
        findings: Its analysis, if you have one already.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    found = findings or analyse(run)
    shown, method = exhibits(found), methods(found)
    files = {
        **{name: content for exhibit in shown for name, content in exhibit.files.items()},
        "methods.tex": method,
        "references.bib": bibliography(method),
        MAIN: _main(found, shown),
    }
    written = write_for_record(run, found.record, {f"{PAPER}/{name}": c for name, c in files.items()}, PAPER)
    return Paper(written.paths[f"{PAPER}/{MAIN}"], written.warnings)


def _main(found: Findings, shown: Sequence[Exhibit]) -> str:
    def placed(in_appendix: bool) -> str:
        own = [exhibit for exhibit in shown if exhibit.in_appendix == in_appendix]
        inputs = (rf"\input{{{exhibit.stem}}}" for exhibit in own)
        return "\n".join([f"See {listed(exhibit.reference for exhibit in own)}.", "", *inputs])

    pairs, said = SchemePair.all_of(found), verdict(found)
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(
        title=latex_prose(pairs[0].title if pairs else found.record.name),
        floats=20 + 5 * len(shown),
        verdict="\n\n".join(map(latex_prose, [str(said), *said.details])),
        results=placed(False),
        appendix=placed(True),
    )
