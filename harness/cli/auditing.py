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

SHOWN = 4


def audit(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="A treebank's folder, or CoNLL-U files.")],
    against: Annotated[
        list[Path] | None, Option(metavar="PATH", help="An older release to compare it with. Repeats.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many suspects to give.")] = 200,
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
    from ..audit.summary import audit_json
    from .progress import terminal_progress

    found = audit_treebank(
        paths,
        against=against,
        top=top,
        accepted=accepted,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        observer=(progress := terminal_progress()),
    )
    progress.step("Writing the page")
    written = write_audit(found)
    for message in written.warnings:
        warn(message)
    if as_json:
        return print_json(audit_json(found) | {"warnings": written.warnings, "report": written.path})
    _show(found)
    print(f"Marked copies: {found.run.root / MARKED}\nReport: {written.path}")


def _show(found: "Audit") -> None:
    from ..audit import summary
    from ..render.grid import SYNTHETIC, plain

    width = get_terminal_size().columns
    lines = [
        summary.describe_size(found),
        summary.describe_relations(found),
        summary.describe_confusions(found),
    ]
    lines += (
        [summary.describe_changes(found.releases), summary.describe_accuracy(found)] if found.releases else []
    )
    for line in filter(None, [*lines, SYNTHETIC * found.text.synthetic]):
        print(fill(plain(line), width, break_on_hyphens=False))
    print()
    for suspect in found.suspects[: SHOWN // 2 if found.releases else SHOWN]:
        word = suspect.word
        gold, proposed = (
            summary.arc_in_words(word.sentence, *arc) for arc in ((word.head, word.deprel), suspect.proposal)
        )
        print(plain(f"{word.sentence.path}:{word.line}: “{word.form}” is {gold}; perhaps {proposed}"))
        print(plain(f"    {_in_context(word, width - 4)}"))
    print(fill(summary.GUESSES if found.suspects else "There is no suspect.", width))


def _in_context(word: "TextWord", width: int) -> str:
    """As much of its sentence as fits a line."""
    forms = word.sentence.forms
    before, after = " ".join(forms[: word.position]), " ".join(forms[word.position + 1 :])
    room = max(width - len(word.form) - 4, 20)
    if len(before) > (left := max(room // 2, room - len(after))):
        before = "…" + before[len(before) - left + 1 :]
    if len(after) > (right := room - len(before)):
        after = after[: right - 1] + "…"
    return f"{before} [{word.form}] {after}".strip()
