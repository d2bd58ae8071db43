"""The table of commands. Each imports what it needs inside its body, so that `--help` answers at once."""

import typer

from ...data.version import VERSION
from . import (
    auditing,
    evaluating,
    fetching,
    gate,
    listing,
    paradigms,
    reporting,
    scoring,
    studies,
    training,
    trees,
)
from .help import GroupedCommand

COMMANDS = {
    "run": studies.run,
    "train": training.train,
    "report": reporting.report,
    "audit": auditing.audit,
    "status": studies.status,
    "check": gate.check,
    "parse": trees.parse,
    "convert": trees.convert,
    "eval": evaluating.eval,
    "compare": scoring.compare,
    "stats": scoring.stats,
    "treebanks": listing.treebanks,
    "parsers": listing.parsers,
    "fetch": fetching.fetch,
    "align": paradigms.align,
    "profile": paradigms.profile,
    "probe": paradigms.probe,
}

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _name, _command in COMMANDS.items():
    app.command(_name, cls=GroupedCommand)(_command)


@app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    """Find out which annotation scheme parsers learn better, by how much, how surely, and why.

    Example: harness run quick
    """
    if version:
        typer.echo(VERSION)
        raise typer.Exit
