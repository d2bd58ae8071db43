"""Reading a study file."""

import re
import tomllib
from itertools import filterfalse
from pathlib import Path
from typing import Any

from ...data.errors import InputError, unknown
from ...data.text import read_lines
from .settings import BUILT_IN, Study

MAX_DEPTH = 20
"""Of nested tables and lists. No key of a study needs half as many."""


def load_study(source: Path | str) -> Study:
    """A study from a TOML file, or a built-in one by name.

    Args:
        source: A path, or a name such as `quick`.
    """
    built_in = {path.stem: path for path in BUILT_IN.glob("*.toml")}
    path = Path(source)
    if not path.is_file() and str(source) in built_in:
        path = built_in[str(source)]
    elif not path.exists() and path.name == path.stem == str(source):
        raise unknown("study", str(source), [*built_in, *map(str, Path().glob("*.toml"))])
    try:
        if not (values := _read_toml(path)):
            raise InputError("the study file is empty", "Say at least where the data is: data = 'treebanks'")
        study = Study.of({"name": path.stem} | values, path)
        _check_parsers(study)
        return study
    except InputError as error:
        error.path = path
        raise


def _read_toml(path: Path) -> dict[str, Any]:
    lines = list(read_lines(path))
    try:
        values = tomllib.loads("".join(lines))
    except RecursionError:
        raise _nested_too_deeply() from None
    except tomllib.TOMLDecodeError as error:
        # The message names the line, unless the fault shows only at the end.
        line = int(place[1]) if (place := re.search(r"at line (\d+)", str(error))) else len(lines)
        remedy = (
            "Write each key once, as key = value, with text in quotes and lists in brackets: "
            "parsers = ['udpipe']. Text with a backslash needs single quotes."
        )
        if "\xa0" in "".join(lines[line - 1 : line]):
            remedy = f"The line has a no-break space: replace it with a plain one. {remedy}"
        raise InputError(f"this is not valid TOML: {error}", remedy, path=path, line=line) from None
    _check_depth(values)
    return values


def _check_depth(value: object, depth: int = 0) -> None:
    """Refuse deep nesting that the TOML parser accepts, as it does for dotted keys."""
    if depth > MAX_DEPTH:
        raise _nested_too_deeply()
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _nested_too_deeply() -> InputError:
    return InputError("the TOML is nested too deeply", f"Use at most {MAX_DEPTH} levels of tables and lists.")


def _check_parsers(study: Study) -> None:
    """Planning checks this again with the flags applied, but can no longer point into the file."""
    known: set[str] = set()
    for name in filterfalse(study.imports, dict.fromkeys([*study.parsers, *study.parser])):
        own, schema = study.parser_settings(name), study.load_parser(name).schema
        known |= {key for key in study.set if schema.accepts(key)} | schema.names()
        if strays := [key for key in own.set if not schema.accepts(key)]:
            raise unknown(f"parser.{name}.set option", strays[0], schema.names())
    # A file that names no parser leaves that to --parser.
    if "parsers" in study.model_fields_set and (strays := [key for key in study.set if key not in known]):
        raise unknown("parser option", strays[0], known)
