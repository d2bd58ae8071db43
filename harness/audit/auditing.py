"""An audit from start to finish: read, train, rank."""

from dataclasses import dataclass
from pathlib import Path

from ...data.errors import BadValue, InputError, LearnabilityError, counted
from ..analysis.comparisons import Comparison
from ..run.cells import make_cells
from ..run.execution import Execution, RunOptions
from ..run.observer import Observer
from ..run.plan import plan_cell
from ..run.pools import open_pool
from ..run.progress import default_observer
from ..run.recording import failures
from ..store.folder import RunFolder, require_folders
from ..store.locks import remove_abandoned_work
from ..study.settings import default_run_folder
from .accepted import Accepted
from .committee import list_voters, votes
from .releases import Releases
from .suspects import Confusion, RelationScore, Suspect, Tally, rank_suspects
from .text import AuditedText, Paths
from .usage import Usage

FEWEST_WORDS, FEW_WORDS = 1000, 10_000
SECONDS_A_WORD = 1e-4
"""To count the votes and write the page."""
MARKED = "marked"
"""The folder of the marked copies."""


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit_treebank` found. `write_audit` makes its page, tables and marked copies."""

    run: RunFolder
    text: AuditedText
    suspects: list[Suspect]
    """Best first."""
    hidden: int
    """How many doubted words were left out as accepted."""
    relations: list[RelationScore]
    confusions: list[Confusion]
    releases: Releases | None
    comparisons: list[Comparison]
    """The older release first. Empty where the releases share too little."""
    warnings: list[str]

    @property
    def las(self) -> float:
        """Of the committee, on sentences that it never saw."""
        return sum(row.recall * row.words for row in self.relations) / sum(
            row.words for row in self.relations
        )


def audit_treebank(
    paths: Paths,
    *,
    against: Paths | None = None,
    top: int = 200,
    accepted: Path | str | None = None,
    out: Path | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Audit:
    """Find what is hard in a treebank, and what is probably wrong. Running it again trains nothing.

    Args:
        paths: A treebank's folder, or CoNLL-U files, in any scheme.
        against: An older release of it.
        top: How many suspects to give.
        accepted: A file of suspects that were checked, and are to be left out.
        out: The run folder. The default is `runs/audit-NAME`.
        jobs: How many trainings to run at once.
        scheduler: A Dask scheduler, whose workers are to train.
        observer: Hears of progress and warnings.
    """
    for name, value in (("top", top), ("jobs", jobs)):
        if value is not None and value < 1:
            raise BadValue(f"{name} cannot be {value}", "Give a number from 1 up.")
    observer, is_accepted = (
        default_observer() if observer is None else observer,
        Accepted(Path(accepted) if accepted else None),
    )
    text = AuditedText.read(paths)
    _require_size(text)
    releases = Releases(AuditedText.read(against), text, FEWEST_WORDS) if against else None
    root = Path(out).expanduser().absolute() if out else default_run_folder(f"audit-{text.name}")
    _require_room(root, [*text.files, *(releases.old.files if releases else ())], accepted)
    remove_abandoned_work(run := RunFolder.create(root))
    with open_pool(run, jobs, scheduler) as pool:
        execution = Execution(run, RunOptions(f"audit-{text.name}"), pool, observer)
        observer.step(f"Preparing {text.name}")
        voters, compared = list_voters(run, text), releases.list_cells(run) if releases else []
        observer.afterwards(SECONDS_A_WORD * text.words)
        requests = [voter.request for voter in voters] + compared
        cells = make_cells(execution, list(map(plan_cell, requests)), observer.warning)
    _require_every_training(execution)
    observer.step("Counting the votes")
    tally = Tally(text, votes(run, text, voters, cells[: len(voters)]))
    warnings = []
    if text.words < FEW_WORDS:
        warnings.append(
            f"with only {text.words:,} words to learn from, the parsers are weak, and so are the guesses"
        )
    if releases and not compared:
        warnings.append("the releases share too few sentences to compare how well they are parsed")
    return Audit(
        run,
        text,
        rank_suspects(Usage(text.sentences), tally.doubts, top, is_accepted),
        sum(is_accepted(doubt.word) for doubt in tally.doubts),
        tally.relations(),
        tally.confusions(),
        releases,
        releases.comparisons(cells[len(voters) :]) if releases else [],
        warnings,
    )


def _require_size(text: AuditedText) -> None:
    if (words := text.words) < FEWEST_WORDS:
        raise InputError(
            f"the treebank is too small to audit: it has {counted(words, 'word')}, and parsers learn too "
            f"little from fewer than {FEWEST_WORDS:,} to tell a mistake",
            path=text.files[0] if len(text.files) == 1 else text.folder,
        )


def _require_every_training(execution: Execution) -> None:
    """Refuse to go on without a training, since the ranking counts the votes of all."""
    for failure in failures(execution):
        cause = f"{failure.treebank} {failure.scheme} {failure.parser} {failure.job} failed: {failure.reason}"
        raise LearnabilityError(cause, "The same command does only what is missing.")


def _require_room(root: Path, inputs: list[Path], accepted: Path | str | None) -> None:
    """Refuse an input that lies where the audit writes."""
    require_folders(root, [MARKED])
    written = [(root / name).resolve() for name in (MARKED, "tables")]
    for file in [*inputs, *([Path(accepted)] if accepted else ())]:
        if any(file.resolve().is_relative_to(folder) for folder in written):
            raise InputError("the audit writes to this folder", "Copy the file elsewhere first.", path=file)
