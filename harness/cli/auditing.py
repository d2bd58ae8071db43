"""`harness audit`: what in a treebank is hard, and what is probably wrong."""

from enum import StrEnum
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ...data.errors import BadValue
from .options import Jobs, Json, Scheduler
from .output import print_json, warn

if TYPE_CHECKING:
    from ..audit.auditing import Audit
    from ..audit.text import TextWord

SUSPECTS_SHOWN = 4
"""How many likely annotation errors are printed. Half as many are when comparing two treebank releases."""
SKIPPED_SHOWN = 3
"""How many skipped sentences are printed. With --only-changed, every suspect and skipped sentence is."""


class Format(StrEnum):
    TEXT = "text"
    GITHUB = "github"


def audit(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="A treebank's folder, or CoNLL-U files.")],
    against: Annotated[
        list[Path] | None,
        Option(
            metavar="OLD",
            help="An older release to compare it with: a folder, files (repeat the flag), or a git revision.",
        ),
    ] = None,
    only_changed: Annotated[
        bool,
        Option(
            "--only-changed", help="Judge only the arcs that OLD lacks, and exit with 1 if one looks wrong."
        ),
    ] = False,
    output_format: Annotated[
        Format, Option("--format", help="With github, print annotations for GitHub Actions.")
    ] = Format.TEXT,
    top: Annotated[
        int, Option(min=1, metavar="N", help="How many error candidates (suspects) to list.")
    ] = 200,
    accepted: Annotated[
        Path | None, Option(metavar="FILE", help="Arcs that you have reviewed, as report.html saves them.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run folder. [default: runs/audit-NAME]")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find what in a treebank is hard to parse, and what is probably wrong.

    It takes any scheme, skips unfinished sentences, and never writes to your files.

    Example: harness audit UD_Welsh-CCG
    """
    from ..audit import summary
    from ..audit.annotations import github_annotations
    from ..audit.auditing import audit_treebank
    from ..audit.files import MARKED
    from ..audit.report import write_audit
    from ..audit.tables import audit_json
    from .progress import terminal_progress

    if as_json and output_format is Format.GITHUB:
        raise BadValue("--json and --format github both write to standard output", "Give one of them.")
    progress = terminal_progress()
    result = audit_treebank(
        paths,
        against=against,
        only_changed=only_changed,
        top=top,
        accepted=accepted,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        observer=progress,
    )
    progress.step("Writing the page")
    written = write_audit(result)
    for message in written.warnings:
        warn(message)
    if as_json:
        print_json(audit_json(result) | {"warnings": written.warnings, "report": written.path})
    elif output_format is Format.GITHUB:
        outcome = summary.describe_check(result) if only_changed else summary.caveat(result)
        print(*github_annotations(result), outcome, sep="\n")
    else:
        _show(result)
        print(f"Marked copies: {result.run.root / MARKED}\nReport: {written.path}")
    raise Exit(0 if result.passed else 1)


def _show(result: "Audit") -> None:
    """Print an audit's summary, its first skipped sentences, and its first error candidates in context."""
    from ..audit import summary
    from ..render.grid import SYNTHETIC, plain

    width = get_terminal_size().columns
    for line in [*summary.verdict(result), *([SYNTHETIC] if result.text.synthetic else ())]:
        print(fill(plain(line), width, break_on_hyphens=False))
    print()
    skipped, suspects = result.skipped, result.suspects
    if not result.only_changed:
        skipped = sorted(skipped, key=lambda entry: entry.unfinished)[:SKIPPED_SHOWN]
        suspects = suspects[: SUSPECTS_SHOWN // 2 if result.releases else SUSPECTS_SHOWN]
    for entry in skipped:
        print(plain(f"{entry.path}:{entry.line}: {summary.why_skipped(entry)}"))
    for suspect in suspects:
        word = suspect.word
        print(plain(f"{word.sentence.path}:{word.line}: {summary.describe_suspect(suspect)}"))
        print(plain(f"    {_in_context(word, width - 4)}"))
    print(fill(summary.caveat(result) if suspects else "There is no suspect.", width))


def _in_context(word: "TextWord", width: int) -> str:
    """Return the word in brackets, with as much of its sentence as fits in about `width` characters."""
    forms = word.sentence.forms
    before, after = " ".join(forms[: word.position]), " ".join(forms[word.position + 1 :])
    room = max(width - len(word.form) - 4, 20)
    left = max(room // 2, room - len(after))
    if len(before) > left:
        before = "…" + before[len(before) - left + 1 :]
    right = room - len(before)
    if len(after) > right:
        after = after[: right - 1] + "…"
    return f"{before} [{word.form}] {after}".strip()
