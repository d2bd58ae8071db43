"""The table of commands. Each imports what it needs inside its body, so that `--help` answers at once."""

from importlib import import_module

import typer

from ...data.version import VERSION

# Each command is the function of its name in that module.
COMMANDS = {
    "run": "studies",
    "train": "training",
    "report": "reporting",
    "audit": "auditing",
    "status": "studies",
    "check": "gate",
    "parse": "trees",
    "convert": "trees",
    "eval": "scoring",
    "compare": "scoring",
    "stats": "scoring",
    "treebanks": "listing",
    "parsers": "listing",
    "fetch": "fetching",
    "align": "paradigms",
    "profile": "paradigms",
    "probe": "paradigms",
}

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _name, _module in COMMANDS.items():
    app.command(_name)(getattr(import_module(f".{_module}", __package__), _name))


@app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    """Which annotation scheme do parsers learn better, by how much, how surely, and why?

    Example: harness run
    """
    if version:
        typer.echo(VERSION)
        raise typer.Exit
