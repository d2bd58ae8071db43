"""Writing a study's tables, figures and report.html into its run folder.

A run folder is the directory that holds a study's files. The record is the stored account of a study's
settings and results. The verdict is the paragraph that states the study's result. A scheme is an annotation
scheme, such as UD or SUD. The main pair is the first pair of schemes that the study compares.
"""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.findings import Findings, SchemePair
from ..render.document import PAGE
from ..render.grid import Column
from ..render.table import Table
from ..render.wording import file_stem
from ..store.folder import RunFolder
from ..store.outputs import STUDY
from ..store.publishing import write_for_record
from ..store.record import Record
from .catalogue import analyse
from .page import study_page
from .tables.base import study_table
from .tables.registry import TOPICS, tables_of
from .verdict import Verdict, verdict
from .warnings import warnings


@dataclass(frozen=True)
class Chapter:
    """The tables on one pair of schemes."""

    contrast: SchemePair
    tables: dict[str, Table]
    """The tables by name, without the suffix that names the pair in their files."""


@dataclass(frozen=True)
class Report:
    """A study's report: its statistics, verdict, warnings and tables, as `write_report` returns them."""

    path: Path
    """The path of report.html."""
    findings: Findings
    verdict: Verdict
    warnings: list[str]
    chapters: list[Chapter]
    tables: dict[str, Table]
    """Every table by the stem of its files, such as `table1`."""

    def __repr__(self) -> str:
        return f"<Report {self.path}: {self.verdict}>"

    def to_json(self) -> dict[str, Any]:
        """Return the results as `harness report --json` prints them."""
        record = self.findings.record
        analyses = [topic.analysis for topic in TOPICS if topic.in_json]
        lists = {analysis.name: list(map(asdict, self.findings[analysis])) for analysis in analyses}
        return {
            "name": record.name,
            "verdict": str(self.verdict),
            "reservations": self.verdict.reservations,
            "schemes": record.contrasts[0] if record.contrasts else None,
            **lists,
            **{name: list(self.tables[name].records()) for name in ("scores", "properties")},
            "failed": [failure.model_dump() for failure in record.failed],
            "warnings": self.warnings,
            "seeds": record.seeds,
            "as_published": record.as_published,
            "derived": record.derived,
            "sud_rules": record.sud_rules,
            "sud_agreement": {treebank.name: treebank.sud_agreement for treebank in record.treebanks},
            "overlap": record.overlap_rows(),
            "synthetic": record.synthetic,
            "signature": record.signature,
            "report": str(self.path),
        }


def report_on(run: RunFolder, record: Record | None = None) -> Report:
    """Return the report on the study in `run`, without drawing figures or writing the report's files.

    `record`, if given, is used in place of the folder's own.
    """
    findings = analyse(run, record)
    chapters = [_chapter(pair) for pair in findings.pairs]
    tables = [table for chapter in chapters for table in chapter.tables.values()]
    tables += [table for _, table in tables_of(findings)]
    note = "Each is a .csv and a .json file, and a .md and a .tex file unless it is too long to read."
    columns = [Column("name", "File"), Column("title", "Holds")]
    index = study_table(findings, "index", "The tables", columns, tables, [note])
    by_name = {table.name: table for table in [*tables, index]}
    return Report(run.root / PAGE, findings, verdict(findings), warnings(findings), chapters, by_name)


def _chapter(pair: SchemePair) -> Chapter:
    """Return a pair's tables. Except for the main pair, their file names and titles name the schemes."""
    name_suffix = "" if pair.is_main else f"-{file_stem('-vs-'.join(pair.schemes))}"
    title_suffix = "" if pair.is_main else f": {pair.title}"
    tables = {
        table.name: replace(table, name=table.name + name_suffix, title=table.title + title_suffix)
        for _, table in tables_of(pair)
    }
    return Chapter(pair, tables)


def write_report(run: RunFolder | Path | str, record: Record | None = None) -> Report:
    """Rebuild every table and figure of the study that last finished in a run folder.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> with TemporaryDirectory() as folder:
    ...     _ = run_study(Study(parsers="fast-graph", schemes="ud", trials=1, seeds=1, limit=300, out=folder))
    ...     report = write_report(folder)
    >>> report.path.name, report.tables["scores"].title
    ('report.html', 'Scores of each parser on each scheme')

    Args:
        run: A run folder, or its path.
        record: A copy of the folder's record to report on, which may have another `correlation` or
            `as_published`. A record of a different study is refused.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = record or run.record()
    report = report_on(run, record)
    files = study_page(run, report.findings, report.verdict, list(report.tables.values())).files()
    del files["tables/index.tex"]  # The index is of no use in a paper, and too wide for one.
    written = write_for_record(run, record, files, STUDY)
    return replace(report, path=written.paths[PAGE], warnings=report.warnings + written.warnings)
