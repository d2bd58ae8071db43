"""`harness report`, and the summary that `harness run` prints when it finishes.

A study is an experiment that compares annotation schemes. Its record is its results, and its run folder holds
its files. The verdict is the report's conclusion in words.
"""

from collections.abc import Container
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...data.errors import InputError
from .options import By, Json, SliceFile, Tables
from .output import print_json, tell, warn

if TYPE_CHECKING:
    from ..render.table import Table
    from ..report.build import Report
    from ..store.folder import RunFolder
    from ..store.record import Record


def report(
    run_dir: Annotated[Path, Argument(help="The folder that `harness run --out` wrote.")],
    as_published: Annotated[
        bool | None,
        Option(
            "--as-published/--no-as-published",
            help="Show ADL, ATD and NPROJ as the code of Tuora et al. (2021) has them. [default: as run]",
        ),
    ] = None,
    correlation: Annotated[
        str | None, Option(metavar="spearman|pearson", help="The coefficient of Table 3. [default: as run]")
    ] = None,
    as_json: Json = False,
    tables: Tables = False,
    paper: Annotated[
        bool,
        Option("--paper", help="Also write paper/: the method, tables, figures and references in LaTeX."),
    ] = False,
    by: By = None,
    slice_file: SliceFile = None,
    focus: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The scheme or parser that the verdict and the page are about. [default: as run]",
        ),
    ] = None,
) -> None:
    """Rebuild a finished study's tables, figures and report.html, without training.

    Example: harness report runs/sample --correlation pearson
    """
    from ...eval.stats.correlations import check_method
    from ..store.folder import RunFolder
    from ..study.file import load_slices

    run = RunFolder.open(run_dir)
    record = run.record()
    overrides = {
        "as_published": as_published,
        "correlation": None if correlation is None else check_method(correlation),
    }
    changes = {key: value for key, value in overrides.items() if value is not None}
    study = record.study.model_copy(update=changes | ({"focus": focus} if focus is not None else {}))
    if slice_file:
        study = study.model_copy(update={"slice": study.slice | load_slices(slice_file)})
    study.require_focus()
    record = record.model_copy(update=changes | {"study": study})
    if by and not record.self_trained:
        cause = "--by covers parsers that were trained on the test treebank, and this study has none"
        raise InputError(cause, "See `words(run)` in Python.")
    record = record.model_copy(update={"slice_by": list(dict.fromkeys(by or ()))})
    show_report(run, record, as_json, tables, paper=paper)


def show_report(
    run: "RunFolder",
    record: "Record",
    as_json: bool,
    tables: bool = False,
    told: Container[str] = (),
    paper: bool = False,
) -> None:
    """Write the report, and print a one-screen summary: the verdict, a small table and the report's path.

    Args:
        run: The study's run folder.
        record: The study's results.
        as_json: Print JSON in place of the summary.
        tables: Print the main tables before the summary.
        told: Warnings that were already printed, and are not to be repeated.
        paper: Also write the LaTeX draft in paper/.
    """
    from rich.console import Console
    from rich.text import Text

    from ..analysis.designs import usual_choice
    from ..render.grid import plain
    from ..render.table import print_tables
    from ..report.build import write_report
    from ..report.details import describe_paper, describe_rules, summary_tables
    from ..report.paper.build import write_paper
    from ..report.tables.slices import slice_summaries

    tell("Writing the report ...")
    written = write_report(run, record)
    console = Console()
    findings = written.findings
    draft = write_paper(run, findings) if paper else None

    def print_list(lines: list[str]) -> None:
        for line in lines:
            print(fill(f"- {plain(line)}", console.width, subsequent_indent="  ", break_on_hyphens=False))

    if tables and not as_json:
        print_tables(_main_tables(written))
        print_list(written.verdict.details)
    for warning in written.warnings + (draft.warnings if draft else []):
        if warning not in told:
            warn(plain(warning))
    if as_json:
        return print_json(written.to_json() | ({"paper": str(draft.path)} if draft else {}))
    console.print(Text(fill(plain(written.verdict.answer), console.width, break_on_hyphens=False), "bold"))
    print_list(written.verdict.reservations)
    print()
    print_tables([*summary_tables(findings), *slice_summaries(findings)])
    for line in filter(None, [*map(describe_paper, findings.pairs[:1]), describe_rules(record)]):
        print(fill(plain(line), console.width))
    if len(record.designs) == 1:
        print(f"Model: {run.root / usual_choice(record.designs[0]).model}")
    if draft:
        print(f"Paper: {draft.path}")
    print(f"Report: {written.path}")


def _main_tables(written: "Report") -> "list[Table]":
    """Return the tables that `--tables` prints, skipping any that the report lacks."""
    comparison_tables = [
        "table1",
        "table2",
        "table3",
        "wins",
        "yardsticks",
        "baselines",
        "interactions",
        "paper-agreement",
    ]
    names = [
        "transfer-pooled",
        "transfer-interactions",
        *(comparison_tables if written.chapters else ["properties"]),
        "parsers",
        "attribution",
        "tagging",
    ]
    shown = [written.tables[name] for name in names if name in written.tables and written.tables[name].shown]
    pooled = (chapter.tables.get("pooled") for chapter in written.chapters)
    return shown + list(filter(None, pooled))
