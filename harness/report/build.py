"""Writing a study's tables, figures and report.html into its run folder."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.base import SchemePair
from ..analysis.findings import ANALYSES, Findings, analyse, tables_of
from ..render.figure import picture_files
from ..render.grid import Column
from ..render.table import Table, table_files
from ..store.folder import RunFolder
from ..store.outputs import STUDY
from ..store.publishing import write_for_record
from ..store.record import Record
from .page import PAGE, study_page
from .verdict import Verdict, verdict
from .warnings import warnings


@dataclass(frozen=True)
class Chapter:
    """The tables on one pair of schemes, by their plain names."""

    contrast: SchemePair
    tables: dict[str, Table]


@dataclass(frozen=True)
class Report:
    """What `write_report` wrote, with its tables as objects."""

    path: Path
    """Of report.html."""
    findings: Findings
    verdict: Verdict
    warnings: list[str]
    chapters: list[Chapter]
    tables: dict[str, Table]
    """By the stem of their files, such as `table1`."""

    def __repr__(self) -> str:
        return f"<Report {self.path}: {self.verdict}>"

    def to_json(self) -> dict[str, Any]:
        found, record = self.findings.scope, self.findings.record
        lists = {each.name: list(map(asdict, found[each])) for each in ANALYSES if each.in_json}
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
    """The verdict and the tables, with nothing drawn or written."""
    findings = analyse(run, record)
    found = findings.scope
    chapters = [Chapter(pair, {table.name: table for _, table in tables_of(pair)}) for pair in found.pairs]
    chapters = [replace(each, tables=each.contrast.named_apart(each.tables)) for each in chapters]
    tables = [*(t for each in chapters for t in each.tables.values()), *(t for _, t in tables_of(found))]
    index = [{"name": table.name, "title": table.title} for table in tables]
    note = "Each is a .csv and a .json file, and a .md and a .tex file unless it is too long to read."
    tables.append(
        found.table("index", "The tables", [Column("name", "File"), Column("title", "Holds")], index, [note])
    )
    return Report(
        run.root / PAGE, findings, verdict(found), warnings(found), chapters, {t.name: t for t in tables}
    )


def write_report(run: RunFolder | Path | str, record: Record | None = None) -> Report:
    """Rebuild every table and figure of the study that last finished in a run folder.

    Args:
        run: A run folder, or its path.
        record: The folder's record, which may have another `correlation` or `as_published`. That of
            another study is refused.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = record or run.record()
    report = report_on(run, record)
    tables = table_files(report.tables.values())
    del tables["index.tex"]  # It is of no use in a paper, and too wide for one.
    page, pictures = study_page(run, report.findings.scope, report.verdict)
    files: dict[str, str | bytes] = {
        **{f"tables/{name}": text for name, text in tables.items()},
        **{f"figures/{name}": data for name, data in picture_files(pictures).items()},
        PAGE: page,
    }
    written = write_for_record(run, record, files, STUDY)
    return replace(report, path=written.paths[PAGE], warnings=report.warnings + written.warnings)
