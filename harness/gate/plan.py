"""Choosing the study and the tolerance of a check, and refusing bad input before anything trains.

A baseline is a JSON file that holds a study (an experiment's settings) and the scores that it gave. A check
(`harness check`) reruns the study and compares the scores. An update (`--update`) writes the baseline anew.
The tolerance is the number of points by which a score may fall, or `auto` for a significance test. A study's
`defaults` key names the version of this package whose default settings it follows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ..run.revisions import with_baselines_revisions
from ..store.folder import FORMAT_FILE, RunFolder
from ..store.models import StoredModel
from ..study.file import load_study
from ..study.settings import DEFAULT_SEEDS, Study
from .baseline import Baseline, Tolerance
from .source import StudySource

CURRENT_DEFAULTS = Study.model_fields["defaults"].default
FORMER_DEFAULT_TOLERANCE = 0.5
"""The tolerance that version 0.1 of this package stored in a baseline if the user gave none."""


@dataclass(frozen=True)
class CheckPlan:
    """What one call of `harness check` will run, and how it will judge the scores."""

    baseline_path: Path
    baseline: Baseline | None
    """The baseline to check against. None under `--update`, which writes a new one."""
    study: Study
    source: StudySource | None
    tolerance: Tolerance


def plan_check(
    baseline_path: Path,
    *,
    update: bool,
    study_name: str | None,
    tolerance: str | None,
    apply_flags: Callable[[Study], Study],
    warn: Callable[[str], None],
    tell: Callable[[str], None],
) -> CheckPlan:
    """Return the plan for a check, or for an update of the baseline.

    Args:
        baseline_path: The baseline file, which need not exist if `update` is set.
        update: Write the baseline anew, under the defaults of this package's current version.
        study_name: A study file, a built-in study or a run folder. None means the baseline's study.
        tolerance: A number of points, `auto`, or None for the baseline's tolerance.
        apply_flags: Returns a study with the command's other flags applied.
        warn: Receives each warning.
        tell: Receives each note on a choice that was made for the user.
    """
    stored = None if update and not baseline_path.exists() else Baseline.read(baseline_path)
    baseline = None if update else stored
    chosen_tolerance = (
        _default_tolerance(stored, update) if tolerance is None else _parse_tolerance(tolerance)
    )
    if baseline and chosen_tolerance == "auto" and not all(cell.spread for cell in baseline.cells):
        hint = "Write it again with --update --tolerance auto."
        raise InputError("the baseline keeps no scores by seed, which a test needs", hint, path=baseline_path)
    if stored and not tolerance and chosen_tolerance != stored.tolerance:
        tell(f"The tolerance becomes auto. To keep the former default, give --tolerance {stored.tolerance}.")

    source = _choose_source(baseline_path, stored, study_name, update)
    study = apply_flags(_choose_study(baseline_path, stored, study_name, update))
    if baseline and not study_name:
        versions = {cell.parser: cell.parser_version for cell in baseline.cells}
        study = with_baselines_revisions(study, versions, warn)
    trains = not all(map(study.imports, study.parsers))
    if chosen_tolerance == "auto" and trains and study.seeds == 1:
        tell(f"--tolerance auto needs the variance across seeds, so it trains {DEFAULT_SEEDS} seeds.")
        study = study.overridden(seeds=DEFAULT_SEEDS)
    return CheckPlan(baseline_path, baseline, study, source, chosen_tolerance)


def _parse_tolerance(tolerance: str) -> Tolerance:
    """Parse the text of `--tolerance` into points from 0 to 100, or `auto`."""
    if tolerance == "auto":
        return "auto"
    error = InputError(f"--tolerance cannot be {tolerance!r}", "Give points from 0 to 100, or auto.")
    try:
        points = float(tolerance)
    except ValueError:
        raise error from None
    if not 0 <= points <= 100:
        raise error
    return points


def _default_tolerance(stored: Baseline | None, update: bool) -> Tolerance:
    """Return the tolerance if `--tolerance` is not given: the stored baseline's, or `auto` without one.

    An update also switches to `auto` if the baseline has the default tolerance of version 0.1 of this
    package, and follows that version's defaults without its study file asking for them.
    """
    if not stored:
        return "auto"
    if update and _inherits_former_defaults(stored) and stored.tolerance == FORMER_DEFAULT_TOLERANCE:
        return "auto"
    return stored.tolerance


def _inherits_former_defaults(baseline: Baseline) -> bool:
    """Return whether the baseline follows version 0.1's defaults although no study file asked for them."""
    requested = baseline.source is not None and "defaults" in baseline.source.keys
    return baseline.study["defaults"] == "0.1" and not requested


def _choose_source(
    baseline_path: Path, stored: Baseline | None, study_name: str | None, update: bool
) -> StudySource | None:
    """Return the study file that an updated baseline would record, or None if there is none.

    Raise an error if the baseline's study file was edited, and the edit would be ignored.
    """
    stored_source = stored.source if stored else None
    if not study_name:
        if stored_source:
            stored_source.require_unedited(baseline_path)
        return stored_source
    study_file = Path(study_name)
    if not study_file.is_file():
        return None
    if stored_source and not update and stored_source.locate(baseline_path).resolve() == study_file.resolve():
        stored_source.require_unedited(baseline_path)
    return StudySource.of(study_file, baseline_path)


def _choose_study(
    baseline_path: Path, stored: Baseline | None, study_name: str | None, update: bool
) -> Study:
    """Return the study to run: under the baseline's defaults in a check, and the current ones in an update.

    A study file that sets `defaults` keeps them. The result always sets `defaults`, so that an older run
    folder in `--out` cannot impose its own.
    """
    defaults = stored.study["defaults"] if stored and not update else CURRENT_DEFAULTS
    if study_name and Path(study_name, FORMAT_FILE).exists():
        study = _recorded_study(study_name)
        return study.overridden(defaults=defaults) if update else study
    if study_name:
        study = load_study(study_name)
        return study if "defaults" in study.model_fields_set else study.overridden(defaults=defaults)
    if stored:
        study = Study.of(stored.study, baseline_path)
        return study.overridden(defaults=defaults) if _inherits_former_defaults(stored) else study
    return Study(defaults=defaults)


def _recorded_study(folder: str) -> Study:
    """Return the study that is recorded in a run folder, the output folder of an earlier run.

    Raise an error if the folder was copied or moved and the study runs a parser's script or jar, since the
    recorded path would still point to the original's.
    """
    run = RunFolder.open(folder)
    record = run.record()
    settings: dict[str, Any] = dict(record.settings)
    if settings["defaults"] == "0.1" and settings.get("keep_overlap"):
        # The record spells out what these defaults imply, which must not outlast them.
        del settings["keep_overlap"]
    study = Study.of(settings)
    # A record names a script or jar by its absolute path, which is the original's if the folder is a copy.
    programs = [table.folder or table.jar for table in study.parser.values() if table.folder or table.jar]
    if study.out:
        moved = study.out.resolve() != run.root.resolve()
    else:
        moved = any(StoredModel.open(run.root / cell.model).has_moved for cell in record.cells if cell.model)
    if programs and moved:
        cause = f"this folder was made elsewhere, and its study runs the files in {programs[0]}"
        raise InputError(cause, "Give --study the study file instead.", path=folder)
    return study
