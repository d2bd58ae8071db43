"""Looks up parsers by name. An adapter's module is imported only when that parser is loaded.

An adapter is the class through which the harness trains and runs a parser. A study is a run of this harness
that trains and compares parsers on treebanks in several annotation schemes. A parser's setup is the keys of
its `[parser.NAME]` table, in the study's TOML file, that configure the adapter. A setup with `train` and
`parse` commands defines a parser that runs them.
"""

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
"""The adapter of each built-in parser, as "module:class" within this package."""
COMMAND_ADAPTER = "command:CommandParser"
ENTRY_POINTS = "learnability.parsers"
COMPILED = {"fast-transition", "fast-graph"}
"""The parsers that Numba compiles on first use. A study warms each up with a tiny training run first."""
PLAIN_DATA = {"udpipe", "mate", "fast-transition", "fast-graph", "neural-transition", "neural-graph"}
"""The parsers whose model files hold no pickle.

The other built-in parsers' models do, so `harness parse` asks the user to trust them.
"""
CPU_ONLY = {"udpipe", "mate", "uuparser-transition", "uuparser-graph", "fast-transition", "fast-graph"}


def parser_names() -> list[str]:
    """Return the names of the built-in parsers, followed by those that installed plug-ins declare."""
    return [*ADAPTERS, *sorted(metadata.entry_points(group=ENTRY_POINTS).names - ADAPTERS.keys())]


def load_parser(name: str, setup: Mapping[str, Any] | None = None) -> Parser[Any]:
    """Return the adapter of the parser called `name`.

    >>> load_parser("fast-graph").family
    'graph'
    >>> load_parser("fast-transition", {"revision": 2}).version()
    '2'

    Args:
        name: The parser's name, as `harness parsers` lists it.
        setup: The keys of the study file's `[parser.NAME]` table that configure the adapter itself, such as
            Mate's `jar`. With `train` and `parse` commands here, the parser runs those commands, whatever its
            name.
    """
    setup = setup or {}
    adapter = _built_in(COMMAND_ADAPTER) if has_commands(setup) else _adapter(name)
    try:
        _check_keys(adapter, setup)
        return adapter(**setup)
    except InputError as error:
        raise InputError(f"[parser.{name}]: {error.cause}", error.remedy, path=error.path) from None


def is_plug_in(name: str, setup: Mapping[str, Any]) -> bool:
    """Return whether the parser comes from another package: it is neither built in nor made of commands."""
    return name not in ADAPTERS and not has_commands(setup)


def device_kind(name: str, parser: Parser[Any], device: str) -> str:
    """Return "cpu" or "cuda": the kind of device that the parser really uses when it is offered `device`.

    The GPU's number is dropped, since it makes no difference to results.
    """
    return device.partition(":")[0] if getattr(parser, "uses_device", name not in CPU_ONLY) else "cpu"


def has_commands(setup: Mapping[str, Any]) -> bool:
    """Return whether the setup makes a parser of the user's commands, whatever the parser's name."""
    return "train" in setup or "parse" in setup


def _built_in(target: str) -> Callable[..., Parser[Any]]:
    """Import and return the adapter class that `target`, as "module:class", names in this package."""
    module, _, adapter = target.partition(":")
    return getattr(import_module(f".{module}", __package__), adapter)


def _adapter(name: str) -> Callable[..., Parser[Any]]:
    """Return the adapter class of a built-in parser or a plug-in."""
    if name in ADAPTERS:
        return _built_in(ADAPTERS[name])
    for entry in metadata.entry_points(group=ENTRY_POINTS, name=name):
        try:
            return entry.load()
        except Exception as error:  # Importing runs another package's code.
            hint = f"Repair or reinstall the package that provides {entry.module}."
            raise MissingBackend(f"the parser {name} cannot be loaded ({error})", hint) from error
    raise unknown("parser", name, parser_names())


def _check_keys(adapter: Callable[..., Any], setup: Mapping[str, Any]) -> None:
    """Raise `InputError` unless the keys of `setup` match the parameters of the adapter's constructor."""
    parameters = inspect.signature(adapter).parameters.values()
    by_keyword = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    named = {parameter.name: parameter for parameter in parameters if parameter.kind in by_keyword}
    if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        for key in sorted(setup.keys() - named.keys()):
            error = unknown("key", key, [*named, "trials", "set", "inputs"])
            raise InputError(error.cause, f"{error.remedy} A parser's options go under `set`.")
    for key, parameter in named.items():
        if parameter.default is parameter.empty and key not in setup:
            raise InputError(f"the key {key} is missing", "Add it to that table of the study file.")
