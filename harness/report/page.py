"""Assembling a study's report.html.

The page is meant to be shared alone, so it links to no file and reveals none of the user's folder names.

The verdict is the paragraph that states the study's result. The record is the stored account of a study's
settings and results. The signature is a line that identifies a study's setup. Derived SUD is converted from
UD by rule, not read from SUD's release. Imported output is that of a parser that was run outside the study.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from ...data.errors import counted
from ..analysis.findings import Findings
from ..analysis.headline import transfer_headline
from ..analysis.ranking import RANKING
from ..render.document import PAGE, Document
from ..render.figure import FigureFactory
from ..render.grid import plain
from ..render.table import Table
from ..store.folder import RunFolder
from ..store.record import Record
from .details import step_meanings, towards_sud
from .sections import (
    breakdown,
    curves,
    design,
    difference,
    examples,
    grid,
    method,
    parser_slices,
    properties,
    replication,
    scheme_slices,
    steps,
    transfer,
)
from .sections.base import Section
from .tables.registry import tables_of
from .verdict import Verdict
from .warnings import like_warnings

SECTIONS = [
    method.section,
    transfer.schemes,
    transfer.sources,
    design.section,
    difference.size,
    difference.learning,
    steps.section,
    grid.section,
    difference.parsers,
    replication.section,
    difference.scores,
    properties.section,
    breakdown.section,
    scheme_slices.section,
    parser_slices.section,
    difference.controls,
    curves.section,
]
"""The functions that build the page's sections, in order. Each returns None if it has nothing to show."""
_MACHINE_OPTIONS = ("out", "data", "jobs", "scheduler", "timeout", "keep_models")
"""Study options that only say where and how jobs run. The page leaves them out."""


def sections(findings: Findings) -> list[Section]:
    """Return the sections that apply to a study, in order. `study_page` adds the example trees."""
    return [section for build in SECTIONS if (section := build(findings))]


def study_document(findings: Findings, parts: Sequence[Section]) -> Document:
    """Return a document with only the figures: those under the verdict, and those of the sections `parts`.

    Both report.html and the LaTeX draft of a paper take their figures from it.
    """
    record = findings.record
    figures = _top_figures(findings)
    for part in parts:
        figures |= {**part.figures, **part.folded_figures}
    further_curves = [name for part in parts if part.id == "curves" for name in part.folded_figures]
    return Document(
        title(findings),
        Path(__file__).with_name("templates") / PAGE,
        figures=figures,
        synthetic=record.synthetic,
        watermarks=_watermarks(record),
        wide_only=[*further_curves, *transfer.wide_figures(findings, figures)],
    )


def _top_figures(findings: Findings) -> dict[str, FigureFactory]:
    if findings.record.transfers:
        return transfer.top_figures(findings)
    return design.top_figures(findings) | difference.top_figures(findings)


def _watermarks(record: Record) -> list[str]:
    """Return a label each for derived SUD, imported output and predicted tags, where the study has them."""
    in_part = "" if len(record.derived) == len(record.treebanks) else ", in part"
    conditions = {
        f"SUD derived by conversion{in_part}": record.derived,
        plain(f"Imported: {', '.join(record.imported)}"): record.imported,
        "Predicted UPOS": record.predicts_tags,
    }
    return [label for label, holds in conditions.items() if holds]


def study_page(run: RunFolder, findings: Findings, verdict: Verdict, tables: Sequence[Table]) -> Document:
    """Return the study's whole report: the page, its figures, and `tables` to write as files."""
    record = findings.record
    parts = sections(findings)
    if example_trees := examples.section(findings, run):
        parts.append(example_trees)
    schemes = [name for name in record.compared if not record.scheme(name).control]
    # An ablation's transformations lead to SUD, so explain SUD even if no parser is trained on it.
    schemes += ["sud"] if record.attributed else []
    context = {
        "record": record,
        "subtitle": f"{method.describe_size(record)}.",
        "introduction": method.describe_schemes(record, schemes),
        "changes": step_meanings(record, schemes),
        "verdict": verdict,
        "gloss": method.describe_parsers(record),
        "top": _top_figures(findings),
        "warnings": like_warnings(findings),
        "parts": parts,
        "examples": {part.id: list(part.examples(run)) for part in parts},
        "names_pairs": bool(findings[RANKING]),
        "tables": _tables(findings, parts),
        "sources": _sources(record),
        "counted": counted,
        "no_folders": _folder_remover(record),
    }
    return replace(study_document(findings, parts), context=context, tables=tables)


