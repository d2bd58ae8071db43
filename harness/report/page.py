"""report.html. It is mailed on its own, so it points to no file and names no folder."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from ...data.errors import counted
from ..analysis.base import Scope
from ..analysis.findings import tables_of
from ..analysis.ranking import RANKING
from ..render.figure import PHONE, SCREEN, Picture
from ..render.page import render_page
from ..render.table import Table
from ..store.folder import RunFolder
from ..store.record import Record
from .details import step_meanings, towards_sud
from .sections import breakdown, curves, design, difference, examples, method, properties, replication, steps
from .sections.base import Drawing, Section
from .verdict import Verdict
from .warnings import like_warnings

PAGE = "report.html"
SECTIONS = [
    method.section,
    design.section,
    difference.size,
    difference.learning,
    steps.section,
    difference.parsers,
    replication.section,
    difference.scores,
    properties.section,
    breakdown.section,
    difference.controls,
    curves.section,
]
_OF_THE_MACHINE = ("out", "data", "jobs", "scheduler", "timeout", "keep_models")


def sections(found: Scope) -> list[Section]:
    return [section for make in SECTIONS if (section := make(found))]


def drawings(found: Scope, parts: Iterable[Section]) -> dict[str, Drawing]:
    own = {
        name: draw for part in parts for name, draw in (*part.drawings.items(), *part.folded_drawings.items())
    }
    return design.top_drawings(found) | difference.top_drawings(found) | own


def study_page(run: RunFolder, found: Scope, verdict: Verdict) -> tuple[str, list[Picture]]:
    """The page, and the figures that were drawn for it."""
    record, parts = found.record, [*sections(found), *filter(None, [examples.section(found, run)])]
    folded_curves = [name for part in parts if part.id == "curves" for name in part.folded_drawings]
    pictures = {
        name: draw(SCREEN) if name in folded_curves else replace(draw(SCREEN), phone=draw(PHONE))
        for name, draw in drawings(found, parts).items()
    }
    schemes = [name for name in record.compared if not record.scheme(name).control]
    # The steps of attribution lead to SUD, even in a study that has none.
    schemes += ["sud"] if record.attributed else []
    page = render_page(
        Path(__file__).with_name("templates") / PAGE,
        title=title(found),
        synthetic=record.synthetic,
        record=record,
        subtitle=f"{method.on_size(record)}.",
        introduction=method.on_schemes(record, schemes),
        changes=step_meanings(record, schemes),
        verdict=verdict,
        gloss=method.on_parsers(record),
        top=design.top_drawings(found) | difference.top_drawings(found),
        warnings=like_warnings(found),
        parts=parts,
        names_pairs=bool(found[RANKING]),
        pictures=pictures,
        tables=_tables(found, parts),
        sources=_sources(record),
        counted=counted,
        no_folders=_folder_remover(record),
    )
    return page, list(pictures.values())


def title(found: Scope) -> str:
    """Of the whole study."""
    first = found.record.title_of(found.record.compared[0])
    if found.record.designs:
        return "The steps that give the best UD trees"
    if found[RANKING]:
        return f"{first} against {len({row.scheme for row in found[RANKING]}) - 1} other schemes"
    if found.pairs:
        return found.pairs[0].title
    if found.record.attributed:
        return "The steps from UD to SUD" if towards_sud(found.record) else "Steps from UD"
    return (
        f"{found.parsers[0] if len(found.parsers) == 1 else counted(len(found.parsers), 'parser')} on {first}"
    )


def _tables(found: Scope, parts: Sequence[Section]) -> dict[str, list[Table]]:
    """By section. The signature stands once, at the end."""
    placed = defaultdict(list)
    of_all = {part.id for part in parts if found[RANKING] and not part.pair}
    for scope in filter(None, (difference.shown_pair(found), found)):
        for analysis, table in tables_of(scope):
            if scope is not found and analysis.section in of_all:
                continue
            if table.shown and table.rows and (found.several or not table.name.endswith("-by-treebank")):
                placed[analysis.section].append(replace(table, signature=""))
    return placed


def _sources(record: Record) -> dict[str, list[str]]:
    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    options = {
        k: v for k, v in record.settings.items() if k not in _OF_THE_MACHINE and v not in (None, [], {})
    }
    return {
        "The study's options": [f"{key}: {shown(value)}" for key, value in options.items()],
        "The options that won each search" if record.searched else "The parsers' options": [
            f"{cell.treebank}, {record.title_of(cell.scheme)}, {cell.parser}: "
            f"trial {cell.winner.number}, {shown(cell.winner.options)}"
            for cell in record.cells
            if cell.winner
        ],
        "The SHA-256 of each data file": [
            f"{digest}  {PurePath(path).name}"
            for each in record.treebanks
            for path, digest in each.sources.items()
        ],
        "The ends of the failed jobs' logs": [
            f"{f.treebank}, {record.title_of(f.scheme)}, {f.parser}, {f.job}: {f.reason}\n{f.log_tail}\n"
            for f in record.failed
        ],
    }


def _folder_remover(record: Record) -> Callable[[str], str]:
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
