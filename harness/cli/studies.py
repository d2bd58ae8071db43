"""`harness run` and `harness status`: a whole study, and how far it has come."""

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
        str | None, Argument(help="A TOML study file, or quick, sample, world, paper or paper-small.")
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

    chosen = flags.applied_to(load_study(study) if study else Study())
    if dry_run:
        _dry_run(chosen, as_json)
        return
    record = run_with_progress(chosen)
    show_report(RunFolder.open(chosen.run_folder), record, as_json, tables, told=record.warnings)
    if record.failed:
        raise Exit(1)


def _dry_run(study: "Study", as_json: bool) -> None:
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
            {"parser": part.search.name} | {key: getattr(part, key) for key in counts}
            for part in estimate.parsers
        ],
        "searches": [
            {"parser": part.search.name} | vars(draw) | {"options": draw.options.model_dump(mode="json")}
            for part in estimate.parsers
            for draw in part.search.configs
        ],
        "encodings": [asdict(encoding) for encoding in estimate.encodings],
    }


def _show(estimate: "StudyCost", synthetic: bool) -> None:
    from rich.filesize import decimal

    from ..render.grid import Column
    from ..render.table import Table, print_tables
    from ..run.progress import duration

    print(f"Treebanks: {', '.join(estimate.train_words)}\nSchemes: {', '.join(estimate.schemes)}")
    for search in (part.search for part in estimate.parsers):
        print(f"\nTrials of {search.name} on each, with what differs from its defaults:")
        for draw in search.configs:
            changed = " ".join(
                f"{key}={value}" for key, value in draw.options.model_dump(exclude_defaults=True).items()
            )
            print(f"{draw.number:4}  seed={draw.seed} {changed}".rstrip())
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
    if to_encode := [asdict(encoding) for encoding in estimate.encodings if not encoding.stored]:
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
    unknown = ", ".join(part.search.name for part in estimate.parsers if part.model_bytes is None)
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
    found = study_status(run_dir)
    counts = {
        "done": found.done,
        "running": len(found.running),
        "failed": len(found.failed),
        "left": found.left,
    }
    if as_json:
        details = {"running_jobs": list(map(dict, found.running)), "failures": list(map(dict, found.failed))}
        print_json({"name": found.name, "run": run_dir} | counts | details | {"damaged": found.damaged})
        return
    print(f"{found.name} in {run_dir}: " + ", ".join(f"{count:,} {state}" for state, count in counts.items()))
    for label in found.running:
        print(f"running  {label}")
    for failure in found.failed:
        print(
            f"failed   {failure.treebank} {failure.scheme} {failure.parser} {failure.job}: {failure.reason}"
        )
        print(f"         {failure.log}")
    for path in found.damaged:
        print(f"damaged  {path}")
