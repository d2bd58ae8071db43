"""Writing a study's tables, figures and report.html into its run folder."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.build import analyse
from ..analysis.findings import Findings
from ..render.figure import picture_files
from ..render.table import Table, table_files
from ..store.earlier import write_for_record
from ..store.folder import RunFolder
from ..store.outputs import STUDY
from ..store.record import Record
from . import contents
from .contents import Chapter
from .scheme_pair import SchemePair
from .study_page import PAGE, study_page
from .verdict import Verdict, verdict
from .warnings import warnings

LISTS = (
    "comparisons",
    "missing",
    "pooled",
    "correlations",
    "wins",
    "breakdown",
    "curves",
    "curve_gaps",
    "yardsticks",
    "baselines",
    "attribution",
    "attribution_by_nucleus",
    "parser_comparisons",
    "interactions",
    "tagging",
    "wins_by_metric",
    "agreement",
    "crossing_ratios",
    "regressions",
    "displacements",
    "displacement_correlations",
    "beside_paper",
    "paper_agreement",
    "rewriting",
)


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
        found, record = self.findings, self.findings.record
        return {
            "name": record.name,
            "verdict": str(self.verdict),
            "schemes": record.contrasts[0] if record.contrasts else None,
            **{name: [asdict(row) for row in getattr(found, name)] for name in LISTS},
            **{name: list(self.tables[name].records()) for name in ("scores", "properties")},
            "failed": [failure.model_dump() for failure in record.failed],
            "warnings": self.warnings,
            "seeds": record.seeds,
            "as_published": record.as_published,
            "derived": found.derived,
            "synthetic": found.synthetic,
            "signature": record.signature,
            "report": str(self.path),
        }


def write_report(run: RunFolder | Path | str, record: Record | None = None) -> Report:
    """Rebuild every table and figure of the study that last finished in a run folder.

    Args:
        run: A run folder, or its path.
        record: The folder's record, which may have another `correlation` or `as_published`. That of
            another study is refused.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    found = analyse(run, record)
    chapters = [contents.chapter(contrast) for contrast in SchemePair.all_of(found)]
    tables = [
        *(table for chapter in chapters for table in chapter.tables.values()),
        *contents.general_tables(found),
    ]
    report = Report(
        run.root / PAGE, found, verdict(found), warnings(found), chapters, {t.name: t for t in tables}
    )
    pictures = {picture.name: picture for picture in contents.pictures(run, found)}
    page = study_page(found, report.verdict, chapters, report.tables, pictures)
    files: dict[str, str | bytes] = {
        **{f"tables/{name}": text for name, text in table_files(tables).items()},
        **{f"figures/{name}": data for name, data in picture_files(pictures.values()).items()},
        PAGE: page,
    }
    written = write_for_record(run, found.record, files, STUDY)
    return replace(report, path=written.paths[PAGE], warnings=report.warnings + written.warnings)
