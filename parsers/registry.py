"""The table of parsers by name. An adapter's module is imported only when it is asked for."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ..data.errors import unknown
from .base import Parser

ADAPTERS = {
    "udpipe": "udpipe:UDPipe",
    "mate": "mate:Mate",
    "uuparser-transition": "uuparser:UUParserTransition",
    "uuparser-graph": "uuparser:UUParserGraph",
    "combo": "combo:Combo",
    "supar": "supar:SuPar",
    "fast-transition": "fast.transition_parser:FastTransition",
    "fast-graph": "fast.graph_parser:FastGraph",
}


def parser_names() -> list[str]:
    return list(ADAPTERS)


def load_parser(name: str, setup: Mapping[str, Any] | None = None) -> Parser[Any]:
    """The parser of that name. `setup` is what a study file says of it besides options, such as a jar."""
    if name not in ADAPTERS:
        raise unknown("parser", name, parser_names())
    module, _, adapter = ADAPTERS[name].partition(":")
    return getattr(import_module(f".{module}", __package__), adapter)(**setup or {})
