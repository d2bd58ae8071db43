"""`harness audit`: what in a treebank is hard, and what is probably wrong."""

from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .options import Jobs, Json, Scheduler
from .output import print_json, warn

if TYPE_CHECKING:
    from ..audit.auditing import Audit
    from ..audit.text import TextWord

SUSPECTS_SHOWN = 4
"""How many likely annotation errors are printed. Half as many are when comparing two treebank releases."""


def audit(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="A treebank's folder, or CoNLL-U files.")],
    against: Annotated[
        list[Path] | None, Option(metavar="PATH", help="An older release to compare it with. Repeats.")
    ] = None,
    top: Annotated[
        int, Option(min=1, metavar="N", help="How many error candidates (suspects) to list.")
    ] = 200,
    accepted: Annotated[
        Path | None, Option(metavar="FILE", help="Rows of suspects.csv that you have checked, to leave out.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run folder. [default: runs/audit-NAME]")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find what in a treebank is hard to parse, and what is probably wrong.

    It takes any scheme, and never writes to your files.

    Example: harness audit UD_Welsh-CCG
    """
    from ..audit.auditing import MARKED, audit_treebank
    from ..audit.report import write_audit
    from ..audit.tables import audit_json
    from .progress import terminal_progress

    progress = terminal_progress()
    result = audit_treebank(
        paths,
        against=against,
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
        return print_json(audit_json(result) | {"warnings": written.warnings, "report": written.path})
    _show(result)
    print(f"Marked copies: {result.run.root / MARKED}\nReport: {written.path}")


def _show(result: "Audit") -> None:
    """Print an audit's summary, and its first error candidates in context."""
    from ..audit import summary
    from ..render.grid import SYNTHETIC, plain

    width = get_terminal_size().columns
    lines = [
        summary.describe_size(result),
        summary.describe_relations(result),
        summary.describe_confusions(result),
    ]
    if result.releases:
        lines += [summary.describe_changes(result.releases), summary.describe_accuracy(result)]
    if result.text.synthetic:
        lines.append(SYNTHETIC)
    for line in filter(None, lines):
        print(fill(plain(line), width, break_on_hyphens=False))
    print()
    for suspect in result.suspects[: SUSPECTS_SHOWN // 2 if result.releases else SUSPECTS_SHOWN]:
        word = suspect.word
        gold = summary.arc_in_words(word.sentence, word.head, word.deprel)
        proposed = summary.arc_in_words(word.sentence, *suspect.proposal)
        print(plain(f"{word.sentence.path}:{word.line}: “{word.form}” is {gold}; perhaps {proposed}"))
        print(plain(f"    {_in_context(word, width - 4)}"))
    print(fill(summary.GUESSES if result.suspects else "There is no suspect.", width))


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
