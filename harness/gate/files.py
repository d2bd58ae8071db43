"""Writing a check's Markdown and JUnit files without replacing a file of the user's.

A check (`harness check`) reruns an experiment and compares its scores with stored ones.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..store.files import content_key, not_ours, write_atomically
from .result import Check


@dataclass(frozen=True)
class ResultFiles:
    """The paths of a check's Markdown and JUnit reports.

    The paths may be anywhere, so each file ends in a checksum of its text, which shows that a check wrote it.
    """

    markdown: Path
    junit: Path

    @classmethod
    def at(cls, out: Path | None, markdown: Path | None, junit: Path | None) -> Self:
        """Return the given paths, or else check.md and check.xml in `out` or in runs/check."""
        folder = out or Path("runs", "check")
        return cls(markdown or folder / "check.md", junit or folder / "check.xml")

    def require_replaceable(self) -> None:
        """Raise an error if either path holds text that a check did not write, or that was edited since."""
        for flag, path in (("--markdown", self.markdown), ("--junit", self.junit)):
            text = path.read_bytes().decode(errors="replace") if path.exists() else ""
            body = text.rpartition("<!--")[0]
            if text and text != _with_checksum(body):
                raise not_ours(path, flag)

    def write(self, check: Check) -> None:
        """Write the check's result as Markdown and as JUnit XML, replacing the reports of an earlier check.

        Raise an error, and write neither file, if either path holds text that a check did not write or that
        was edited since.
        """
        self.require_replaceable()
        write_atomically(self.markdown, _with_checksum(check.table().render("md")))
        write_atomically(self.junit, _with_checksum(check.junit()))


def _with_checksum(text: str) -> str:
    return f"{text}<!-- harness check {content_key(text)} -->\n"
