"""The table of parsers by name. An adapter's module is imported only when it is asked for."""

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module, metadata
from typing import Any

from ..data.errors import InputError, unknown
from .base import MissingBackend, Parser

ADAPTERS = {
    "udpipe": "udpipe:UDPipe",
    "mate": "mate:Mate",
    "uuparser-transition": "uuparser:UUParserTransition",
    "uuparser-graph": "uuparser:UUParserGraph",
    "combo": "combo:Combo",
    "supar": "supar:SuPar",
    "fast-transition": "fast.adapter:FastTransition",
    "fast-graph": "fast.adapter:FastGraph",
    "neural-transition": "neural.adapter:NeuralTransition",
    "neural-graph": "neural.adapter:NeuralGraph",
    "stanza": "stanza:Stanza",
}
COMMAND_ADAPTER = "command:CommandParser"
ENTRY_POINTS = "learnability.parsers"
COMPILED = {"fast-transition", "fast-graph"}
"""Their code is compiled as it first runs, so a study trains each a little before its first job."""
PLAIN_DATA = {"udpipe", "mate", "fast-transition", "fast-graph", "neural-transition", "neural-graph"}
"""Their model files hold no pickle. The other built-in adapters' do, so `parse` asks for trust."""
CPU_ONLY = {"udpipe", "mate", "uuparser-transition", "uuparser-graph", "fast-transition", "fast-graph"}


def parser_names() -> list[str]:
    """The built-in parsers, then those that installed packages declare."""
    return [*ADAPTERS, *sorted(metadata.entry_points(group=ENTRY_POINTS).names - ADAPTERS.keys())]


def load_parser(name: str, setup: Mapping[str, Any] | None = None) -> Parser[Any]:
    """The parser of that name. `setup` is what a study file says of it besides options, such as a jar.

    A setup that holds a `train` or `parse` command makes a parser of those commands, under any name.

    Args:
        name: As `harness parsers` lists it.
        setup: The further keys of its `[parser.NAME]` table.
    """
    setup = setup or {}
    adapter = _built_in(COMMAND_ADAPTER) if has_commands(setup) else _adapter(name)
    try:
        _check_keys(adapter, setup)
        return adapter(**setup)
    except InputError as error:
        raise InputError(f"[parser.{name}]: {error.cause}", error.remedy, path=error.path) from None


def is_plug_in(name: str, setup: Mapping[str, Any]) -> bool:
    return name not in ADAPTERS and not has_commands(setup)


def device_kind(name: str, parser: Parser[Any], device: str) -> str:
    """What the parser computes on when it is offered `device`. Which of several GPUs makes no difference."""
    return device.partition(":")[0] if getattr(parser, "uses_device", name not in CPU_ONLY) else "cpu"


def has_commands(setup: Mapping[str, Any]) -> bool:
    """Return whether the setup makes a parser of the user's commands, whatever the parser's name."""
    return "train" in setup or "parse" in setup


def _built_in(target: str) -> Callable[..., Parser[Any]]:
    module, _, adapter = target.partition(":")
    return getattr(import_module(f".{module}", __package__), adapter)


def _adapter(name: str) -> Callable[..., Parser[Any]]:
    if name in ADAPTERS:
        return _built_in(ADAPTERS[name])
    for entry in metadata.entry_points(group=ENTRY_POINTS, name=name):
        try:
            return entry.load()
        except Exception as error:  # Importing runs another package's code.
            remedy = f"Repair or reinstall the package that provides {entry.module}."
            raise MissingBackend(f"the parser {name} cannot be loaded ({error})", remedy) from error
    raise unknown("parser", name, parser_names())


def _check_keys(adapter: Callable[..., Any], setup: Mapping[str, Any]) -> None:
    """An adapter's parameters are its keys in a study file."""
    parameters = inspect.signature(adapter).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    if not any(p.kind == p.VAR_KEYWORD for p in parameters):
        for key in sorted(setup.keys() - named.keys()):
            error = unknown("key", key, [*named, "trials", "set", "inputs"])
            raise InputError(error.cause, f"{error.remedy} A parser's options go under `set`.")
    for key, parameter in named.items():
        if parameter.default is parameter.empty and key not in setup:
            raise InputError(f"the key {key} is missing", "Add it to that table of the study file.")
