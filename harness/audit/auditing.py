"""Running an audit: read a treebank, train a parser ensemble on it, and rank likely annotation errors.

A suspect is a word whose gold head or label may be wrong, because a parser ensemble proposes another. A
held-out vote comes from a parser that was not trained on the sentence. The run folder holds the audit's
trainings and reports.
"""

from dataclasses import dataclass
from pathlib import Path

from ...data.errors import BadValue, InputError, LearnabilityError, counted
from ...eval.relations import Confusion, RelationScore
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
from .arc_statistics import ArcStatistics
from .ensemble import count_votes, list_members
from .releases import Releases
from .suspects import Suspect, Tally, rank_suspects
from .text import AuditedText, Paths

MIN_WORDS = 1000
"""The fewest words that a treebank needs to be audited, and that two releases must share to be compared."""
FEW_WORDS = 10_000
"""A treebank with fewer words than this gets a warning that its suspects are unreliable."""
SECONDS_PER_WORD = 1e-4
"""The seconds per word that counting votes and writing the report take, for estimating the time left."""
MARKED = "marked"
"""The subfolder of the run folder for copies of the input files with the suspects marked in MISC."""


@dataclass(frozen=True, repr=False)
class Audit:
    """The results of `audit_treebank`. `write_audit` makes its page, tables and marked copies."""

    run: RunFolder
    text: AuditedText
    suspects: list[Suspect]
    """The likely annotation errors, highest score first."""
    hidden: int
    """How many error candidates were left out because the `accepted` file lists them."""
    relations: list[RelationScore]
    confusions: list[Confusion]
    releases: Releases | None
    comparisons: list[Comparison]
    """Each parser's scores on the treebank's older release against the newer.

    Empty if no older release was given, or if the releases share too few sentences.
    """
    warnings: list[str]

    @property
    def las(self) -> float:
        """The LAS of the ensemble's held-out plurality vote, ignoring punctuation and label subtypes."""
        words = sum(row.words for row in self.relations)
        return sum(row.recall * row.words for row in self.relations) / words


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
    """Find a treebank's hardest relations and its likely annotation errors ("suspects").

    Trainings are stored in the run folder, so a second run on the same trees trains nothing.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.data import write_conllu
    >>> from learnability.data.sample import generate_sample
    >>> with TemporaryDirectory() as folder:
    ...     write_conllu(f"{folder}/toy.conllu", generate_sample()["ud"]["train"][:120])
    ...     audit = audit_treebank(f"{folder}/toy.conllu", top=3, out=f"{folder}/run")
    >>> [suspect.rank for suspect in audit.suspects]
    [1, 2, 3]

    Args:
        paths: A treebank's folder, or CoNLL-U files, in any scheme.
        against: An older release of the treebank to compare with.
        top: How many suspects to return.
        accepted: A CSV or JSON file of suspects that were reviewed, and are to be left out.
        out: The run folder. The default is `runs/audit-NAME`.
        jobs: How many trainings to run at once.
        scheduler: The address of a Dask scheduler, to train on its workers.
        observer: Receives progress and warnings.
    """
    for name, value in (("top", top), ("jobs", jobs)):
        if value is not None and value < 1:
            raise BadValue(f"{name} cannot be {value}", "Give a number from 1 up.")
    if observer is None:
        observer = default_observer()
    is_accepted = Accepted(Path(accepted) if accepted else None)
    text = AuditedText.read(paths)
    _require_size(text)
    releases = Releases(AuditedText.read(against), text, MIN_WORDS) if against else None
    root = Path(out).expanduser().absolute() if out else default_run_folder(f"audit-{text.name}")
    _require_inputs_outside_outputs(root, [*text.files, *(releases.old.files if releases else ())], accepted)
    run = RunFolder.create(root)
    remove_abandoned_work(run)
    with open_pool(run, jobs, scheduler) as pool:
        execution = Execution(run, RunOptions(f"audit-{text.name}"), pool, observer)
        observer.step(f"Preparing {text.name}")
        members = list_members(run, text)
        release_requests = releases.list_cells(run) if releases else []
        observer.afterwards(SECONDS_PER_WORD * text.words)
        requests = [member.request for member in members] + release_requests
        cells = make_cells(execution, list(map(plan_cell, requests)), observer.warning)
    _require_every_training(execution)
    observer.step("Counting the votes")
    tally = Tally(text, count_votes(run, text, members, cells[: len(members)]))
    warnings = []
    if text.words < FEW_WORDS:
        warnings.append(
            f"with only {text.words:,} training words, the parsers are weak, and so are the suspects"
        )
    if releases and not release_requests:
        warnings.append("the releases share too few sentences to compare how well they are parsed")
    return Audit(
        run,
        text,
        rank_suspects(ArcStatistics(text.sentences), tally.candidates, top, is_accepted),
        sum(is_accepted(candidate.word) for candidate in tally.candidates),
        tally.relations(),
        tally.confusions(),
        releases,
        releases.comparisons(cells[len(members) :]) if releases else [],
        warnings,
    )


def _require_size(text: AuditedText) -> None:
    if (words := text.words) < MIN_WORDS:
        raise InputError(
            f"the treebank is too small to audit: it has {counted(words, 'word')}, and parsers learn too "
            f"little from fewer than {MIN_WORDS:,} to detect errors",
            path=text.files[0] if len(text.files) == 1 else text.folder,
        )


def _require_every_training(execution: Execution) -> None:
    """Raise an error if any training failed, since the ranking needs every ensemble member's votes."""
    for failure in failures(execution):
        cause = f"{failure.treebank} {failure.scheme} {failure.parser} {failure.job} failed: {failure.reason}"
        raise LearnabilityError(cause, "Run the same command again to train only what is missing.")


def _require_inputs_outside_outputs(root: Path, inputs: list[Path], accepted: Path | str | None) -> None:
    """Raise an error if an input file is in `root`/marked or `root`/tables, which the audit overwrites."""
    require_folders(root, [MARKED])
    written = [(root / name).resolve() for name in (MARKED, "tables")]
    for file in [*inputs, *([Path(accepted)] if accepted else ())]:
        if any(file.resolve().is_relative_to(folder) for folder in written):
            raise InputError("the audit writes to this folder", "Copy the file elsewhere first.", path=file)
