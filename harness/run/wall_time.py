"""Warning of trials that may outlast a cluster's wall time, since a stopped trial restarts from scratch.

A trial is the training of one model in a hyperparameter search.
"""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

from ...data.errors import counted

HOUR = 3600
USUAL_LIMIT = 24 * HOUR
"""The wall time to assume if the real limit is unknown."""
SQUEUE_SECONDS = 20


def own_wall_time() -> float | None:
    """Return the time limit in seconds of the SLURM job that this process runs in, or None if unknown."""
    if job := os.environ.get("SLURM_JOB_ID"):
        command = ["squeue", "--noheader", f"--jobs={job}", "--format=%l"]
        with suppress(OSError, subprocess.TimeoutExpired):
            limit = subprocess.run(command, capture_output=True, text=True, timeout=SQUEUE_SECONDS).stdout
            if limit.startswith("UNLIMITED"):
                return float("inf")
            if match := re.match(r"(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)", limit):
                days, hours, minutes, seconds = map(int, match.groups("0"))
                return (24 * days + hours) * HOUR + 60 * minutes + seconds
    return None


def warn_of_long_trials(
    trials: Iterable[tuple[str, float]], limit: float | None, warn: Callable[[str], None]
) -> None:
    """Warn about each parser that has trials longer than `limit` seconds, or than a day if that is None.

    `trials` holds a parser's name and the estimated seconds for each trial.
    """
    too_long = defaultdict(list)
    for parser, seconds in trials:
        if seconds > (limit or USUAL_LIMIT):
            too_long[parser].append(seconds)
    for parser, costs in too_long.items():
        span = " to ".join(dict.fromkeys(map(_length, (min(costs), max(costs)))))
        against = (
            f"but the wall time is {_length(limit)}" if limit else "which may pass a cluster's wall time"
        )
        warn(
            f"{parser} has {counted(len(costs), 'trial')} of roughly {span} on one core, {against}. "
            "A stopped trial starts again from nothing: ask for more time, or shorten the trials"
        )


def _length(seconds: float) -> str:
    return f"{seconds / HOUR:,.0f} hours" if seconds >= 2 * HOUR else counted(round(seconds / 60), "minute")
