"""Running a study with its progress on standard error: a line for each job, with the time left.

A study is an experiment, a job trains or runs one parser, and the record is the study's results. The run
folder holds a study's files and cached results.
"""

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
    """Return an observer that prints progress and warnings to standard error."""
    return ProgressLines(tell, tell)


def run_with_progress(study: Study, publish: bool = True, resumable: bool = True) -> Record:
    """Run a study, printing its progress and then its failed jobs. Exit with status 130 if interrupted.

    Args:
        study: The study to run.
        publish: Whether to save the record as the run folder's study.json.
        resumable: Whether the run folder outlasts the command, so that the user can be told how to resume.
    """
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
