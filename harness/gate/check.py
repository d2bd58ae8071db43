"""The score gate: a study's scores against its baseline's, and the Markdown and JUnit files that say so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import inf
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from ...eval.scores import METRICS
from ...eval.stats.inference import holm, is_significant
from ..render.grid import SYNTHETIC, Column, Marked, plain
from ..render.table import Table
from ..store.files import content_key, not_ours, write_atomically
from ..store.folder import RunFolder
from ..store.record import Record
from .baseline import Baseline, CellScores, Tolerance, cell_scores
from .noise import change, detectable

CellStatus = Literal["same", "improved", "dropped", "missing", "new"]

TESTED = (
    "A drop fails if it is more than the seeds' luck, at an adjusted p < 0.05. Would catch: the smallest "
    "drop that fails four times in five."
)
MOST_RELATIONS = 3
# A drop of exactly the tolerance passes, however the subtraction rounds.
_ROUNDING = 1e-9
# The result files may lie anywhere, so each carries its own checksum.
_SEAL = "<!-- harness check {} -->\n"


@dataclass(frozen=True)
class CheckedCell:
    treebank: str
    scheme: str
    parser: str
    metric: str
    baseline: float | None
    score: float | None
    delta: float | None
    status: CellStatus
    changed: list[str]
    """Which of data, parser and options differ from the baseline's."""
    detail: str

    @property
    def passed(self) -> bool:
        return self.status not in ("dropped", "missing")

    def __str__(self) -> str:
        name = f"{self.treebank} {self.scheme} {self.parser} {self.metric.upper()}"
        moved = "" if self.delta is None else f" from {self.baseline:.2f} to {self.score:.2f}"
        return f"{name}: {self.status}{moved}; {self.detail}"


@dataclass(frozen=True)
class TestedCell(CheckedCell):
    """Under `--tolerance auto`."""

    p_adjusted: float
    detectable: float
    """The smallest drop that the check would have caught four times in five."""
    fell_most: dict[str, float]
    """For LAS, the relations that lost the most, with the points that each lost."""


@dataclass(frozen=True)
class Check:
    cells: Sequence[CheckedCell]
    tolerance: Tolerance
    signature: str
    synthetic: bool
    derived: Sequence[str] = ()
    """The treebanks whose SUD is made by conversion."""
    imported: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return all(cell.passed for cell in self.cells)

    def table(self) -> Table:
        columns = [
            Column("treebank", "Treebank"),
            Column("scheme", "Scheme"),
            Column("parser", "Parser"),
            Column("metric", "Score"),
            Column("baseline", "Was", ".2f"),
            Column("score", "Is", ".2f"),
            Column("status", "Status"),
            *([Column("detectable", "Would catch", ".2f")] if self.tolerance == "auto" else []),
        ]
        rows = [
            asdict(cell)
            | {
                "metric": cell.metric.upper(),
                "status": Marked(
                    cell.status, not cell.passed, cell.detail if cell.changed or not cell.passed else ""
                ),
            }
            for cell in self.cells
        ]
        title = f"Score check {'passed' if self.passed else 'FAILED'}"
        notes = [TESTED if self.tolerance == "auto" else f"A score may fall by {self.tolerance:g} points."]
        if self.derived:
            notes.append(f"SUD is derived, and is not the release, for: {', '.join(self.derived)}.")
        if self.imported:
            notes.append(f"Imported output: {', '.join(self.imported)}.")
        return Table("check", title, columns, rows, notes, 4, self.synthetic, self.signature)

    def junit(self) -> str:
        failures = sum(not cell.passed for cell in self.cells)
        root = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(
            root, "testsuite", name="harness check", tests=str(len(self.cells)), failures=str(failures)
        )
        for cell in self.cells:
            names = {"classname": f"{cell.treebank}.{cell.parser}", "name": f"{cell.scheme} {cell.metric}"}
            case = ElementTree.SubElement(
                suite, "testcase", {key: plain(name) for key, name in names.items()}
            )
            if not cell.passed:
                ElementTree.SubElement(case, "failure", type=cell.status, message=plain(str(cell)))
        remarks = ElementTree.SubElement(suite, "system-out")
        remarks.text = f"{self.signature} {SYNTHETIC if self.synthetic else ''}".strip()
        ElementTree.indent(root)
        return ElementTree.tostring(root, "unicode") + "\n"


