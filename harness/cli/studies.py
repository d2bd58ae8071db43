"""`harness run`: a whole study."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from .options import Json, Tables
from .output import duration, print_json, warn
from .study_flags import STUDY_FLAGS, StudyFlags, takes_study_flags

if TYPE_CHECKING:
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
        _show_estimate(chosen, as_json)
        return
    record = run_with_progress(chosen)
    show_report(RunFolder.open(chosen.run_folder), record, as_json, tables, told=record.warnings)
    if record.failed:
        raise Exit(1)


def _show_estimate(study: "Study", as_json: bool) -> None:
    from rich.filesize import decimal

    from ..render.grid import Column
    from ..render.table import Table, print_tables
    from ..run.estimate import estimate_study

    warnings: list[str] = []

    def note(message: str) -> None:
        warnings.append(message)
        warn(message)

    estimate = estimate_study(study, note)
    searches = [part.search for part in estimate.parsers]
    keys = "trials", "retrainings", "cpu_seconds", "trained", "model_bytes"
    totals = [
        {"parser": part.search.name} | {key: getattr(part, key) for key in keys} for part in estimate.parsers
    ]
    encodings = [vars(encoding) for encoding in estimate.encodings]
    if as_json:
        draws = [
            {"parser": search.name} | vars(draw) | {"options": draw.options.model_dump(mode="json")}
            for search in searches
            for draw in search.draws
        ]
        cost = {key: getattr(estimate, key) for key in ("models", "cpu_seconds", "trained", "bytes")}
        data = {
            "treebanks": estimate.train_words,
            "schemes": estimate.schemes,
            "synthetic": study.uses_sample,
            "warnings": warnings,
        }
        return print_json(cost | data | {"parsers": totals, "searches": draws, "encodings": encodings})
    print(f"Treebanks: {', '.join(estimate.train_words)}\nSchemes: {', '.join(estimate.schemes)}")
    for search in searches:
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
    tables = [
        Table(
            "estimate",
            "What the study has trained, and has left",
            columns,
            totals,
            synthetic=study.uses_sample,
        )
    ]
    if to_encode := [encoding for encoding in encodings if not encoding["stored"]]:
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