def title(findings: Findings) -> str:
    """Return the study's title, for the page and the paper."""
    first = findings.record.title_of(findings.record.compared[0])
    if claim := transfer_headline(findings):
        return f"{' against '.join(map(findings.record.title_of, claim.schemes))} under transfer"
    if findings.record.transfers:
        return f"Training on another treebank, in {first}"
    if findings.focus_parser and len(findings.parsers) > 1:
        others = [name for name in findings.parsers if name != findings.focus_parser]
        return (
            f"{findings.focus_parser} against "
            f"{others[0] if len(others) == 1 else f'{len(others)} other parsers'}"
        )
    if findings.focus_scheme and (pair := difference.shown_pair(findings)):
        return f"{pair.b} against {pair.a}" if findings.focus_scheme == pair.schemes[1] else pair.title
    if findings.record.designs:
        return "The transformations that give the best UD trees"
    if findings[RANKING]:
        return f"{first} against {len({row.scheme for row in findings[RANKING]}) - 1} other schemes"
    if findings.pairs:
        return findings.pairs[0].title
    if findings.record.attributed:
        return (
            "The transformations from UD to SUD" if towards_sud(findings.record) else "Transformations of UD"
        )
    parsers = findings.parsers
    return f"{parsers[0] if len(parsers) == 1 else counted(len(parsers), 'parser')} on {first}"


def _tables(findings: Findings, parts: Sequence[Section]) -> dict[str, list[Table]]:
    """Return the tables to show on the page, by section id.

    Their signatures are removed, because the page gives the signature once, at the end.
    """
    placed = defaultdict(list)
    study_wide = {part.id for part in parts if findings[RANKING] and not part.pair}
    for part_of_study in filter(None, (difference.shown_pair(findings), findings)):
        for topic, table in tables_of(part_of_study):
            if part_of_study is not findings and topic.section in study_wide:
                continue
            redundant = table.name.endswith("-by-treebank") and not findings.several_treebanks
            if table.shown and table.rows and not redundant:
                placed[topic.section].append(replace(table, signature=""))
    return placed


def _sources(record: Record) -> dict[str, list[str]]:
    """Return the lists that end the page, as lines of text by heading.

    They give the study's and the parsers' options, the data files' checksums, and the failed jobs' logs.
    """

    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    options = {
        key: value
        for key, value in record.settings.items()
        if key not in _MACHINE_OPTIONS and value not in (None, [], {})
    }
    trained_on = {(pair.system_source, pair.treebank): pair.source_name for pair in record.treebank_pairs}
    winners = [
        f"{trained_on[cell.system.train_on, cell.treebank]}, {record.title_of(cell.scheme)}, {cell.parser}: "
        f"trial {cell.winner.number}, {shown(cell.winner.options)}"
        for cell in record.cells
        if cell.winner
    ]
    return {
        "The study's options": [f"{key}: {shown(value)}" for key, value in options.items()],
        "The options of each best trial" if record.searched else "The parsers' options": list(
            dict.fromkeys(winners)
        ),
        "The SHA-256 of each data file": [
            f"{digest}  {PurePath(path).name}"
            for treebank in record.treebanks
            for path, digest in treebank.sources.items()
        ],
        "The ends of the failed jobs' logs": [
            f"{failure.treebank}, {record.title_of(failure.scheme)}, {failure.parser}, "
            f"{failure.job}: {failure.reason}\n{failure.log_tail}\n"
            for failure in record.failed
        ],
    }


def _folder_remover(record: Record) -> Callable[[str], str]:
    """Return a function that removes folder names from a text.

    The function cuts each absolute path down to its last component, and replaces the value of a JSON
    "folder" field with ".".
    """
    paths = list(_paths([record.settings, [list(treebank.sources) for treebank in record.treebanks]]))
    folders = sorted({str(up) for path in paths for up in path.parents[:-1]}, key=len, reverse=True)
    # The study's own folders are matched literally, since they may hold spaces. Other paths, such as
    # those in a log, are recognised by their slashes.
    starts = [*(f"{re.escape(folder)}/" for folder in folders), r"/(?:[^\s/\"']+/){2}"]
    leading = re.compile(rf"(?<![\w/.])(?:{'|'.join(starts)})(?:[^\s/\"']+/)*")
    return lambda text: leading.sub("", re.sub(r'("folder": )"[^"]*"', r'\1"."', text))


def _paths(value: Any) -> Iterator[PurePath]:
    """Yield every absolute path among the strings in nested dicts and lists."""
    if isinstance(value, str) and value.startswith("/"):
        yield PurePath(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
