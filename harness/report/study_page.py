"""report.html. It is mailed on its own, so it points to no file."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from ...data.errors import counted
from ..analysis.findings import Findings
from ..render.figure import Picture
from ..render.page import render_page
from ..render.table import Table
from ..store.record import Record
from . import answers, attribution, terms
from .contents import OPEN_CURVES, Chapter
from .replication_tables import on_paper
from .scheme_pair import scheme_name, searched
from .verdict import Verdict, verdict_on
from .warnings import like_warnings

PAGE = "report.html"
_OF_THE_MACHINE = ("out", "data", "jobs", "scheduler", "timeout", "keep_models")


def study_page(
    found: Findings,
    verdict: Verdict,
    chapters: Sequence[Chapter],
    tables: Mapping[str, Table],
    pictures: Mapping[str, Picture],
) -> str:
    record = found.record
    curves = [picture for name, picture in pictures.items() if name.startswith("curves-")]
    return render_page(
        Path(__file__).with_name("templates") / PAGE,
        title=chapters[0].contrast.title if chapters else record.name,
        synthetic=found.synthetic,
        found=found,
        record=record,
        verdict=verdict,
        chapters=chapters,
        tables=tables,
        pictures=pictures,
        open_curves=curves[:OPEN_CURVES],
        folded_curves=curves[OPEN_CURVES:],
        examples=[picture for name, picture in pictures.items() if name.startswith("trees-")],
        warnings=like_warnings(found),
        options={
            key: value
            for key, value in record.settings.items()
            if key not in _OF_THE_MACHINE and value not in (None, [], {})
        },
        searched=searched(record),
        answers=answers,
        terms=terms,
        on_steps=attribution.sentences(found),
        on_paper=on_paper,
        verdict_on=verdict_on,
        counted=counted,
        scheme_name=scheme_name,
        unsigned=lambda table: replace(table, signature=""),
        file_name=lambda path: PurePath(path).name,
        as_json=lambda value: json.dumps(value, ensure_ascii=False),
        no_folders=folder_remover(record),
    )


def folder_remover(record: Record) -> Callable[[str], str]:
    """It leaves of each path in a text only the last name, and of the study's own folder a dot."""
    paths = list(_paths([record.settings, [list(treebank.sources) for treebank in record.treebanks]]))
    folders = sorted({str(up) for path in paths for up in path.parents[:-1]}, key=len, reverse=True)
    # A folder that the study names may hold spaces. Any other, as in a log, is known by its slashes.
    starts = [*(f"{re.escape(folder)}/" for folder in folders), r"/(?:[^\s/\"']+/){2}"]
    leading = re.compile(rf"(?<![\w/.])(?:{'|'.join(starts)})(?:[^\s/\"']+/)*")
    return lambda text: leading.sub("", re.sub(r'("folder": )"[^"]*"', r'\1"."', text))


def _paths(value: Any) -> Iterator[PurePath]:
    if isinstance(value, str) and value.startswith("/"):
        yield PurePath(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
