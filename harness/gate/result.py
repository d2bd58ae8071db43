"""The result of a check, as a table, as JUnit XML and as JSON.

A baseline is a JSON file that holds a study (an experiment's settings) and the scores that it gave. A check
(`harness check`) reruns the study and compares the scores. With `--update` it writes the baseline anew.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any
from xml.etree import ElementTree

from ..render.grid import SYNTHETIC, Column, StyledCell, plain
from ..render.table import Table
from ..store.record import Failure
from ..study.system import SELF
from .baseline import Tolerance
from .check import CheckedCell, TestedCell

METRIC_TITLES = {"uas": "UAS", "las": "LAS", "las_full": "Full LAS"}
SIGN_NOTE = "Change is the new score minus the baseline's, so a drop is negative."
FULL_LAS_NOTE = "Full LAS compares whole labels, subtypes included."
AUTO_NOTE = (
    "A drop fails if it is significant, at an adjusted p < 0.05. Would catch: the smallest drop that fails "
    "four times in five."
)


@dataclass(frozen=True)
class Check:
    """The result of a check. The fields are the keys of its JSON."""

    cells: Sequence[CheckedCell]
    """The result for each score. Empty if failed jobs kept `--update` from writing the baseline."""
    tolerance: Tolerance
    signature: str
    synthetic: bool
    derived: Sequence[str] = ()
    """The treebanks whose SUD trees were converted from UD by this package, and not read from SUD files."""
    imported: Sequence[str] = ()
    """The parsers that were not trained here, but whose predictions were read from the user's files."""
    failed: Sequence[Failure] = ()

    @property
    def passed(self) -> bool:
        return not self.failed and all(cell.passed for cell in self.cells)

    def to_json(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        return {"passed": self.passed} | asdict(self) | {"failed": [dict(failure) for failure in self.failed]}

    def describe_failing_scores(self) -> list[str]:
        """Return one line for each score that has dropped or is missing."""
        return [_describe(cell) for cell in self.cells if not cell.passed]

    def table(self) -> Table:
        """Return a table with one row for each score."""
        has_transfer = any(cell.train_on != SELF for cell in self.cells)
        columns = [
            *([Column("train_on", "Trained on")] if has_transfer else []),
            Column("treebank", "Treebank"),
            Column("scheme", "Scheme"),
            Column("parser", "Parser"),
            Column("metric", "Score"),
            Column("baseline", "Was", ".2f"),
            Column("score", "Is", ".2f"),
            Column("delta", "Change", "+.2f"),
            Column("status", "Status"),
        ]
        if self.tolerance == "auto":
            columns.append(Column("detectable", "Would catch", "+.2f"))
        title = f"Score check {'passed' if self.passed else 'FAILED'}"
        rows = [_row(cell) for cell in self.cells]
        keys = 5 if has_transfer else 4
        return Table("check", title, columns, rows, self._notes(), keys, self.synthetic, self.signature)

    def _notes(self) -> list[str]:
        rule = AUTO_NOTE if self.tolerance == "auto" else f"A score may fall by {self.tolerance:g} points."
        notes = [SIGN_NOTE, rule]
        if not all(cell.passed for cell in self.cells):
            notes.append("Bold: this score fails the check.")
        if any(cell.metric == "las_full" for cell in self.cells):
            notes.append(FULL_LAS_NOTE)
        if self.derived:
            notes.append(f"SUD is derived, and is not the release, for: {', '.join(self.derived)}.")
        if self.imported:
            notes.append(f"Imported output: {', '.join(self.imported)}.")
        return notes

    def junit(self) -> str:
        """Return JUnit XML with one test case for each score."""
        failure_count = sum(not cell.passed for cell in self.cells)
        root = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(
            root, "testsuite", name="harness check", tests=str(len(self.cells)), failures=str(failure_count)
        )
        for cell in self.cells:
            class_name = plain(f"{_test_set(cell)}.{cell.parser}")
            case_name = plain(f"{cell.scheme} {cell.metric}")
            case = ElementTree.SubElement(suite, "testcase", classname=class_name, name=case_name)
            if not cell.passed:
                ElementTree.SubElement(case, "failure", type=cell.status, message=plain(_describe(cell)))
        remarks = ElementTree.SubElement(suite, "system-out")
        remarks.text = f"{self.signature} {SYNTHETIC if self.synthetic else ''}".strip()
        ElementTree.indent(root)
        return ElementTree.tostring(root, "unicode") + "\n"


def _displayed_change(cell: CheckedCell) -> float | None:
    """Return the new score minus the baseline's, each rounded as displayed, or None if either is absent."""
    if cell.baseline is None or cell.score is None:
        return None
    return round(cell.score, 2) - round(cell.baseline, 2)


def _test_set(cell: CheckedCell) -> str:
    """Return the cell's treebank, with its source of training data if that is another."""
    return cell.treebank if cell.train_on == SELF else f"{cell.treebank} from {cell.train_on}"


def _row(cell: CheckedCell) -> dict[str, Any]:
    footnote = cell.detail if cell.changed or not cell.passed else ""
    return asdict(cell) | {
        "metric": METRIC_TITLES[cell.metric],
        "delta": _displayed_change(cell),
        "detectable": -cell.detectable if isinstance(cell, TestedCell) else None,
        "status": StyledCell(cell.status, bold=not cell.passed, note=footnote),
    }


def _describe(cell: CheckedCell) -> str:
    """Return a line such as "Wolof-WTB ud udpipe LAS: dropped from 81.00 to 79.50 (-1.50); ..."."""
    name = f"{_test_set(cell)} {cell.scheme} {cell.parser} {METRIC_TITLES[cell.metric]}"
    change = _displayed_change(cell)
    movement = "" if change is None else f" from {cell.baseline:.2f} to {cell.score:.2f} ({change:+.2f})"
    return f"{name}: {cell.status}{movement}; {cell.detail}"
