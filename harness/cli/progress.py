"""Running a study with its progress on standard error: a line for each job, with the time left."""

import shlex
import sys

from typer import Exit

from ..run.progress import ProgressLines
from ..run.runner import run_study
from ..store.record import Record
from ..study.settings import Study
from . import INTERRUPTED
from .output import tell


def terminal_progress() -> ProgressLines:
    return ProgressLines(tell, tell)


def run_with_progress(study: Study, publish: bool = True, resumable: bool = True) -> Record:
    try:
        record = run_study(study, terminal_progress(), publish=publish)
    except KeyboardInterrupt:
        if resumable:
            tell(
                f"\nStopped. Finished trials are kept in {study.run_folder}. To resume, run the same command:"
            )
            tell(f"  {shlex.join(['harness', *sys.argv[1:]])}")
        else:
            tell("\nStopped. With --out, finished trials would be kept and the run could be resumed.")
        raise Exit(INTERRUPTED) from None
    for failure in record.failed:
        tell(
            f"\nFailed: {failure.treebank} {failure.scheme} {failure.parser} {failure.job}: {failure.reason}."
        )
        tell(f"It is tried again in the next run. The end of {failure.log}:")
        tell("\n".join(f"  | {line}" for line in failure.log_tail.splitlines()))
    return record
