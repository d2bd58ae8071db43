"""Writing `paper/` into a run folder: the method, verdict, tables, figures and bibliography.

`paper/` holds the LaTeX draft of a paper on a study. A run folder is the directory that holds a study's
files. The verdict is the paragraph that states the study's result.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ....data.version import VERSION
from ...analysis.findings import Findings
from ...render.latex import latex_prose
from ...render.wording import listed
from ...store.folder import RunFolder
from ...store.outputs import PAPER
from ...store.publishing import write_for_record
from ..catalogue import analyse
from ..page import title
from ..verdict import verdict
from .data_sentences import describe_data
from .exhibits import Exhibit, exhibits
from .parser_sentences import describe_parsers
from .result_sentences import describe_scores

MAIN = "main.tex"
TEMPLATE = Path(__file__).with_name("templates") / MAIN
LIBRARY = Path(__file__).with_name("templates") / "library.bib"
TO_ADD = (
    "% Add what a run folder cannot know: the release and the citation of each treebank,\n"
    "% and the source of any vectors, encoder, step or parser that you brought."
)


@dataclass(frozen=True)
class Paper:
    """The LaTeX draft that `write_paper` wrote."""

    path: Path
    """The path of main.tex."""
    warnings: list[str]
    """A warning for each file that the user had edited, which names the new version written beside it."""


def write_paper(run: RunFolder | Path | str, findings: Findings | None = None) -> Paper:
    """Write a study's method, tables, figures and references as LaTeX, under `paper/` in its run folder.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> with TemporaryDirectory() as folder:
    ...     _ = run_study(Study(parsers="fast-graph", schemes="ud", trials=1, seeds=1, limit=300, out=folder))
    ...     paper = write_paper(folder)
    >>> paper.path.name
    'main.tex'

    Args:
        run: The folder of a finished study.
        findings: The result of `analyse` on that folder, to save computing it again.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    findings = findings or analyse(run)
    shown, method = exhibits(findings), methods(findings)
    files = {
        **{name: content for exhibit in shown for name, content in exhibit.files.items()},
        "methods.tex": method,
        "references.bib": bibliography(method),
        MAIN: _main(findings, shown),
    }
    written = write_for_record(
        run, findings.record, {f"{PAPER}/{name}": content for name, content in files.items()}, PAPER
    )
    return Paper(written.paths[f"{PAPER}/{MAIN}"], written.warnings)


def _main(findings: Findings, shown: Sequence[Exhibit]) -> str:
    """Return main.tex, filled in with the title, the verdict, and the tables and figures in `shown`."""

    def placed(in_appendix: bool) -> str:
        selected = [exhibit for exhibit in shown if exhibit.in_appendix == in_appendix]
        inputs = (rf"\input{{{exhibit.stem}}}" for exhibit in selected)
        return "\n".join([f"See {listed(exhibit.reference for exhibit in selected)}.", "", *inputs])

    study_verdict = verdict(findings)
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(
        title=latex_prose(title(findings)),
        floats=20 + 5 * len(shown),
        verdict="\n\n".join(
            map(
                latex_prose,
                [study_verdict.answer, " ".join(study_verdict.reservations), *study_verdict.details],
            )
        ),
        results=placed(False),
        appendix=placed(True),
    )


def methods(findings: Findings) -> str:
    """Return the method section as LaTeX that needs only natbib, with one sentence per line."""
    record = findings.record
    study = record.study
    version = latex_prose(record.versions.get("learnability", VERSION))
    signature = r"\textbar{}\allowbreak{}".join(map(latex_prose, record.signature.split("|")))
    closing = (
        f"The study was run with version {version} of the learnability harness, "
        f"and its signature is {signature}."
    )
    sentences = [
        *describe_data(findings, study),
        *describe_parsers(record, study),
        *describe_scores(findings),
        closing,
    ]
    return "\n".join([TO_ADD, *sentences]) + "\n"


def bibliography(latex: str) -> str:
    """Return the BibTeX entries that `latex` cites. Users' text cannot cite any, as it has been escaped."""
    entries = {
        match[1]: match[0]
        for match in re.finditer(r"@\w+\{([^,]+),.*?\n\}\n", LIBRARY.read_text(encoding="utf-8"), re.DOTALL)
    }
    cited = {key for keys in re.findall(r"\\cite[pt]\{([^}]*)\}", latex) for key in keys.split(",")}
    return "\n".join(entries[key] for key in sorted(cited))
