"""`harness run`, which runs a study, and `harness status`, which shows a study's progress.

A study is an experiment: parsers to train on treebanks in several annotation schemes. A trial is one training
in a hyperparameter search.
"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from ...data.errors import InputError
from .options import Json, Tables
from .output import WarningLog, print_json
from .study_flags import STUDY_FLAGS, StudyFlags, takes_study_flags

if TYPE_CHECKING:
    from ..run.estimate import StudyCost
    from ..study.settings import Study


@takes_study_flags(*STUDY_FLAGS)
def run(
    study: Annotated[
        str | None,
        Argument(help="A TOML study file, or quick, sample, world, transfer, paper or paper-small."),
    ] = None,
    *,
    flags: StudyFlags,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Check the data, print what is left to train and its cost, and stop.")
    ] = False,
    tables: Tables = False,
    as_json: Json = False,
) -> None:
    """Train parsers on treebanks in each scheme, and compare.

    Flags override the study file. With no data named, it uses the bundled synthetic sample. Running it
    again does only what is missing.

    Example: harness run --data treebanks --treebank English-GUM
    """
    from ..store.folder import RunFolder
    from ..study.file import load_study
    from ..study.settings import Study
    from .progress import run_with_progress
    from .reporting import show_report

    configured = flags.applied_to(load_study(study) if study else Study())
    if dry_run:
        _dry_run(configured, as_json)
        return
    record = run_with_progress(configured)
    show_report(RunFolder.open(configured.run_folder), record, as_json, tables, told=record.warnings)
    if record.failed:
        raise Exit(1)


def _dry_run(study: "Study", as_json: bool) -> None:
    """Print what the study has left to train, and the estimated cost."""
    from ..run.estimate import estimate_study

    warnings = WarningLog()
    estimate = estimate_study(study, warnings.add)
    if as_json:
        print_json(_as_json(estimate) | {"synthetic": study.uses_sample, "warnings": warnings})
    else:
        _show(estimate, study.uses_sample)


def _as_json(estimate: "StudyCost") -> dict[str, Any]:
    counts = "trials", "retrainings", "cpu_seconds", "trained", "model_bytes"
    return {
        "models": estimate.models,
        "cpu_seconds": estimate.cpu_seconds,
        "trained": estimate.trained,
        "bytes": estimate.bytes,
        "treebanks": estimate.train_words,
        "schemes": estimate.schemes,
        "parsers": [
            {"parser": cost.search.name} | {key: getattr(cost, key) for key in counts}
            for cost in estimate.parsers
        ],
        "searches": [
            {"parser": cost.search.name} | vars(config) | {"options": config.options.model_dump(mode="json")}
            for cost in estimate.parsers
            for config in cost.search.configs
        ],
        "encodings": [asdict(encoding) for encoding in estimate.encodings],
    }


def _show(estimate: "StudyCost", synthetic: bool) -> None:
    """Print a study's planned trials, and the CPU time and disk space that they are estimated to need."""
    from rich.filesize import decimal

    from ..render.grid import Column
    from ..render.table import Table, print_tables
    from ..run.progress import duration

    print(f"Treebanks: {', '.join(estimate.train_words)}\nSchemes: {', '.join(estimate.schemes)}")
    for search in (cost.search for cost in estimate.parsers):
        print(f"\nTrials of {search.name} on each, with what differs from its defaults:")
        for config in search.configs:
            non_defaults = config.options.model_dump(exclude_defaults=True)
            changed = " ".join(f"{key}={value}" for key, value in non_defaults.items())
            print(f"{config.number:4}  seed={config.seed} {changed}".rstrip())
    columns = [
        Column("parser", "Parser"),
        Column("trained", "Trained", ",d"),
        Column("trials", "Trials", ",d"),
        Column("retrainings", "Retrainings", ",d"),
        Column("cpu_seconds", "CPU time", duration),
    ]
    print()
    title = "What the study has trained, and has left"
    tables = [Table("estimate", title, columns, _as_json(estimate)["parsers"], synthetic=synthetic)]
    to_encode = [asdict(encoding) for encoding in estimate.encodings if not encoding.stored]
    if to_encode:
        columns = [
            Column("treebank", "Treebank"),
            Column("encoder", "Encoder"),
            Column("layer", "Layer", "d"),
            Column("bytes", "Disk", lambda size: decimal(round(size))),
            Column("cpu_seconds", "CPU time", duration),
        ]
        tables.append(Table("encodings", "What it encodes first, once", columns, to_encode))
    print_tables(tables)
    if estimate.models:
        print(f"{estimate.models:,} models, roughly {duration(estimate.cpu_seconds)} on one core.")
    else:
        print("Everything is trained already.")
    unknown = ", ".join(cost.search.name for cost in estimate.parsers if cost.model_bytes is None)
    besides = f", besides the models of {unknown}" if unknown else ""
    if estimate.bytes:
        print(f"It will store roughly {decimal(estimate.bytes, precision=0)} more{besides}.")


def status(
    run_dir: Annotated[Path | None, Argument(help="A run folder. [default: the latest under runs/]")] = None,
    as_json: Json = False,
) -> None:
    """Show which jobs are done, running, failed and left.

    Example: harness status runs/paper
    """
    from ..run.status import study_status
    from ..store.folder import PLAN

    if run_dir is None:
        plans = sorted(Path("runs").glob(f"*/{PLAN}"), key=lambda plan: plan.stat().st_mtime)
        if not plans:
            raise InputError("there is no run under runs/", "Name the run's --out folder.")
        run_dir = plans[-1].parent
    progress = study_status(run_dir)
    counts = {
        "done": progress.done,
        "running": len(progress.running),
        "failed": len(progress.failed),
        "left": progress.left,
    }
    if as_json:
        details = {
            "running_jobs": list(map(dict, progress.running)),
            "failures": list(map(dict, progress.failed)),
        }
        print_json({"name": progress.name, "run": run_dir} | counts | details | {"damaged": progress.damaged})
        return
    print(
        f"{progress.name} in {run_dir}: " + ", ".join(f"{count:,} {state}" for state, count in counts.items())
    )
    for label in progress.running:
        print(f"running  {label}")
    for failure in progress.failed:
        print(
            f"failed   {failure.treebank} {failure.scheme} {failure.parser} {failure.job}: {failure.reason}"
        )
        print(f"         {failure.log}")
    for path in progress.damaged:
        print(f"damaged  {path}")