def check_scores(
    baseline: Baseline, record: Record, tolerance: Tolerance | None = None, run: RunFolder | None = None
) -> Check:
    """`auto` needs the record's run folder."""
    tolerance = baseline.tolerance if tolerance is None else tolerance
    scores = cell_scores(record, run if tolerance == "auto" else None)
    before, after = ({cell.name: cell for cell in cells} for cells in (baseline.cells, scores))
    tested = (
        _tested([(before[name], after[name]) for name in before if name in after])
        if tolerance == "auto"
        else {}
    )
    reasons = {(f.treebank, f.scheme, f.parser): f"its {f.job} failed: {f.reason}" for f in record.failed}
    cells = []
    for name in before | after | reasons:
        old, new = before.get(name), after.get(name)
        for metric in METRICS:
            was, now = getattr(old, metric, None), getattr(new, metric, None)
            if old and new:
                cells.append(
                    tested[name, metric] if tolerance == "auto" else _compare(old, new, metric, tolerance)
                )
            elif new:
                cells.append(CheckedCell(*name, metric, was, now, None, "new", [], "the baseline lacks it"))
            else:
                reason = reasons.get(name, "the study no longer produces it")
                cells.append(CheckedCell(*name, metric, was, now, None, "missing", [], reason))
    return Check(cells, tolerance, record.signature, record.synthetic, record.derived, record.imported)


def _compare(old: CellScores, new: CellScores, metric: str, tolerance: float) -> CheckedCell:
    was, now = getattr(old, metric), getattr(new, metric)
    status = "same" if abs(now - was) <= tolerance + _ROUNDING else "improved" if now > was else "dropped"
    changes = {}
    if old.data != new.data:
        changes["data"] = "the data changed"
    if old.parser_version != new.parser_version:
        changes["parser"] = f"the parser changed from version {old.parser_version} to {new.parser_version}"
    if old.options != new.options:
        changes["options"] = "the options changed"
    detail = ", and ".join(changes.values()) or "data, parser version and options are as they were"
    return CheckedCell(*old.name, metric, was, now, now - was, status, list(changes), detail)


def _tested(pairs: Sequence[tuple[CellScores, CellScores]]) -> dict[tuple[object, str], TestedCell]:
    """All of a check's scores are adjusted together, so that a larger study fails by luck no more often."""
    tests = [(old, new, metric) for old, new in pairs for metric in METRICS]
    changes = [
        change(getattr(old.spread, metric), getattr(new.spread, metric), new.spread.words)
        for old, new, metric in tests
        if new.spread
    ]
    cells = {}
    for (old, new, metric), moved, p in zip(tests, changes, holm([each.p for each in changes]), strict=True):
        assert old.spread and new.spread
        cell = _compare(old, new, metric, 0 if is_significant(p) else inf)
        lost = Counter(new.spread.errors) - Counter(old.spread.errors) if metric == "las" else Counter()
        fell = {name: round(float(points), 2) for name, points in lost.most_common(MOST_RELATIONS)}
        if fell and not cell.passed:
            where = ", ".join(f"{name} ({points:.2f})" for name, points in fell.items())
            cell = replace(cell, detail=f"{cell.detail}; the most points were lost on {where}")
        cells[old.name, metric] = TestedCell(
            **vars(cell), p_adjusted=p, detectable=detectable(moved, len(tests)), fell_most=fell
        )
    return cells


def require_replaceable(path: Path, flag: str) -> None:
    if not path.exists():
        return
    text = path.read_bytes().decode(errors="replace")
    body = text.rpartition("<!--")[0]
    if text and text != _sealed(body):
        raise not_ours(path, flag)


def write_result_file(path: Path, text: str, flag: str) -> None:
    require_replaceable(path, flag)
    write_atomically(path, _sealed(text))


def _sealed(text: str) -> str:
    return text + _SEAL.format(content_key(text))
