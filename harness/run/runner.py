"""Running a study from start to finish: check, prepare, plan, execute and record.

A study trains and compares parsers and annotation schemes on some treebanks. Its record holds its settings
and results, and its run folder (`--out`) stores the record, the data and the models. A job trains a parser,
parses a test set, or both.
"""

import platform
from collections.abc import Sequence
from importlib.metadata import version

import joblib

from ...data.version import VERSION
from ..measures.measuring import REVISION as MEASURES_REVISION
from ..measures.measuring import measure_cells
from ..prepare.encodings import find_encoders
from ..prepare.pairs import PreparedPair
from ..prepare.vectors import require_vectors
from ..store.folder import RunFolder, require_study_folders
from ..store.locks import remove_abandoned_work
from ..store.publishing import publish_record
from ..store.record import Record
from ..study.search import plan_searches, require_local_device
from ..study.settings import Study
from ..study.treebanks import select_treebanks
from .cells import make_cells
from .execution import Execution, RunOptions
from .model_scheme import note_schemes
from .observer import Observer
from .pools import open_pool
from .progress import default_observer
from .recording import describe_parser, failures
from .revisions import store_revisions, with_stored_revisions
from .study_cells import StudyCells

LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "numba")
SCORING_SECONDS = 1e-5
"""The estimated seconds to score one word of an output, or of the gold trees."""
REPORT_SECONDS, REPORT_SECONDS_A_TREEBANK = 5, 0.4


def run_study(study: Study, observer: Observer | None = None, *, publish: bool = True) -> Record:
    """Run a study and return its record, reusing every result that is already in its run folder.

    A trial that fails does not raise an error: it is listed in the record's `failed`.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     record = run_study(Study(parsers="fast-graph", trials=1, seeds=1, limit=300, out=folder))
    >>> [(cell.parser, cell.scheme) for cell in record.cells]
    [('fast-graph', 'ud'), ('fast-graph', 'sud')]

    Args:
        study: What to train, and where to store it.
        observer: Callbacks for progress and warnings.
        publish: Whether to write the record as the folder's study.json, from which reports are built.
    """
    observer = default_observer() if observer is None else observer
    warnings: list[str] = []

    def note(message: str) -> None:
        warnings.append(message)
        observer.warning(message)

    # Check the parsers, the data and the cluster before anything is trained.
    study.require_focus()
    study = with_stored_revisions(study, note)
    searches = plan_searches(study)
    versions = {search.name: search.parser.version() for search in searches}
    selected = select_treebanks(study, note)
    study_cells = StudyCells(study, searches, selected, note)
    if any(search.uses_vectors for search in searches):
        require_vectors(study, selected.sources)
    require_local_device(study, searches)
    encoders = find_encoders(searches, study.device)
    require_study_folders(study)
    run = RunFolder.create(study.run_folder)
    remove_abandoned_work(run)
    with open_pool(run, study.jobs, study.scheduler) as pool:
        execution = Execution(
            run, RunOptions(study.title, study.timeout, study.device, study.keep_models), pool, observer
        )
        treebanks, pairs, plans, imported = study_cells.plan(versions, encoders, execution.get_or_compute)
        if study.scheduler:
            observer.step(f"Waiting for workers at {study.scheduler}")
        store_revisions(run, study)
        observer.afterwards(_seconds_after_jobs(study, pairs, study.jobs or joblib.cpu_count()))
        cells = make_cells(execution, plans, note)
        cells += [cell for _, imported_cells in imported for cell in imported_cells]
        data = [treebank.data for treebank in treebanks]
        transfers = [pair.as_stored() for pair in pairs if not pair.pair.is_self]
        note_schemes(execution, study, pairs, plans)
        measured = measure_cells(
            study, data, transfers, cells, study_cells.converter, execution.get_or_compute
        )
    for message in measured.warnings:
        note(message)
    parsers = [
        describe_parser(search, versions[search.name], bool(study.vectors), encoders.get(search.name))
        for search in searches
    ]
    parsers += [parser for parser, _ in imported]
    library_versions = {library: version(library) for library in LIBRARIES}
    record = Record(
        name=study.title,
        study=study,
        policy=study.policy,
        signature=study.policy.signature(study.punct),
        as_published=study.as_published,
        correlation=study.correlation,
        seeds=study.seeds,
        beside_paper=study.beside_paper,
        schemes={name: study.scheme(name) for name in study.prepared_schemes},
        treebanks=measured.treebanks,
        transfer_pairs=selected.pairs if transfers else [],
        transfers=measured.transfers,
        parsers=sorted(parsers, key=lambda parser: study.parsers.index(parser.name)),
        cells=measured.cells,
        system_contrasts=study.system_contrasts,
        measures=MEASURES_REVISION,
        failed=failures(execution),
        warnings=warnings,
        versions={"learnability": VERSION, "python": platform.python_version(), **library_versions},
    )
    if publish:
        publish_record(run, record, observer.warning)
    return record


def _seconds_after_jobs(study: Study, pairs: Sequence[PreparedPair], workers: int) -> float:
    """Estimate the wall-clock seconds that scoring and the report take after the last job."""
    parses = len(study.all_schemes) * (len(study.parsers) * study.seeds + 2)
    words = sum(pair.target.data.sizes["test"].words for pair in pairs)
    return (
        SCORING_SECONDS * parses * words / workers
        + REPORT_SECONDS
        + REPORT_SECONDS_A_TREEBANK * len({pair.pair.treebank for pair in pairs})
    )
