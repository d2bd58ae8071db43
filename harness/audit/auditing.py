"""Running an audit: read a treebank, train a parser ensemble on it, and rank likely annotation errors.

A suspect is a word whose gold head or label may be wrong, because a parser ensemble proposes another. A
held-out vote comes from a parser that was not trained on the sentence. The run folder holds the audit's
trainings and reports.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...data.drafts import Skipped
from ...data.errors import BadValue, InputError, LearnabilityError, counted, describe_place
from ...eval.relations import Confusion, RelationScore
from ..analysis.comparisons import Comparison
from ..run.cells import make_cells
from ..run.execution import Execution, RunOptions
from ..run.observer import Observer
from ..run.plan import CellRequest, plan_cell
from ..run.pools import open_pool
from ..run.progress import default_observer
from ..run.recording import failures
from ..store.folder import RunFolder, require_folders
from ..store.locks import remove_abandoned_work
from ..store.record import Cell
from ..study.settings import default_run_folder
from .accepted import Accepted
from .arc_statistics import ArcStatistics
from .ensemble import count_votes, list_members
from .files import MARKED, Paths
from .hard_relations import HardRelation, hard_relations
from .release_accuracy import ReleaseAccuracy
from .releases import Releases
from .suspects import Suspect, Tally, rank_suspects
from .text import AuditedText, TextWord, annotation_key
from .twins import Twins, find_twins

MIN_WORDS = 1000
"""The fewest words that a treebank needs to be audited, and that two releases must share to be compared."""
FEW_WORDS = 10_000
"""A treebank with fewer words than this gets a warning that its suspects are unreliable."""
MIN_CHANGED_SCORE = 5
"""With `only_changed`, the score from which a changed arc is a suspect. See benchmarks/audit_changes.py."""
SECONDS_PER_WORD = 1e-4
"""The seconds per word that counting votes and writing the report take, for estimating the time left."""


@dataclass(frozen=True, repr=False)
class Audit:
    """The results of `audit_treebank`. `write_audit` makes its page, tables and marked copies."""

    run: RunFolder
    text: AuditedText
    suspects: list[Suspect] = field(default_factory=list)
    """The likely annotation errors, highest score first."""
    hidden: int = 0
    """How many error candidates were left out because the `accepted` file lists them."""
    relations: list[RelationScore] = field(default_factory=list)
    """The precision and recall of each relation. Empty with `only_changed`, as is `confusions`."""
    confusions: list[Confusion] = field(default_factory=list)
    releases: Releases | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    """Each parser's scores on the treebank's older release against the newer.

    Empty if no older release was given, if the releases share too few sentences, or with `only_changed`.
    """
    warnings: list[str] = field(default_factory=list)
    hard_relations: list[HardRelation] = field(default_factory=list)
    """The hardest relations, each with what it is confused with and examples."""
    twins: list[Twins] = field(default_factory=list)
    """The sentences that occur twice with different trees. With `only_changed`, one of the two is new."""
    judged: int | None = None
    """With `only_changed`, how many new or changed arcs were judged. Otherwise None."""
    accepted: Accepted = field(default_factory=Accepted)

    @property
    def only_changed(self) -> bool:
        return self.judged is not None

    @property
    def las(self) -> float | None:
        """The LAS of the ensemble's held-out plurality vote, ignoring punctuation and label subtypes.

        It is None with `only_changed`, which does not parse the whole treebank.
        """
        words = sum(row.words for row in self.relations)
        return sum(row.recall * row.words for row in self.relations) / words if words else None

    @property
    def skipped(self) -> list[Skipped]:
        """The unfinished and ill-formed sentences. With `only_changed`, only those that are new."""
        return self.releases.newly_skipped() if self.releases and self.only_changed else self.text.skipped

    @property
    def passed(self) -> bool:
        """False if `only_changed` found a suspect or a newly ill-formed sentence, and otherwise True."""
        is_clean = not self.suspects and all(skipped.unfinished for skipped in self.skipped)
        return is_clean or not self.only_changed


def audit_treebank(
    paths: Paths,
    *,
    against: Paths | None = None,
    only_changed: bool = False,
    top: int = 200,
    accepted: Path | str | None = None,
    out: Path | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Audit:
    """Find a treebank's hardest relations and its likely annotation errors ("suspects").

    Unfinished and ill-formed sentences are listed and skipped, and a repeated sentence counts once.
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
        against: An older release of the treebank to compare with: a folder, files, or a git revision.
        only_changed: Judge only the arcs that `against` lacks, as for a pull request. See `Audit.passed`.
        top: How many suspects to return. With `only_changed`, all are returned.
        accepted: A CSV or JSON file of suspects that were reviewed, and are to be left out.
        out: The run folder. The default is `runs/audit-NAME`.
        jobs: How many trainings to run at once.
        scheduler: The address of a Dask scheduler, to train on its workers.
        observer: Receives progress and warnings.
    """
    for name, value in (("top", top), ("jobs", jobs)):
        if value is not None and value < 1:
            raise BadValue(f"{name} cannot be {value}", "Give a number from 1 up.")
    if only_changed and not against:
        raise BadValue("only changed arcs are to be judged, but there is no older release", "Give --against.")
    reviewed = Accepted(Path(accepted) if accepted else None)
    text = AuditedText.read(paths)
    releases = Releases(text.read_older(against), text) if against else None
    new_arcs = list(releases.new_arcs()) if releases and only_changed else None
    if new_arcs != []:
        _require_size(text)
    root = Path(out).expanduser().absolute() if out else default_run_folder(f"audit-{text.name}")
    _require_inputs_outside_outputs(root, [*text.files, *(releases.old.files if releases else ())], accepted)
    run = RunFolder.create(root)
    remove_abandoned_work(run)
    audit = Audit(run, text, releases=releases, twins=find_twins(text), accepted=reviewed)
    workers = _Workers(jobs, scheduler, default_observer() if observer is None else observer)
    audit = _judge_all(audit, workers, top) if new_arcs is None else _judge_only(new_arcs, audit, workers)
    return replace(audit, warnings=_warnings(audit))


@dataclass(frozen=True)
class _Workers:
    """Where an audit's parsers are trained, and who hears of their progress."""

    jobs: int | None
    scheduler: str | None
    observer: Observer

    def train(self, audit: Audit, requests: Sequence[CellRequest]) -> list[Cell]:
        """Train and apply the requested parsers, except where the run folder has their results."""
        with open_pool(audit.run, self.jobs, self.scheduler) as pool:
            execution = Execution(audit.run, RunOptions(f"audit-{audit.text.name}"), pool, self.observer)
            self.observer.afterwards(SECONDS_PER_WORD * audit.text.words)
            cells = make_cells(execution, list(map(plan_cell, requests)), self.observer.warning)
        _require_every_training(execution)
        self.observer.step("Counting the votes")
        return cells


