"""`harness check`: the score gate for continuous integration."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ...data.errors import InputError
from .options import Json
from .output import print_json, tell, warn
from .study_flags import StudyFlags, takes_study_flags

if TYPE_CHECKING:
    from ..gate.baseline import Baseline, Tolerance
    from ..study.settings import Study


@takes_study_flags(
    "data", "treebanks", "parsers", "trials", "seeds", "set", "jobs", "timeout", "device", "scheduler"
)
def check(
    baseline: Annotated[Path, Argument(help="A JSON file that --update wrote, or will write.")],
    update: Annotated[bool, Option("--update", help="Write the baseline from this run's scores.")] = False,
    study: Annotated[
        str | None,
        Option(metavar="FILE|NAME|RUN_DIR", help="The study to run. [default: the baseline's own]"),
    ] = None,
    tolerance: Annotated[
        str | None,
        Option(
            metavar="POINTS|auto",
            help="How far a score may fall; auto tests the drop. [default: the baseline's, or 0.5]",
        ),
    ] = None,
    markdown: Annotated[
        Path | None, Option(metavar="FILE", help="[default: check.md in --out or runs/check]")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="[default: check.xml beside it]")] = None,
    *,
    flags: StudyFlags,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A run folder, to reuse and keep trials. [default: train afresh]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Rerun a baseline's study, and exit 1 if a score fell.

    A missing score fails too. Flags override the study, as with `harness run`.

    Example: harness check baseline.json --update --study study.toml; later, harness check baseline.json
    """
    from ..gate.baseline import DEFAULT_TOLERANCE, Baseline, StudySource, write_baseline
    from ..gate.check import check_scores, require_replaceable, write_result_file
    from ..render.table import print_tables
    from ..run.revisions import with_baselines_revisions
    from ..store.folder import RunFolder
    from .progress import run_with_progress

    stored = None if update and not baseline.exists() else Baseline.read(baseline)
    allowed = _tolerance(tolerance) if tolerance else stored.tolerance if stored else DEFAULT_TOLERANCE
    chosen = flags.applied_to(_study(study, stored, baseline))
    if stored and not (update or study):
        chosen = with_baselines_revisions(chosen, {c.parser: c.parser_version for c in stored.cells}, warn)
    if allowed == "auto":
        chosen = _with_seeds(chosen, None if update else stored, baseline)
    if study:
        source = StudySource.of(Path(study), baseline) if Path(study).is_file() else None
    else:
        source = stored.source if stored else None
    for warning in (warnings := source.warnings(baseline) if source else []):
        warn(warning)
    folder = out or Path("runs", "check")
    files = {"--markdown": markdown or folder / "check.md", "--junit": junit or folder / "check.xml"}
    for flag, path in files.items():
        require_replaceable(path, flag)
    # By default nothing is reused, since a parser can change without changing its version.
    with TemporaryDirectory(prefix="harness-check-") as fresh:
        present = chosen if update or flags.treebanks else _without_vanished_treebanks(chosen)
        record = run_with_progress(present.overridden(out=out or fresh), publish=False, resumable=bool(out))
        run = RunFolder.open(out or fresh)
        if update and not record.failed:
            stored = write_baseline(baseline, chosen, record, allowed, source, run)
            tell(f"Wrote {baseline}.")
        elif update or not stored:
            tell(f"{baseline} was not written, since trials failed.")
            if as_json:
                print_json({"passed": False, "cells": [], "failed": list(map(dict, record.failed))})
            raise Exit(1)
        found = check_scores(stored, record, allowed, run)
    for (flag, path), text in zip(files.items(), (found.table().render("md"), found.junit()), strict=True):
        write_result_file(path, text, flag)
    if as_json:
        failed = list(map(dict, record.failed))
        print_json({"passed": found.passed} | asdict(found) | {"failed": failed, "warnings": warnings})
    else:
        print_tables([found.table()])
    for cell in found.cells:
        if not cell.passed:
            tell(str(cell))
    raise Exit(0 if found.passed else 1)


def _tolerance(given: str) -> "Tolerance":
    with suppress(ValueError):
        if given == "auto" or 0 <= float(given) <= 100:
            return "auto" if given == "auto" else float(given)
    raise InputError(f"--tolerance cannot be {given!r}", "Give points from 0 to 100, or auto.")


def _with_seeds(study: "Study", stored: "Baseline | None", baseline: Path) -> "Study":
    """A test of a drop needs several seeds on both sides."""
    from ..gate.noise import USUAL_SEEDS

    if stored and not all(cell.spread for cell in stored.cells):
        remedy = "Write it again with --update --tolerance auto."
        raise InputError("the baseline keeps no scores by seed, which a test needs", remedy, path=baseline)
    if study.seeds > 1 or all(map(study.imports, study.parsers)):
        return study
    warn(f"one seed shows no noise, so --tolerance auto trains {USUAL_SEEDS}")
    return study.overridden(seeds=USUAL_SEEDS)


def _study(source: str | None, stored: "Baseline | None", baseline: Path) -> "Study":
    from ..study.file import load_study
    from ..study.settings import Study

    if source:
        return _recorded_study(source) if Path(source, "run.json").exists() else load_study(source)
    return Study.of(stored.study, baseline) if stored else Study()


def _recorded_study(folder: str) -> "Study":
    from ..store.folder import RunFolder
    from ..store.models import StoredModel
    from ..study.settings import Study

    run = RunFolder.open(folder)
    record = run.record()
    study = Study.of(record.settings)
    # A record names a script or jar by its whole path, which is the original's if the folder is a copy.
    places = [str(place) for own in study.parser.values() if (place := own.folder or own.jar)]
    if study.out:
        moved = study.out.resolve() != run.root.resolve()
    else:
        moved = any(StoredModel.open(run.root / cell.model).has_moved for cell in record.cells if cell.model)
    if places and moved:
        cause = f"this folder was made elsewhere, and its study runs the files in {places[0]}"
        raise InputError(cause, "Give --study the study file instead.", path=folder)
    return study


def _without_vanished_treebanks(study: "Study") -> "Study":
    """A treebank that a new release lacks is a missing cell, and the others are still worth checking."""
    from ...data.treebanks import choose_treebank
    from ..study.treebanks import available_treebanks

    available, present = available_treebanks(study), []
    for name in study.treebanks:
        try:
            choose_treebank(name, available)
            present.append(name)
        except InputError as error:
            tell(str(error))
    return study.overridden(treebanks=present or None)
