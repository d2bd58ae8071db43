"""`harness check`: the score gate for continuous integration."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .options import Json
from .output import WarningLog, print_json, tell
from .study_flags import StudyFlags, takes_study_flags


@takes_study_flags(
    "data",
    "treebanks",
    "train_on",
    "parsers",
    "trials",
    "seeds",
    "set",
    "jobs",
    "timeout",
    "device",
    "scheduler",
)
def check(
    baseline: Annotated[Path, Argument(help="A JSON file that --update wrote, or will write.")],
    update: Annotated[
        bool, Option("--update", help="Write the baseline from this run, under today's defaults.")
    ] = False,
    study: Annotated[
        str | None,
        Option(metavar="FILE|NAME|RUN_DIR", help="The study to run. [default: the baseline's own]"),
    ] = None,
    tolerance: Annotated[
        str | None,
        Option(
            metavar="POINTS|auto",
            help="How far a score may fall; auto is a significance test. [default: the baseline's, or auto]",
        ),
    ] = None,
    markdown: Annotated[
        Path | None,
        Option(metavar="FILE", help="The Markdown summary. [default: check.md in --out or runs/check]"),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="The JUnit XML. [default: check.xml in --out or runs/check]")
    ] = None,
    *,
    flags: StudyFlags,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A run folder, to reuse and keep trials. [default: train afresh]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Rerun a baseline's study, and exit 1 if a score fell.

    A missing score fails too. An edited study file exits 2. Flags override the study, as with `harness run`.

    Example: harness check baseline.json --update --study study.toml; later, harness check baseline.json
    """
    from ..gate.files import ResultFiles
    from ..gate.plan import plan_check
    from ..gate.running import run_check
    from ..render.table import print_tables
    from .progress import run_with_progress

    warnings = WarningLog()
    plan = plan_check(
        baseline,
        update=update,
        study_name=study,
        tolerance=tolerance,
        apply_flags=flags.applied_to,
        warn=warnings.add,
        tell=tell,
    )
    train = partial(run_with_progress, publish=False, resumable=bool(out))
    result = run_check(plan, ResultFiles.at(out, markdown, junit), out=out, train=train, tell=tell)
    if as_json:
        print_json(result.to_json() | {"warnings": warnings})
    elif result.cells:
        print_tables([result.table()])
    for line in result.describe_failing_scores():
        tell(line)
    raise Exit(0 if result.passed else 1)