def _judge_all(audit: Audit, workers: _Workers, top: int) -> Audit:
    """Return `audit` with the results for every word, and with the releases' scores if there are two."""
    run, text = audit.run, audit.text
    workers.observer.step(f"Preparing {text.name}")
    members = list_members(run, text)
    accuracy = ReleaseAccuracy(audit.releases, MIN_WORDS) if audit.releases else None
    requests = [member.request for member in members] + (accuracy.list_cells(run) if accuracy else [])
    cells = workers.train(audit, requests)
    tally = Tally(text, count_votes(run, text.sentences, members, cells[: len(members)]))
    return replace(
        audit,
        suspects=rank_suspects(ArcStatistics(text.sentences), tally.candidates, top, audit.accepted),
        hidden=sum(audit.accepted(candidate.word) for candidate in tally.candidates),
        relations=tally.relations(),
        confusions=tally.confusions(),
        hard_relations=hard_relations(tally.relations(), tally.errors),
        comparisons=accuracy.comparisons(cells[len(members) :]) if accuracy else [],
    )


def _judge_only(new_arcs: Sequence[TextWord], audit: Audit, workers: _Workers) -> Audit:
    """Return `audit` with all the suspects among the words `new_arcs`. Without any, nothing is trained."""
    run, text = audit.run, audit.text
    # The copy that was edited stands for all copies of a sentence, so that suspects are at edited lines.
    edited = {annotation_key(word.sentence): word.sentence for word in reversed(new_arcs)}
    arcs = {(annotation_key(word.sentence), word.position) for word in new_arcs}
    twins = [pair for pair in audit.twins if edited.keys() & map(annotation_key, (pair.first, pair.second))]
    audit = replace(audit, judged=len(arcs), twins=twins)
    if all(map(audit.accepted, new_arcs)):
        return replace(audit, hidden=len(arcs))
    workers.observer.step(f"Preparing {text.name}")
    keys = enumerate(map(annotation_key, text.sentences))
    voted_on = {index: edited[key] for index, key in keys if key in edited}
    members = list_members(run, text, list(voted_on))
    cells = workers.train(audit, [member.request for member in members])
    part = replace(text, sentences=list(voted_on.values()))
    candidates = [
        candidate
        for candidate in Tally(part, count_votes(run, part.sentences, members, cells)).candidates
        if (annotation_key(candidate.word.sentence), candidate.word.position) in arcs
    ]
    return replace(
        audit,
        suspects=rank_suspects(
            ArcStatistics(text.sentences), candidates, len(candidates), audit.accepted, MIN_CHANGED_SCORE
        ),
        hidden=sum(audit.accepted(candidate.word) for candidate in candidates),
    )


def _warnings(audit: Audit) -> list[str]:
    """Return the caveats on a finished audit."""
    warnings = []
    if (words := audit.text.words) < FEW_WORDS and audit.judged != 0:
        warnings.append(f"with only {words:,} training words, the parsers are weak, and so are the suspects")
    if audit.only_changed or not audit.releases:
        return warnings
    if skipped := audit.releases.old.skipped:
        warnings.append(
            f"the older release has {counted(len(skipped), 'unfinished or ill-formed sentence')}, the first "
            f"at {skipped[0].path.name}:{skipped[0].line}; tables/skipped.csv lists them"
        )
    if not audit.comparisons:
        warnings.append("the releases share too few sentences to compare how well they are parsed")
    return warnings


def _require_size(text: AuditedText) -> None:
    """Raise an error if the finished sentences are too few to train on, naming the first skipped sentence."""
    if (words := text.words) >= MIN_WORDS:
        return
    remedy = ""
    if text.skipped:
        first = text.skipped[0]
        place = describe_place(first.path, first.line, first.sent_id)
        remedy = f"Sentences skipped: {len(text.skipped):,}. The first is at {place}: {first.cause}."
    raise InputError(
        f"the treebank is too small to audit: its distinct, finished sentences have {words:,} of the "
        f"{MIN_WORDS:,} words that parsers need to detect errors",
        remedy,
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
