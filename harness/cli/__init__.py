"""The `harness` command. Only this package prints or exits."""

import gc
import os
import signal
import sys

INTERRUPTED = 130
"""The exit status after Ctrl-C or SIGTERM."""


def main() -> None:
    """Run the `harness` command, and exit with status 130 if it is interrupted."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    try:
        # SIGINT too, since a job that a script starts in the background would ignore it.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, interrupt)
        _run()
    except BaseException:
        # A library that is interrupted while it loads may raise anything.
        if interrupted:
            sys.exit(INTERRUPTED)
        raise
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)


def _run() -> None:
    """Run the command in UTF-8 mode, and print expected errors as messages with no traceback."""
    # CoNLL-U, JSON and the paths in them are UTF-8 whatever the locale says.
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(100_000)  # As in the trials' processes: see `fork_server`.
    # These load only now, so that Ctrl-C is handled while they do.
    from ...data.errors import LearnabilityError
    from .commands import app
    from .output import fail, open_streams

    open_streams()
    try:
        try:
            app(prog_name="harness")
        finally:
            sys.stdout.flush()  # At exit, a failure could no longer be reported.
    except LearnabilityError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
