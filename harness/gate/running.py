"""Running a planned check: training, comparing with the baseline, and writing the files.

A baseline is a JSON file that holds a study (an experiment's settings) and the scores that it gave. A check
(`harness check`) reruns the study and compares the scores. A record is the results of one run of a study. A
trial is one training in a hyperparameter search.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...data.errors import InputError
from ...data.treebanks import choose_treebank
from ..run.observer import Observer
from ..run.progress import default_observer
from ..run.runner import run_study
from ..store.folder import RunFolder
from ..store.record import Record
from ..study.settings import Study
from ..study.treebanks import available_treebanks
from .baseline import Baseline
from .check import check_cells
from .files import ResultFiles
from .plan import CheckPlan, plan_check
from .result import Check
from .scores import cell_scores, failures_by_cell


def check_scores(
    baseline: Path | str,
    *,
    update: bool = False,
    study: Path | str | None = None,
    tolerance: float | str | None = None,
    out: Path | str | None = None,
    observer: Observer | None = None,
) -> Check:
    """Rerun a baseline's study and compare the scores, as `harness check` does. No result file is written.

    >>> with TemporaryDirectory() as folder:
    ...     study = Path(folder, "study.toml")
    ...     _ = study.write_text('parsers = "fast-graph"\\ntrials = 1\\nseeds = 1\\nlimit = 300')
    ...     _ = check_scores(f"{folder}/baseline.json", update=True, study=study, tolerance=0.5)
    ...     check_scores(f"{folder}/baseline.json").passed
    True

    Args:
        baseline: The JSON file of stored scores.
        update: Write the baseline from this run.
        study: A study file, a built-in study's name or a run folder. The default is the baseline's study.
        tolerance: The points by which a score may fall, or `auto` for a significance test. The default is
            the baseline's tolerance, or else `auto`.
        out: A run folder whose trials are reused. By default everything is trained afresh.
        observer: Receives progress and warnings.
    """
    observer = default_observer() if observer is None else observer
    plan = plan_check(
        Path(baseline),
        update=update,
        study_name=None if study is None else str(study),
        tolerance=None if tolerance is None else str(tolerance),
        apply_flags=lambda unchanged: unchanged,
        warn=observer.warning,
        tell=observer.step,
    )
    train = partial(run_study, observer=observer, publish=False)
    return run_check(plan, None, out=Path(out) if out else None, train=train, tell=observer.step)


def run_check(
    plan: CheckPlan,
    files: ResultFiles | None,
    *,
    out: Path | None,
    train: Callable[[Study], Record],
    tell: Callable[[str], None],
) -> Check:
    """Run the plan's study and compare its scores with the baseline's. An update writes the baseline first.

    Args:
        plan: What to run, from `plan_check`.
        files: Where the result is written, if anywhere.
        out: A run folder whose trials are reused. With None everything is trained afresh, since a parser
            can change without changing its version.
        train: Runs a study and returns its record.
        tell: Receives each message for the user.
    """
    if files:
        files.require_replaceable()
    study = plan.study
    if plan.baseline:
        baseline_treebanks = Study.of(plan.baseline.study, plan.baseline_path).treebanks
        study = _without_vanished_treebanks(study, baseline_treebanks, tell)
    with TemporaryDirectory(prefix="harness-check-") as temporary_folder:
        record = train(study.overridden(out=out or temporary_folder, focus=""))
        scores = cell_scores(record, RunFolder.open(out or temporary_folder))

    baseline = plan.baseline
    if not baseline and record.failed:
        tell(f"{plan.baseline_path} was not written, since trials failed.")
    elif not baseline:
        baseline = Baseline.of(plan.baseline_path, study, record, scores, plan.tolerance, plan.source)
        baseline.write(plan.baseline_path)
        tell(f"Wrote {plan.baseline_path}.")
    cells = check_cells(baseline.cells, scores, plan.tolerance, failures_by_cell(record)) if baseline else []
    check = Check(
        cells,
        plan.tolerance,
        record.signature,
        record.synthetic,
        record.derived,
        record.imported,
        record.failed,
    )
    if files and cells:
        files.write(check)
    return check


def _without_vanished_treebanks(
    study: Study, baseline_treebanks: list[str], tell: Callable[[str], None]
) -> Study:
    """Return `study` without those of the baseline's treebanks that are no longer in the data.

    The remaining treebanks can then be checked, and the scores of the removed ones are reported as missing.
    An unknown name that is not the baseline's is kept, so that running the study rejects it. If no treebank
    would remain, the list is left unchanged.
    """
    available = available_treebanks(study)
    remaining = list(study.treebanks)
    for name in study.treebanks:
        try:
            choose_treebank(name, available)
        except InputError as error:
            if name in baseline_treebanks:
                tell(str(error))
                remaining.remove(name)
    return study.overridden(treebanks=remaining or None)
