"""`harness run`: a whole study."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from .options import Json, Tables
from .output import duration, print_json, warn
from .study_flags import STUDY_FLAGS, StudyFlags, takes_study_flags

if TYPE_CHECKING:
    from ..run.estimate import StudyCost
    from ..study.settings import Study


@takes_study_flags(*STUDY_FLAGS)
def run(
    study: Annotated[
        str | None, Argument(help="A TOML study file, or quick, sample, paper or paper-small.")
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

    Example: harness run --data treebanks --treebank English-GUM --parser fast-graph --seeds 5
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

    warnings: list[str] = []

    def note(message: str) -> None:
        warnings.append(message)
        warn(message)

    estimate = estimate_study(study, note)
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
            for draw in part.search.draws
        ],
        "encodings": [asdict(encoding) for encoding in estimate.encodings],
    }


def _show(estimate: "StudyCost", synthetic: bool) -> None:
    from rich.filesize import decimal

    from ..render.grid import Column
    from ..render.table import Table, print_tables

    print(f"Treebanks: {', '.join(estimate.train_words)}\nSchemes: {', '.join(estimate.schemes)}")
    for search in (part.search for part in estimate.parsers):
        print(f"\nTrials of {search.name} on each, with what differs from its defaults:")
        for draw in search.draws:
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
